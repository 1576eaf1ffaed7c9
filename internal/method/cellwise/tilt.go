package cellwise

import (
	"context"
	"errors"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
)

// A cell is drawn given cells that were drawn too, so small errors add up and a column's
// distribution drifts. A tilt puts it back: it is the chance of keeping a draw, for each class of value.

const (
	rankClasses = 24
	tiltStream  = 0x74696c74 // apart from the small numbers that name the streams of training
	tiltRounds  = 8
	leastTilt   = 0.2
	// tiltShare is about the part of a fit's work that goes on the tilts.
	tiltShare = 0.1
)

// classes counts a column's levels, or else its ranges of rank and its atoms.
func (c *column) classes() int {
	if c.Scale == nil {
		return len(c.Counts)
	}
	return rankClasses + len(c.Scale.Atoms)
}

func (c *column) classOf(value cell) int {
	if c.Scale == nil {
		return int(value.level)
	}
	if atom := slices.Index(c.atoms, value.z); atom >= 0 {
		return rankClasses + atom
	}
	return min(int(value.rank*rankClasses), rankClasses-1)
}

// drawTilted draws a case's cell until the tilt keeps one.
func (h *head) drawTilted(i int, tilt []float32, stream *random.Stream) cell {
	for {
		value := h.column.encode(h.draw(i, stream))
		if tilt == nil || stream.Float32() < tilt[h.column.classOf(value)] {
			return value
		}
	}
}

func (c *column) checkTilt() error {
	if c.Tilt != nil && (len(c.Tilt) != c.classes() || !(slices.Min(c.Tilt) >= leastTilt)) {
		return errors.New("a column's tilt does not match its values")
	}
	return nil
}

// tally counts the cells of each class, by column.
type tally [][]float64

func (n *network) tally(cells encoded.Cells) tally {
	counts := make(tally, len(n.columns))
	for j := range counts {
		c := &n.columns[j]
		counts[j] = make([]float64, c.classes())
		for _, x := range cells.Known(j) {
			counts[j][c.classOf(c.encode(x))]++
		}
	}
	return counts
}

// calibrate sets the tilts by stochastic approximation, unless the training was too short to pay for enough rows.
func (n *network) calibrate(ctx context.Context, source encoded.Cells, steps int, options method.Options) error {
	const passesPerStep, leastRows, mostRows = 3, 2000, 40_000
	rows := min(int(tiltShare*passesPerStep*float64(steps*n.Batch))/min(len(n.columns), n.Passes), mostRows)
	if rows < leastRows {
		return nil
	}
	want, logTilts := n.tally(source), n.tally(encoded.Cells{Width: source.Width})
	stream := random.New(random.Key(options.Seed, tiltStream))
	for round := range tiltRounds {
		picked := make([]int, rows/tiltRounds)
		for i := range picked {
			picked[i] = stream.IntN(source.Len())
		}
		drawn := source.Select(picked)
		if err := n.redraw(ctx, drawn, stream.Uint64(), options.Threads); err != nil {
			return err
		}
		for j, got := range n.tally(drawn) {
			if c := &n.columns[j]; !c.spec.GapFlag {
				c.Tilt = nudge(logTilts[j], want[j], got, min(1, 1.5/float64(round+1)))
			}
		}
	}
	return nil
}

// nudge moves each log tilt by pace·(want − got)/want, damped where counts are small, and returns the chances.
func nudge(logTilt, want, got []float64, pace float64) []float32 {
	const damping = 10 // cells
	var scale, total float64
	for k := range want {
		scale, total = scale+got[k], total+want[k]
	}
	for k := range logTilt {
		expected := want[k] * scale / total
		logTilt[k] += pace * max((expected-got[k])/(expected+damping), -1)
	}
	tilt, top := make([]float32, len(logTilt)), slices.Max(logTilt)
	for k := range tilt {
		tilt[k] = float32(max(math.Exp(logTilt[k]-top), leastTilt))
	}
	return tilt
}

// redraw generates each row afresh, with its own gaps.
func (n *network) redraw(ctx context.Context, cells encoded.Cells, key uint64, threads int) error {
	wanted, keys := make([]bool, len(cells.Values)), make([]uint64, cells.Len())
	for i, x := range cells.Values {
		if wanted[i] = !n.columns[i%cells.Width].spec.GapFlag && !math.IsNaN(x); wanted[i] {
			cells.Values[i] = math.NaN()
		}
	}
	for i := range keys {
		keys[i] = random.Key(key, uint64(i))
	}
	var group errgroup.Group
	for thread := range threads {
		group.Go(func() (err error) {
			defer fault.Recover(&err)
			sampler, last := newGenerator(n), (thread+1)*len(keys)/threads
			for start := thread * len(keys) / threads; start < last && ctx.Err() == nil; start += method.BatchRows {
				end := min(start+method.BatchRows, last)
				sampler.Fill(cells.Slice(start, end), wanted[start*cells.Width:end*cells.Width], keys[start:end])
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
