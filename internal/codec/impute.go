package codec

import (
	"math"
	"strings"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

// Tally has a Count for each column of a bound table.
type Tally []Count

// Count is what encoding met in one column.
type Count struct {
	Gaps int
	// Unseen levels and Unreadable numbers or dates stay as they are, and count as unknown.
	Unseen, Unreadable int
	// Example is the first of those, and ExampleRow its data row, from 1.
	Example    string
	ExampleRow int
}

// Add merges another tally of the same table. The order of merging makes no difference.
func (t Tally) Add(other Tally) {
	for j, count := range other {
		t[j].Gaps += count.Gaps
		t[j].Unseen += count.Unseen
		t[j].Unreadable += count.Unreadable
		if count.ExampleRow > 0 {
			t[j].offer(count.Example, count.ExampleRow)
		}
	}
}

// Gaps counts those of all the columns.
func (t Tally) Gaps() (gaps int) {
	for _, count := range t {
		gaps += count.Gaps
	}
	return gaps
}

func (c *Count) offer(example string, row int) {
	if c.ExampleRow == 0 || row < c.ExampleRow {
		c.Example, c.ExampleRow = strings.Clone(example), row
	}
}

// Encode writes the batch's rows from start up to end into cells, and marks in
// wanted, which is laid out alike, the gaps to fill. Gap flags stay unknown.
func (b *Binding) Encode(batch *table.Table, start, end int, cells encoded.Cells, wanted []bool, tally Tally) {
	forget(cells.Slice(0, end-start).Values)
	clear(wanted[:(end-start)*cells.Width])
	for i, row := range batch.Rows[start:end] {
		for j := range b.columns {
			column := &b.columns[j]
			value, gap := column.read(row[j], &tally[j], batch.Offset+start+i+1)
			if column.feature >= 0 {
				cells.Values[i*cells.Width+column.feature] = value
				wanted[i*cells.Width+column.feature] = gap && column.fill
			}
		}
		b.codec.toView(cells.Row(i), wanted[i*cells.Width:])
	}
}

func (c *boundColumn) read(cell string, count *Count, row int) (value float64, gap bool) {
	cell = trim(cell)
	if c.isGap(cell) {
		count.Gaps++
		return math.NaN(), true
	}
	if c.coder == nil {
		return math.NaN(), false
	}
	value, ok := c.coder.encode(cell)
	if !ok {
		_, hasLevels := c.coder.(*levels)
		if hasLevels {
			count.Unseen++
		} else {
			count.Unreadable++
		}
		count.offer(cell, row)
	}
	return value, false
}

// Decode calls fill with the text for each gap to fill in the batch's rows from
// start up to end, once a sampler has filled their cells. Keys has one for each
// of those rows when values are drawn, and is nil for a point estimate.
func (b *Binding) Decode(batch *table.Table, start, end int, cells encoded.Cells, keys []uint64, fill func(row, column int, cell string)) {
	plain := make([]float64, cells.Width)
	for i, row := range batch.Rows[start:end] {
		values := b.plainValues(row, cells.Row(i), plain, filling)
		for j := range b.columns {
			column := &b.columns[j]
			if !column.fill || !column.isGap(trim(row[j])) {
				continue
			}
			var chosen choice
			if keys != nil {
				chosen = choiceOf(keys[i], column.source)
			}
			fill(start+i, j, column.around(column.coder.decode(valueAt(values, column.feature), chosen)))
		}
	}
}

// plainValues undoes a method's view of a filled row, in the buffer if it differs.
func (b *Binding) plainValues(row []string, filled, buffer []float64, purpose purpose) []float64 {
	if !b.codec.viewDiffers() {
		return filled
	}
	forget(buffer)
	for j := range b.columns {
		_, isMoment := b.columns[j].coder.(*moment)
		if isMoment && b.columns[j].feature >= 0 {
			buffer[b.columns[j].feature], _ = b.columns[j].read(row[j], new(Count), 1)
		}
	}
	b.codec.fromView(filled, buffer, purpose)
	return buffer
}

func forget(values []float64) {
	for i := range values {
		values[i] = math.NaN()
	}
}

func choiceOf(key uint64, source int) choice {
	return choice{random.Key(key, tailStream, uint64(source)), true}
}

// valueAt reads a feature. A column with one value has none, and any value decodes to that one.
func valueAt(row []float64, feature int) float64 {
	if feature < 0 {
		return 0
	}
	return row[feature]
}
