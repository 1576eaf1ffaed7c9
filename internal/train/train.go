// Package train is the loop that every method shares: batches, optimisers,
// validation and the choice of when to stop.
package train

import (
	"cmp"
	"context"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
)

// Task is a network with its loss and its table. Both methods take a batch
// of Plan.Batch row numbers, and a key that decides all masks and noise.
type Task interface {
	// Gradient returns the training loss and sets every parameter's gradient.
	Gradient(d *kernel.Device, rows []int, key uint64) float64
	// Validation returns the loss that decides when to stop.
	Validation(d *kernel.Device, rows []int, key uint64) float64
}

// Plan is what a method asks of the loop.
type Plan struct {
	Steps int     `json:"-"` // unless the options give steps or a time
	Batch int     `json:"batch"`
	Rate  float32 `json:"rate"`
	Decay float32 `json:"decay"`
	Muon  bool    `json:"muon"`
	// Slack is the share by which a positive validation loss may exceed its lowest
	// and still count as best. It suits a loss that is flat and noisy.
	Slack float64 `json:"-"`
	// Warm is the most steps of warm-up, if not 100.
	Warm int `json:"-"`
	// Doublings has an entry for each time that Steps may double, which must then be at least ten warm-ups. They do so if,
	// when cooling is due, the validation loss still falls by that much as the steps double.
	Doublings []float64 `json:"-"`
	// Validated, if set, is called while the weights are those of a finished run that held these rows out.
	// A small table is then trained on further, with them.
	Validated func(held []int, steps int) `json:"-"`
}

// Check reports a setting that is out of range.
func (p Plan) Check() error {
	return cmp.Or(
		method.Within("batch", p.Batch, 1, 1<<16),
		method.Within("rate", p.Rate, 0, 1000),
		method.Within("decay", p.Decay, 0, 100))
}

// Keys of the streams that one seed gives.
const (
	splitStream = iota + 1
	batchStream
	stepStream
	validationStream
)

// Fit trains params on the task's data, and freezes them. It also returns the rows that it held out for validation.
func Fit(ctx context.Context, params *nn.Params, task Task, data encoded.Data, plan Plan, options method.Options) (method.Training, []int, error) {
	stepper := newCPUStepper(params, task, plan, options.Threads)
	defer stepper.finish()
	t := trainer{ctx: ctx, stepper: stepper, plan: plan, options: options, columns: data.Cells.Width}
	all, training, held := split(data.Cells.Len(), data.Units, random.Key(options.Seed, splitStream))
	small := len(all) < SmallTable && len(held) > 0

	t.budget = cmp.Or(options.Steps, plan.Steps)
	if options.Steps == 0 && options.Time == 0 {
		t.doublings = plan.Doublings
	}
	var err error
	if options.Time > 0 {
		t.budget, err = t.stepsUntil(options.Deadline(), training, held, small)
		if err != nil {
			return method.Training{}, nil, err
		}
	}
	steps, err := t.run(training, held, t.budget)
	if err == nil && plan.Validated != nil {
		plan.Validated(held, steps)
	}
	if err == nil && small {
		err = t.continueOn(all, steps)
	}
	return method.Training{Budget: t.budget, Steps: steps, Spent: t.done, Parameters: params.Count(), Curve: t.curve}, held, err
}

// Tune trains params for the plan's steps on every row, with no validation, and freezes them.
func Tune(ctx context.Context, params *nn.Params, task Task, rows int, plan Plan, options method.Options) error {
	stepper := newCPUStepper(params, task, plan, options.Threads)
	defer stepper.finish()
	t := trainer{ctx: ctx, stepper: stepper, plan: plan, options: options}
	all, _, _ := split(rows, nil, random.Key(options.Seed, splitStream))
	_, err := t.run(all, nil, plan.Steps)
	return err
}
