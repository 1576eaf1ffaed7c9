package domain

import (
	"math"
	"strconv"

	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/internal/schema/numeral"
)

// An offset measures a date from an earlier column's, as a discharge from its admission. Bins that are months wide would lose the stay.
type offset struct {
	column int
	// from is the earlier column's scale, and own is that of the dates themselves.
	from, own *scale
}

// base reads the earlier column in this one's steps.
func (o *offset) base(cell string) (float64, bool) {
	steps, ok := o.from.read(cell)
	return math.Floor(steps * o.from.seconds / o.own.seconds), ok
}

// offsetScale counts whole steps.
func offsetScale() *scale {
	s := numberScale(numeral.Style{Spelling: numeral.Plain})
	s.limit("", "", nil)
	return s
}

func (s *scale) hasDates() bool {
	return s != nil && (s.column.Kind == schema.Date || s.column.Kind == schema.Timestamp)
}

// findOffset puts offsets in place of a column's dates, if most lie within a fifth of the range of the last such column.
// A row's key follows from its own two cells.
func (f *Finder) findOffset(columns []*Column, j int, data *Data) {
	c, k := columns[j], j-1
	for k >= 0 && (!columns[k].scale.hasDates() || len(columns[k].bins) == 0) {
		k--
	}
	if k < 0 || !c.scale.hasDates() {
		return
	}
	o, bins := &offset{k, columns[k].scale, c.scale}, columns[k].bins
	reach := (bins[len(bins)-1].high - bins[0].above) * o.from.seconds / o.own.seconds
	offsets, nearAndFar := NewData(1), make([]int64, 2)
	for i := range data.coins {
		cell := data.columns[j].cell(i)
		base, hasBase := o.base(data.columns[k].cell(i))
		steps, hasSteps := o.own.read(cell)
		_, isNumber := numeral.Plain.Parse(cell)
		switch known := hasBase && hasSteps; {
		case known && math.Abs(steps-base) <= reach/5:
			nearAndFar[0]++
		case known:
			nearAndFar[1]++
		}
		switch {
		case hasBase && hasSteps && math.Abs(steps-base) <= reach:
			cell = strconv.FormatFloat(steps-base, 'f', 0, 64)
		case isNumber: // it would be read as an offset
			cell = noKey
		}
		offsets.Add([]string{cell}, 0)
	}
	noisy, sigma := f.Account.Histogram("bounds and bins", nearAndFar, offsetShare*f.each)
	if noisy[0] > 3*max(noisy[1], sigma) {
		c.offset, c.scale, data.columns[j] = o, offsetScale(), offsets.columns[0]
	}
}

// AddBase turns the offsets in column j of some drawn rows into dates. A row that lacks the earlier date takes another row's.
func (c *Column) AddBase(rows [][]string, j int) {
	o := c.offset
	if o == nil || c.scale == nil {
		return
	}
	var bases []float64
	for _, row := range rows {
		if base, ok := o.base(row[o.column]); ok {
			bases = append(bases, base)
		}
	}
	for i, row := range rows {
		steps, isOffset := c.scale.read(row[j])
		base, hasBase := o.base(row[o.column])
		if !hasBase && bases != nil {
			base = bases[i%len(bases)]
		}
		if isOffset {
			row[j] = o.own.write(min(max(base+steps, o.own.least), o.own.most))
		}
	}
}
