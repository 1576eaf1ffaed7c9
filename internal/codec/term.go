package codec

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// Term is a source column as rules and conditions see it. Each cell has a value:
// a number is itself, a date or time is its Unix seconds, and a level is its index in Levels.
type Term struct {
	*schema.Column
	// At is the column's place in a row of text, and Cell in a row of cells. Either may be -1.
	At, Cell int
	// Range holds the values that the source had, and Bounds those that the
	// schema allows. Both are nil if the column is not learned, and has no values.
	Range, Bounds interval.Set
	// Hidden holds the values that no message may name.
	Hidden interval.Set
	// Levels is nil for numbers, dates and times.
	Levels []string
	// Relative says that a method sees the column as its distance from another.
	Relative bool

	bound boundColumn
	gap   string
}

// Terms has a term for each source column, for rows spelled like the source's.
func (c *Codec) Terms() []Term {
	terms := make([]Term, len(c.data.Fields))
	for j := range terms {
		bound := c.boundAsFitted(table.Column{}, j)
		bound.padding = c.data.Fields[j].padding
		terms[j] = c.term(j, bound)
	}
	return terms
}

// Terms has a term for each source column, for rows of the bound table.
func (b *Binding) Terms() []Term {
	terms := b.codec.Terms()
	for j := range terms {
		terms[j].At, terms[j].bound.fill = -1, false
	}
	for at, bound := range b.columns {
		if bound.source >= 0 {
			terms[bound.source] = b.codec.term(at, bound)
		}
	}
	return terms
}

// The Unix times that four digits of a year can spell.
const firstSecond, lastSecond = -62167219200, 253402300799

func (c *Codec) term(at int, bound boundColumn) Term {
	t := Term{Column: &c.data.Schema.Columns[bound.source], At: at, Cell: bound.cell, bound: bound, gap: c.data.Fields[bound.source].Gap}
	t.Relative = slices.ContainsFunc(c.data.Spans, func(s span) bool { return s.End == bound.source })
	switch coder := bound.coder.(type) {
	case *number:
		t.Range, t.Bounds = interval.Between(coder.Min, coder.Max), interval.Between(coder.low, coder.high)
	case *levels:
		t.Levels, t.Range = coder.Names, interval.Between(0, float64(len(coder.Names)-1))
		t.Bounds = t.Range
	case *moment:
		t.Range, t.Bounds = interval.Between(seconds(coder.First.time()), seconds(coder.Last.time())), interval.Between(firstSecond, lastSecond)
		if !coder.layout.HasDate() {
			t.Bounds = t.Range.Union(interval.Between(firstSecond, firstSecond+secondsInDay-1e-3))
		}
		if coder.low != nil {
			t.Bounds = t.Bounds.Intersect(interval.Between(seconds(*coder.low), lastSecond))
		}
		if coder.high != nil {
			t.Bounds = t.Bounds.Intersect(interval.Between(firstSecond, seconds(*coder.high)))
		}
	}
	return t
}

// IsGap reports whether a cell is a gap.
func (t *Term) IsGap(cell string) bool { return t.bound.isGap(trim(cell)) }

// Fills reports whether imputation fills the column's gaps.
func (t *Term) Fills() bool { return t.bound.fill }

// Blank is how the source spells a gap.
func (t *Term) Blank() string { return t.gap }

// Read returns a cell's value, or NaN for a gap and for a cell that has none.
func (t *Term) Read(cell string) float64 {
	if cell = trim(cell); t.bound.gaps.Has(cell) {
		return math.NaN()
	}
	switch coder := t.bound.coder.(type) {
	case *number:
		if x, ok := coder.read(cell); ok && schema.Learnable(x) {
			return x
		}
	case *moment:
		if at, ok := coder.layout.Parse(cell); ok {
			return seconds(at)
		}
	case *levels:
		if i, ok := coder.index[cell]; ok {
			return float64(i)
		} else if i, ok := coder.find(cell); ok {
			return float64(i)
		}
	}
	return math.NaN()
}

// Literal is like Read, for a value as a user types it: in the column's style, or plainly.
func (t *Term) Literal(text string) float64 {
	if x, ok := t.NumberBound(trim(text)); ok {
		return x
	}
	if at, ok := t.MomentBound(trim(text)); ok {
		return seconds(at)
	}
	return t.Read(text)
}

// Spell writes a value at the column's precision, even outside its range.
func (t *Term) Spell(value float64) string {
	switch coder := t.bound.coder.(type) {
	case *levels:
		return coder.Names[int(value)]
	case *moment:
		return t.bound.around(coder.layout.Format(coder.at(math.Round(coder.ticks(value)))))
	case *number:
		if cell, ok := coder.limitAt(value, chance{}); ok && t.Read(cell) == value {
			return t.bound.around(cell)
		}
		if coder.Huge == nil && coder.onGrid(value) {
			return t.bound.around(coder.style.FormatExact(roundTo(value, coder.style.Places)))
		}
		return t.bound.around(coder.style.Format(value))
	}
	return t.gap
}

// Encode returns the plain value that a method would see of a cell.
func (t *Term) Encode(cell string) float64 {
	value, _ := t.bound.read(cell, new(Count), 1)
	return value
}

// Quantities returns what each level stands for, if all are numbers, truths or
// dates, or its rank if they are ordered. Otherwise it returns nil.
func (t *Term) Quantities() []float64 {
	quantities := make([]float64, len(t.Levels))
	for i, name := range t.Levels {
		var ok bool
		switch name = trim(name); {
		case t.Style != nil:
			quantities[i], ok = t.Style.Parse(name)
		case t.Layout != nil:
			at, parsed := t.Layout.Parse(name)
			quantities[i], ok = seconds(at), parsed
		case t.Kind == schema.Ordered:
			quantities[i], ok = float64(i), true
		default:
			var truth bool
			if truth, ok = schema.Truth(name); truth {
				quantities[i] = 1
			}
		}
		if !ok {
			return nil
		}
	}
	return quantities
}
