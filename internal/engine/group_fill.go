package engine

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/parallel"
	"github.com/impugen/impugen/internal/unit"
	"github.com/impugen/impugen/table"
)

// lacks reports whether a row has a gap to fill in a source column.
func (w *window) lacks(row, column int) bool {
	t := &w.terms[column]
	return t.At >= 0 && t.Fills() && t.IsGap(w.text.Rows[row][t.At])
}

func (w *window) settle(row int, cell settledCell) {
	w.text.Rows[row][cell.column] = cell.cell
	w.settled[row] = append(w.settled[row], cell)
}

// settleTimes writes the times that gathering guessed, and the rows' counts.
func (w *window) settleTimes(u unit.Unit) {
	for k, row := range u.Rows {
		guessed := func(t *codec.Term, cell string) {
			if t.At >= 0 && t.Fills() && t.IsGap(w.text.Rows[row][t.At]) {
				w.settle(row, settledCell{t.At, cell, make([]string, w.im.intervals.width)})
			}
		}
		if slices.ContainsFunc(w.layout.Order, func(j int) bool { return w.lacks(row, j) }) {
			w.layout.Clock(w.terms).Spell(min(max(u.Times[k], w.layout.First), max(w.layout.Last, u.Times[max(k-1, 0)])), guessed)
		}
	}
}

// settleConstants gives a gap the latest cell that its group has, or else the first.
func (w *window) settleConstants(u unit.Unit) {
	for _, j := range slices.Concat(w.layout.Group, w.layout.Constants) {
		t := &w.terms[j]
		if t.At < 0 {
			continue
		}
		known := slices.IndexFunc(u.Rows, func(row int) bool { return !t.IsGap(w.text.Rows[row][t.At]) })
		for k, row := range u.Rows {
			switch {
			case !t.IsGap(w.text.Rows[row][t.At]):
				known = k
			case known >= 0 && t.Fills() && (known < k || !w.im.PastOnly):
				w.settle(row, settledCell{column: t.At, cell: w.text.Rows[u.Rows[known]][t.At]})
			}
		}
	}
}

// fillHeads fills the first row of each group that still lacks a constant, and gives its other rows the same cell.
func (w *window) fillHeads(ctx context.Context) error {
	im := w.im
	heads := relatedBatch{Table: &table.Table{Columns: im.input}}
	var lacking []unit.Unit
	for _, u := range w.units {
		first := u.Rows[0]
		if slices.ContainsFunc(w.layout.Constants, func(j int) bool { return w.lacks(first, j) }) {
			lacking, heads.numbers = append(lacking, u), append(heads.numbers, w.firstNumber+first)
			heads.Rows, heads.rows = append(heads.Rows, w.text.Rows[first]), append(heads.rows, w.headRow(u))
		}
	}
	chunks := make([]chunk, chunkCount(len(lacking)))
	errs := make([]error, len(chunks))
	err := parallel.Each(ctx, ThreadCount(im.Threads), len(chunks), func(k int) {
		chunks[k] = chunk{batch: heads.Table, related: &heads, start: k * method.BatchRows, end: min((k+1)*method.BatchRows, len(lacking))}
		errs[k] = im.head.fill(&chunks[k])
	})
	for _, c := range chunks {
		for _, f := range c.fills {
			source := im.binding.Source(f.column)
			intervals := c.intervals[(f.row-c.start)*im.intervals.width:]
			for _, row := range lacking[f.row].Rows {
				if slices.Contains(w.layout.Constants, source) && w.lacks(row, source) {
					w.settle(row, settledCell{f.column, f.cell, intervals})
				}
			}
		}
	}
	return cmp.Or(err, cmp.Or(errs...), ctx.Err())
}

// headRow has the context of a group's head.
func (w *window) headRow(u unit.Unit) []float64 {
	guide, row := w.im.model.guide, slices.Repeat([]float64{math.NaN()}, len(w.im.head.model.columns))
	if w.im.PastOnly {
		u = unit.Unit{Rows: u.Rows[:1], Times: u.Times[:min(len(u.Times), 1)]}
	}
	if guide.Fills {
		guide.NewSeries(u, w.values.Row).Means(row[:w.values.Width])
	}
	return row
}

// A gappyRow is one whose context is needed.
type gappyRow struct {
	series     *unit.Series
	place, row int
}

// gappyRows lists, in their order, the rows of a unit that have gaps and pass a test.
func (w *window) gappyRows(u unit.Unit, test func(row int) bool) (rows []gappyRow) {
	var series *unit.Series
	for place, row := range u.Rows {
		if !test(row) || !slices.Contains(w.wanted[row*w.values.Width:][:w.values.Width], true) {
			continue
		}
		if series == nil {
			series = w.newSeries(u)
		}
		rows = append(rows, gappyRow{series, place, row})
	}
	return rows
}

func (w *window) newSeries(u unit.Unit) *unit.Series {
	series := w.im.model.guide.NewSeries(u, w.values.Row)
	key, ok := w.layout.Key(w.terms, w.text.Rows[u.Rows[0]])
	number, isStored := w.im.model.labels[key]
	if ok && isStored && !w.im.PastOnly {
		series.Remember(number)
	}
	return series
}

// derive returns a row's values and its context.
func (w *window) derive(d *unit.Deriver, r gappyRow) []float64 {
	row := slices.Repeat([]float64{math.NaN()}, len(w.im.model.columns))
	copy(row, w.values.Row(r.row))
	d.ForGaps(row, r.series, r.place, w.im.PastOnly)
	return row
}

// deriveAll is for point fills, which see only observed cells.
func (w *window) deriveAll(ctx context.Context) error {
	var rows []gappyRow
	for _, u := range w.units {
		rows = append(rows, w.gappyRows(u, w.isDue)...)
	}
	err := parallel.Each(ctx, ThreadCount(w.im.Threads), chunkCount(len(rows)), func(k int) {
		var d unit.Deriver
		for _, r := range rows[k*method.BatchRows : min((k+1)*method.BatchRows, len(rows))] {
			w.rows[r.row] = w.derive(&d, r)
		}
	})
	return cmp.Or(err, ctx.Err())
}

// drawInTurn draws each unit's rows in their order, and shows each the draws before it. So a run of gaps is drawn jointly.
func (w *window) drawInTurn(ctx context.Context) error {
	threads := ThreadCount(w.im.Threads)
	size := min(len(w.units)/threads+1, method.BatchRows)
	shares := slices.Collect(slices.Chunk(w.units, size))
	err := parallel.Each(ctx, threads, len(shares), func(k int) {
		var open [][]gappyRow
		for _, u := range shares[k] {
			open = append(open, w.gappyRows(u, func(int) bool { return true }))
		}
		var d unit.Deriver
		for ctx.Err() == nil {
			open = slices.DeleteFunc(open, func(rows []gappyRow) bool { return len(rows) == 0 })
			if len(open) == 0 {
				break
			}
			w.drawNext(&d, open)
		}
	})
	return cmp.Or(err, ctx.Err())
}

// drawNext takes the first row off each list.
func (w *window) drawNext(d *unit.Deriver, open [][]gappyRow) {
	im, width := w.im, w.values.Width
	worker := im.model.takeWorkerOf(im.model.networkFor(im.Estimate, im.Draw), len(open))
	clear(worker.wanted)
	for k, rows := range open {
		r := rows[0]
		copy(worker.values.Row(k), w.derive(d, r))
		copy(worker.wanted[k*worker.values.Width:], w.wanted[r.row*width:][:width])
		worker.keys[k] = im.keys.of(w.firstNumber+r.row, w.text.Rows[r.row], w.values.Row(r.row))
	}
	worker.fillInStages(im.Estimate, im.rules.stages)
	for k, rows := range open {
		r := rows[0]
		w.rows[r.row], open[k] = slices.Clone(worker.values.Row(k)), rows[1:]
		r.series.Set(r.place, w.rows[r.row])
	}
	im.model.workers.put(worker)
}

// takeContext copies the cells from one place up to another of each row that has any.
func (c *chunk) takeContext(w *worker, from, to int) {
	if c.related == nil {
		return
	}
	for i, row := range c.related.rows[c.start:c.end] {
		for j := from; j < min(to, len(row)); j++ {
			if !math.IsNaN(row[j]) {
				w.values.Row(i)[j] = row[j]
			}
		}
	}
}

// predicts is false of a column that the rows' network only reads.
func (im *imputation) predicts(column int) bool {
	if im.model.projection == nil {
		return true
	}
	feature := im.model.terms[im.binding.Source(column)].Feature
	return feature < 0 || im.model.projection.Predicts(feature)
}

// namesGroups is true of the column of labels, in which new levels are no news.
func (im *imputation) namesGroups(column int) bool {
	return im.model.layout() != nil && im.model.layout().Group != nil && im.binding.Source(column) == im.model.layout().Label()
}

// whyUnpredicted says why a column of related rows may keep a gap, or is "".
func (im *imputation) whyUnpredicted(column int) string {
	switch {
	case im.namesGroups(column):
		return "nothing shows the row's group"
	case !im.predicts(column) && im.head == nil:
		return "no related row has a value"
	}
	return ""
}

// addSettled counts the settled cells among a chunk's fills.
func (im *imputation) addSettled(c *chunk) {
	if c.related == nil || c.related.settled == nil {
		return
	}
	v := im.intervals
	for i := c.start; i < c.end; i++ {
		cells := c.intervals[(i-c.start)*v.width:]
		for _, s := range c.related.settled[i] {
			c.fills = append(c.fills, fill{row: i, column: s.column, cell: s.cell})
			c.tally[s.column].Gaps++
			v.setSettled(cells, s)
			own := []string{"1"}
			at, isAppended := v.probabilities[s.column]
			if lower, ok := v.bounds[s.column]; ok {
				own, at, isAppended = []string{s.cell, s.cell}, lower, true
			}
			if isAppended && s.intervals != nil {
				copy(own, s.intervals[at-v.first:])
			}
			if isAppended {
				copy(cells[at-v.first:], own)
			}
		}
	}
}
