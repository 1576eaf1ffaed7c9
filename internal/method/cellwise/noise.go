package cellwise

import (
	"math"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
)

// This file has all that the network does with a cell at finite σ, which only the samplers of flow.go need.
// Such a cell is y = x + σε, where x is a number's normal score, or twice a level's one-hot vector.

const (
	// infinite stands for σ = ∞. It is large enough that y says nothing, so one loss serves every σ.
	infinite   = 1e6
	oneHotSize = 2

	// Of training rows at finite σ, the share that hides every cell, as generation starts.
	allNoisedShare = 0.3
)

// trainingSigma draws a level with ln σ ~ N(−0.5, 1.2²).
func trainingSigma(stream *random.Stream) float32 {
	return float32(math.Exp(-0.5 + 1.2*stream.NormFloat64()))
}

// addNoise sets a cell's coordinates in the row to x + σε.
func (c *column) addNoise(r *row, value cell, stream *random.Stream) {
	y := r.noisy[c.noisy.start:c.noisy.end]
	for i := range y {
		y[i] = r.sigma * stream.Normal()
	}
	if c.Scale == nil {
		y[value.level] += oneHotSize
	} else {
		y[0] += value.z
	}
}

// withNoiseLevel appends these features, which are all zero from σ = 100 up:
//
//	sin(kθ)/2 and (cos(kθ) − 1)/2,  where θ = ln(σ/100)/4
func (f features) withNoiseLevel(sigma float32) features {
	angle := math.Log(min(float64(sigma), 100)/100) / 4
	for wave := range waves {
		sin, cos := math.Sincos(angle * float64(wave+1))
		f = f.with(1+2*wave, float32(sin)/2).with(2+2*wave, float32(cos-1)/2)
	}
	return f
}

// withNoisedNumber appends the posterior mean of a standard normal, y/(1+σ²), and bins over y's rank.
func (f features) withNoisedNumber(c *column, y, sigma float32) features {
	at, shrink := c.inputs.start, 1/(1+sigma*sigma)
	rank := float32(marginal.Phi(float64(y) * math.Sqrt(float64(shrink))))
	return f.with(at+noisedBit, 1).with(at+noisyTerm, y*shrink).withBins(at+firstBin, noisyBins, rank, shrink)
}

// withNoisedLevels appends the posterior under the marginal, softmax(ln share + 2y/σ²).
func (f features) withNoisedLevels(c *column, y []float32, sigma float32) features {
	const negligible = -12 // in logit, below the likeliest level
	f = f.with(c.inputs.start+noisedBit, 1)
	gain, top := evidenceGain(sigma), float32(math.Inf(-1))
	for level, logShare := range c.logShare {
		logit := logShare + gain*y[level]
		if logit > top {
			top = logit
		}
	}
	first, sum := len(f), float32(0)
	for level, logShare := range c.logShare {
		logit := logShare + gain*y[level] - top
		if logit > negligible {
			odds := float32(math.Exp(float64(logit)))
			f = f.with(c.inputs.start+firstBin+level, odds)
			sum += odds
		}
	}
	for i := first; i < len(f); i++ {
		f[i].Weight /= sum
	}
	return f
}

// evidenceGain is the factor in ln p(y | level l) = 2/σ²·yₗ + a constant.
func evidenceGain(sigma float32) float32 { return oneHotSize / (sigma * sigma) }

// addNoisedLevels adds ln p(y | l) to each level's logit.
func (h *head) addNoisedLevels(logits kernel.Matrix) {
	for i, at := range h.cases {
		r := &h.rows[at]
		if r.sigma == infinite {
			continue
		}
		gain := evidenceGain(r.sigma)
		for level, y := range r.noisy[h.column.noisy.start:h.column.noisy.end] {
			logits.Data[level*logits.Stride+i] += gain * y
		}
	}
}

// readNoisedNumbers sets each case's y and σ².
func (h *head) readNoisedNumbers() {
	h.Y = nn.Resized(h.Y, len(h.cases))
	h.Noise = nn.Resized(h.Noise, len(h.cases))
	for i, at := range h.cases {
		r := &h.rows[at]
		h.Y[i], h.Noise[i] = 0, r.sigma*r.sigma
		if r.sigma != infinite {
			h.Y[i] = r.noisy[h.column.noisy.start]
		}
	}
}

// denoise sets a case's coordinates to their posterior mean:
//
//	E[x | y] = 2w for levels,  Σ wₖ (μₖ + sₖ²/(sₖ²+σ²)·(y − μₖ)) for a number
func (h *head) denoise(clean []float32, i int) {
	if h.Scale == nil {
		for level := range clean {
			clean[level] = oneHotSize * h.Weight(level, i)
		}
		return
	}
	clean[0] = 0
	for k := range h.Weights.Rows {
		mean, _ := h.Component(k, i)
		clean[0] += h.Weight(k, i) * mean
	}
}
