// Package interval holds sets of numbers as unions of closed intervals. A set
// of levels is one of whole numbers.
package interval

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// Interval runs from Low to High, both included.
type Interval struct{ Low, High float64 }

// Set lists intervals that are apart, from low to high. Its operations change no argument.
type Set []Interval

// All holds every number.
var All = Between(math.Inf(-1), math.Inf(1))

// Between is the set from low to high, which is empty unless low ≤ high.
func Between(low, high float64) Set {
	if low <= high {
		return Set{{low, high}}
	}
	return Set{}
}

// Point is the set of one number.
func Point(x float64) Set { return Between(x, x) }

// Indices is the set of the whole numbers below n that pass a test.
func Indices(n int, test func(int) bool) Set {
	s := Set{}
	for i := range n {
		switch x := float64(i); {
		case !test(i):
		case len(s) > 0 && s[len(s)-1].High == x-1:
			s[len(s)-1].High = x
		default:
			s = append(s, Interval{x, x})
		}
	}
	return s
}

// Merge sorts intervals in place, and joins those that overlap.
func Merge(parts []Interval) Set {
	slices.SortFunc(parts, func(a, b Interval) int { return cmp.Compare(a.Low, b.Low) })
	s := make(Set, 0, len(parts))
	for _, part := range parts {
		if last := len(s) - 1; last >= 0 && part.Low <= s[last].High {
			s[last].High = max(s[last].High, part.High)
		} else if part.Low <= part.High {
			s = append(s, part)
		}
	}
	return s
}

// reaching is the first interval that does not end before x.
func (s Set) reaching(x float64) int {
	return sort.Search(len(s), func(i int) bool { return s[i].High >= x })
}

// Has reports whether x is in the set. NaN never is.
func (s Set) Has(x float64) bool {
	i := s.reaching(x)
	return i < len(s) && s[i].Low <= x
}

// Single reports whether the set holds exactly one number.
func (s Set) Single() bool { return len(s) == 1 && s[0].Low == s[0].High }

// Hull is the least interval that covers a set that is not empty.
func (s Set) Hull() Interval { return Interval{s[0].Low, s[len(s)-1].High} }

// Nearest returns the member closest to x, of a set that is not empty.
func (s Set) Nearest(x float64) float64 {
	i := s.reaching(x)
	if i == len(s) || i > 0 && x-s[i-1].High < s[i].Low-x {
		return s[i-1].High
	}
	return max(x, s[i].Low)
}

// Union holds what is in either set.
func (s Set) Union(other Set) Set { return Merge(slices.Concat(s, other)) }

// Intersect holds what is in both sets.
func (s Set) Intersect(other Set) Set {
	if len(s) > len(other) {
		s, other = other, s
	}
	both := Set{}
	for _, a := range s {
		for _, b := range other[other.reaching(a.Low):] {
			if b.Low > a.High {
				break
			}
			both = append(both, Interval{max(a.Low, b.Low), min(a.High, b.High)})
		}
	}
	return both
}

// Complement holds every number that the set does not.
func (s Set) Complement() Set {
	rest, from := Set{}, math.Inf(-1)
	for _, part := range s {
		if from < part.Low {
			rest = append(rest, Interval{from, math.Nextafter(part.Low, math.Inf(-1))})
		}
		from = math.Nextafter(part.High, math.Inf(1))
	}
	if !math.IsInf(from, 1) {
		rest = append(rest, Interval{from, math.Inf(1)})
	}
	return rest
}

// Map applies a function to each interval.
func (s Set) Map(f func(Interval) Interval) Set {
	parts := make([]Interval, len(s))
	for i, part := range s {
		parts[i] = f(part)
	}
	return Merge(parts)
}
