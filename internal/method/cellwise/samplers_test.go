package cellwise

import (
	"context"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/methodtest"
)

func smallFit(steps, threads int, extra map[string]string) method.Options {
	settings := map[string]string{"width": "32", "hidden": "48", "blocks": "2", "batch": "256"}
	maps.Copy(settings, extra)
	return method.Options{Threads: threads, Steps: steps, Settings: settings}
}

func mustFit(t *testing.T, specs []method.Column, cells method.Cells, options method.Options) method.Model {
	t.Helper()
	fitted, _, err := fit(t.Context(), specs, cells, options)
	if err != nil {
		t.Fatal(err)
	}
	return fitted
}

var knownModel = sync.OnceValue(func() method.Model {
	options := smallFit(600, 1, map[string]string{"noised": "0.5"})
	options.Sampler = "dmr"
	fitted, _, err := fit(context.Background(), methodtest.Columns, methodtest.Known(8000), options)
	if err != nil {
		panic(err)
	}
	return fitted
})

func TestPointEstimatesFindTheirCentre(t *testing.T) {
	for name, multiple := range map[string]float64{"median": 1, "zero-start": 1, "mean": math.Exp(0.8 * 0.8 / 2)} {
		t.Run(name, func(t *testing.T) { methodtest.CheckCentre(t, knownModel().Sampler(name), multiple, 0.1) })
	}
}

func TestGeneratorsRecoverModesAndDependence(t *testing.T) {
	heun := *knownModel().(*model).network
	heun.Solver = "heun"
	unsearched := *knownModel().(*model)
	unsearched.DMR.Searched = false
	samplers := map[string]method.Sampler{"heun": newFlowSampler(&heun), "dmr at one half": unsearched.Sampler("dmr")}
	for _, name := range Method.Generators {
		samplers[name] = knownModel().Sampler(name)
	}
	for name, sampler := range samplers {
		t.Run(name, func(t *testing.T) { methodtest.CheckGenerator(t, sampler, 3000, 0.05) })
	}
}

func TestDMRSearchesOnlyWhenAsked(t *testing.T) {
	plain := mustFit(t, methodtest.Columns, methodtest.Known(100), smallFit(5, 1, nil))
	if plain.(*model).DMR.Searched || plain.Advice("dmr") == "" {
		t.Error("a default fit searched for p, or does not say that it did not")
	}
	if !knownModel().(*model).DMR.Searched {
		t.Error("a fit for dmr did not search for p")
	}
}

func TestARowDependsOnItselfAlone(t *testing.T) {
	fitted := mustFit(t, mixedColumns, mixedTable(400), smallFit(20, 1, map[string]string{"passes": "2"}))
	reloaded, err := load(mixedColumns, fitted.State())
	if err != nil {
		t.Fatal(err)
	}
	given, wanted, keys := mixedTable(40), make([]bool, 40*len(mixedColumns)), make([]uint64, 40)
	for i := range given.Values {
		if wanted[i] = i%7 != 0; i%3 == 0 || i%11 < 4 {
			given.Values[i] = math.NaN()
		}
		keys[i/given.Width] = uint64(i)
	}
	for _, name := range slices.Concat(Method.Estimates, Method.Generators) {
		together := method.Cells{Width: given.Width, Values: slices.Clone(given.Values)}
		fitted.Sampler(name).Fill(together, wanted, keys)
		sampler := reloaded.Sampler(name)
		for i := range keys {
			alone, asked := given.Select([]int{i}), wanted[i*given.Width:][:given.Width]
			sampler.Fill(alone, asked, keys[i:i+1])
			for j, before := range given.Row(i) {
				got, filled := alone.Values[j], asked[j] && math.IsNaN(before)
				if math.Float64bits(got) != math.Float64bits(together.Row(i)[j]) ||
					filled == (math.Float64bits(got) == math.Float64bits(before)) {
					t.Fatalf("%s: row %d was %v, and became %v alone and %v in a batch", name, i, given.Row(i), alone.Values, together.Row(i))
				}
			}
		}
	}
}

func TestThreadsDoNotChangeTheModel(t *testing.T) {
	cells, wide := mixedTable(600), map[string]string{"width": "96", "hidden": "128", "dropout": "0.1"}
	if !reflect.DeepEqual(mustFit(t, mixedColumns, cells, smallFit(12, 1, wide)).State(), mustFit(t, mixedColumns, cells, smallFit(12, 3, wide)).State()) {
		t.Error("one thread and three gave different models")
	}
}

func TestWrongSettingsAreUsageErrors(t *testing.T) {
	for name, value := range map[string]string{"depth": "3", "width": "wide", "bins": "1", "solver": "euler", "batch": "0"} {
		_, _, err := fit(t.Context(), mixedColumns, mixedTable(50), smallFit(1, 1, map[string]string{name: value}))
		if !fault.IsUsage(err) {
			t.Errorf("%s=%s gave %v", name, value, err)
		}
	}
}

func TestEveryGapIsRevealedWithinThePasses(t *testing.T) {
	for _, gaps := range []int{1, 47, 48, 49, 2000} {
		for turn := 1; turn <= min(gaps, 48); turn++ {
			if revealedBy(turn, 48, gaps) <= revealedBy(turn-1, 48, gaps) {
				t.Errorf("turn %d of %d gaps reveals nothing", turn, gaps)
			}
		}
		if got := revealedBy(48, 48, gaps); got != gaps {
			t.Errorf("%d of %d gaps were revealed", got, gaps)
		}
	}
}
