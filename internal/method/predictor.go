package method

import (
	"math"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/random"
)

// Predictive is a Model that knows each cell's distribution in closed form.
// Its bounds and limits are exact, where those of other models come from repeated draws.
type Predictive interface {
	Model
	Predictor() Predictor
}

// A Predictor, like a Sampler, serves one goroutine and takes at most BatchRows rows.
type Predictor interface {
	// Predict gives the distribution of each unknown, wanted cell, given the known cells of its row.
	// It calls visit once for each column that has such cells. The distribution lasts until visit returns.
	Predict(cells encoded.Cells, wanted []bool, visit func(column int, d *Distribution))
}

// Distribution is the prediction of one column in several rows, which are its cases.
// Each matrix has a case in each of its columns, so that the kernels take many cases at once.
//
// A column with no Scale has a weight for each level. One with a Scale has a mixture over
// its normal score z, whose components are Gaussians and then spikes:
//
//	p(z) = Σ wₖ N(z; μₖ, sₖ²)
//
// A spike stands for one exact value, and is a very narrow Gaussian at that value's score.
// The first spikes are the Scale's atoms, and the values of any others are in Spikes.
type Distribution struct {
	*marginal.Domain
	Rows []int // of each case

	Weights        kernel.Matrix // w, which sum to 1 in each case
	Mean, Variance kernel.Matrix // μ and s²
	Gaussians      int
	Spikes         []float64 // spikes × cases
	// AtomFree counts the first Gaussians that were fitted to values other than atoms. Drawing an atom from one would count it twice.
	AtomFree int

	// Y is a measurement y ~ N(z, σ²) of each case, which Weights already allow for, and Noise is its σ².
	// A Predictor has measured nothing, so its σ² is vast.
	Y, Noise []float32
	// Stretch, of 1 or more, widens the intervals of a model that is too sure of new rows.
	Stretch float64

	search quantileSearch
	// origins has, for a number that wraps around, the share of each case from which its quantiles count.
	origins []float32
}

// Weight is the chance of level or component k in case i.
func (d *Distribution) Weight(k, i int) float32 { return d.Weights.At(k, i) }

// Component returns component k of case i, given the measurement:
//
//	mean μ + g·(y − μ),  variance g·σ²,  where g = s²/(s²+σ²)
func (d *Distribution) Component(k, i int) (mean, variance float32) {
	mean, variance = d.Mean.At(k, i), d.Variance.At(k, i)
	gain := variance / (variance + d.Noise[i])
	return mean + gain*(d.Y[i]-mean), gain * d.Noise[i]
}

// Spike returns the value of component k of case i, which is not a Gaussian.
func (d *Distribution) Spike(k, i int) float64 {
	k -= d.Gaussians
	atoms := d.Scale.Atoms
	if k < len(atoms) {
		return d.Scale.Values[atoms[k]]
	}
	return d.Spikes[(k-len(atoms))*d.Weights.Cols+i]
}

// Draw samples the value of case i.
func (d *Distribution) Draw(i int, stream *random.Stream) float64 {
	k := d.pick(i, stream.Float32())
	if d.Scale == nil {
		return d.LevelValue(k)
	}
	if k >= d.Gaussians {
		return d.Spike(k, i)
	}
	mean, variance := d.Component(k, i)
	const tries = 8
	for try := 1; ; try++ {
		value := d.NumberAt(mean + float32(math.Sqrt(float64(variance)))*stream.Normal())
		if k >= d.AtomFree || try == tries || d.Scale.AtomOf(value) < 0 {
			return value
		}
	}
}

// pick returns the level or component at which a case's weights first add up to more than a share.
func (d *Distribution) pick(i int, share float32) int {
	for k := range d.Weights.Rows {
		share -= d.Weight(k, i)
		if share < 0 {
			return k
		}
	}
	return d.Likeliest(i) // rounding left the sum short of 1
}

// Likeliest returns the level or component that has the greatest weight in case i.
// A pool of levels counts for its commonest.
func (d *Distribution) Likeliest(i int) int {
	best, most := 0, float32(0)
	for k := range d.Weights.Rows {
		weight := d.Weight(k, i)
		if k == d.Levels-1 && d.Pooled > 0 {
			weight *= float32(d.Pooled)
		}
		if weight > most {
			best, most = k, weight
		}
	}
	return best
}
