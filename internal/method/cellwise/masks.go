package cellwise

import (
	"math"

	"github.com/impugen/impugen/internal/random"
)

const (
	// mostTargets bounds the cells scored in a row, and so the cost of a wide table's heads.
	mostTargets = 32

	// A row hides a share U^hideSkew of its cells. Most real rows have few gaps.
	hideSkew = 1.25

	// Of rows at finite σ, the share that hides every cell, as generation starts.
	allNoisedShare = 0.3

	// Generation draws the gap flags alone, then the other cells with the flags
	// visible. Imputation sees no flags. These are the first two's shares of training rows.
	flagsAloneShare   = 0.15
	flagsVisibleShare = 0.4
)

// hide chooses the states of a row's cells, and appends the columns to score.
// Cells that are really absent stay unknown and are never scored.
func (t *task) hide(r *row, targets []int32, noisedShare float64, stream *random.Stream) []int32 {
	hidden, rate := unknown, math.Pow(stream.Float64(), hideSkew)
	r.sigma = infinite
	role := 1.0
	if t.hasFlags {
		role = stream.Float64()
	}
	flagsAlone, flagsVisible := role < flagsAloneShare, role < flagsAloneShare+flagsVisibleShare
	if !flagsAlone && stream.Float64() < noisedShare {
		hidden, r.sigma = noised, float32(math.Exp(-0.5+1.2*stream.NormFloat64()))
		if stream.Float64() < allNoisedShare {
			rate = 1
		}
	}

	fallback, candidates := -1, 0
	for j, value := range r.cells {
		r.states[j] = unknown
		switch flag := t.columns[j].spec.GapFlag; {
		case value.level < 0:
		case flag != flagsAlone:
			if flag && flagsVisible {
				r.states[j] = visible
			}
		case stream.Float64() < rate:
			r.states[j], targets = hidden, append(targets, int32(j))
		default:
			r.states[j] = visible
			if candidates++; len(targets) == 0 && stream.IntN(candidates) == 0 {
				fallback = j
			}
		}
	}
	if len(targets) == 0 && fallback >= 0 {
		r.states[fallback], targets = hidden, append(targets, int32(fallback))
	}
	if hidden == noised {
		for _, j := range targets {
			t.columns[j].addNoise(r, r.cells[j], stream)
		}
	}
	for len(targets) > mostTargets {
		targets[stream.IntN(len(targets))] = targets[len(targets)-1]
		targets = targets[:len(targets)-1]
	}
	return targets
}

// addNoise sets a cell's coordinates in the row to x + σε.
func (c *column) addNoise(r *row, value cell, stream *random.Stream) {
	y := r.noisy[c.noisy.start:c.noisy.end]
	for i := range y {
		y[i] = r.sigma * stream.Normal()
	}
	if c.Scale == nil {
		y[value.level] += oneHotSize
	} else {
		y[0] += value.z
	}
}
