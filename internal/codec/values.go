package codec

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// Source is one column of the schema, as plain values see it.
type Source struct {
	Name string
	Kind schema.Kind
	// Modelled is false for identifiers, free text, constants, and empty or ignored columns.
	Modelled bool
	Column   encoded.Column
}

// Sources has one entry for each column of the schema.
func (c *Codec) Sources() []Source {
	sources := make([]Source, len(c.data.Fields))
	for j, column := range c.data.Schema.Columns {
		sources[j] = Source{Name: column.Name, Kind: column.Kind}
		feature := c.data.Fields[j].feature
		if feature >= 0 {
			sources[j].Modelled, sources[j].Column = true, c.data.Fields[j].coder.column()
		}
	}
	return sources
}

// Values encodes a table with one value for each source column, in the
// schema's order, and marks its gaps in a mask laid out alike. Gaps, absent or
// unmodelled columns and unreadable cells are NaN. An unseen level is Column.Levels.
// In a constant column, the constant is 0 and anything else is 1.
func (b *Binding) Values(t *table.Table) (values encoded.Cells, gaps []bool) {
	c := b.codec
	values = encoded.NewCells(len(t.Rows), len(c.data.Fields))
	gaps = slices.Repeat([]bool{true}, len(values.Values))
	for i, row := range t.Rows {
		for j := range b.columns {
			column := &b.columns[j]
			if column.source >= 0 {
				at := i*values.Width + column.source
				values.Values[at], gaps[at] = c.plainValue(column, row[j])
			}
		}
	}
	return values, gaps
}

func (c *Codec) plainValue(column *boundColumn, cell string) (value float64, gap bool) {
	var count Count
	value, gap = column.read(cell, &count, 1)
	switch {
	case !gap && c.data.Schema.Columns[column.source].Kind == schema.Constant:
		return float64(count.Unseen), false
	case column.feature < 0:
		return math.NaN(), gap
	case count.Unseen > 0 && c.columns[column.feature].Levels > 0:
		return float64(c.columns[column.feature].Levels), false
	}
	return value, gap
}

// Label spells a value of a source column for a reader, as on the axis of a plot.
func (c *Codec) Label(source int, value float64) string {
	f := &c.data.Fields[source]
	l, hasLevels := f.coder.(*levels)
	switch {
	case f.coder == nil:
		return ""
	case hasLevels && value >= float64(l.size()):
		return "(unseen)"
	case hasLevels && value == float64(l.own()):
		return "(other)"
	}
	return trim(f.coder.decode(value, choice{}))
}
