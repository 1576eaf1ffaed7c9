package codec

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

func flags(c *Codec) (n int) {
	for _, column := range c.Columns() {
		if column.Role == encoded.GapFlag {
			n++
		}
	}
	return n
}

// tickets has two columns that are missing exactly when the status is open, and two that go missing together at random.
func tickets() *table.Table {
	r := rand.New(rand.NewPCG(1, 1))
	return build("status|end|cost|x|y|five", 600, func(i int) string {
		closing, pair := fmt.Sprintf("closed|2024-01-%02d|%d", 1+r.IntN(28), r.IntN(90)), fmt.Sprintf("%d|%d", r.IntN(50), r.IntN(50))
		if i%3 == 0 {
			closing = "open||NA"
		}
		if r.Float64() < 0.2 {
			pair = "|"
		}
		return closing + "|" + pair + "|5"
	})
}

func TestGeneratedGapsKeepTheirPattern(t *testing.T) {
	c, cells := fit(t, tickets(), "")
	if flags(c) != 1 {
		t.Fatalf("columns %+v", c.Columns())
	}
	rows := generate(c, cells, 3000, false)
	for _, row := range rows {
		if open := row[0] == "open"; open != (row[1] == "") || open != (row[2] == "NA") || (row[3] == "") != (row[4] == "") {
			t.Fatalf("row %q", row)
		}
	}
	want := 3000 * c.Schema().Columns[3].Gaps / 600
	if got := countColumn(rows, 3)[""]; got < want-80 || got > want+80 {
		t.Errorf("%d random gaps, want about %d", got, want)
	}
	for _, row := range generate(c, cells, 600, true) {
		if text := strings.Join(row, "|"); strings.Contains(text, "||") || strings.Contains(text, "NA") {
			t.Fatalf("a complete row is %q", row)
		}
	}
}

func TestFlagsComeOnlyWhenAskedFor(t *testing.T) {
	c, cells, err := Fit(must(schema.Infer(tickets(), schema.Overrides{})), tickets(), Options{})
	if err != nil || flags(c) != 0 || cells.Width != 5 {
		t.Errorf("%v, %+v", err, c.Columns())
	}
}

func randomGaps(seed uint64, rows, columns int) *table.Table {
	r := rand.New(rand.NewPCG(seed, 2))
	return build(strings.Repeat("c|", columns-1)+"c", rows, func(int) string {
		row := make([]string, columns)
		for j := range row {
			if r.Float64() > []float64{0.3, 0.02}[j/2%2] {
				row[j] = []string{fmt.Sprint(r.IntN(1000)), fmt.Sprint("level ", int(3*r.ExpFloat64()))}[j%2]
			}
		}
		return strings.Join(row, "|")
	})
}

func TestRandomGapsSeldomGetAFlag(t *testing.T) {
	alarms := 0
	for seed := range uint64(40) {
		c, _ := fit(t, randomGaps(seed, 100+20*int(seed), 12), "")
		alarms += min(flags(c), 1)
	}
	if alarms > 3 {
		t.Errorf("%d of 40 tables got a flag", alarms)
	}
}

func TestAFewGapsThatAZeroExplainsGetAFlag(t *testing.T) {
	c, _ := fit(t, build("tenure|total", 7000, func(i int) string {
		if i%700 == 0 {
			return "0| "
		}
		return fmt.Sprintf("%d|%d", 1+i%72, i%900)
	}), "")
	if flags(c) != 1 {
		t.Errorf("columns %+v", c.Columns())
	}
}
