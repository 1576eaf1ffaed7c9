package cellwise

import (
	"context"
	"math"
	"sync"
	"testing"

	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/methodtest"
)

var subject = methodtest.Subject{
	Method: Method,
	Small:  map[string]string{"width": "32", "hidden": "48", "blocks": "2", "batch": "256", "passes": "3"},
	Large:  map[string]string{"width": "96", "hidden": "128"},
	Wrong:  map[string]string{"bins": "1", "noised": "2"},
}

func TestContract(t *testing.T) { subject.CheckContract(t) }

func TestGapFlagsAreDrawnAloneAndMayBeUnknown(t *testing.T) {
	fitted := subject.MustFit(t, methodtest.Gappy(6000), subject.Options(300, nil))
	methodtest.CheckGapFlags(t, fitted.Sampler("draw"), 0.05)
}

var knownModel = sync.OnceValue(func() method.Model {
	options := subject.Options(1000, nil)
	options.Sampler = "dmr"
	fitted, _, err := fit(context.Background(), methodtest.Known(8000), options)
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
	unsearched := *knownModel().(*model)
	unsearched.DMR.Searched = false
	samplers := map[string]method.Sampler{"dmr at one half": unsearched.Sampler("dmr")}
	for _, name := range Method.Generators {
		samplers[name] = knownModel().Sampler(name)
	}
	for name, sampler := range samplers {
		t.Run(name, func(t *testing.T) { methodtest.CheckGenerator(t, sampler, 6000, 0.05) })
	}
}

func TestDMRSearchesOnlyWhenAsked(t *testing.T) {
	plain := subject.MustFit(t, methodtest.Known(100), subject.Options(5, nil))
	if plain.(*model).DMR.Searched || plain.Advice("dmr") == "" {
		t.Error("a default fit searched for p, or does not say that it did not")
	}
	if !knownModel().(*model).DMR.Searched {
		t.Error("a fit for dmr did not search for p")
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
