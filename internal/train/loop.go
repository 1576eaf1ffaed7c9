package train

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
)

var errDiverged = fault.WithHint(errors.New("training diverged: the loss is no longer finite"),
	"try another %v, or a lower learning rate, such as rate=0.001 in %v", fault.Seed, fault.Settings)

type trainer struct {
	ctx     context.Context
	device  *kernel.Device
	params  *nn.Params
	task    Task
	plan    Plan
	options method.Options
	start   snapshot
	// average is of recent weights. Its loss is what a cool-down would reach, and falls smoothly.
	average snapshot

	optimiser *Optimiser
	batches   *epochs
	done      int     // steps reported, over all runs
	loss      float64 // a running mean
	curve     []method.Checkpoint
}

func newTrainer(ctx context.Context, d *kernel.Device, params *nn.Params, task Task, plan Plan, options method.Options) *trainer {
	return &trainer{ctx: ctx, device: d, params: params, task: task, plan: plan, options: options,
		start: newSnapshot(d, params), average: newSnapshot(d, params)}
}

// begin returns to the first weights, to train on these rows.
func (t *trainer) begin(rows []int) {
	t.start.restore(t.device)
	t.average.take(t.device)
	t.optimiser = NewOptimiser(t.params, t.plan)
	t.batches = newEpochs(rows, t.plan.Batch, random.Key(t.options.Seed, batchStream))
}

// safeEpochs are too few to overfit in, so a rise of the validation loss within them is noise.
const safeEpochs = 15

// run trains for at most so many steps, and returns how many the weights have had.
// If the loss on held rows clearly rises, it cools down from the last point where it had not.
func (t *trainer) run(rows, held []int, steps int) (int, error) {
	t.begin(rows)
	rates := planned(steps)
	best, bestStep := newSnapshot(t.device, t.params), 0
	var lowest losses
	for step := 0; step < steps; {
		// Checks come often at first, since a small table peaks early.
		next := min(step+min(max(step/6, 10), max(steps/25, 10)), steps)
		if err := t.descend(step, next, steps, rates.at); err != nil {
			return 0, err
		}
		if step = next; len(held) == 0 {
			continue
		}
		t.average.swap()
		loss := t.validate(held, step)
		if lowest == nil || loss.mean() < lowest.mean() {
			lowest = loss
		}
		if step*t.plan.Batch < safeEpochs*len(rows) || !loss.clearlyAbove(lowest, t.plan.Slack) {
			best.take(t.device)
			bestStep = step
		}
		t.average.swap()
		if patience := max(bestStep/2, 100); step-bestStep >= patience || step == steps && step > cooledAfter(bestStep) {
			best.restore(t.device)
			return t.coolDown(held, bestStep, rates.at(bestStep))
		}
	}
	return steps, nil
}

// coolDown takes the rate from half of what it was down to zero.
func (t *trainer) coolDown(held []int, from int, share float32) (int, error) {
	rates := schedule{cool: from, end: cooledAfter(from)}
	if err := t.descend(from, rates.end, rates.end, func(step int) float32 { return share / 2 * rates.at(step) }); err != nil {
		return 0, err
	}
	t.curve = slices.DeleteFunc(t.curve, func(c method.Checkpoint) bool { return c.Step > from })
	t.validate(held, rates.end)
	return rates.end, nil
}

// descend takes the steps from one count to another, in a run that should end at last.
func (t *trainer) descend(from, to, last int, share func(step int) float32) error {
	for step := from; step < to; step++ {
		loss, err := t.advance(step, t.plan.Rate*share(step))
		if err != nil {
			return err
		}
		if step%4 == 0 {
			t.average.approach(t.device, min(1, 32/float32(step+1)))
		}
		t.done++
		t.loss += (loss - t.loss) / float64(min(step+1, 20))
		if t.options.Progress != nil {
			t.options.Progress(method.Progress{Step: t.done, Steps: t.done + last - step - 1, Loss: t.loss})
		}
	}
	return nil
}

// advance takes one step.
func (t *trainer) advance(step int, rate float32) (float64, error) {
	if err := t.ctx.Err(); err != nil {
		return 0, err
	}
	loss := t.task.Gradient(t.device, t.batches.deal(), random.Key(t.options.Seed, stepStream, uint64(step)))
	if math.IsNaN(loss) || math.IsInf(loss, 0) || !t.optimiser.Step(t.device, rate) {
		return 0, errDiverged
	}
	return loss, nil
}
