package noise

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// pValue is that of Pearson's test. Cells that expect under ten draws are pooled.
func pValue(counts, weights []float64) float64 {
	scale := floats.Sum(counts) / floats.Sum(weights)
	var statistic, cells, count, expected float64
	for i, weight := range weights {
		count += counts[i]
		expected += scale * weight
		if expected >= 10 && scale*floats.Sum(weights[i+1:]) >= 10 || i == len(weights)-1 {
			statistic += (count - expected) * (count - expected) / expected
			cells++
			count, expected = 0, 0
		}
	}
	return distuv.ChiSquared{K: cells - 1}.Survival(statistic)
}

func TestGaussianHasTheDiscreteGaussianDistribution(t *testing.T) {
	for _, asked := range []float64{0.3, 1.4, 7, 120} {
		v := AtLeast(asked)
		if v.Sigma() < asked || v.Sigma() > asked+1 {
			t.Errorf("σ = %v was rounded to %v", asked, v.Sigma())
		}
		reach := int64(10 * v.Sigma())
		counts := make([]float64, 2*reach+1)
		for _, z := range From(rand.NewPCG(1, 2)).Gaussian(make([]int64, 200_000), v) {
			counts[z+reach]++
		}
		weights := func(sigma float64) (w []float64) {
			for z := -reach; z <= reach; z++ {
				w = append(w, math.Exp(-float64(z*z)/(2*sigma*sigma)))
			}
			return w
		}
		right, wrong := pValue(counts, weights(v.Sigma())), pValue(counts, weights(1.05*v.Sigma()))
		if right < 0.001 || wrong > 1e-6 {
			t.Errorf("σ = %v: p = %v, and %v for a σ that is 5%% greater", v.Sigma(), right, wrong)
		}
	}
}

func TestSelectHasTheOddsOfTheExponentialMechanism(t *testing.T) {
	scores, mechanisms := []int64{-20, 35, 0, 90, 12, 31}, From(rand.NewPCG(3, 4))
	counts := make([]float64, len(scores))
	for range 50_000 {
		counts[mechanisms.Select(scores, 15, func(i int) bool { return i != 3 })]++
	}
	var weights []float64
	for _, score := range slices.Delete(scores, 3, 4) {
		weights = append(weights, math.Exp(float64(score)/15))
	}
	if counts[3] > 0 || pValue(slices.Delete(slices.Clone(counts), 3, 4), weights) < 0.001 {
		t.Errorf("chose %v times, for the weights %v", counts, weights)
	}
}

func TestSecureNoiseDoesNotRepeat(t *testing.T) {
	draw := func() []int64 { return Secure().Gaussian(make([]int64, 64), AtLeast(100)) }
	first, second := draw(), draw()
	if slices.Equal(first, second) {
		t.Error("two runs drew the same noise")
	}
}
