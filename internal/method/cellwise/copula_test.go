package cellwise

import (
	"testing"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method/methodtest"
	"github.com/impugen/impugen/internal/random"
)

// The third score is 0.6 of the first plus 0.5 of the second plus N(0, 0.3²), and is mostly missing where the first is high.
func TestTheCopulaFindsARegressionThroughGaps(t *testing.T) {
	stream := random.New(1)
	var table []cell
	for range 4000 {
		a, b := stream.Normal(), stream.Normal()
		third := cell{z: 0.6*a + 0.5*b + 0.3*stream.Normal()}
		if a > 0 && stream.Float64() < 0.7 {
			third = cell{level: -1}
		}
		table = append(table, cell{z: a}, cell{z: b}, third)
	}
	var g conditional
	g.reset(fitCopula(kernel.NewDevice(1), table, 3, []int{0, 1, 2}))
	methodtest.Near(t, "the mean given nothing", float64(g.mean[2]), 0, 0.04)
	g.observe(0, 2)
	methodtest.Near(t, "the variance given the first", float64(g.variance[2]), 0.34, 0.03)
	g.observe(1, -1)
	methodtest.Near(t, "the mean given both", float64(g.mean[2]), 0.7, 0.04)
	methodtest.Near(t, "the variance given both", float64(g.variance[2]), 0.09, 0.01)
}
