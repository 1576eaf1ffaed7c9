package cellwise

import (
	"math"
	"testing"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/nn/nntest"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/train"
)

// mixedColumns are a category, a smooth number, a number with an atom at zero, a count and a gap flag.
var mixedColumns = []method.Column{{Levels: 3}, {}, {Step: 0.01}, {Step: 1}, {Levels: 2, GapFlag: true}}

func mixedTable(rows int) method.Cells {
	stream, cells := random.New(3), method.NewCells(rows, len(mixedColumns))
	for i := range rows {
		x := stream.NormFloat64()
		row := []float64{float64(stream.IntN(3)), x, mixedColumns[2].Round(max(x+stream.NormFloat64(), 0)), float64(stream.IntN(4)), 0}
		if stream.Float64() < 0.2 {
			row[1], row[4] = math.NaN(), 1
		}
		copy(cells.Row(i), row)
	}
	return cells
}

func newTestTask(s settings, specs []method.Column, cells method.Cells, threads int) (*task, *nn.Params, []int) {
	params := nn.Fresh(1)
	n := newNetwork(params, describe(specs, cells, s), s)
	n.startAtMarginals()
	return newTask(n, cells, threads), params, random.New(2).Perm(cells.Len())[:s.Batch]
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for name, noised := range map[string]float64{"infinite noise": 0, "finite noise": 1} {
		t.Run(name, func(t *testing.T) {
			cells := mixedTable(200)
			s := automatic(mixedColumns, cells, method.Options{})
			s.Width, s.Hidden, s.Blocks, s.Batch, s.Bins, s.Components, s.Noised, s.Dropout = 8, 6, 2, 24, 3, 2, noised, 0.2
			task, params, rows := newTestTask(s, mixedColumns, cells, 1)
			nntest.Jitter(params, 0.15)
			d := kernel.NewDevice(1)
			nntest.CheckGradients(t, params, func() float64 { return task.Gradient(d, rows, 5) })
		})
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	cells := mixedTable(3000)
	s := automatic(mixedColumns, cells, method.Options{})
	s.Width, s.Hidden, s.Dropout = 64, 96, 0.1
	task, params, rows := newTestTask(s, mixedColumns, cells, 2)
	d := kernel.NewDevice(2)
	defer d.Close()
	optimiser, key := train.NewOptimiser(params, s.Plan), uint64(0)
	step := func() {
		key++
		task.Gradient(d, rows, key)
		optimiser.Step(d, s.Rate)
	}
	for range 10 {
		step()
	}
	if count := testing.AllocsPerRun(20, step); count > 0 {
		t.Errorf("a step allocates %v times", count)
	}
}
