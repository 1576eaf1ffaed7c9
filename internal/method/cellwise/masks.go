package cellwise

import (
	"math"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/train"
)

// mostTargets bounds the cells scored in a row, and so the cost of a wide table's heads.
const mostTargets = 32

// reaches returns a sample of the share of its row that is missing, as each of a table's gaps finds it, but at least so much.
// A model that only fills those gaps learns far sooner if it hides no more than that.
func reaches(data encoded.Data, least float64) []float64 {
	const samples = 256
	gapsInRowsWith, total := make([]int, data.Predicted()+1), 0
	for i := range data.Cells.Len() {
		gaps := 0
		for j, x := range data.Cells.Row(i) {
			if math.IsNaN(x) && data.Columns[j].Role == encoded.Value {
				gaps++
			}
		}
		gapsInRowsWith[gaps] += gaps
		total += gaps
	}
	shares, gaps, below := make([]float64, samples), 0, 0
	for i := range shares {
		for samples*below < (i+1)*total {
			gaps++
			below += gapsInRowsWith[gaps]
		}
		shares[i] = max(float64(gaps)/float64(max(data.Predicted(), 1)), least)
	}
	return shares
}

// maskRow chooses a training row's σ and the states of its cells, and returns the columns to score in a buffer.
func (t *task) maskRow(r *row, buffer []int32, stream *random.Stream) []int32 {
	rate := stream.Float64()
	rate *= math.Sqrt(math.Sqrt(rate)) // a row hides a share U^1.25 of its cells, since most real rows have few gaps
	if t.reaches != nil {
		rate *= t.reaches[stream.IntN(len(t.reaches))]
	}
	roles := train.DrawRoleMask(t.hasFlags, stream)
	r.sigma = infinite
	if roles.Target == encoded.Value && stream.Float64() < t.batch.noisedShare {
		r.sigma = trainingSigma(stream)
		if stream.Float64() < allNoisedShare {
			rate = 1
		}
	}
	targets := t.hide(r, buffer[:0], roles, rate, stream)
	if r.sigma != infinite {
		for _, j := range targets {
			r.states[j] = noised
			t.columns[j].addNoise(r, r.cells[j], stream)
		}
	}
	for len(targets) > mostTargets {
		last := len(targets) - 1
		targets[stream.IntN(len(targets))] = targets[last]
		targets = targets[:last]
	}
	return targets
}

// hide makes each cell of the target role unknown at a rate, or one at random if that hides none,
// and appends their columns to targets. Cells that are really missing stay unknown and are never scored.
func (t *task) hide(r *row, targets []int32, roles train.RoleMask, rate float64, stream *random.Stream) []int32 {
	fallback, candidates := -1, 0
	for j, value := range r.cells {
		r.states[j] = unknown
		switch {
		case value.level < 0:
		case t.columns[j].Role != roles.Target:
			if roles.Shows(t.columns[j].Role) {
				r.states[j] = visible
			}
		case stream.Float64() < rate:
			targets = append(targets, int32(j))
		default:
			r.states[j] = visible
			candidates++
			if len(targets) == 0 && stream.IntN(candidates) == 0 {
				fallback = j
			}
		}
	}
	if len(targets) == 0 && fallback >= 0 {
		r.states[fallback] = unknown
		targets = append(targets, int32(fallback))
	}
	return targets
}
