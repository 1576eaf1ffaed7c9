package codec

import (
	"math"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/table"
)

// Fills reports whether the gaps of one of the table's columns are filled.
func (b *Binding) Fills(column int) bool { return b.columns[column].fill }

// HasBounds reports whether a fill of the column has bounds, and not a probability.
func (b *Binding) HasBounds(column int) bool {
	return b.columns[column].coder.column().Levels == 0
}

// DecodeBounds spells the bounds of a fill in the ith row of the bounds, whose text is row.
// Those of a column that wraps around run upwards from lower, which may be the greater.
func (b *Binding) DecodeBounds(row []string, fill string, column int, bounds method.Bounds, i int) (lower, upper string) {
	c := &b.columns[column]
	plain := func(cells encoded.Cells) float64 {
		return valueAt(b.plainValues(row, cells.Row(i), make([]float64, cells.Width), bounding), c.feature)
	}
	low, high := plain(bounds.Lower), plain(bounds.Upper)
	if c.feature >= 0 && math.IsNaN(bounds.Lower.Row(i)[c.feature]) { // the longer a span of time, the earlier its start
		low, high = high, low
	}
	if m, ok := c.coder.(*moment); ok && m.layout.HasDate() { // phases or a placeholder may have moved the fill
		filled, _ := m.encode(trim(fill))
		low, high = min(low, high, filled), max(low, high, filled)
	}
	return c.around(c.coder.decode(low, choice{})), c.around(c.coder.decode(high, choice{}))
}

// DecodeProbability spells the probability of the level that filled a gap in the ith row of the bounds.
func (b *Binding) DecodeProbability(fill string, column int, bounds method.Bounds, i int) string {
	c, p := &b.columns[column], 1.0
	if c.feature >= 0 {
		p = bounds.Chance.Row(i)[c.feature]
	}
	if l, ok := c.coder.(*levels); ok {
		rare := l.index[trim(fill)] - l.own()
		if rare >= 0 {
			p *= float64(l.Tail[rare]) / float64(l.cumulative[len(l.Tail)-1])
		}
	}
	return strings.Replace(strconv.FormatFloat(p, 'f', 4, 64), ".", b.decimalMark(), 1)
}

// ProbabilityColumn describes a column of what DecodeProbability gives.
func ProbabilityColumn(name string) table.Column {
	withPoint := func(cell string) (string, error) { return strings.Replace(cell, ",", ".", 1), nil }
	return table.Column{Name: name, Type: table.Float, Canonical: withPoint}
}

// decimalMark is that of the first column with decimals.
func (b *Binding) decimalMark() string {
	for j := range b.columns {
		if n, ok := b.columns[j].coder.(*number); ok && n.style.Places > 0 {
			return n.style.Mark
		}
	}
	return "."
}
