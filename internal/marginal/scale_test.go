package marginal

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/impugen/impugen/internal/seeded"
)

func TestQuantileInvertsRankWithinTheRange(t *testing.T) {
	value := rapid.OneOf(rapid.Float64Range(-1e6, 1e6), rapid.SampledFrom([]float64{0, 7, 99}))
	seeded.Check(t, 100, func(t *rapid.T) {
		values := rapid.SliceOfN(value, 1, 300).Draw(t, "values")
		s := Fit(Runs(values), rapid.IntRange(4, 64).Draw(t, "quantiles"), 4)
		if err := s.Check(); err != nil {
			t.Fatal(err)
		}
		for _, x := range values {
			if got := s.Quantile(s.Rank(x)); math.Abs(got-x) > 1e-6 {
				t.Fatalf("%v came back as %v", x, got)
			}
		}
		if s.Value(-40) != values[0] || s.Value(40) != values[len(values)-1] {
			t.Fatalf("the ends are %v and %v", s.Value(-40), s.Value(40))
		}
	})
}

func TestAnAtomOwnsItsRanks(t *testing.T) {
	values := slices.Repeat([]float64{0}, 600)
	for i := range 400 {
		values = append(values, float64(1000+i))
	}
	s := Fit(Runs(values), 16, 4)
	if len(s.Atoms) != 1 || s.Share(s.Atoms[0]) != 0.6 {
		t.Fatalf("atoms are %v", s.Atoms)
	}
	for rank := 0.0005; rank < 1; rank += 0.0005 {
		if x := s.Quantile(rank); x > 0 && x < 1000 || rank < 0.6 && x != 0 {
			t.Fatalf("rank %v decodes to %v", rank, x)
		}
	}
}
