package schema_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// These tests hold the promise of docs/architecture.md: the kind of duration_test.go
// needs one line to register it, and nothing else.

const longestTrip = 1439 // minutes; one row has it, and no other has over 240

// trips has durations in steps of five minutes, and a gap in every tenth row.
func trips(spell func(minutes int) string) string {
	r := rand.New(rand.NewPCG(1, 2))
	csv := "took,booked,mode\n"
	for i := range 300 {
		took := 5 * (4 + r.IntN(44))
		booked := took + 5*r.IntN(12)
		cell := spell(took)
		if i%10 == 0 {
			cell = "NA"
		}
		csv += fmt.Sprintf("%s,%s,%s\n", cell, spell(booked), []string{"bus", "rail"}[i%2])
	}
	return csv + fmt.Sprintf("%s,%s,bus\n", spell(longestTrip-4), spell(longestTrip))
}

func hoursAndMinutes(minutes int) string { return fmt.Sprintf("%dh %dm", minutes/60, minutes%60) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func reader(csv string) table.Reader {
	return must(table.NewCSVReader(strings.NewReader(csv), table.CSVOptions{}))
}

// fitted goes through a model file.
func fitted(t *testing.T, options impugen.FitOptions) *impugen.Model {
	options.Steps = 5
	var file bytes.Buffer
	if err := must(impugen.Fit(t.Context(), reader(trips(hoursAndMinutes)), options)).Write(&file); err != nil {
		t.Fatal(err)
	}
	return must(impugen.Read(&file))
}

func imputed(t *testing.T, model *impugen.Model, csv string, options impugen.ImputeOptions) *table.Table {
	var out strings.Builder
	must(model.Impute(t.Context(), table.NewCSVWriter(&out), reader(csv), options))
	return must(table.ReadAll(reader(out.String())))
}

func generated(t *testing.T, model *impugen.Model, where ...string) *table.Table {
	var out strings.Builder
	must(model.Generate(t.Context(), table.NewCSVWriter(&out), impugen.GenerateOptions{Rows: 300, Complete: true, Where: where}))
	return must(table.ReadAll(reader(out.String())))
}

func minutesIn(t *testing.T, cell string) int {
	t.Helper()
	var hours, minutes int
	_, err := fmt.Sscanf(cell, "%dh %dm", &hours, &minutes)
	if err != nil || cell != hoursAndMinutes(60*hours+minutes) {
		t.Fatalf("%q is not a duration", cell)
	}
	return 60*hours + minutes
}

func TestNewKindIsInferredAndDeclared(t *testing.T) {
	describe := func(csv, file string) string {
		options := impugen.InspectOptions{Columns: impugen.ColumnOptions{Schema: []byte(file)}}
		d, err := impugen.Inspect(t.Context(), reader(csv), options)
		if err != nil {
			return err.Error()
		}
		return fmt.Sprintf("%s: %s; %d gaps\n%s", d.Columns[0].Kind, d.Columns[0].Why, d.Columns[0].Gaps, must(d.Schema()))
	}
	const declared = "columns: {took: {kind: duration}}"
	csv := trips(hoursAndMinutes)
	if got := describe(csv, declared); !strings.Contains(got, `unknown kind "duration"`) {
		t.Errorf("before the kind is defined: %s", got)
	}
	schema.DefineTrialKinds(t)
	metres := trips(func(x int) string { return fmt.Sprint(x, "m") })
	for _, c := range []struct{ csv, file, want string }{
		{csv, "", `(?s)^duration: whole numbers, in minutes; 30 gaps.*kind: duration.*took <= booked: true`},
		{csv + "soon,1h 0m,bus\n", "", `"soon" is not a duration, though`},
		{metres, "", `^integer: whole numbers, in m;`},
		{metres, declared, `^duration: declared; 30 gaps`},
		{"took\nsoon\n", declared, `"soon" is not a duration, as the column is declared`},
	} {
		if got := describe(c.csv, c.file); !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("got %s\nwant %s", got, c.want)
		}
	}
}

func TestNewKindIsImputed(t *testing.T) {
	schema.DefineTrialKinds(t)
	model := fitted(t, impugen.FitOptions{Columns: impugen.ColumnOptions{Schema: []byte("columns: {took: {min: 0h 20m}}")}})
	filled := imputed(t, model, trips(hoursAndMinutes), impugen.ImputeOptions{Interval: 0.9, IntervalColumns: []int{0}})
	shifted := imputed(t, model, trips(hoursAndMinutes), impugen.ImputeOptions{Shift: map[string]float64{"took": -1}})
	for i := 0; i < 300; i += 10 {
		row := filled.Rows[i]
		took := minutesIn(t, row[0])
		if took%5 != 0 || took < minutesIn(t, row[3]) || took > minutesIn(t, row[4]) || took > minutesIn(t, row[1]) {
			t.Errorf("row %d is off the grid, outside its interval or against the found rule: %q", i, row)
		}
		if minutesIn(t, shifted.Rows[i][0]) != took-1 {
			t.Errorf("row %d: %q is shifted to %q", i, row[0], shifted.Rows[i][0])
		}
	}
}

func TestNewKindIsGeneratedAndProtected(t *testing.T) {
	schema.DefineTrialKinds(t)
	for _, shareable := range []bool{false, true} {
		model := fitted(t, impugen.FitOptions{Shareable: shareable, Columns: impugen.ColumnOptions{Rules: []string{"booked - took <= 55"}}})
		for _, row := range generated(t, model, `took > "1h 30m"`).Rows {
			took, booked := minutesIn(t, row[0]), minutesIn(t, row[1])
			if took <= 90 || booked-took > 55 || booked > 300 {
				t.Fatalf("%q breaks the condition or the rule, or gives the longest trip away", row)
			}
		}
	}
	options := impugen.FitOptions{Steps: 5, Columns: impugen.ColumnOptions{Personal: []string{"took"}}}
	plain := generated(t, must(impugen.Fit(t.Context(), reader(trips(strconv.Itoa)), options)))
	for i, row := range generated(t, fitted(t, options)).Rows {
		if strconv.Itoa(minutesIn(t, row[0])) != plain.Rows[i][0] {
			t.Fatalf("the fake is %q, but %q among plain minutes", row[0], plain.Rows[i][0])
		}
	}
}

func TestNewKindIsEvaluated(t *testing.T) {
	schema.DefineTrialKinds(t)
	source := must(table.ReadAll(reader(trips(hoursAndMinutes))))
	synthetic := generated(t, fitted(t, impugen.FitOptions{}))
	synthetic.Rows[0][0] = "30h 0m"
	took := must(evaluate.Synthetic(t.Context(), synthetic, source, evaluate.SyntheticOptions{})).Columns[0]
	if took.Kind != "duration" || took.Shape == nil || took.OutOfRange != 1 || took.Unreadable != 0 {
		t.Errorf("got %+v", took)
	}
}

// typedRows keeps the first column as a typed format would.
type typedRows struct {
	as    table.Type
	cells []string
}

func (w *typedRows) Write(batch *table.Table) error {
	w.as = batch.Columns[0].Type
	for _, row := range batch.Rows {
		w.cells = append(w.cells, must(batch.Columns[0].Canonical(row[0])))
	}
	return nil
}

func TestNewKindStaysTextInATypedFormat(t *testing.T) {
	schema.DefineTrialKinds(t)
	var out typedRows
	must(fitted(t, impugen.FitOptions{}).Impute(t.Context(), &out, reader("took,booked\n1h 20m,2h 0m\n45m,1h\nNA,0h 20m\n"), impugen.ImputeOptions{}))
	if out.as != table.Text || !slices.Equal(out.cells, []string{"1h 20m", "45m", "0h 20m"}) {
		t.Errorf("got %s %q", out.as, out.cells)
	}
}

func TestNewKindOfLevels(t *testing.T) {
	schema.DefineTrialKinds(t)
	csv := "size,paint\n" + strings.Repeat("3,#ff0000\n5,#00ff00\n8,#0000ff\n", 40) + "5,#123456\n"
	model := must(impugen.Fit(t.Context(), reader(csv), impugen.FitOptions{Steps: 5}))
	if kind := model.Describe().Columns[1].Kind; kind != "colour" {
		t.Errorf("got the kind %s", kind)
	}
	for _, row := range generated(t, model, `paint != "#ff0000"`).Rows {
		if row[1] != "#00ff00" && row[1] != "#0000ff" {
			t.Fatalf("%q breaks the condition, or is one person's colour", row[1])
		}
	}
}
