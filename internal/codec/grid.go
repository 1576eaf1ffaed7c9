package codec

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/schema/numeral"
)

// gridStep is the largest step of which all the sorted values are multiples,
// such as 0.05 or 25, or 0 if they use every digit of a float.
//
//	step = gcd(xᵢ · 10^places) / 10^places
func gridStep(values []float64, precision numeral.Precision) float64 {
	scale := math.Pow10(precision.Places)
	if precision.Single || precision.Places > 22 || max(-values[0], values[len(values)-1])*scale > 1e15 {
		return 0
	}
	factor, distinct := int64(0), 0
	for i, x := range values {
		if i == 0 || x != values[i-1] {
			factor = gcd(factor, int64(math.Round(x*scale)))
			distinct++
		}
	}
	if distinct < minGrid {
		factor = 1
	}
	return float64(factor) / scale
}

// coarseGrid is the precision that nearly all values have, where a few have
// more: ages in whole years but for some infants, or prices in hundreds but for
// a cap of 500,001. So is the precision of most values, where the others are a
// program's unrounded output. New values are rounded to it.
type coarseGrid struct {
	// Places is its number of decimals, or -2 for hundreds.
	Places int `json:"places"`
	// From is the least size that is rounded.
	From float64 `json:"from"`
	// Spared are the finer values that recur.
	Spared []float64 `json:"spared,omitempty"`
}

const (
	minCoarseValues = 30
	maxCoarsePlaces = 6
	minRecurrence   = 5
	maxSpared       = 64
	// unroundedPlaces is how many more decimals than the grid's mark unrounded output.
	unroundedPlaces = 5
	// fineSteps is how many steps between the quartiles make rounding harmless.
	fineSteps = 50
)

// fitCoarseGrid returns the coarsest power of ten that suits the sorted values, or nil.
func fitCoarseGrid(values []float64, places int) *coarseGrid {
	size := max(-values[0], values[len(values)-1])
	for p := -maxCoarsePlaces; p < min(places, maxCoarsePlaces+1) && size*math.Pow10(p) < 1e13; p++ {
		oneIn := 20
		spread := values[3*len(values)/4] - values[len(values)/4]
		if p > 0 && places-p >= unroundedPlaces && spread*math.Pow10(p) >= fineSteps {
			oneIn = 2
		}
		grid := tryCoarseGrid(values, p, oneIn)
		if grid != nil {
			return grid
		}
	}
	return nil
}

// tryCoarseGrid lets at most one value in so many be finer.
func tryCoarseGrid(values []float64, places, oneIn int) *coarseGrid {
	var sizes []float64
	finer, misses := map[float64]int{}, 0
	for _, x := range values {
		if roundTo(x, places) != x {
			finer[x]++
			misses++
			if oneIn*misses > len(values) {
				return nil
			}
		} else if x != 0 {
			sizes = append(sizes, math.Abs(x))
		}
	}
	slices.Sort(sizes)
	distinct := len(slices.Compact(slices.Clone(sizes)))
	if misses == 0 || (oneIn-1)*misses > len(sizes) || distinct < minCoarseValues || oneIn > 2 && distinct < 2*len(finer) {
		return nil
	}
	grid := &coarseGrid{Places: places, From: sizes[len(sizes)/100]}
	for _, x := range byFrequency(finer) {
		if finer[x] >= minRecurrence && len(grid.Spared) < maxSpared {
			grid.Spared = append(grid.Spared, x)
		}
	}
	return grid
}

// roundTo gives the float nearest to x's rounded decimal, by scaling with exact powers of ten only.
func roundTo(x float64, places int) float64 {
	if places < 0 {
		return math.Round(x/math.Pow10(-places)) * math.Pow10(-places)
	}
	return math.Round(x*math.Pow10(places)) / math.Pow10(places)
}

func (g *coarseGrid) round(x float64) float64 {
	if g == nil || math.Abs(x) < g.From {
		return x
	}
	for _, spared := range g.Spared {
		if math.Abs(x-spared) <= 1e-14*math.Abs(x) {
			return spared
		}
	}
	return roundTo(x, g.Places)
}
