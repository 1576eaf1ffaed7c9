package impugen

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/impugen/impugen/internal/dmr"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/methodtest"
)

var subject = methodtest.Subject{
	Method: Method,
	Small:  map[string]string{"width": "32", "hidden": "32", "condition": "32", "blocks": "2", "batch": "256", "solver_steps": "6", "draws": "3"},
	Large:  map[string]string{"width": "96", "hidden": "128"},
	Wrong:  map[string]string{"loss": "other", "draws": "0", "solver_steps": "1", "raw": "1", "bins": "-1"},
}

func TestContract(t *testing.T) { subject.CheckContract(t) }

var knownModel = sync.OnceValue(func() *model {
	options := subject.Options(2400, map[string]string{"rate": "0.01", "solver_steps": "30", "draws": "384"})
	options.Sampler = "edm"
	fitted, _, err := fit(context.Background(), methodtest.Known(20_000), options)
	if err != nil {
		panic(err)
	}
	return fitted.(*model)
})

func TestPointEstimatesFindTheirCentre(t *testing.T) {
	for name, multiple := range map[string]float64{"zero-start": 1, "median": 1, "mean": math.Exp(0.8 * 0.8 / 2)} {
		t.Run(name, func(t *testing.T) { methodtest.CheckCentre(t, knownModel().Sampler(name), multiple, 0.15*multiple) })
	}
}

func TestGeneratorsRecoverModesAndDependence(t *testing.T) {
	for _, name := range Method.Generators {
		t.Run(name, func(t *testing.T) { methodtest.CheckGenerator(t, knownModel().Sampler(name), 6000, 0.05) })
	}
}

func TestGapFlagsAreDrawnAloneAndMayBeUnknown(t *testing.T) {
	fitted := subject.MustFit(t, methodtest.Gappy(6000), subject.Options(1000, map[string]string{"solver_steps": "16"}))
	methodtest.CheckGapFlags(t, fitted.Sampler("draw"), 0.06)
}

func TestTheLiteralLossDoesNotLearnToImpute(t *testing.T) {
	errorUnder := func(loss string) (sum float64) {
		options := subject.Options(300, map[string]string{"loss": loss, "solver_steps": "16"})
		fitted := subject.MustFit(t, firstColumns(methodtest.Gappy(6000), 2), options)
		cells := encoded.Cells{Width: 2, Values: []float64{-1, math.NaN(), 1, math.NaN()}}
		methodtest.Fill(fitted.Sampler("zero-start"), cells)
		return (math.Abs(cells.Values[1]+1) + math.Abs(cells.Values[3]-1)) / 2
	}
	if hidden, literal := errorUnder("hidden"), errorUnder("literal"); hidden > 0.15 || literal < 0.3 {
		t.Errorf("the error is %.3f when hidden cells are scored, and %.3f under the literal loss", hidden, literal)
	}
}

func firstColumns(data encoded.Data, width int) encoded.Data {
	cells := data.Cells
	kept := encoded.NewCells(cells.Len(), width)
	for i := range cells.Len() {
		copy(kept.Row(i), cells.Row(i))
	}
	return encoded.Data{Columns: data.Columns[:width], Cells: kept}
}

func TestPIsSearchedUnlessAnotherSamplerIsNamed(t *testing.T) {
	for sampler, want := range map[string]bool{"": true, "dmr": true, "edm": false, "zero-start": false} {
		options := subject.Options(5, nil)
		options.Sampler = sampler
		if got := subject.MustFit(t, methodtest.Known(100), options).(*model).DMR.Searched; got != want {
			t.Errorf("sampler %q: searched is %v", sampler, got)
		}
	}
}

func TestPIsSearchedBeforeASmallTableIsTrainedOnInFull(t *testing.T) {
	const steps = 20
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := subject.Options(steps, nil)
	options.Progress = func(p method.Progress) {
		if p.Step > steps {
			cancel()
		}
	}
	fitted, _, err := fit(ctx, methodtest.Known(300), options)
	if err == nil || !fitted.(*model).DMR.Searched {
		t.Errorf("a fit that was stopped in its second run had not searched: %v", err)
	}
}

func TestDMRFallsBackToTheSinglePass(t *testing.T) {
	draw := func(name string, p float64) []float64 {
		m, cells := *knownModel(), encoded.NewCells(5, len(methodtest.Columns))
		m.DMR = dmr.Choice{Searched: true, P: p}
		methodtest.Fill(m.Sampler(name), cells)
		return cells.Values
	}
	if single := draw("edm", 0); !slices.Equal(draw("dmr", 0), single) || slices.Equal(draw("dmr", 0.5), single) {
		t.Error("dmr must be the single pass when the search chose that, and only then")
	}
}

func TestWideTablesFitOrAreRefusedByTheirLimit(t *testing.T) {
	cells := encoded.Cells{Width: 1500, Values: slices.Repeat([]float64{0, 1, 1, 0, 1, 0, 0}, 1500)}
	options := subject.Options(2, map[string]string{"batch": "8"})
	subject.MustFit(t, encoded.Data{Columns: make([]encoded.Column, cells.Width), Cells: cells}, options)
	_, _, err := fit(t.Context(), encoded.Data{Columns: slices.Repeat([]encoded.Column{{Levels: 11}}, cells.Width), Cells: cells}, options)
	if err == nil || !strings.Contains(err.Error(), "at most 16384") || fault.Hint(err) == "" {
		t.Errorf("16,500 levels gave %v", err)
	}
}

func TestTheTrunkIsWiderThanTheEncodedRow(t *testing.T) {
	if s := automatic(encoded.Data{Columns: []encoded.Column{{Levels: 200}, {}}}, method.Default); s.Width != 304 {
		t.Errorf("201 coordinates got a width of %d", s.Width)
	}
}
