package cellwise

import (
	"testing"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
)

func settingsFor(rows, columns int, options method.Options) settings {
	return automatic(encoded.Data{Columns: make([]encoded.Column, columns), Cells: encoded.NewCells(rows, columns)}, options)
}

func TestByDefaultOnlyALargeTableThatIsNotWideMayDoubleItsSteps(t *testing.T) {
	for shape, want := range map[[2]int]int{{600, 10}: 0, {10_000, 10}: 1, {10_000, 60}: 0} {
		if got := len(settingsFor(shape[0], shape[1], method.Options{}).Doublings); got != want {
			t.Errorf("%v may double its steps %d times, want %d", shape, got, want)
		}
	}
}

// A step's work is about rows × blocks × width × hidden.
func TestAQuickFitForEstimatesStaysUnderAThirdOfTheDefaultsWork(t *testing.T) {
	work := func(s settings) int { return s.Steps << len(s.Doublings) * s.Batch * s.Blocks * s.Width * s.Hidden }
	for _, shape := range [][2]int{{8000, 2}, {8000, 12}, {20_000, 9}, {8000, 48}, {8000, 200}, {100_000, 15}} {
		quick := settingsFor(shape[0], shape[1], method.Options{Effort: method.Fast, Sampler: "median"})
		regular := settingsFor(shape[0], shape[1], method.Options{Sampler: "median"})
		if err := quick.check(); err != nil || 3*work(quick) > work(regular) {
			t.Errorf("%v takes %d for the default's %d: %v", shape, work(quick), work(regular), err)
		}
	}
}
