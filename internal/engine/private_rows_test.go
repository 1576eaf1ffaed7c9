package engine

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/privacy"
	"github.com/impugen/impugen/internal/privacy/noise"
	"github.com/impugen/impugen/table"
)

// stays has a ward that goes with the diet, a name that fills a third of the rows, and a date that is measured from another.
func stays() string {
	text := "ward,diet,full_name,cost,in,out\n"
	for i := range 3000 {
		name := []string{"Odile Varnhagen", fmt.Sprint("Guest Number", i), ""}[i/7%3]
		text += fmt.Sprintf("%c,%c,%s,\"%d,%02d €\",%02d.%02d.2023,%02d.%02[7]d.2023\n", 'a'+i%4, 'p'+i%4/2, name, 10+i%80, i%97, 1+i%23, 1+i%11, 3+i%23)
	}
	return text
}

func fitStays(t *testing.T, plan Plan) *Model {
	t.Helper()
	data, err := table.NewCSVReader(strings.NewReader(stays()), table.CSVOptions{Literal: true})
	if err != nil {
		t.Fatal(err)
	}
	plan.Method, plan.Training = Methods[0], method.Options{Steps: 1, Threads: 1}
	m, err := FitPrivately(t.Context(), data, plan, privacy.Options{Epsilon: 10, Mechanisms: noise.From(rand.NewPCG(1, 2))})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func generatedRows(t *testing.T, m *Model, options GenerateOptions) [][]string {
	t.Helper()
	var out table.Table
	if _, err := m.Generate(t.Context(), &out, options); err != nil {
		t.Fatal(err)
	}
	return out.Rows
}

func TestPlainPrivateRowsNeedNoNetwork(t *testing.T) {
	m := fitStays(t, Plan{GenerateOnly: true, Generate: new(GenerateOptions)})
	if m.network != nil {
		t.Fatal("a network was trained")
	}
	counts := map[string]float64{}
	for _, row := range generatedRows(t, m, GenerateOptions{Rows: 2000}) {
		counts[row[0]+row[1]]++
		if row[2] == "" {
			counts["no name"]++
		}
		if row[2] == "Odile Varnhagen" || strings.Contains(strings.Join(row, ""), "\x00") {
			t.Fatalf("the row %q is not protected", row)
		}
	}
	for pair, want := range map[string]float64{"ap": 500, "bp": 500, "cq": 500, "dq": 500, "no name": 667} {
		if math.Abs(counts[pair]-want) > 20 {
			t.Errorf("%s has %v rows, and should have about %v", pair, counts[pair], want)
		}
	}
	if _, err := m.Generate(t.Context(), new(table.Table), GenerateOptions{Where: []string{`ward == "a"`}}); err != errUntrained {
		t.Errorf("a condition gave %v", err)
	}
}

func TestMeasuredRowsKeepRulesAndRepeat(t *testing.T) {
	m := fitStays(t, Plan{Columns: ColumnOptions{Rules: []string{`if ward == "a" then diet == "q"`}}})
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		t.Fatal(err)
	}
	if m.source.Measured == nil || m.source.Measured.Columns[5].Base == nil || bytes.Contains(file.Bytes(), []byte("Varnhagen")) {
		t.Fatal("the file lacks the distribution or the dates' distance, or has a name")
	}
	loaded, err := Read(&file)
	if err != nil {
		t.Fatal(err)
	}
	start := blockCells/6 - 500 // the rows lie in two blocks
	rows := generatedRows(t, m, GenerateOptions{Rows: 1000, Offset: start, Seed: 3, Threads: 1})
	part := generatedRows(t, loaded, GenerateOptions{Rows: 900, Offset: start + 100, Seed: 3, Threads: 3})
	if !reflect.DeepEqual(rows[100:], part) {
		t.Error("the rows depend on the threads, the offset or the file")
	}
	if slices.ContainsFunc(rows, func(row []string) bool { return row[0] == "a" && row[1] == "p" }) {
		t.Error("a row breaks the rule")
	}
	m.source.Measured.Model.Sets[0] = []int{99}
	if m.compile() == nil {
		t.Error("a damaged distribution passed")
	}
}
