package graphical

import (
	"errors"
	"slices"
)

// Stored is a fitted model as plain data, without its measurements.
type Stored struct {
	Sizes  []int       `json:"sizes"`
	Sets   [][]int     `json:"sets"`
	Thetas [][]float64 `json:"thetas"`
}

// Store returns what is needed to sample.
func (m *Model) Store() *Stored { return &Stored{m.sizes, m.Sets(), m.thetas()} }

// mostStoredCells is far more than a fit makes, and bounds the memory that a damaged file can ask for.
const mostStoredCells = 1 << 25

// Check reports whether the parts agree.
func (s *Stored) Check() error {
	ok := len(s.Sizes) > 0 && slices.Min(s.Sizes) > 0 && len(s.Sets) == len(s.Thetas)
	isOutside := func(j int) bool { return j < 0 || j >= len(s.Sizes) }
	for k, set := range s.Sets {
		ok = ok && slices.Equal(set, union(set, nil)) && !slices.ContainsFunc(set, isOutside) && cells(s.Sizes, set) == float64(len(s.Thetas[k]))
	}
	if !ok || sizeOf(s.Sizes, s.Sets) > mostStoredCells {
		return errors.New("the parts of its graphical model disagree")
	}
	return nil
}

// Model returns one that can only sample.
func (s *Stored) Model() *Model {
	m := New(s.Sizes, 1, 1)
	for k, set := range s.Sets {
		copy(m.factor(set).theta, s.Thetas[k])
	}
	m.build()
	m.calibrate()
	return m
}
