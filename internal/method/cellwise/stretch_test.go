package cellwise

import (
	"testing"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/methodtest"
	"github.com/impugen/impugen/internal/random"
)

func TestIntervalsStretchUntilHeldRowsAreCovered(t *testing.T) {
	normal := func(deviation float64) encoded.Cells {
		cells, stream := encoded.NewCells(4000, 1), random.New(uint64(10*deviation))
		for i := range cells.Values {
			cells.Values[i] = deviation * stream.NormFloat64()
		}
		return cells
	}
	fitted := subject.MustFit(t, encoded.Data{Columns: []encoded.Column{{}}, Cells: normal(1)}, subject.Options(100, nil)).(*model)
	methodtest.Near(t, "the stretch for a narrower spread", fitted.network.findStretch(normal(0.5), method.Options{}), 1, 0)
	methodtest.Near(t, "the stretch for a wider spread", fitted.network.findStretch(normal(1.3), method.Options{}), 1.3, 0.1)
}
