package evaluate_test

import (
	"context"
	"fmt"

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
