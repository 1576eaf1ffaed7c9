package evaluate_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/table"
)

// rowsWith keeps the rows of a fixture that start with these cells.
func rowsWith(t *testing.T, name string, start ...string) *table.Table {
	t.Helper()
	all, err := table.ReadCSVFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	all.Rows = slices.DeleteFunc(all.Rows, func(row []string) bool { return !slices.Equal(row[:len(start)], start) })
	return all
}

// TestPoolAgreesWithMice uses the answers of mice 3.15, which testdata/pool.R writes.
func TestPoolAgreesWithMice(t *testing.T) {
	for _, analysis := range []string{"gaps", "whole"} {
		for given, df := range map[string]float64{"0": 0, "12": 12, "Inf": math.Inf(1)} {
			pooled, err := evaluate.Pool(rowsWith(t, "pool_estimates.csv", analysis), evaluate.PoolOptions{DF: df, Level: 0.9})
			if err != nil {
				t.Fatal(err)
			}
			got, want := pooled.Table(), rowsWith(t, "pool_mice.csv", analysis, given)
			if len(got.Rows) != len(want.Rows) {
				t.Fatalf("%d terms, want %d", len(got.Rows), len(want.Rows))
			}
			for i, row := range want.Rows {
				for j, cell := range row[2:] {
					ours, _ := strconv.ParseFloat(got.Rows[i][j], 64)
					theirs, err := strconv.ParseFloat(cell, 64)
					agrees := cell == got.Rows[i][j] || err == nil && math.Abs(ours-theirs) <= 1e-7*math.Abs(theirs)
					if name := got.Columns[j].Name; !agrees || name != want.Columns[j+2].Name {
						t.Errorf("%s, df %s, %s: %s is %s, and in mice %s", analysis, given, row[2], name, got.Rows[i][j], cell)
					}
				}
			}
		}
	}
}

func poolText(t *testing.T, text string) (*evaluate.Pooled, error) {
	t.Helper()
	reader, err := table.NewCSVReader(strings.NewReader(strings.ReplaceAll(text, " / ", "\n")), table.CSVOptions{})
	if err != nil {
		t.Fatal(err)
	}
	estimates, err := table.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return evaluate.Pool(estimates, evaluate.PoolOptions{})
}

func TestPoolReadsEstimatesAsTheyAreSaved(t *testing.T) {
	for _, text := range []string{
		".imp,term,estimate,std.error / 1,x,1.5,0.5 / 2,x,2.5,5e-1",
		".imp;term;estimate;std.error / 1;x;1,5;0,5 / 2;x;2,5;5,0E-01",
		`"",Std_Error,TERM,imp,estimate / 1,0.5,x,1.0,1.5 / 2,0.5, x ,2.0,2.5`,
		".imp,term,estimate,std.error / 0,x,NA,NA / 1,x,1.5,0.5 / 2,x,2.5,0.5",
		".imp,term,estimate,std.error,robust.se / 1,x,1.5,9,0.5 / 2,x,2.5,9,0.5",
		".imp,y.level,term,estimate,std.error / 1,a,x,1.5,0.5 / 1,b,x,7,1 / 2,b,x,8,1 / 2,a,x,2.5,0.5",
	} {
		pooled, err := poolText(t, text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if x := pooled.Terms[0]; x.Estimate != 2 || x.StdError != 1 || x.Lambda != 0.75 {
			t.Errorf("%s: got %+v", text, x)
		}
	}
}

func TestPoolRefuses(t *testing.T) {
	for rows, want := range map[string]string{
		"1,x,1,1 / 1,z,2,1":           "at least 2 draws, and .imp has 1 draw",
		"0,x,1,1 / 1,x,2,1":           "at least 2 draws",
		"1,x,1,1 / 1,z,2,1 / 2,x,1,1": `the term "z" is in 1 of the 2 draws, and not in draw 2`,
		"1,x,1,1 / 2,x,1,1 / 2,x,3,1": `rows 2 and 3 both give the term "x" in draw 2`,
		"1,x,1,1 / 2,x,NA,NA":         `row 2, column "estimate": "NA" is not a finite number`,
		"1,x,1,1 / 2,x,Inf,1":         "not a finite number",
		"1,x,1,1 / 2,x,1,-1":          `column "std.error": "-1" is not a positive number`,
		"1,x,1,1 / ,x,1,1":            "row 2 has no .imp",
		`1,x,"1,234",1 / 2,x,1,1`:     "decimals or thousands",
	} {
		if _, err := poolText(t, ".imp,term,estimate,std.error / "+rows); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", rows, err, want)
		}
	}
	if _, err := poolText(t, ".imp,term,estimate / 1,x,1 / 2,x,2"); err == nil || !strings.Contains(err.Error(), `no column "std.error"`) {
		t.Errorf("got %v", err)
	}
}
