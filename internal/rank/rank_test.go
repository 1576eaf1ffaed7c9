package rank

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOrderIsThatOfAStableSort(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	odd := []float64{math.NaN(), 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.SmallestNonzeroFloat64, -math.MaxFloat64}
	for name, draw := range map[string]func() float64{
		"reals":    r.NormFloat64,
		"whole":    func() float64 { return float64(r.IntN(600) - 300) },
		"odd":      func() float64 { return odd[r.IntN(len(odd))] },
		"constant": func() float64 { return -7 },
		"unknown":  math.NaN,
		"close":    func() float64 { return math.Pow(-3, float64(r.IntN(4))) + 1e-9*float64(r.IntN(50)) },
	} {
		for _, n := range []int{0, 1, 50, 2000} {
			var xs, values []float64
			var want []int
			for i := range n {
				xs = append(xs, draw())
				if !math.IsNaN(xs[i]) {
					want, values = append(want, i), append(values, xs[i])
				}
			}
			slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(xs[a], xs[b]) })
			slices.Sort(values)
			if !slices.Equal(Order(xs), want) || !slices.Equal(Sorted(xs), values) {
				t.Errorf("%d values, %s: out of order", n, name)
			}
		}
	}
}

func TestTiesCountTheValuesBelow(t *testing.T) {
	xs := []float64{5, math.NaN(), -1, 5, 9}
	var got [][]int
	for below, rows := range Ties(xs, Order(xs)) {
		got = append(got, append([]int{below}, rows...))
	}
	if want := [][]int{{0, 2}, {1, 0, 3}, {3, 4}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}
