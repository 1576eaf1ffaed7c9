package rule

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
)

// sample reads a column's values when they are first needed.
type sample struct {
	terms   []codec.Term
	rows    [][]string
	columns [][]float64
}

func newSample(terms []codec.Term, rows [][]string) *sample {
	return &sample{terms, rows, make([][]float64, len(terms))}
}

// column has NaN where there is no value.
func (s *sample) column(j int) []float64 {
	if s.columns[j] == nil {
		s.columns[j] = make([]float64, len(s.rows))
		for i, row := range s.rows {
			s.columns[j][i] = s.terms[j].Read(row[j])
		}
	}
	return s.columns[j]
}

// quantities is like column, with what a boolean's levels stand for.
func (s *sample) quantities(j int) []float64 {
	if s.terms[j].Levels == nil {
		return s.column(j)
	}
	xs, quantities := slices.Clone(s.column(j)), s.terms[j].Quantities()
	for i, x := range xs {
		if !math.IsNaN(x) {
			xs[i] = quantities[int(x)]
		}
	}
	return xs
}

// readRow sets some columns of dst to a row's values, and returns it.
func (s *sample) readRow(dst []value, i int, columns []int) []value {
	for _, j := range columns {
		dst[j] = s.value(i, j)
	}
	return dst
}

func (s *sample) value(i, j int) value {
	x := s.column(j)[i]
	if !math.IsNaN(x) {
		return exactly(x)
	}
	return read(&s.terms[j], s.rows[i])
}
