package marginal

import (
	"errors"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/interval"
)

// Domain is the values that a model can give a column. The model predicts
// either a normal score, which Scale decodes, or else the index of a level.
type Domain struct {
	encoded.Column `json:"-"`

	Scale  *Scale    `json:"scale,omitempty"`
	Counts []int     `json:"counts,omitempty"` // of each level's rows
	Values []float64 `json:"values,omitempty"` // of each level, if the column is a number
}

// Check reports whether a Domain from a file suits its column, and is safe to use.
func (d *Domain) Check() error {
	if d.Scale != nil && d.Levels == 0 && d.Counts == nil {
		return d.Scale.Check()
	}
	counted := len(d.Counts) > 0 && slices.Min(d.Counts) >= 0 && slices.Max(d.Counts) <= 1<<40
	category := d.Levels == len(d.Counts) && d.Values == nil
	number := d.Levels == 0 && len(d.Values) == len(d.Counts) && slices.IsSorted(d.Values)
	if d.Scale != nil || !counted || !category && !number {
		return errors.New("a column's levels do not match the schema")
	}
	return nil
}

// NearestLevel returns the index of the level whose value is closest to x.
func (d *Domain) NearestLevel(x float64) int {
	if d.Values == nil {
		return int(math.Round(x))
	}
	i, _ := slices.BinarySearch(d.Values, x)
	if i == len(d.Values) || i > 0 && x-d.Values[i-1] < d.Values[i]-x {
		return i - 1
	}
	return i
}

// LevelValue returns the cell that a level stands for.
func (d *Domain) LevelValue(level int) float64 {
	if d.Values == nil {
		return float64(level)
	}
	return d.Values[level]
}

// NumberAt decodes a normal score.
func (d *Domain) NumberAt(z float32) float64 { return d.Valid(d.Scale.Value(float64(z))) }

// ends are the least and greatest values of a number.
func (d *Domain) ends() (low, high float64) {
	values := d.Values
	if d.Scale != nil {
		values = d.Scale.Values
	}
	return values[0], values[len(values)-1]
}

// Wrap moves a number by whole periods, into its range or as near as can be.
func (d *Domain) Wrap(x float64) float64 {
	low, high := d.ends()
	return d.Near(x, low/2+high/2)
}

// Valid rounds an ordered value to the column's precision, within its range.
func (d *Domain) Valid(x float64) float64 {
	if d.Scale == nil && d.Values == nil {
		return math.Round(x)
	}
	low, high := d.ends()
	return min(max(d.Round(d.Wrap(x)), low), high)
}

// Scores returns the normal scores that NumberAt decodes to the values:
//
//	from Φ⁻¹(rank(low − step/2)) to Φ⁻¹(rank(high + step/2))
func (d *Domain) Scores(values interval.Interval) interval.Interval {
	const margin = 1e-9 // so that a single value has a mass, in proportion to its density
	knots, low, high := d.Scale.Values, 0.0, 1.0
	if values.Low > knots[0] {
		low = d.Scale.rankEdge(values.Low-d.Step/2, d.Scale.Low)
	}
	if values.High < knots[len(knots)-1] {
		high = d.Scale.rankEdge(values.High+d.Step/2, d.Scale.High)
	}
	return interval.Interval{Low: Probit(max(low-margin, 0)), High: Probit(min(high+margin, 1))}
}
