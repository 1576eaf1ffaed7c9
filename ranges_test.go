package impugen_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/modelfile"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/table"
)

const sensorRule = "range_by(reading, sensor)"

// sensors gives each sensor's mean. Its readings lie within a tenth of that.
var sensors = map[string]float64{"volts": 12, "pressure": 101_000, "frost": -18, "speed": 900}

func sensorRow(i int, r *rand.Rand) string {
	name := []string{"volts", "pressure", "frost", "speed"}[i%4]
	return fmt.Sprintf("%s,%.2f,%.3f", name, sensors[name]*(0.9+0.2*r.Float64()), r.NormFloat64())
}

var readings = csvOf("sensor,reading,noise", 400, sensorRow)

// untrained leaves all the work to the rules.
var untrained = impugen.FitOptions{Steps: 2}

func strayShare(csv string) float64 {
	rows, strays := parse(csv).Rows, 0.0
	for _, row := range rows {
		if math.Abs(number(row[1])/sensors[row[0]]-1) > 0.3 {
			strays++
		}
	}
	return strays / float64(len(rows))
}

// storedRanges reads the bounds of the first rule from a model's file.
func storedRanges(t *testing.T, model *impugen.Model) (bounds [][]float64) {
	var source struct{ Rules []rule.Entry }
	if err := json.Unmarshal(must(modelfile.Read(bytes.NewReader(saved(t, model)))).Schema, &source); err != nil || len(source.Rules) == 0 {
		t.Fatalf("no rule is stored: %v", err)
	}
	for _, listed := range source.Rules[0].Combinations {
		bounds = append(bounds, listed[1:])
	}
	slices.SortFunc(bounds, slices.Compare)
	return bounds
}

func TestNewValuesStayOnTheirLevelsScale(t *testing.T) {
	gaps := "sensor,reading,noise\n" + strings.Repeat("volts,,0\nspeed,,1\n,-18.5,0\n,100000,0\n,,0\n", 20)
	for _, options := range []impugen.FitOptions{untrained, {Steps: 2, Shareable: true}} {
		model := reloaded(t, fit(t, readings, options))
		generated, _ := generate(t, model, impugen.GenerateOptions{Rows: 500})
		chosen, _ := generate(t, model, impugen.GenerateOptions{Rows: 50, Where: []string{"reading > 500"}})
		filled, _ := impute(t, model, gaps, impugen.ImputeOptions{})
		drawn, _ := impute(t, model, gaps, impugen.ImputeOptions{Estimate: "draw"})
		for what, csv := range map[string]string{"generated": generated, "chosen": chosen, "filled": filled, "drawn": drawn} {
			if share := strayShare(csv); share > 0 {
				t.Errorf("%.3f of the %s rows stray, with %+v", share, what, options)
			}
		}
	}
	dropped := impugen.FitOptions{Steps: 2, Columns: impugen.ColumnOptions{DropRules: []string{sensorRule}}}
	if generated, _ := generate(t, fit(t, readings, dropped), impugen.GenerateOptions{Rows: 500}); strayShare(generated) < 0.1 {
		t.Error("few rows stray without the rule")
	}
}

func TestRangesAreFoundOnlyWhereLevelsAreApart(t *testing.T) {
	for name, c := range map[string]struct {
		want bool
		row  func(level int, r *rand.Rand) any
	}{
		"currencies": {true, func(level int, r *rand.Rand) any {
			return math.Exp(3+r.NormFloat64()) * []float64{1, 0.9, 1.2, 400}[level]
		}},
		"refunds": {true, func(level int, r *rand.Rand) any {
			return -math.Exp(3+r.NormFloat64()) * []float64{1, 0.9, 1.2, 400}[level]
		}},
		"towns": {true, func(level int, r *rand.Rand) any { return 50 + 0.4*float64(level) + 0.03*r.NormFloat64() }},
		"seasons": {true, func(level int, r *rand.Rand) any {
			return time.Date(2020, 6, 200*level+r.IntN(90), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		}},
		"shifted":       {false, func(level int, r *rand.Rand) any { return 20 + 1.5*float64(level) + r.NormFloat64() }},
		"near zero":     {false, func(level int, r *rand.Rand) any { return 0.05 + float64(level) + r.NormFloat64() }},
		"skewed shifts": {false, func(level int, r *rand.Rand) any { return math.Exp(float64(level) + 1.5*r.NormFloat64()) }},
		"unrelated":     {false, func(_ int, r *rand.Rand) any { return 1 / r.Float64() }},
	} {
		for _, rows := range []int{400, 3000} {
			csv := csvOf("group,x", rows, func(i int, r *rand.Rand) string { return fmt.Sprintf("%c,%.10v", 'a'+i%4, c.row(i%4, r)) })
			if kept, _ := foundRules(t, csv, impugen.ColumnOptions{}); slices.Equal(kept, []string{"range_by(x, group)"}) != c.want {
				t.Errorf("%s, in %d rows: found %q", name, rows, kept)
			}
		}
	}
}

func TestARangePassesThroughASchemaFile(t *testing.T) {
	_, schema := foundRules(t, readings, impugen.ColumnOptions{})
	edited := strings.Replace(schema, sensorRule+": true", sensorRule+": false", 1)
	if kept, _ := foundRules(t, readings, impugen.ColumnOptions{Schema: []byte(edited)}); kept != nil || edited == schema {
		t.Errorf("kept %q with\n%s", kept, edited)
	}
	if kept, _ := foundRules(t, readings, impugen.ColumnOptions{Rules: []string{sensorRule}}); kept != nil {
		t.Errorf("found %q, which is declared", kept)
	}
	if kept, _ := foundRules(t, readings, impugen.ColumnOptions{Rules: []string{`if sensor == "volts" then reading > 0`}}); !slices.Contains(kept, sensorRule) {
		t.Errorf("beside a rule on one level, found %q", kept)
	}
}

func TestADeclaredRangeKeepsSkewedTails(t *testing.T) {
	for name, amount := range map[string]func(*rand.Rand) float64{
		"log-normal":   func(r *rand.Rand) float64 { return math.Exp(4 + 2*r.NormFloat64()) },
		"Pareto":       func(r *rand.Rand) float64 { return 10 / r.Float64() },
		"mostly zeros": func(r *rand.Rand) float64 { return max(r.Float64()-0.98, 0) * 1e6 },
	} {
		csv := csvOf("shop,amount", 1200, func(i int, r *rand.Rand) string { return fmt.Sprintf("%c,%.2f", 'a'+i%6, amount(r)) })
		options := impugen.InspectOptions{Columns: impugen.ColumnOptions{Rules: []string{"range_by(amount, shop)"}}}
		if r := must(impugen.Inspect(t.Context(), reader(csv), options)).Rules[0]; r.Rows != 1200 || r.Broken > 0 {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestASlipDoesNotWidenARange(t *testing.T) {
	model := fit(t, readings+"volts,1207.00,0.5\n", untrained)
	wantNote(t, model.Describe().Notes, `broken by 1 of 401 rows \(row 401\)`)
	if generated, _ := generate(t, model, impugen.GenerateOptions{Rows: 300}); strayShare(generated) > 0 {
		t.Errorf("%.3f of the rows stray", strayShare(generated))
	}
}

func TestFewRowsGiveALooseRangeOrNone(t *testing.T) {
	csv := readings + "rare,51,0\nrare,52,0\nrare,53,0\n" + strings.Repeat("stuck,7,0\n", 8) + "few,200,0\nfew,201,0\nfew,202,0\nfew,203,0\nfew,204,0\nfew,205,0\n"
	model := fit(t, csv, untrained)
	bounds := storedRanges(t, model)
	if len(bounds) != 5 || bounds[2][0] > 193 || bounds[2][1] < 212 {
		t.Errorf("got %v", bounds)
	}
	filled, _ := impute(t, model, "sensor,reading,noise\n,5000,0\n", impugen.ImputeOptions{})
	wantMatch(t, column(parse(filled), "sensor"), "volts|pressure|frost|speed")
}

func TestAWideRangeDoesNotTakeInTheSmallerScales(t *testing.T) {
	csv := readings
	for i := range 20 {
		csv += fmt.Sprintf("load,%d,0\n", 200_000+50_000*i)
	}
	if bounds := storedRanges(t, fit(t, csv, untrained)); len(bounds) != 5 || bounds[1][0] < 10 {
		t.Errorf("got %v", bounds)
	}
}

func TestNoBoundGivesAnExtremeAway(t *testing.T) {
	for _, bound := range slices.Concat(storedRanges(t, fit(t, readings, untrained))...) {
		if strings.Contains(readings, fmt.Sprintf(",%.2f,", bound)) {
			t.Errorf("the bound %v is a real value", bound)
		}
	}
	shareable := impugen.FitOptions{Steps: 2, Shareable: true}
	with := func(extreme string) [][]float64 {
		return storedRanges(t, fit(t, readings+strings.Repeat("speed,"+extreme+",0\n", 4), shareable))
	}
	wantSame(t, "the bounds", fmt.Sprint(with("1010.00")), fmt.Sprint(with("1200.00")))
}

func TestABadRangeIsExplained(t *testing.T) {
	for text, want := range map[string]string{
		"range_by(reading)":         "two columns",
		"range_by(sensor, reading)": "numbers, dates or times first",
		"range_by(reading, noise)":  "categories second",
		"range_by(reading, 3)":      "categories second",
		"not " + sensorRule:         "rules by themselves",
	} {
		_, err := impugen.Inspect(t.Context(), reader(readings), impugen.InspectOptions{Columns: impugen.ColumnOptions{Rules: []string{text}}})
		wantError(t, fmt.Errorf("%w: %s", err, impugen.Hint(err)), want)
	}
	_, err := fit(t, readings, untrained).Generate(t.Context(), new(table.Table), impugen.GenerateOptions{Rows: 1, Where: []string{`sensor == "volts" and reading > 500`}})
	wantError(t, err, `cannot hold together with .*range_by\(reading, sensor\)`)
}
