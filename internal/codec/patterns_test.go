package codec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

func patternsOf(sample *table.Table) string {
	c, _, err := Fit(must(schema.Infer(sample, schema.Overrides{})), sample, Options{})
	if err != nil {
		return err.Error()
	}
	var all []string
	for _, t := range c.Terms() {
		for _, pattern := range t.Patterns() {
			all = append(all, t.Name+": "+pattern)
		}
	}
	return strings.Join(all, "; ")
}

func dayOf(n int) time.Time { return time.Date(2018, 1, 1+n, 0, 0, 0, 0, time.UTC) } // from a Monday

func TestPatternsAreFoundFromTheValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	workday := func() time.Time { return dayOf(7*r.IntN(150) + r.IntN(5)) }
	orElse := func(oneIn int, placeholder string, years int) string {
		if r.IntN(oneIn) == 0 {
			return placeholder + "|1"
		}
		return dayOf(-r.IntN(365*years)).Format(time.DateOnly) + "|1"
	}
	for _, test := range []struct {
		want, header string
		rows         int
		row          func(i int) string
	}{
		{"a: weekdays only", "a|b", 40, func(int) string { return workday().Format(time.DateOnly) + "|1" }},
		{"a: weekdays only; a: some hours only", "a|b", 200, func(int) string {
			return workday().Add(time.Duration(9*60+r.IntN(8*60))*time.Minute).Format(time.DateTime) + "|1"
		}},
		{"a: follows the season", "a|b", 400, func(int) string {
			day := r.IntN(1500)
			return fmt.Sprintf("%s|%.1f", dayOf(day).Format(time.DateOnly), 8*math.Cos(float64(day)/58.13)+3*r.NormFloat64())
		}},
		{"a: follows the time of day", "a|b", 500, func(i int) string {
			return fmt.Sprintf("%s|%.1f", dayOf(0).Add(time.Duration(i)*time.Hour).Format(time.DateTime), math.Sin(float64(i)/3.82)+r.NormFloat64())
		}},
		{"a: some months only", "a|b", 300, func(int) string { return dayOf(365*r.IntN(5)+155+r.IntN(80)).Format(time.DateOnly) + "|1" }},
		{"a: 9999-12-31 is a placeholder", "a|b", 30, func(int) string { return orElse(3, "9999-12-31", 5) }},
		{"a: 1900-01-01 is a placeholder", "a|b", 300, func(int) string { return orElse(20, "1900-01-01", 90) }},
		{"a: wraps around midnight", "a|b", 50, func(i int) string { return fmt.Sprintf("%02d:%02d|1", (22+r.IntN(4))%24, r.IntN(60)) }},
		{"a: wraps around every 360", "a|b", 200, func(int) string { return fmt.Sprintf("%d|1", int(720+30*r.NormFloat64())%360) }},
		{"a: wraps around every 6.283", "a|b", 300, func(int) string {
			angle := (2*r.Float64() - 1) * math.Pi
			return fmt.Sprintf("%.3f|%.2f", angle, math.Sin(angle)+r.NormFloat64()/2)
		}},
		{"heading: wraps around every 360", "heading|b", 100, func(int) string { return fmt.Sprintf("%d|1", 10*r.IntN(36)) }},
		{"", "heading|b", 100, func(int) string { return fmt.Sprintf("%d|1", r.IntN(250)) }},
	} {
		if got := patternsOf(build(test.header, test.rows, test.row)); got != test.want {
			t.Errorf("found %q, want %q", got, test.want)
		}
	}
}

// plainTable has dates with trends, bursts and long tails, and numbers that only share a circle's range.
func plainTable(seed uint64) *table.Table {
	r := rand.New(rand.NewPCG(seed, 2))
	rows, days := int(30*math.Pow(20, r.Float64())), 20+r.IntN(3000)
	level, burst := 0.0, 0
	return build("day|trend|year|batch|at|walk|joined|score|effect|capped|hours|kind", rows, func(i int) string {
		day, score := r.IntN(days), 360*r.Float64()
		level += r.NormFloat64()
		if r.IntN(10) == 0 {
			burst = r.IntN(days)
		}
		return fmt.Sprintf("%s|%.1f|%d|%s|%s|%.1f|%s|%.0f|%.1f|%.0f|%d|%c",
			dayOf(day).Format(time.DateOnly), float64(day)+50*r.NormFloat64(), dayOf(day).Year(), dayOf(burst).Format(time.DateOnly),
			dayOf(0).Add(time.Duration(i)*time.Hour).Format(time.DateTime), level, dayOf(-int(900*r.ExpFloat64())).Format(time.DateOnly),
			score, score+40*r.NormFloat64(), min(150*r.ExpFloat64(), 360), min(int(6*r.ExpFloat64()), 23), 'a'+r.IntN(4))
	})
}

func TestTablesWithoutPatternsGetNone(t *testing.T) {
	const tables = 200
	var wrong []string
	for seed := range uint64(tables) {
		if found := patternsOf(plainTable(seed)); found != "" {
			wrong = append(wrong, fmt.Sprint(seed, " ", found))
		}
	}
	t.Log(wrong)
	if 100*len(wrong) > tables {
		t.Errorf("%d of %d tables have a false pattern", len(wrong), tables)
	}
}
