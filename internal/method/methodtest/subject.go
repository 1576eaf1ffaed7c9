package methodtest

import (
	"maps"
	"slices"
	"testing"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/train"
)

// Subject is a method, with the settings to test it under.
type Subject struct {
	method.Method
	// Small settings fit and sample quickly.
	Small map[string]string
	// Large ones, laid over those, give a step enough work to split among threads.
	Large map[string]string
	// Wrong ones must each be refused.
	Wrong map[string]string
}

// Options are those of a small fit on one thread, with any extra settings.
func (s Subject) Options(steps int, extra map[string]string) method.Options {
	settings := maps.Clone(s.Small)
	maps.Copy(settings, extra)
	return method.Options{Threads: 1, Steps: steps, Settings: settings}
}

// MustFit fits a model, or ends the test.
func (s Subject) MustFit(t *testing.T, data encoded.Data, options method.Options) method.Model {
	t.Helper()
	model, _, err := s.Fit(t.Context(), data, options)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func (s Subject) samplers() []string { return slices.Concat(s.Estimates, s.Generators) }

// CheckStepAllocatesNothing takes training steps on two threads, on a table of at least a batch of rows.
func CheckStepAllocatesNothing(t *testing.T, task train.Task, params *nn.Params, plan train.Plan) {
	t.Helper()
	d := kernel.NewDevice(2)
	defer d.Close()
	optimiser, rows, key := train.NewOptimiser(params, plan), random.New(2).Perm(plan.Batch), uint64(0)
	step := func() {
		key++
		task.Gradient(d, rows, key)
		optimiser.Step(d, plan.Rate)
	}
	for range 10 {
		step()
	}
	count := testing.AllocsPerRun(20, step)
	if count > 0 {
		t.Errorf("a step allocates %v times", count)
	}
}
