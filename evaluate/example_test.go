package evaluate_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/table"
)

func ExampleSynthetic() {
	real := &table.Table{
		Columns: []table.Column{{Name: "height"}, {Name: "team"}},
		Rows:    [][]string{{"1.71", "red"}, {"1.64", "blue"}, {"1.80", "red"}, {"1.58", "blue"}},
	}
	synthetic := &table.Table{Columns: real.Columns, Rows: [][]string{{"1.8", "red"}, {"1.66", "blue"}}}

	result, err := evaluate.Synthetic(context.Background(), synthetic, real, evaluate.SyntheticOptions{})
	if err != nil {
		panic(err)
	}
	gate, err := evaluate.NewGate[*evaluate.SyntheticResult]("exact_copies > 0")
	if err != nil {
		panic(err)
	}
	fmt.Println(gate.Check(result))
	// Output: failed on exact_copies > 0 (exact_copies is 0.5)
}

// animals has 120 rows, in which 12 legs are gaps.
func animals() *table.Table {
	t := &table.Table{Columns: []table.Column{{Name: "animal"}, {Name: "legs"}}}
	for i := range 60 {
		t.Rows = append(t.Rows, []string{"hen", "2"}, []string{"cow", "4"})
		if i%5 == 0 {
			t.Rows[2*i][1] = ""
		}
	}
	return t
}

// Fill a table, and measure the error on observed cells that a second model never saw.
func ExampleImpute() {
	ctx, data := context.Background(), animals()
	fitting := impugen.FitOptions{Steps: 60}
	model, err := impugen.Fit(ctx, data.Reader(), fitting)
	if err != nil {
		panic(err)
	}
	var filled table.Table
	run, err := evaluate.Impute(ctx, model, &filled, data.Reader(), impugen.ImputeOptions{})
	if err != nil {
		panic(err)
	}
	result, err := run.Judge(ctx, evaluate.JudgeOptions{Fit: &fitting})
	if err != nil {
		panic(err)
	}
	var page strings.Builder
	if err := result.WriteReport(&page, evaluate.ReportOptions{}); err != nil {
		panic(err)
	}
	fmt.Println(result.Gaps, "gaps,", result.GapsLeft, "left")
	fmt.Println(strings.Contains(page.String(), "Error on held-out cells"))
	// Output:
	// 12 gaps, 0 left
	// true
}

// Generate a table, and measure privacy against real rows that a second model never saw.
func ExampleGenerate() {
	ctx, data := context.Background(), animals()
	fitting := impugen.FitOptions{Steps: 20}
	model, err := impugen.Fit(ctx, data.Reader(), fitting)
	if err != nil {
		panic(err)
	}
	var synthetic table.Table
	run, err := evaluate.Generate(ctx, model, &synthetic, impugen.GenerateOptions{Rows: 50})
	if err != nil {
		panic(err)
	}
	result, err := run.Judge(ctx, data, evaluate.JudgeOptions{
		Fit:       &fitting,
		Refitting: func(heldOut int) { fmt.Println("fitting again without", heldOut, "rows") },
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(run.Summary.Rows, "rows; dcr_share measured:", result.DCRShare != nil)
	// Output:
	// fitting again without 12 rows
	// 50 rows; dcr_share measured: true
}
