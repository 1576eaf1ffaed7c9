package method

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/marginal"
)

// spikedModel predicts one number, which is 80 in a fifth of rows and otherwise uniform from 0 to 100.
type spikedModel struct{ Model }

func (m spikedModel) Predictor() Predictor { return m }

func (spikedModel) Predict(cells encoded.Cells, wanted []bool, visit func(int, *Distribution)) {
	scale := &marginal.Scale{Values: []float64{0, 100}, Low: []int{0, 2}, High: []int{0, 2}, Total: 2}
	d := &Distribution{Domain: &marginal.Domain{Scale: scale}, Gaussians: 1, Stretch: 1}
	for row := range cells.Len() {
		if wanted[row] {
			d.Rows = append(d.Rows, row)
		}
	}
	cases := len(d.Rows)
	same := func(x float32) []float32 { return slices.Repeat([]float32{x}, cases) }
	components := func(gaussian, spike float32) kernel.Matrix {
		return kernel.Matrix{Rows: 2, Cols: cases, Stride: cases, Data: append(same(gaussian), same(spike)...)}
	}
	d.Weights = components(0.8, 0.2)
	d.Mean = components(0, float32(scale.Score(80)))
	d.Variance = components(1, 1e-6)
	d.Spikes = slices.Repeat([]float64{80}, cases)
	d.Y, d.Noise = same(0), same(1e12)
	visit(0, d)
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestAPredictorGivesExactEstimatesAndBounds(t *testing.T) {
	wanted := []bool{false, true}
	median, mean := encoded.NewCells(2, 1), encoded.NewCells(2, 1)
	Median(spikedModel{}).Fill(median, wanted, nil)
	Mean(spikedModel{}).Fill(mean, wanted, nil)
	b := Bounds{Level: 0.92, Lower: encoded.NewCells(2, 1), Upper: encoded.NewCells(2, 1)}
	NewConditional(spikedModel{}, nil).Bound(encoded.NewCells(2, 1), median, wanted, nil, b)
	wantNear(t, "the median", median.Values[1], 62.5, 0.01)
	wantNear(t, "the mean", mean.Values[1], 56, 0.1)
	wantNear(t, "the lower bound", b.Lower.Values[1], 5, 0.01)
	wantNear(t, "the upper bound", b.Upper.Values[1], 95, 0.01)
}

// From 50 to 90, the uniform part has a chance of 0.32 and the spike 0.2.
func TestAPredictorGivesExactLimits(t *testing.T) {
	c := NewConditional(spikedModel{}, nil)
	limits := slices.Repeat([]Limit{{Values: interval.Between(50, 90)}}, BatchRows)
	middle := encoded.NewCells(1, 1)
	chances := c.FillWithin(middle, limits[:1], nil)
	wantNear(t, "the limit's chance", chances[0], 0.52, 1e-6)
	wantNear(t, "the median within it", middle.Values[0], 80, 1e-3)

	drawn := encoded.NewCells(10*BatchRows, 1)
	for b := range Batches(drawn, make([]bool, drawn.Len()), 1, 0, drawn.Len()) {
		c.FillWithin(b.Cells, limits, b.Keys)
	}
	wantNear(t, "the mean within it", stat.Mean(drawn.Values, nil), (0.32*70+0.2*80)/0.52, 0.5)
	others := slices.DeleteFunc(drawn.Values, func(x float64) bool { return x == 80 })
	wantNear(t, "the share off the spike", float64(len(others))/(10*BatchRows), 0.32/0.52, 0.025)
}

// A standard normal score stands for the whole column, which is lognormal.
func TestTheMeanOfASkewedColumnCountsItsTail(t *testing.T) {
	values := make([]float64, 2000)
	for i := range values {
		values[i] = math.Exp(marginal.Probit((float64(i) + 0.5) / float64(len(values))))
	}
	d := &Distribution{Domain: &marginal.Domain{Scale: marginal.Fit(marginal.Runs(values), 512, 0)}, Gaussians: 1}
	d.Weights, d.Mean, d.Variance = kernel.Vector([]float32{1}), kernel.Vector([]float32{0}), kernel.Vector([]float32{1})
	mean := make([]float64, 1)
	d.means(mean)
	wantNear(t, "the mean over the column's", mean[0]/stat.Mean(values, nil), 1, 0.01)
}
