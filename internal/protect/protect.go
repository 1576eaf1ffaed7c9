// Package protect finds what in a table would expose a person: levels that few
// rows hold, extreme values, and rows that are one of a kind. None of it is
// differential privacy.
package protect

import (
	"errors"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// MinRows is the fewest rows that hide one of them.
const MinRows = 5

// madeUpShare is the part of a column past which redrawing its rare levels would misstate the rest.
const madeUpShare = 0.2

// A Plan says what generated rows must not show.
type Plan struct {
	Columns []Column `json:"columns"` // one for each of the source's
	Copies  *Copies  `json:"copies,omitempty"`
	// Key shuffles made-up labels. It follows from all the rows, so to know the levels is not to know their labels.
	Key uint64 `json:"key,omitempty,string"`
	// Shareable says that the model never saw what is withheld. Only the counts are left.
	Shareable bool `json:"shareable,omitempty"`
	// Excess is set if such a model, when it was fitted, copied more rows than a holdout would.
	Excess *Excess `json:"excess,omitempty"`
}

// Column is the plan for one column.
type Column struct {
	// Levels and Extremes count the withheld levels, and the rows whose value is withheld as extreme.
	Levels   int `json:"levels,omitempty"`
	Extremes int `json:"extremes,omitempty"`
	// MadeUp says that the withheld levels are renamed, and not redrawn.
	MadeUp bool `json:"made_up,omitempty"`
	// Blank says that the column has too few values to show any.
	Blank bool `json:"blank,omitempty"`
	// Safe holds the values, as a Term counts them, that are not withheld. It is nil if none is.
	Safe interval.Set `json:"safe,omitzero"`
}

func (c *Column) withholds(value float64) bool { return c.Safe != nil && !c.Safe.Has(value) }

// Allowed has, for each column, the values that a drawn cell may take, or nil for any.
func (p *Plan) Allowed() []interval.Set {
	allowed := make([]interval.Set, len(p.Columns))
	for j, c := range p.Columns {
		if !c.MadeUp {
			allowed[j] = c.Safe
		}
	}
	return allowed
}

// Fit makes the plan for a sample, which the terms read.
func Fit(terms []codec.Term, sample *table.Table) *Plan {
	p := &Plan{Columns: make([]Column, len(terms))}
	p.Copies, p.Key = p.findCopies(terms, sample, func(j int, values []float64) {
		p.Columns[j] = fitColumn(&terms[j], values)
	})
	for j, t := range terms {
		if t.Kind == schema.Identifier { // the shape of a few codes would spell them
			p.Columns[j].Blank = len(sample.Rows)-t.Gaps < MinRows
		}
	}
	return p
}

func fitColumn(t *codec.Term, values []float64) (c Column) {
	known := slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return !t.Range.Has(x) })
	switch {
	case len(known) < MinRows:
		c.Blank = true
	case t.Levels != nil:
		c.withholdLevels(t, known, len(values)-t.Gaps)
	default:
		c.withholdExtremes(known)
	}
	return c
}

func (c *Column) withholdLevels(t *codec.Term, known []float64, present int) {
	counts, shown := make([]int, len(t.Levels)), 0
	for _, level := range known {
		counts[int(level)]++
	}
	for _, count := range counts {
		if count >= MinRows {
			shown += count
		} else {
			c.Levels++
		}
	}
	if c.Levels == 0 {
		return
	}
	c.Safe = interval.Indices(len(counts), func(level int) bool { return counts[level] >= MinRows })
	// A made-up word for "no" would hide nothing.
	c.MadeUp = t.Kind != schema.Boolean && float64(present-shown) > madeUpShare*float64(present)
	if shown == 0 && !c.MadeUp {
		*c = Column{Blank: true}
	}
}

func (c *Column) withholdExtremes(known []float64) {
	safe := Inner(known)
	for _, x := range known {
		if !safe.Has(x) {
			c.Extremes++
		}
	}
	if c.Extremes > 0 {
		c.Safe = safe
	}
}

// Inner returns the range from the fifth least of at least MinRows values to the
// fifth greatest, and sorts them. That would cut too much of a short column, which
// loses one value in fifty at each end, and at least one, but also its far outliers.
func Inner(values []float64) interval.Set {
	slices.Sort(values)
	last := len(values) - 1
	low := min(max(len(values)/50, 1), MinRows-1)
	high := last - low
	q1, q3 := values[last/4], values[last-last/4]
	if reach := 3 * (q3 - q1); reach > 0 { // Tukey's outer fences
		for low < MinRows-1 && values[low] < q1-reach {
			low++
		}
		for last-high < MinRows-1 && values[high] > q3+reach {
			high--
		}
	}
	return interval.Between(values[low], values[high])
}

var errMismatch = errors.New("its protection does not match the schema")

// Check reports whether a Plan from a file is safe to use with the terms.
func (p *Plan) Check(terms []codec.Term) error {
	if p == nil || len(p.Columns) != len(terms) || p.Copies != nil && !(p.Copies.Natural >= 0 && p.Copies.Natural <= 1) {
		return errMismatch
	}
	for j, c := range p.Columns {
		t := &terms[j]
		usable := c.Safe == nil || t.Range != nil && slices.Equal(c.Safe, c.Safe.Intersect(t.Range).Union(nil)) && (c.MadeUp || len(c.Safe) > 0)
		if !usable || c.MadeUp && t.Levels == nil {
			return errMismatch
		}
	}
	return nil
}
