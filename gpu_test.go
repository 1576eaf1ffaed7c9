package impugen_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/cuda/cudatest"
	"github.com/impugen/impugen/internal/fault"
)

var lineWithGaps = csvOf("x,y,side", 120, func(i int, r *rand.Rand) string {
	x := r.NormFloat64()
	if i%6 == 0 {
		return fmt.Sprintf("%.3f,,%t", x, x > 0)
	}
	return fmt.Sprintf("%.3f,%.3f,%t", x, 2*x+r.NormFloat64(), x > 0)
})

func TestAModelMovesBetweenTheGPUAndTheCPU(t *testing.T) {
	cudatest.Need(t)
	settings := map[string]string{"width": "16", "hidden": "16", "condition": "8", "blocks": "1", "batch": "32", "solver_steps": "4"}
	options := impugen.FitOptions{Method: "impugen", Device: "cuda", Steps: 5, Settings: settings, Sampler: "edm", Draws: 2}
	fitted := fit(t, lineWithGaps, options)
	opened := reloaded(t, fitted)
	if gpu := opened.Describe().Training.GPU; gpu == "" {
		t.Error("the model does not name its GPU")
	}
	draws := func(model *impugen.Model) string {
		filled, _ := impute(t, model, lineWithGaps, impugen.ImputeOptions{Draws: 2, Seed: 1, Threads: 3})
		return filled
	}
	onGPU, onCPU := draws(fitted), draws(opened)
	wantSame(t, "the draws of a model that was moved to the GPU", draws(must(opened.On("cuda"))), onGPU)
	wantSame(t, "the draws of a model that was moved to the CPU", draws(must(fitted.On("cpu"))), onCPU)
	wantSame(t, "the file of a moved model", string(saved(t, must(opened.On("cuda")))), string(saved(t, opened)))
}

func TestRunningOutOfGPUMemoryIsAClearError(t *testing.T) {
	cudatest.Need(t)
	settings := map[string]string{"width": "4096", "hidden": "8", "condition": "8", "blocks": "32", "batch": "65536"}
	_, err := impugen.Fit(t.Context(), reader(lineWithGaps), impugen.FitOptions{Method: "impugen", Device: "cuda", Settings: settings})
	wantError(t, err, `the GPU, .*, has run out of its .* of memory`)
	if fault.Hint(err) == "" {
		t.Error("the error has no hint")
	}
	// The memory is free again.
	fit(t, lineWithGaps, impugen.FitOptions{Device: "cuda", Steps: 2})
}

func TestTheGPURefusesASizeThatItCannotTake(t *testing.T) {
	cudatest.Need(t)
	for _, c := range [][3]string{{"cellwise", "width", "50"}, {"cellwise", "hidden", "50"}, {"impugen", "width", "50"}, {"tabgenddpm", "heads", "8"}} {
		options := impugen.FitOptions{Method: c[0], Device: "cuda", Settings: map[string]string{c[1]: c[2]}}
		_, err := impugen.Fit(t.Context(), reader(lineWithGaps), options)
		wantError(t, err, "on a GPU, .*"+c[1]+" must be a multiple of 8")
	}
}
