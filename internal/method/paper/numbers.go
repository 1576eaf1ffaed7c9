package paper

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/marginal"
)

// RawShare is the default share of the raw z-score in a number's code.
const RawShare = 0.5

// numberCoder maps a number x, whose z-score is s, to the code
//
//	(1 − raw)·Φ⁻¹(rank(x)) + raw·2·asinh(s/2)
//
// The papers take the first term alone. That closes the space between two modes, so an
// error of 0.03 in a drawn code moves a number to the wrong one. The second keeps them apart.
type numberCoder struct {
	scale *marginal.Scale
	raw   float64
	// The moments are of x/size, which cannot overflow.
	size, mean, deviation float64
}

func newNumberCoder(scale *marginal.Scale, raw float64) numberCoder {
	n := numberCoder{scale: scale, raw: raw}
	n.size = max(-scale.Values[0], scale.Values[len(scale.Values)-1], math.SmallestNonzeroFloat64)
	var percentiles [100]float64 // which leave out the farthest outliers
	for i := range percentiles {
		percentiles[i] = scale.Quantile((float64(i)+0.5)/100) / n.size
	}
	n.mean, n.deviation = stat.PopMeanStdDev(percentiles[:], nil)
	return n
}

// terms returns the two terms of a code.
func (n *numberCoder) terms(rank, x float64) (score, raw float64) {
	const farthestScore, farthestDeviations = 6, 20
	score = min(max(marginal.Probit(rank), -farthestScore), farthestScore)
	if n.deviation > 0 {
		s := min(max((x/n.size-n.mean)/n.deviation, -farthestDeviations), farthestDeviations)
		raw = 2 * math.Asinh(s/2)
	}
	return (1 - n.raw) * score, n.raw * raw
}

func (n *numberCoder) encode(x float64) float64 {
	score, raw := n.terms(n.scale.Rank(x), x)
	return score + raw
}

// decode inverts encode. A code in a stretch that the column leaves empty goes to the nearer end of it.
func (n *numberCoder) decode(code float64) float64 {
	if n.raw == 0 {
		return n.scale.Value(code)
	}
	values := n.scale.Values
	edge := func(ranks []int, knot int) (score, raw float64) {
		return n.terms(float64(ranks[knot])/float64(n.scale.Total), values[knot])
	}
	above := sort.Search(len(values)-1, func(knot int) bool {
		score, raw := edge(n.scale.High, knot)
		return score+raw >= code
	})
	highScore, highRaw := edge(n.scale.Low, above)
	if above == 0 || !(code < highScore+highRaw) {
		return values[above]
	}
	lowScore, lowRaw := edge(n.scale.High, above-1)
	along := (code - lowScore - lowRaw) / (highScore + highRaw - lowScore - lowRaw)
	// The two terms grow alike in a normal column.
	const sparsest = 10
	if (highRaw-lowRaw)/n.raw > sparsest*(highScore-lowScore)/(1-n.raw) {
		along = math.Round(along)
	}
	return (1-along)*values[above-1] + along*values[above]
}
