package train

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
)

// validationCases is how many masked rows a validation scores, unless they would have over validationCells.
// Few rows are each scored under several masks.
const validationCases, validationCells = 2048, 500_000

// losses has one for each batch of a validation.
type losses []float64

// validate scores the held rows, under the same masks each time, and adds a point to the curve.
func (t *trainer) validate(held []int, step int) losses {
	key := random.Key(t.options.Seed, validationStream)
	batches := newEpochs(held, t.plan.Batch, key)
	each := make(losses, t.validationBatches(len(held)))
	for i := range each {
		each[i] = t.stepper.Validate(batches.next(), random.Key(key, uint64(i)))
	}
	t.curve = append(t.curve, method.Checkpoint{Step: step, Loss: t.loss, Validation: each.mean()})
	return each
}

func (t *trainer) validationBatches(held int) int {
	return max(min(validationCases, validationCells/max(t.columns, 1), 16*held)/t.plan.Batch, 2)
}

func (l losses) mean() float64 { return stat.Mean(l, nil) }

// clearlyAbove reports a rise of over one standard error, batch against batch, and over a share of the lowest:
//
//	mean(l − lowest) > max(sd(l − lowest)/√n, slack·|mean(lowest)|)
func (l losses) clearlyAbove(lowest losses, slack float64) bool {
	rise, deviation := stat.MeanStdDev(floats.SubTo(make([]float64, len(l)), l, lowest), nil)
	return !(rise <= max(stat.StdErr(deviation, float64(len(l))), slack*math.Abs(lowest.mean())))
}

// recentFall is how far the validation loss falls as the steps double, over the later half of those so far.
func (t *trainer) recentFall() float64 {
	for i, c := range t.curve {
		last := t.curve[len(t.curve)-1]
		if 2*c.Step >= last.Step && i < len(t.curve)-1 {
			return (c.Validation - last.Validation) / math.Log2(float64(last.Step)/float64(c.Step))
		}
	}
	return 0
}
