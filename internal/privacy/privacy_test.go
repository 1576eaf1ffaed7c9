package privacy_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/privacy"
	"github.com/impugen/impugen/internal/privacy/budget"
	"github.com/impugen/impugen/internal/privacy/noise"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

const visitsHeader = "patient_id,ward,age,cost,seen,note\n"

// visits has three rows for each patient. Most costs are 0, the others are skewed, and the old lie on one ward.
func visits(rows int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for i := range rows {
		age, ward, cost := 18+random.IntN(70), []string{"north", "south", "NA"}[random.IntN(3)], 0.0
		if age >= 65 {
			ward = "east"
		}
		if random.IntN(5) < 2 {
			cost = math.Exp(4 + random.NormFloat64())
		}
		seen := time.Date(2021, 1, 1+random.IntN(900), 0, 0, 0, 0, time.UTC)
		fmt.Fprintf(&text, "P%d,%s,%d,$%.2f,%s,seen by number %d today\n", i/3, ward, age, cost, seen.Format("02/01/2006"), i)
	}
	return visitsHeader + text.String()
}

func read(t *testing.T, text string) table.Reader {
	t.Helper()
	reader, err := table.NewCSVReader(strings.NewReader(text), table.CSVOptions{Literal: true})
	if err != nil {
		t.Fatal(err)
	}
	return reader
}

func seeded(seed uint64) noise.Mechanisms { return noise.From(rand.NewPCG(seed, 0)) }

func measure(t *testing.T, text string, overrides schema.Overrides, options privacy.Options) *privacy.Release {
	t.Helper()
	if options.Mechanisms == nil {
		options.Mechanisms = seeded(1)
	}
	release, err := privacy.Measure(t.Context(), read(t, text), overrides, options)
	if err != nil {
		t.Fatal(err)
	}
	return release
}

func declare(t *testing.T, yaml string) schema.Overrides {
	t.Helper()
	file, err := schema.Parse("test", []byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Overrides{File: file}
}

func column(sample *table.Table, j int) (cells []string) {
	for _, row := range sample.Rows {
		cells = append(cells, row[j])
	}
	return cells
}

// numbers are sorted.
func numbers(cells []string) (values []float64) {
	for _, cell := range cells {
		if x, err := strconv.ParseFloat(strings.TrimPrefix(cell, "$"), 64); err == nil {
			values = append(values, x)
		}
	}
	slices.Sort(values)
	return values
}

func TestSpikesAmountsDatesAndTiesComeOutWithNoSchema(t *testing.T) {
	sample, _ := measure(t, visits(9000), schema.Overrides{}, privacy.Options{Epsilon: 2}).Sample(9000, 1)
	costs := numbers(column(sample, 3))
	zeros := slices.IndexFunc(costs, func(x float64) bool { return x > 0 })
	median, mean := stat.Quantile(0.5, stat.Empirical, costs[zeros:], nil), stat.Mean(costs[zeros:], nil)
	if math.Abs(float64(zeros)-5400) > 200 || math.Abs(median/math.Exp(4)-1) > 0.1 || math.Abs(mean/math.Exp(4.5)-1) > 0.15 {
		t.Errorf("%d costs are 0, and the others have median %v and mean %v", zeros, median, mean)
	}
	var within, matched float64
	for _, row := range sample.Rows {
		seen, err := time.Parse("02/01/2006", row[4])
		if err != nil || !regexp.MustCompile(`^\$\d+\.\d\d$`).MatchString(row[3]) {
			t.Fatalf("the row %q is not spelled like the source", row)
		}
		if seen.Year() >= 2021 && seen.Before(time.Date(2023, 7, 1, 0, 0, 0, 0, time.UTC)) {
			within++
		}
		if (row[1] == "east") == (numbers(row[2:3])[0] >= 65) {
			matched++
		}
	}
	if within < 0.95*9000 || matched < 0.93*9000 {
		t.Errorf("%v dates are in the source's range, and %v rows have the ward of their age", within, matched)
	}
}

func TestAStayKeepsItsLength(t *testing.T) {
	text := "admitted,discharged\n"
	for i := range 4000 {
		admitted := time.Date(2015, 1, 1+i*7%3000, 0, 0, 0, 0, time.UTC)
		text += admitted.Format(time.DateOnly) + "," + admitted.AddDate(0, 0, 1+i%9).Format(time.DateOnly) + "\n"
	}
	sample, _ := measure(t, text, schema.Overrides{}, privacy.Options{Epsilon: 1}).Sample(500, 1)
	for _, row := range sample.Rows {
		admitted, _ := time.Parse(time.DateOnly, row[0])
		discharged, _ := time.Parse(time.DateOnly, row[1])
		days := discharged.Sub(admitted).Hours() / 24
		if days < 1 || days > 9 {
			t.Fatalf("a stay of %v days, in %q", days, row)
		}
	}
}

func TestSpellingsAreFound(t *testing.T) {
	day := func(layout string) func(int) string {
		return func(i int) string { return time.Date(2020, 1, 1, 7*i, 0, 0, 0, time.UTC).Format(layout) }
	}
	for pattern, cell := range map[string]func(int) string{
		`^\d+,\d €$`:                         func(i int) string { return fmt.Sprintf("%d,%d €", i%700, i%10) },
		`^-?0(\.\d{1,15})?$`:                 func(i int) string { return fmt.Sprint(math.Sin(float64(i)) / 1e5) },
		`^\d\d?,\d{3}$`:                      func(i int) string { return fmt.Sprintf("%d,%03d", 11+i%60, i%1000) },
		`^0\d{4}$`:                           func(i int) string { return fmt.Sprintf("%05d", 417+i%3) },
		`^[1-9]\d?/[1-9]\d?/20[12]\d$`:       day("1/2/2006"),
		`^20[12]\d[01]\d[0-3]\d$`:            day("20060102"),
		`^[0-3]\d [A-Z][a-z]{2} 20[12]\d$`:   day("02 Jan 2006"),
		`^20[12]\d-\d\d-\d\dT[0-2]\d:00:00$`: day("2006-01-02T15:04:05"),
		`^\d+ days \d\d:\d\d:\d\d$`:          func(i int) string { return fmt.Sprintf("%d days 03:%02d:00", 2+i%30, i%60) },
		`^[0-2]\d:00$`:                       day("15:04"),
	} {
		text := "x;y\n"
		for i := range 3000 {
			text += cell(i) + ";a\n"
		}
		sample, _ := measure(t, text, schema.Overrides{}, privacy.Options{Epsilon: 3}).Sample(300, 1)
		cells, shape := column(sample, 0), regexp.MustCompile(pattern)
		i := slices.IndexFunc(cells, func(cell string) bool { return !shape.MatchString(cell) })
		if i >= 0 || len(slices.Compact(slices.Sorted(slices.Values(cells)))) < 3 {
			t.Errorf("cells such as %q came out as %q", cell(100), cells[max(i, 0)])
		}
	}
}

func TestAPlantedLevelAndExtremeStayOut(t *testing.T) {
	planted := ",isolation,140,$9000000.123,01/01/1900,a secret\n"
	for seed := range uint64(6) {
		text, overrides := visits(3000)+"P0"+planted, schema.Overrides{}
		if seed%2 == 1 { // many rows, which are one person's
			text, overrides = visits(6000)+strings.Repeat("Q1"+planted, 2000), schema.Overrides{Person: "patient_id"}
		}
		sample, _ := measure(t, text, overrides, privacy.Options{Epsilon: 10, Mechanisms: seeded(seed)}).Sample(5000, 1)
		ages, costs, all := numbers(column(sample, 2)), numbers(column(sample, 3)), fmt.Sprint(sample.Rows)
		if regexp.MustCompile(`isolation|secret|/1900|\.123|Q1`).MatchString(all) || slices.Max(ages) > 100 || slices.Max(costs) > 5000 {
			t.Errorf("seed %d: a planted value came out; ages reach %v, and costs %v", seed, slices.Max(ages), slices.Max(costs))
		}
	}
}

func spent(l *privacy.Ledger, stages ...string) (rho, delta float64) {
	for _, s := range l.Stages {
		if stages == nil || slices.Contains(stages, s.Name) {
			rho, delta = rho+s.Rho, delta+s.Delta
		}
	}
	return rho, delta
}

func TestLedgerAddsUpAndADeclarationSavesBudget(t *testing.T) {
	declared := declare(t, `columns:
  patient_id: {kind: identifier}
  ward: {kind: category, levels: [north, south, east, west]}
  age: {kind: integer, min: 18, max: 80}
  cost: {kind: ignore}
  seen: {kind: ignore}
  note: {kind: text}`)
	options := privacy.Options{Epsilon: 1, Delta: 1e-7}
	bare, told := measure(t, visits(3000), schema.Overrides{}, options), measure(t, visits(3000), declared, options)
	for _, l := range []*privacy.Ledger{bare.Ledger, told.Ledger} {
		rho, delta := spent(l)
		epsilon := budget.Epsilon(rho, l.ConversionDelta)
		if epsilon > 1 || epsilon < 0.98 || delta+l.ConversionDelta > 1e-7 || delta == 0 || l.Unit != "row" {
			t.Errorf("the ledger %+v adds up to ε = %v", l, epsilon)
		}
	}
	before, _ := spent(bare.Ledger, "measuring marginals")
	after, _ := spent(told.Ledger, "measuring marginals")
	sample, _ := told.Sample(2000, 1)
	ages := numbers(column(sample, 2))
	if after <= before || ages[0] < 18 || ages[len(ages)-1] != 80 || !strings.Contains(fmt.Sprint(told.Ledger.Assumptions), "min 18, max 80") {
		t.Errorf("marginals got ρ = %v and then %v, ages run from %v, and the assumptions are %q", before, after, ages[0], told.Ledger.Assumptions)
	}
}

func TestWhatInspectWroteIsNotPublic(t *testing.T) {
	whole, err := table.ReadAll(read(t, visits(3000)))
	if err != nil {
		t.Fatal(err)
	}
	whole.Columns[1].Categorical, whole.Columns[1].Levels = true, []string{"north", "south", "east"}
	written := func(overrides schema.Overrides) string {
		inferred, err := schema.Infer(whole, overrides)
		if err != nil {
			t.Fatal(err)
		}
		text, err := inferred.Marshal(schema.Rules{})
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	edited := strings.Replace(written(schema.Overrides{}), "kind: integer", "kind: ignore", 1)
	if !strings.Contains(edited, "north") {
		t.Fatalf("the file has no level from the data:\n%s", edited)
	}
	for _, text := range []string{edited, written(declare(t, edited))} { // a second inspection must keep the marks
		assumed := measure(t, visits(3000), declare(t, text), privacy.Options{Epsilon: 1}).Ledger.Assumptions[2:]
		if !slices.Equal(assumed, []string{`declared of "age": kind ignore`}) {
			t.Errorf("assumed %q from\n%s", assumed, text)
		}
	}
}

func TestTheCapIsFoundOrDeclared(t *testing.T) {
	person := schema.Overrides{Person: "patient_id"}
	for declared, want := range map[int]int{0: 3, 2: 2} {
		release := measure(t, visits(9000), person, privacy.Options{Epsilon: 5, RowsPerPerson: declared})
		paid, _ := spent(release.Ledger, "rows per person")
		l := release.Ledger
		if l.Unit != "person" || l.RowsPerPerson != want || (paid > 0) != (declared == 0) || math.Abs(float64(release.Rows-3000*want)) > 200 {
			t.Errorf("with a cap of %d: %d rows, and the ledger %+v", declared, release.Rows, l)
		}
	}
}

func TestRefusals(t *testing.T) {
	guessed, err := table.NewCSVReader(strings.NewReader(visits(50)), table.CSVOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for want, data := range map[string]table.Reader{
		"budget is too small":      read(t, visits(90)),
		"looks like data":          read(t, strings.TrimPrefix(visits(3000), visitsHeader)),
		"first line must be":       read(t, "Visits of 2021\n"+visits(3000)),
		"looks like a title":       read(t, "Visits of 2021,,,,,\n"+visits(3000)),
		"layout was guessed":       guessed,
		"fit does not say where\n": read(t, visits(3000)+strings.Repeat("secret", 200_000)+"\n"),
	} {
		_, err := privacy.Measure(t.Context(), data, schema.Overrides{}, privacy.Options{Epsilon: 1, Mechanisms: seeded(1)})
		if err == nil || !strings.Contains(err.Error()+"\n"+fault.Hint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTextInAnotherEncodingIsRefused(t *testing.T) {
	text := strings.ReplaceAll(visits(3000), "north", "Z\xfcrich")
	for _, overrides := range []schema.Overrides{{}, {Person: "patient_id"}} {
		_, err := privacy.Measure(t.Context(), read(t, text), overrides, privacy.Options{Epsilon: 5, Mechanisms: seeded(1)})
		if err == nil || !strings.Contains(err.Error(), "not UTF-8") {
			t.Errorf("with %+v: %v", overrides, err)
		}
	}
	measure(t, text, schema.Overrides{Ignore: []string{"ward"}}, privacy.Options{Epsilon: 5})
}

func TestAnUnmarkedFileFromInspectIsNotPublic(t *testing.T) {
	const (
		header = "# Edit this file and pass it back with --schema. Whatever it leaves out is inferred.\n"
		body   = "columns:\n  ward:\n    kind: ordered%s\n    levels: [north, south, east]\n"
	)
	options := privacy.Options{Epsilon: 1}
	whole, err := table.ReadAll(read(t, visits(3000)))
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{header + fmt.Sprintf(body, ""), fmt.Sprintf(body, " # 3 levels\r"), fmt.Sprintf(body, "") + "found_rules: {}\n"} {
		_, err := privacy.Measure(t.Context(), read(t, visits(3000)), declare(t, text), options)
		if !fault.IsUsage(err) || !strings.Contains(err.Error(), "no from_data") {
			t.Errorf("got %v for\n%s", err, text)
		}
		inferred, err := schema.Infer(whole, declare(t, text))
		if err != nil {
			t.Fatal(err)
		}
		again, err := inferred.Marshal(schema.Rules{})
		if err != nil {
			t.Fatal(err)
		}
		assumed := measure(t, visits(3000), declare(t, string(again)), options).Ledger.Assumptions[2:]
		if len(assumed) > 0 {
			t.Errorf("to write the file again made %q public", assumed)
		}
	}
	byHand := declare(t, fmt.Sprintf(body, " # from the codebook"))
	if assumed := fmt.Sprint(measure(t, visits(3000), byHand, options).Ledger.Assumptions); !strings.Contains(assumed, "north") {
		t.Errorf("a file that was written by hand declared only %s", assumed)
	}
}
