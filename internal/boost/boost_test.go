package boost

import (
	"math"
	"slices"
	"testing"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
)

func oneColumn(values ...float64) encoded.Cells { return encoded.Cells{Width: 1, Values: values} }

func predict(column encoded.Column, train, test encoded.Cells, target []float64, classes, rounds int, params Params) [][]float64 {
	b := New(Bin([]encoded.Column{column}, train, test, 255), target, classes, params)
	for range rounds {
		b.Round()
	}
	return b.Predictions()
}

func TestOneTreeTakesANewtonStep(t *testing.T) {
	gap := math.NaN()
	stump := Params{Rate: 1, MaxDepth: 1}
	for name, c := range map[string]struct {
		column                    encoded.Column
		params                    Params
		train, target, test, want []float64
	}{
		"threshold":    {encoded.Column{}, stump, []float64{1, 2, 3, 4}, []float64{0, 0, 8, 8}, []float64{-9, 2.4, 2.6, 99}, []float64{0, 0, 8, 8}},
		"gaps go low":  {encoded.Column{}, stump, []float64{1, gap, 3, 4}, []float64{0, 0, 8, 8}, []float64{gap, 1, 4}, []float64{0, 0, 8}},
		"gaps go high": {encoded.Column{}, stump, []float64{1, 2, gap, 4}, []float64{0, 0, 8, 8}, []float64{gap, 1, 4}, []float64{8, 0, 8}},
		"gaps alone":   {encoded.Column{}, stump, []float64{1, 2, gap, gap}, []float64{0, 0, 8, 8}, []float64{gap, 1, 9}, []float64{8, 0, 0}},
		"penalty":      {encoded.Column{}, Params{Rate: 1, MaxDepth: 1, L2: 2}, []float64{1, 2, 3, 4}, []float64{0, 0, 8, 8}, []float64{1, 4}, []float64{2, 6}},
		"least gain":   {encoded.Column{}, Params{Rate: 1, MinGain: 65}, []float64{1, 2, 3, 4}, []float64{0, 0, 8, 8}, []float64{1, 4}, []float64{4, 4}},
		"least weight": {encoded.Column{}, Params{Rate: 1, MinWeight: 2}, []float64{1, 2, 3, 4}, []float64{0, 0, 0, 8}, []float64{1, 4}, []float64{0, 4}},
		"best first":   {encoded.Column{}, Params{Rate: 1, MaxLeaves: 3}, []float64{1, 2, 3, 4}, []float64{0, 8, 50, 52}, []float64{1, 2, 3}, []float64{0, 8, 51}},
		"level sets":   {encoded.Column{Levels: 4}, stump, []float64{0, 1, 2, 3}, []float64{0, 8, 0, 8}, []float64{0, 1, 2, 3}, []float64{0, 8, 0, 8}},
	} {
		got := predict(c.column, oneColumn(c.train...), oneColumn(c.test...), c.target, 0, 1, c.params)[0]
		if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestProbabilitiesReachTheClassShares(t *testing.T) {
	for _, shares := range [][]float64{{0.2, 0.8}, {0.1, 0.3, 0.6}} {
		var x, y []float64
		for class, share := range shares {
			for range int(share * 100) {
				x, y = append(x, 0, 1), append(y, float64(class), 0)
			}
		}
		got := predict(encoded.Column{}, oneColumn(x...), oneColumn(0), y, len(shares), 100, Params{Rate: 0.3, L2: 1})
		for class, want := range shares {
			if math.Abs(got[class][0]-want) > 0.01 {
				t.Errorf("class %d of %d: probability %v, want %v", class, len(shares), got[class][0], want)
			}
		}
	}
}

func TestASpikeLeavesTheOtherValuesTheirBins(t *testing.T) {
	values, stream := make([]float64, 10_000), random.New(1)
	for i := range 1000 {
		values[i] = stream.NormFloat64()
	}
	bin, bins := numberBins(values, 63)
	if bins < 55 || bins > 63 || bin(-0.05) == bin(0) || bin(0.05) == bin(0) {
		t.Errorf("%d bins; −0.05, 0 and 0.05 are in %d, %d and %d", bins, bin(-0.05), bin(0), bin(0.05))
	}
}
