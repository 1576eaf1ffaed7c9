package regress

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// An Estimate is a coefficient, its standard error, and that error's degrees of freedom.
type Estimate struct{ Value, Error, DF float64 }

func (e Estimate) student() distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: e.DF} }

// P is the two-sided p-value against zero.
func (e Estimate) P() float64 { return 2 * e.student().Survival(math.Abs(e.Value/e.Error)) }

// Interval is the 95% confidence interval.
func (e Estimate) Interval() (low, high float64) {
	reach := e.student().Quantile(0.975) * e.Error
	return e.Value - reach, e.Value + reach
}

// Minus is the difference of two independent estimates, with Welch's degrees of freedom.
func (e Estimate) Minus(other Estimate) Estimate {
	both := math.Hypot(e.Error, other.Error)
	return Estimate{e.Value - other.Value, both, 1 / (math.Pow(e.Error/both, 4)/e.DF + math.Pow(other.Error/both, 4)/other.DF)}
}

// Overlap is the length that two intervals share, as a mean share of each (Karr et al., 2006).
// It is 1 if they are the same, and negative if they are apart.
func (e Estimate) Overlap(other Estimate) float64 {
	low, high := e.Interval()
	otherLow, otherHigh := other.Interval()
	shared := min(high, otherHigh) - max(low, otherLow)
	return (shared/(high-low) + shared/(otherHigh-otherLow)) / 2
}
