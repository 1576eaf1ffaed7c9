// Package noise holds the three random mechanisms through which data may leave a private fit.
//
// They use whole numbers only, and so have exactly the distributions that the proofs are about: floating-point noise
// gives its input away in its low bits. The algorithms are those of Canonne, Kamath and Steinke, "The Discrete
// Gaussian for Differential Privacy" (2020). Google's Go library has neither that distribution nor a selection.
package noise

import (
	"bufio"
	"cmp"
	crypto "crypto/rand"
	"encoding/binary"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
)

// Mechanisms are an interface so that an audit can record them, replay them or break them.
type Mechanisms interface {
	// Gaussian adds to each count a draw Z, with P(Z = z) ∝ exp(−z²/2σ²).
	Gaussian(counts []int64, v Variance) []int64
	// Threshold adds such a draw to each count, and keeps the keys that then reach least.
	Threshold(counts map[string]int64, v Variance, least int64) map[string]int64
	// Select returns an eligible i, with P(i) ∝ exp(scores[i]/scale). There must be one, and eligible must not read the data.
	Select(scores []int64, scale int64, eligible func(int) bool) int
	// Source gives the coins that sample rows.
	rand.Source
}

// A Variance is σ² = t·m. With two whole factors near σ, the sampler's fractions fit in 64 bits.
type Variance struct{ t, m int64 }

// MaxSigma bounds σ, so that a draw of 2³² is 256σ away.
const MaxSigma = 1 << 24

// AtLeast rounds a positive σ up.
func AtLeast(sigma float64) Variance {
	t := math.Floor(sigma) + 1
	return Variance{int64(t), int64(math.Ceil(sigma * sigma / t))}
}

// Sigma is the scale of the noise.
func (v Variance) Sigma() float64 { return math.Sqrt(float64(v.t * v.m)) }

// Secure returns the mechanisms on the system's own randomness, which no seed reaches.
func Secure() Mechanisms { return From(&systemSource{reader: bufio.NewReader(crypto.Reader)}) }

// From returns the mechanisms on a source that a test can repeat.
func From(source rand.Source) Mechanisms { return exact{rand.New(source)} }

type systemSource struct {
	reader io.Reader
	word   [8]byte
}

func (s *systemSource) Uint64() uint64 {
	if _, err := io.ReadFull(s.reader, s.word[:]); err != nil {
		panic(err) // as crypto/rand.Read does
	}
	return binary.LittleEndian.Uint64(s.word[:])
}

// exact relies on Uint64N, which rejects draws so as to be exactly uniform.
type exact struct{ *rand.Rand }

func (e exact) Gaussian(counts []int64, v Variance) []int64 {
	noisy := make([]int64, len(counts))
	for i, count := range counts {
		noisy[i] = count + e.gaussian(v)
	}
	return noisy
}

func (e exact) Threshold(counts map[string]int64, v Variance, least int64) map[string]int64 {
	kept := map[string]int64{}
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		noisy := counts[key] + e.gaussian(v)
		if noisy >= least {
			kept[key] = noisy
		}
	}
	return kept
}

// Select proposes a candidate uniformly, and accepts it with probability exp((score − best)/scale).
// To strike out one that is not eligible, and go on, leaves the odds among the others as they were.
func (e exact) Select(scores []int64, scale int64, eligible func(int) bool) int {
	left := make([]int, len(scores))
	for i := range left {
		left[i] = i
	}
	slices.SortStableFunc(left, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for {
		place := e.IntN(len(left))
		i := left[place]
		if !e.bernoulliExp(uint64(scores[left[0]]-scores[i]), uint64(scale)) {
			continue
		}
		if eligible(i) {
			return i
		}
		left = slices.Delete(left, place, place+1)
	}
}

// gaussian accepts a Laplace draw y of scale t with probability exp(−(|y| − σ²/t)²/2σ²), where σ²/t = m.
func (e exact) gaussian(v Variance) int64 {
	for {
		y := e.laplace(uint64(v.t))
		distance := uint64(max(max(y, -y)-v.m, v.m-max(y, -y)))
		if distance < 1<<32 && e.bernoulliExp(distance*distance, uint64(2*v.t*v.m)) {
			return y
		}
	}
}

// laplace has P(y) ∝ exp(−|y|/t). It draws the remainder and the quotient of |y| by t apart.
func (e exact) laplace(t uint64) int64 {
	for {
		size := e.Uint64N(t)
		if !e.bernoulliExp(size, t) {
			continue
		}
		for e.bernoulliExp(1, 1) {
			size += t
		}
		if e.Uint64N(2) == 0 {
			return int64(size)
		}
		if size > 0 { // −0 would double the chance of 0
			return -int64(size)
		}
	}
}

// bernoulliExp is true with probability exp(−n/d). For γ = n/d ≤ 1, it tosses coins of bias γ/1, γ/2, γ/3 and so on:
// the first to fail is an odd one with probability 1 − γ + γ²/2! − …
func (e exact) bernoulliExp(n, d uint64) bool {
	for ; n > d; n -= d {
		if !e.bernoulliExp(1, 1) {
			return false
		}
	}
	k := uint64(1)
	for e.Uint64N(d) < n && e.Uint64N(k) == 0 {
		k++
	}
	return k%2 == 1
}
