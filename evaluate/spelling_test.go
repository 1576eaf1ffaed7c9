package evaluate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/table"
)

// A model's output is read in its own spelling, though its columns already have types.
func TestOutputInMemoryKeepsItsSpelling(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	text := "length;mass;day\n"
	for i := range 120 {
		text += fmt.Sprintf("%d,%d;%d g;%02d.03.2024\n", 30+i%17, i%10, 3000+25*(i%23), 1+i%28)
	}
	in, err := table.NewCSVReader(strings.NewReader(text+";3100 g;\n31,5;;02.03.2024\n"), table.CSVOptions{})
	check(err)
	real, err := table.ReadAll(in)
	check(err)
	model, err := impugen.Fit(t.Context(), real.Reader(), impugen.FitOptions{Steps: 5})
	check(err)

	var filled, synthetic table.Table
	_, err = model.Impute(t.Context(), &filled, real.Reader(), impugen.ImputeOptions{})
	check(err)
	_, err = model.Generate(t.Context(), &synthetic, impugen.GenerateOptions{Rows: 100})
	check(err)

	fills, err := evaluate.Imputed(t.Context(), &filled, real, evaluate.ImputedOptions{})
	check(err)
	if fills.GapsLeft != 0 {
		t.Errorf("%d fills are taken for gaps", fills.GapsLeft)
	}
	for name, source := range map[string]*table.Table{"source": real, "filled table": &filled} {
		rows, err := evaluate.Synthetic(t.Context(), &synthetic, source, evaluate.SyntheticOptions{})
		check(err)
		if *rows.ValidRows != 1 || *rows.Shape < 0.7 {
			t.Errorf("beside the %s, valid_rows is %g and shape is %g", name, *rows.ValidRows, *rows.Shape)
		}
	}
}
