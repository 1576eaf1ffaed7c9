package train

import (
	"context"
	"slices"

	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
)

// trainer chooses the batches, the learning rates and when to stop.
type trainer struct {
	ctx     context.Context
	stepper Stepper
	plan    Plan
	options method.Options
	columns int

	budget    int       // the steps that repeat the fit
	doublings []float64 // the plan's, that are still open

	batches *epochs
	done    int     // steps reported, over all runs
	loss    float64 // a running mean
	curve   []method.Checkpoint
}

// begin returns to the first weights, to train on these rows.
func (t *trainer) begin(rows []int) {
	t.stepper.Reset()
	t.batches = newEpochs(rows, t.plan.Batch, random.Key(t.options.Seed, batchStream))
}

// safeEpochs are too few to overfit in, so a rise of the validation loss within them is noise.
const safeEpochs = 15

// run trains for at most so many steps, and returns how many the weights have had.
// If the loss on held rows clearly rises, it cools down from the last point where it had not.
// That loss is of the average of recent weights, which falls smoothly and is near what a cool-down would reach.
func (t *trainer) run(rows, held []int, steps int) (int, error) {
	t.begin(rows)
	t.stepper.Checkpoint()
	rates, bestStep := planned(steps, t.plan.Warm), 0
	var lowest losses
	for step := 0; step < steps; {
		next := min(t.nextCheck(step, len(rows), len(held)), steps)
		if len(t.doublings) > 0 && next > rates.cool { // so far, a longer run has been the same
			if t.recentFall() > t.doublings[0] {
				steps, t.doublings = 2*steps, t.doublings[1:]
				rates, t.budget = planned(steps, t.plan.Warm), steps
				continue
			}
			t.doublings = nil
		}
		if err := t.takeSteps(step, next, steps, rates.at); err != nil {
			return 0, err
		}
		step = next
		if len(held) == 0 {
			continue
		}
		loss := t.validate(held, step)
		if lowest == nil || loss.mean() < lowest.mean() {
			lowest = loss
		}
		if t.isSafe(step, len(rows)) || !loss.clearlyAbove(lowest, t.plan.Slack) {
			t.stepper.Checkpoint()
			bestStep = step
		}
		patience := max(bestStep/2, 100)
		if step-bestStep >= patience || step == steps && step > cooledAfter(bestStep) {
			t.stepper.Restore()
			return t.coolDown(held, bestStep, rates.at(bestStep))
		}
	}
	return steps, nil
}

func (t *trainer) isSafe(step, rows int) bool { return step*t.plan.Batch < safeEpochs*rows }

// nextCheck comes soon at first, since a small table peaks early. Until one could have, checks take about a tenth of the work.
func (t *trainer) nextCheck(step, rows, held int) int {
	gap := max(step/5, 10)
	sparse := max(gap, 3*t.validationBatches(held))
	if t.isSafe(step+sparse, rows) {
		return step + sparse
	}
	return step + gap
}

// coolDown takes the rate from half of what it was down to zero.
func (t *trainer) coolDown(held []int, from int, share float32) (int, error) {
	end := cooledAfter(from)
	if err := t.coolFrom(share/2, from, end); err != nil {
		return 0, err
	}
	t.curve = slices.DeleteFunc(t.curve, func(c method.Checkpoint) bool { return c.Step > from })
	t.stepper.Average(1) // so that the curve ends at the final weights
	t.validate(held, end)
	return end, nil
}

// stepsPerContinued steps of a run earn one more on all rows. That is as good as a second run from the start.
const stepsPerContinued = 5

// continueOn trains on other rows after a run of so many steps, at a rate that falls from half its peak to zero.
func (t *trainer) continueOn(rows []int, steps int) error {
	t.batches = newEpochs(rows, t.plan.Batch, random.Key(t.options.Seed, batchStream))
	return t.coolFrom(0.5, steps, steps+steps/stepsPerContinued)
}

// coolFrom takes the steps from one count to another, as the rate falls from a share of its peak to zero.
func (t *trainer) coolFrom(share float32, from, to int) error {
	rates := schedule{cool: from, end: to}
	return t.takeSteps(from, to, to, func(step int) float32 { return share * rates.at(step) })
}

// takeSteps takes the steps from one count to another, in a run that should end at last.
func (t *trainer) takeSteps(from, to, last int, share func(step int) float32) error {
	for step := from; step < to; step++ {
		loss, err := t.takeStep(step, t.plan.Rate*share(step))
		if err != nil {
			return err
		}
		if step%4 == 0 {
			t.stepper.Average(min(1, 32/float32(step+1)))
		}
		t.done++
		t.loss += (loss - t.loss) / float64(min(step+1, 20))
		if t.options.Progress != nil {
			t.options.Progress(method.Progress{Step: t.done, Steps: t.done + last - step - 1, Loss: t.loss})
		}
	}
	return nil
}

func (t *trainer) takeStep(step int, rate float32) (float64, error) {
	if err := t.ctx.Err(); err != nil {
		return 0, err
	}
	return t.stepper.Step(t.batches.next(), random.Key(t.options.Seed, stepStream, uint64(step)), rate)
}
