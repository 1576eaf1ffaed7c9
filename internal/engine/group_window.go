package engine

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/internal/unit"
	"github.com/impugen/impugen/table"
)

// windowCells bounds the part of a table in which rows are gathered. An eighth more is seen on each side.
var windowCells = 2 << 20

// A groupReader holds back enough batches for each row to meet its relatives.
type groupReader struct {
	im      *imputation
	src     table.Reader
	past    [][]string
	waiting []*table.Table
	ready   []relatedBatch
	ended   bool
	// isScattered says that a table of several windows has groups whose rows do not follow each other.
	isScattered bool
}

// A relatedBatch has, by row, what relatives add to a batch. Only a table of related rows has any.
type relatedBatch struct {
	*table.Table
	// seen is the batch with the cells that groups settle: constants, times and keys.
	seen    *table.Table
	settled [][]settledCell
	// rows have the context after the values, and any values that were drawn in turn. They are nil where nothing is wanted.
	rows [][]float64
	// numbers, if set, are those of rows that do not follow each other in the table.
	numbers []int
}

// A settledCell is a fill that needs no prediction for its row.
type settledCell struct {
	column int
	cell   string
	// intervals are the appended cells of the head that filled it. They are nil for a cell that is certain.
	intervals []string
}

// next returns io.EOF after the last batch.
func (r *groupReader) next(ctx context.Context) (relatedBatch, error) {
	if len(r.ready) == 0 {
		if err := r.advance(ctx); err != nil {
			return relatedBatch{}, err
		}
	}
	batch := r.ready[0]
	r.ready[0], r.ready = relatedBatch{}, r.ready[1:]
	return batch, nil
}

// advance readies the batches of the next window.
func (r *groupReader) advance(ctx context.Context) error {
	for !r.ended && cellsIn(r.waiting) < windowCells+windowCells/8 {
		batch, err := r.im.readBatch(ctx, r.src)
		r.ended = err == io.EOF
		if err != nil && !r.ended {
			return err
		}
		if batch != nil {
			r.waiting = append(r.waiting, batch)
		}
	}
	if len(r.waiting) == 0 {
		return io.EOF
	}
	due := len(r.waiting)
	for !r.ended && due > 1 && cellsIn(r.waiting[due:]) < windowCells/8 {
		due--
	}
	w := r.newWindow(due)
	r.isScattered = r.isScattered || !r.ended && !w.layout.Together(w.terms, w.text.Rows)
	if err := w.prepare(ctx); err != nil {
		return err
	}
	start := w.first
	for _, batch := range r.waiting[:due] {
		end := start + len(batch.Rows)
		seen := &table.Table{Columns: batch.Columns, Rows: w.text.Rows[start:end], Offset: batch.Offset}
		r.ready = append(r.ready, relatedBatch{Table: batch, seen: seen, settled: w.settled[start:end], rows: w.rows[start:end]})
		start = end
	}
	r.waiting = slices.Clone(r.waiting[due:])
	r.past = slices.Clone(w.text.Rows[max(w.end-windowCells/8/len(r.im.input), 0):w.end])
	return nil
}

// notes allows a nil reader.
func (r *groupReader) notes() []schema.Note {
	if r == nil || !r.isScattered {
		return nil
	}
	return []schema.Note{{
		Text: fmt.Sprintf("the rows of a group do not follow each other, so each fill saw only those among about %s rows around it", humanize.Comma(int64(windowCells/len(r.im.input)))),
		Hint: fault.Textf("sort the table by its group to let every fill see its whole group"),
	}}
}

func cellsIn(batches []*table.Table) (cells int) {
	for _, batch := range batches {
		cells += len(batch.Rows) * len(batch.Columns)
	}
	return cells
}

// A window is some rows to fill, between others that are only seen.
type window struct {
	im     *imputation
	layout *unit.Layout
	terms  []codec.Term
	text   table.Table
	// The rows from first up to end are filled. firstNumber is that of the window's row 0 in the table.
	first, end, firstNumber int

	units  []unit.Unit
	values encoded.Cells
	wanted []bool
	// These are by row.
	settled [][]settledCell
	rows    [][]float64
}

func (r *groupReader) newWindow(due int) *window {
	im := r.im
	w := &window{im: im, layout: im.model.source.Groups.Layout, terms: im.binding.Terms(), first: len(r.past), end: len(r.past)}
	w.firstNumber = im.Offset + im.counts.rows - w.first
	w.text.Columns = im.input
	for _, row := range r.past {
		w.text.Rows = append(w.text.Rows, slices.Clone(row))
	}
	for k, batch := range r.waiting {
		for _, row := range batch.Rows {
			w.text.Rows = append(w.text.Rows, slices.Clone(row))
		}
		if k < due {
			w.end += len(batch.Rows)
		}
	}
	w.settled, w.rows = make([][]settledCell, len(w.text.Rows)), make([][]float64, len(w.text.Rows))
	return w
}

func (w *window) isDue(row int) bool { return row >= w.first && row < w.end }

// prepare settles what groups decide, and then derives the context of the rows that have other gaps.
func (w *window) prepare(ctx context.Context) error {
	units := w.layout.Gather(w.terms, w.text.Rows)
	if w.guessLabels(units) {
		units = w.layout.Gather(w.terms, w.text.Rows)
	}
	w.units = slices.DeleteFunc(units, func(u unit.Unit) bool { return !slices.ContainsFunc(u.Rows, w.isDue) })
	for _, u := range w.units {
		w.settleTimes(u)
		w.settleConstants(u)
	}
	w.encode()
	if w.im.head != nil {
		if err := w.fillHeads(ctx); err != nil {
			return err
		}
		w.encode()
	}
	if w.im.Estimate == DrawEstimate {
		return w.drawInTurn(ctx)
	}
	return w.deriveAll(ctx)
}

func (w *window) encode() {
	rows := len(w.text.Rows)
	w.values = encoded.NewCells(rows, len(w.im.model.source.Codec.Columns()))
	w.wanted = make([]bool, len(w.values.Values))
	w.im.binding.Encode(&w.text, 0, rows, w.values, w.wanted, make(codec.Tally, len(w.text.Columns)))
	if w.im.PastOnly { // the table's order is then the only past that ties have
		return
	}
	for k := range w.units {
		sortTiesByValues(&w.units[k], w.values)
	}
}
