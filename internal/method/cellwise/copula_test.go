package cellwise

import (
	"math"
	"slices"
	"testing"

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
	g.reset(fitCopula(table, 3, []int{0, 1, 2}, 2))
	methodtest.Near(t, "the mean given nothing", float64(g.mean[2]), 0, 0.04)
	g.observe(0, 2)
	methodtest.Near(t, "the variance given the first", float64(g.variance[2]), 0.34, 0.03)
	g.observe(1, -1)
	methodtest.Near(t, "the mean given both", float64(g.mean[2]), 0.7, 0.04)
	methodtest.Near(t, "the variance given both", float64(g.variance[2]), 0.09, 0.01)
}

// Each row lacks about half of five scores that share one factor, so most have several gaps at once.
func TestTheCopulaFindsACovarianceThroughManyGaps(t *testing.T) {
	loadings, stream := []float32{0.9, -0.8, 0.6, 0.3, 0.99}, random.New(2)
	var table []cell
	for range 4000 {
		factor := stream.Normal()
		for _, loading := range loadings {
			score := cell{z: loading*factor + float32(math.Sqrt(float64(1-loading*loading)))*stream.Normal()}
			if stream.Float64() < 0.5 {
				score = cell{level: -1}
			}
			table = append(table, score)
		}
	}
	columns := []int{0, 1, 2, 3, 4}
	c := fitCopula(table, len(columns), columns, 1)
	for a, first := range loadings {
		for b, second := range loadings[:a] {
			methodtest.Near(t, "a covariance", float64(c.covariance[a*c.size+b]), float64(first*second), 0.07)
		}
		methodtest.Near(t, "a variance", float64(c.covariance[a*c.size+a]), 1, 0.07)
	}
	if !slices.Equal(c.covariance, fitCopula(table, len(columns), columns, 3).covariance) {
		t.Error("three threads give another covariance")
	}
}
