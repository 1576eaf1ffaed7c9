// Package random gives keyed random streams, so that what a row draws does
// not depend on the thread or batch that handles it.
package random

import (
	"math/bits"
	"math/rand/v2"
)

// Key mixes its parts, such as a seed, a draw and a row number, into the key of a stream.
func Key(parts ...uint64) uint64 {
	var key uint64
	for _, part := range parts {
		// SplitMix64's increment and finaliser.
		key = (key ^ part) + 0x9e3779b97f4a7c15
		key = (key ^ key>>30) * 0xbf58476d1ce4e5b9
		key = (key ^ key>>27) * 0x94d049bb133111eb
		key ^= key >> 31
	}
	return key
}

// Uniform turns a key into a number from 0 up to 1.
func Uniform(key uint64) float64 { return float64(key>>11) / (1 << 53) }

// Shuffle is a keyed permutation of the numbers below size: a Feistel network
// on the next even power of two, repeated until the result is in range.
func Shuffle(n, size, key uint64) uint64 {
	half := (bits.Len64(size-1) + 1) / 2
	mask := uint64(1)<<half - 1
	for {
		left, right := n>>half, n&mask
		for round := range uint64(4) {
			left, right = right, left^Key(key, round, right)&mask
		}
		if n = left<<half | right; n < size {
			return n
		}
	}
}

// Stream is a generator that can be re-keyed without allocating.
type Stream struct {
	*rand.Rand
	source rand.PCG
	_      [40]byte // a cache line each, since threads draw side by side
}

// New returns the stream for a key.
func New(key uint64) *Stream {
	s := new(Stream)
	s.Rand = rand.New(&s.source)
	s.Reset(key)
	return s
}

// Reset starts the stream for another key.
func (s *Stream) Reset(key uint64) { s.source.Seed(Key(key, 0), Key(key, 1)) }

// Float64 is Rand's, without its call through an interface.
func (s *Stream) Float64() float64 { return float64(s.source.Uint64()<<11>>11) / (1 << 53) }

// Normal draws from N(0, 1).
func (s *Stream) Normal() float32 { return float32(s.NormFloat64()) }
