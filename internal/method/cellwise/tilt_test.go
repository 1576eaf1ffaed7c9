package cellwise

import (
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/methodtest"
)

func TestTiltsBringADriftedColumnBack(t *testing.T) {
	data := methodtest.Mixed(5000)
	s := automatic(data, method.Options{})
	s.Width, s.Hidden, s.Blocks = 8, 8, 1
	task, _, _ := newTestTask(s, data, 1)
	n := task.network
	n.offsets.Value.Row(0)[n.columns[0].outputs.start] += 0.7 // the first of three equal levels now has half
	firstShare := func() float64 {
		drawn := encoded.NewCells(20_000, len(data.Columns))
		methodtest.Fill(newGenerator(n), drawn)
		first := drawn.Known(0)
		for i, level := range first {
			first[i] = 1 - min(level, 1)
		}
		return stat.Mean(first, nil)
	}
	before := firstShare()
	if err := n.calibrate(t.Context(), data, 4000, method.Options{Threads: 2}); err != nil {
		t.Fatal(err)
	}
	if after := firstShare(); before < 0.47 || after < 0.31 || after > 0.36 {
		t.Errorf("the first level's share went from %.3f to %.3f, want 0.5 to 0.333", before, after)
	}
}
