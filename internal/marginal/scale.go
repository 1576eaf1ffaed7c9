// Package marginal maps a column of numbers to ranks and normal scores, and back.
package marginal

import (
	"errors"
	"math"
	"slices"
	"sort"
)

// Scale is a column's distribution, as knots with straight lines between.
// Knot i is the value Values[i], and it owns the ranks from Low[i] to High[i],
// which count half rows so that they are whole. A repeated value owns an
// interval and so decodes exactly; a lone one owns a point.
type Scale struct {
	Values []float64 `json:"values"`
	Low    []int     `json:"low"`
	High   []int     `json:"high"`
	Total  int       `json:"total"`
	// Atoms lists the knots that are common enough for a probability of their own.
	Atoms []int `json:"atoms,omitempty"`
}

// Check reports whether a Scale from a file is safe to use.
func (s *Scale) Check() error {
	knots := len(s.Values)
	valid := knots > 0 && len(s.Low) == knots && len(s.High) == knots && s.Low[0] >= 0 && s.High[0] > 0 &&
		s.Low[knots-1] < s.Total && s.High[knots-1] <= s.Total &&
		!slices.ContainsFunc(s.Atoms, func(i int) bool { return i < 0 || i >= knots || s.Low[i] == s.High[i] })
	for i := 0; valid && i < knots; i++ {
		valid = s.Low[i] <= s.High[i] && (i == 0 || s.Values[i-1] < s.Values[i] && s.High[i-1] <= s.Low[i])
	}
	if !valid {
		return errors.New("a column's quantiles are out of order")
	}
	return nil
}

// Rank returns the mid-rank of x, strictly between 0 and 1.
func (s *Scale) Rank(x float64) float64 {
	i, found := slices.BinarySearch(s.Values, x)
	if found || i == 0 || i == len(s.Values) {
		i = min(i, len(s.Values)-1)
		return float64(s.Low[i]+s.High[i]) / float64(2*s.Total)
	}
	// Halves keep the differences finite for values near the largest float.
	along := (x/2 - s.Values[i-1]/2) / (s.Values[i]/2 - s.Values[i-1]/2)
	if math.IsNaN(along) { // the halves of the smallest floats are equal
		along = 0
	}
	return (float64(s.High[i-1]) + along*float64(s.Low[i]-s.High[i-1])) / float64(s.Total)
}

// rankEdge is the rank of x, or the given edge of the ranks that it owns if it is a knot.
func (s *Scale) rankEdge(x float64, edges []int) float64 {
	knot, found := slices.BinarySearch(s.Values, x)
	if found {
		return float64(edges[knot]) / float64(s.Total)
	}
	return s.Rank(x)
}

// Quantile inverts Rank. Its result lies within the observed range.
func (s *Scale) Quantile(rank float64) float64 {
	at := rank * float64(s.Total)
	i := sort.Search(len(s.Values)-1, func(i int) bool { return float64(s.High[i]) >= at })
	if i == 0 || !(at < float64(s.Low[i])) {
		return s.Values[i]
	}
	along := (at - float64(s.High[i-1])) / float64(s.Low[i]-s.High[i-1])
	return min(max((1-along)*s.Values[i-1]+along*s.Values[i], s.Values[i-1]), s.Values[i])
}

// Share returns the part of the column that a knot owns.
func (s *Scale) Share(knot int) float64 { return float64(s.High[knot]-s.Low[knot]) / float64(s.Total) }

// AtomOf returns the place of a value among the Atoms, or −1.
func (s *Scale) AtomOf(x float64) int {
	return slices.IndexFunc(s.Atoms, func(knot int) bool { return s.Values[knot] == x })
}

// Score returns z = Φ⁻¹(Rank(x)).
func (s *Scale) Score(x float64) float64 { return Probit(s.Rank(x)) }

// Value inverts Score.
func (s *Scale) Value(z float64) float64 { return s.Quantile(Phi(z)) }

// Phi is Φ, the standard normal distribution function.
func Phi(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// Probit is Φ⁻¹.
func Probit(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*p-1) }
