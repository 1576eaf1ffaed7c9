package evaluate_test

import (
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/xuri/excelize/v2"
	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/store"
)

func gaussians() *table.Table {
	t, r := parse("a,b,c,d,e,f,g,h,i,j"), random.New(1)
	for range 3000 {
		row := make([]string, len(t.Columns))
		for j := range row {
			row[j] = strconv.FormatFloat(r.NormFloat64(), 'f', 2, 64)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func column(t *table.Table, j int, value func(cell string) float64) (values []float64) {
	for _, row := range t.Rows {
		values = append(values, value(row[j]))
	}
	return values
}

func blank(cell string) float64 { return float64(1 - min(len(cell), 1)) }

// dependence is the multiple correlation of gaps with some independent columns.
func dependence(gaps []float64, t *table.Table, names []string) *float64 {
	var squares float64
	for j, c := range t.Columns {
		if slices.Contains(names, c.Name) {
			r := stat.Correlation(gaps, column(t, j, func(cell string) float64 { return must(strconv.ParseFloat(cell, 64)) }), nil)
			squares += r * r
		}
	}
	return new(math.Sqrt(squares))
}

func TestMechanisms(t *testing.T) {
	full := gaussians()
	for _, c := range []struct {
		mechanism                   evaluate.Mechanism
		rate, driverRate, otherRate float64
		drivers                     int
	}{
		{evaluate.MCAR, 0.3, 0, 0.3, 0},
		{evaluate.MAR, 0.3, 0, 0.3 / 0.7, 3},
		{evaluate.MAR, 0.7, 0, 0.7 / 0.9, 1},
		{evaluate.MNAR, 0.3, 0.3, 0.3, 3},
		{evaluate.MNAR, 0.5, 0.5, 0.5, 1},
	} {
		m := must(evaluate.Mask(full, evaluate.MaskOptions{Mechanism: c.mechanism, Rate: c.rate}))
		if len(m.Drivers) != c.drivers {
			t.Errorf("%+v: the drivers are %v", c, m.Drivers)
		}
		between(t, "overall rate", new(float64(m.Hidden)/30_000), c.rate-0.01, c.rate+0.01)
		for j, col := range full.Columns {
			gaps := column(m.Table, j, blank)
			rate := new(stat.Mean(gaps, nil))
			if slices.Contains(m.Drivers, col.Name) {
				between(t, "a driver's rate", rate, 0.9*c.driverRate, 1.1*c.driverRate)
				continue
			}
			between(t, "rate", rate, c.otherRate-0.03, c.otherRate+0.03)
			between(t, "dependence on the cell itself", dependence(gaps, full, []string{col.Name}), 0, 0.07)
			if c.drivers > 0 { // a logistic of deviation 1 gives about 0.4
				between(t, "dependence on drivers", dependence(gaps, full, m.Drivers), 0.3, 0.48)
			}
		}
	}
}

func TestMaskIsSeededAndTouchesNothingElse(t *testing.T) {
	input := rewrite(real, 1, func(i int, cell string) string { return []string{"NA", cell}[min(i%10, 1)] })
	before := input.Clone()
	mask := func(seed uint64) *table.Table {
		options := evaluate.MaskOptions{Options: evaluate.Options{Seed: seed}, Mechanism: evaluate.MNAR, Rate: 0.5, Keep: []string{"plan"}}
		return must(evaluate.Mask(input, options)).Table
	}
	masked := mask(1)
	if !reflect.DeepEqual(masked.Rows, mask(1).Rows) || reflect.DeepEqual(masked.Rows, mask(2).Rows) || !reflect.DeepEqual(input.Rows, before.Rows) {
		t.Error("the seed alone should decide, and the input should stay as it was")
	}
	for i, row := range masked.Rows {
		for j, cell := range row {
			if was := input.Rows[i][j]; cell != was && (cell != "NA" || j == 3 || was == "NA") || masked.Filled(i, j) != (cell != was) {
				t.Fatalf("row %d, column %d went from %q to %q", i, j, was, cell)
			}
		}
	}
}

func TestMaskKeepsASheetsGapsGaps(t *testing.T) {
	book, folder := excelize.NewFile(), t.TempDir()
	check := func(err error) { must(0, err) }
	check(book.SetSheetRow("Sheet1", "A1", &[]string{"sex", "weight"}))
	for i := range 40 {
		check(book.SetSheetRow("Sheet1", "A"+strconv.Itoa(i+2), &[]any{[]string{"male", "female", "male", "NA"}[i%4], 50.5 + float64(i*7%31)}))
	}
	read := func(name string) *table.Table {
		source := must(store.Open(t.Context(), filepath.Join(folder, name), store.Options{}))
		defer source.Close()
		return must(table.ReadAll(source))
	}
	check(book.SaveAs(filepath.Join(folder, "book.xlsx")))
	masked := must(evaluate.Mask(read("book.xlsx"), evaluate.MaskOptions{Rate: 0.3}))
	for _, name := range []string{"masked.xlsx", "masked.parquet", "masked.csv"} {
		sink := must(store.Create(t.Context(), filepath.Join(folder, name), store.Options{}))
		check(table.Copy(sink, masked.Table.Reader()))
		check(sink.Commit())
		columns := must(impugen.Inspect(t.Context(), read(name).Reader(), impugen.InspectOptions{})).Columns
		gaps := columns[0].Gaps + columns[1].Gaps
		if gaps != 10+masked.Hidden {
			t.Errorf("%s has %d gaps, where 10 were and %d were hidden", name, gaps, masked.Hidden)
		}
	}
}

func TestMaskErrors(t *testing.T) {
	for want, options := range map[string]evaluate.MaskOptions{
		"unknown mechanism":  {Mechanism: "random"},
		"from 0 to 1":        {Rate: math.NaN()},
		"at most 0.9":        {Mechanism: evaluate.MAR, Rate: 0.95},
		"needs two columns":  {Mechanism: evaluate.MAR, Rate: 0.3, Keep: []string{"b"}},
		"no column is named": {Keep: []string{"c"}},
	} {
		_, err := evaluate.Mask(parse("a,b;1.5,x;2,y"), options)
		wantError(t, err, want)
	}
}
