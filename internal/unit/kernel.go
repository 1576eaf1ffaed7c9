package unit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A unit's scores are a sum of independent Gaussian processes, the components: a linear model of coregionalisation.
// For tracks j and k, and a lag of d steps,
//
//	cov = Σ σⱼ σₖ rⱼₖ ρ(d),  over the components
type component struct {
	Shape shape `json:"shape"`
	// Range is the ℓ of its shape, and Period a season's P. Both count steps.
	Range  float64 `json:"range,omitempty"`
	Period float64 `json:"period,omitempty"`
	// Deviations has each track's σ. Loadings are vectors shorter than 1, whose products are the correlations r.
	Deviations []float64   `json:"deviations"`
	Loadings   [][]float64 `json:"loadings"`
}

// A shape is how a component's correlation ρ falls with the lag.
type shape string

const (
	noise    shape = "noise"    // 1 within a row, and otherwise 0
	level    shape = "level"    // 1
	rough    shape = "rough"    // exp(−d/ℓ)
	smooth   shape = "smooth"   // (1 + x + x²/3)·exp(−x), where x = d/ℓ: Matérn's 5/2
	seasonal shape = "seasonal" // exp(−d/ℓ − 2|sin πd/P|)
)

// The first components are always these.
const noiseComponent, levelComponent = 0, 1

const mostComponents = 8

// byComponent has a number for each.
type byComponent [mostComponents]float64

func (a *byComponent) dot(b *byComponent) (sum float64) {
	for c := range a {
		sum += a[c] * b[c]
	}
	return sum
}

// A correlation has each ρ at one lag, and its derivative by ln ℓ.
type correlation struct{ value, slope byComponent }

// correlationAt is that of two different rows.
func (g *Guide) correlationAt(lag float64) *correlation {
	r := new(correlation)
	r.value[levelComponent] = 1
	for k := levelComponent + 1; k < len(g.Components); k++ {
		c := &g.Components[k]
		x := lag / c.Range
		decay := math.Exp(-x)
		switch c.Shape {
		case smooth:
			r.value[k], r.slope[k] = (1+x+x*x/3)*decay, x*x*(1+x)/3*decay
		case seasonal:
			decay *= math.Exp(-2 * math.Abs(math.Sin(math.Pi*lag/c.Period)))
			fallthrough
		default:
			r.value[k], r.slope[k] = decay, x*decay
		}
	}
	return r
}

var (
	sameRow   = &correlation{value: byComponent{1, 1, 1, 1, 1, 1, 1, 1}}
	levelOnly = &correlation{value: byComponent{levelComponent: 1}}
)

// multiplyOut sets the covariances σⱼ σₖ rⱼₖ.
func (g *Guide) multiplyOut() {
	tracks := len(g.Tracks)
	g.covariances = slices.Grow(g.covariances[:0], tracks*tracks)[:tracks*tracks]
	for k, c := range g.Components {
		for a := range tracks {
			for b := range a {
				covariance := c.Deviations[a] * c.Deviations[b] * floats.Dot(c.Loadings[a], c.Loadings[b])
				g.covariance(a, b)[k], g.covariance(b, a)[k] = covariance, covariance
			}
			g.covariance(a, a)[k] = c.Deviations[a] * c.Deviations[a]
		}
	}
}

func (g *Guide) covariance(a, b int) *byComponent { return &g.covariances[a*len(g.Tracks)+b] }

// meanCorrelation is about each component's between two of so many successive rows, and so its share in the variance of their mean.
func (g *Guide) meanCorrelation(rows float64) *correlation {
	r := new(correlation)
	for k, c := range g.Components {
		r.value[k] = 1 / rows
		if c.Shape == rough || c.Shape == smooth {
			r.value[k] = min((1+3*c.Range)/rows, 1)
		}
	}
	r.value[levelComponent] = 1
	return r
}

func (c *component) isValid(tracks int) bool {
	isShort := func(loading []float64) bool {
		return len(loading) == len(c.Loadings[0]) && floats.Norm(loading, 2) <= 1
	}
	hasSizes := len(c.Deviations) == tracks && len(c.Loadings) == tracks && (c.Shape != seasonal || c.Period > 0)
	return hasSizes && c.Range > 0 && !slices.ContainsFunc(c.Loadings, func(loading []float64) bool { return !isShort(loading) })
}
