package impugen

import (
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/table"
)

// intervalColumns are what ImputeOptions.Interval appends to a table.
type intervalColumns struct {
	// places has, for each column of the input, where its cells start among the appended ones, or -1.
	places []int
	width  int
}

// addIntervalColumns appends bounds or a probability to the output, for each chosen column.
func (im *imputation) addIntervalColumns() error {
	if im.Interval == 0 {
		return nil
	}
	if i := slices.IndexFunc(im.IntervalColumns, func(j int) bool { return j < 0 || j >= len(im.input) }); i >= 0 {
		return fault.Usagef("cannot give intervals for column %d of %d", im.IntervalColumns[i], len(im.input))
	}
	start, places := len(im.output), slices.Repeat([]int{-1}, len(im.input))
	for j, column := range im.output[:len(im.input)] {
		if !im.binding.Fills(j) || im.IntervalColumns != nil && !slices.Contains(im.IntervalColumns, j) {
			continue
		}
		places[j] = len(im.output) - start
		stem := nameStem(column, j)
		if !im.binding.HasBounds(j) {
			im.output = append(im.output, codec.ChanceColumn(unusedName(im.output, stem+"_probability")))
			continue
		}
		for _, suffix := range []string{"_lower", "_upper"} {
			column.Name = unusedName(im.output, stem+suffix)
			im.output = append(im.output, column)
		}
	}
	im.intervals = intervalColumns{places, len(im.output) - start}
	return nil
}

// bound sets the appended cells of a chunk whose fills are known. Gaps is the chunk before it was filled.
func (im *imputation) bound(w *worker, gaps encoded.Cells, rows [][]string, start int, ruled map[int]ruledRow, out *outcome) {
	blank := func() encoded.Cells { return encoded.NewCells(len(rows), gaps.Width) }
	bounds := method.Bounds{Level: im.Interval, Lower: blank(), Upper: blank(), Chance: blank()}
	if w.wantsAny() {
		w.bounder(im.model.columns).Bound(gaps, w.cells, w.wanted, w.keys, bounds)
	}
	out.intervals = make([]string, len(rows)*im.intervals.width)
	for _, f := range out.fills {
		i, place := f.row-start, im.intervals.places[f.column]
		if place < 0 {
			continue
		}
		cells := out.intervals[i*im.intervals.width+place:]
		if im.binding.HasBounds(f.column) {
			lower, upper := im.binding.DecodeBounds(rows[i], f.column, bounds, i)
			lower, upper = im.confine(ruled[f.row], f, lower, upper)
			cells[0], cells[1] = im.shifted(f.column, lower), im.shifted(f.column, upper)
		} else {
			cells[0] = im.binding.DecodeChance(f.cell, f.column, bounds, i)
		}
	}
}

func (c intervalColumns) appendTo(batch *table.Table, outcomes []outcome) {
	if c.width == 0 {
		return
	}
	for i, row := range batch.Rows {
		cells := outcomes[i/method.BatchRows].intervals[i%method.BatchRows*c.width:]
		batch.Rows[i] = slices.Concat(row, cells[:c.width])
	}
}
