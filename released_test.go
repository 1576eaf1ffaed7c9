package impugen_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/impugen/impugen"
)

func formatOne(name string) string { return filepath.Join("testdata", "format-1", name) }

func formatOneText(name string) string { return string(must(os.ReadFile(formatOne(name)))) }

// formatOneSources gives the table that each released model was fitted on.
var formatOneSources = map[string]string{
	"kinds":      "kinds.csv",
	"shareable":  "kinds.csv",
	"replicas":   "animals.csv",
	"flows":      "animals.csv",
	"impugen":    "animals.csv",
	"tabgenddpm": "animals.csv",
}

// wantSameFills lets a number be 2% off, since CPUs round their products differently.
func wantSameFills(t *testing.T, got, want string) {
	t.Helper()
	gotRows, wantRows := parse(got).Rows, parse(want).Rows
	if len(gotRows) != len(wantRows) {
		t.Fatalf("%d rows, want %d", len(gotRows), len(wantRows))
	}
	for i, row := range wantRows {
		for j, cell := range row {
			x, errX := strconv.ParseFloat(gotRows[i][j], 64)
			y, errY := strconv.ParseFloat(cell, 64)
			near := errX == nil && errY == nil && math.Abs(x-y) <= 0.02*math.Abs(y)
			if gotRows[i][j] != cell && !near {
				t.Errorf("row %d, column %d: %q, want %q", i+1, j+1, gotRows[i][j], cell)
			}
		}
	}
}

func wantSameDescription(t *testing.T, got *impugen.Description, file string) {
	t.Helper()
	var want impugen.Description
	if err := json.Unmarshal([]byte(formatOneText(file)), &want); err != nil {
		t.Fatal(err)
	}
	if got.Rows != want.Rows || got.Shareable != want.Shareable || !reflect.DeepEqual(got.Columns, want.Columns) || !reflect.DeepEqual(got.Rules, want.Rules) {
		t.Errorf("described as %+v, want %+v", got, want)
	}
}

func TestFormatOneModelsOpenWhole(t *testing.T) {
	for name, source := range formatOneSources {
		t.Run(name, func(t *testing.T) {
			opened := must(impugen.Load(formatOne(name + ".impugen")))
			for _, model := range []*impugen.Model{opened, reloaded(t, opened)} {
				wantSameDescription(t, model.Describe(), name+".json")
				filled, _ := impute(t, model, formatOneText(source), impugen.ImputeOptions{})
				wantSameFills(t, filled, formatOneText(name+".filled.csv"))
				generated, _ := generate(t, model, impugen.GenerateOptions{Rows: 20})
				wantMatch(t, column(parse(generated), "legs"), "[2-6]?")
			}
		})
	}
}

func TestFormatOneReplicasDrawAsTheyDid(t *testing.T) {
	model := must(impugen.Load(formatOne("replicas.impugen")))
	draws, _ := impute(t, model, formatOneText("animals.csv"), impugen.ImputeOptions{Draws: 2, Seed: 1})
	completed := func(long string) string { return long[strings.Index(long, "\n1,1,")+1:] }
	wantSameFills(t, completed(draws), completed(formatOneText("replicas.draws.csv")))
}

func TestAFormatOneModelFillsLevelsExactly(t *testing.T) {
	model := must(impugen.Load(formatOneModel))
	filled, _ := impute(t, model, "animal,legs,weight,seen\nhen,,,\n,6,,\n,,600.0,\n", impugen.ImputeOptions{})
	wantSame(t, "filled", filled, "animal,legs,weight,seen\nhen,2,1.5,2024-05-01\nant,6,0.1,2024-07-01\ncow,4,600.0,2024-06-01\n")
}

func TestAFormatOneSchemaFileMeansWhatItDid(t *testing.T) {
	options := impugen.InspectOptions{Columns: impugen.ColumnOptions{Schema: []byte(formatOneText("kinds.yaml"))}}
	described := must(impugen.Inspect(t.Context(), reader(formatOneText("kinds.csv")), options))
	last := len(described.Rules) - 1 // of a kind that fits did not look for then
	wantSame(t, "the last rule", described.Rules[last].Text, "range_by(weight, zone)")
	described.Rules = described.Rules[:last]
	wantSameDescription(t, described, "kinds.json")
}
