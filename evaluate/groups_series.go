package evaluate

import (
	"math"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/report"
	"github.com/impugen/impugen/internal/unit"
	"github.com/impugen/impugen/table"
)

// A report draws so many series, and at most so many rows of each.
const drawnSeries, drawnRows = 4, 120

// bounded is a filled table with its intervals, as in [impugen.FilledBatch].
type bounded struct {
	table  *table.Table
	bounds map[int]int
}

// stretchOf returns the rows of a unit, as many as are drawn, in which a test holds most nearly for a quarter of them.
func stretchOf(u unit.Unit, holds func(row int) bool) (best unit.Unit, count int) {
	miss := math.Inf(1)
	for start := 0; start < len(u.Rows); start += drawnRows {
		end := min(start+drawnRows, len(u.Rows))
		held := len(slices.DeleteFunc(slices.Clone(u.Rows[start:end]), func(row int) bool { return !holds(row) }))
		distance := math.Abs(float64(held) - drawnRows/4)
		if held > 0 && held < end-start-1 && distance < miss {
			best, count, miss = unit.Unit{Rows: u.Rows[start:end], Times: u.Times[start:end]}, held, distance
		}
	}
	return best, count
}

// filledSeries takes, for one column after another, the group with the most fills that is not drawn yet.
func (r *imputedRun) filledSeries(filled gathered, intervals bounded) (list []report.Series) {
	columns := slices.DeleteFunc(r.followed(), func(c int) bool { return r.suite.Columns[c].Levels > 0 || r.sample.fills.Known(c) == nil })
	units := slices.Clone(filled.units)
	for turn := 0; turn < drawnSeries && len(columns) > 0; turn++ {
		c := columns[turn%len(columns)]
		var best unit.Unit
		place, most := -1, 0
		for k, u := range units {
			stretch, fills := stretchOf(u, func(row int) bool { return !math.IsNaN(r.sample.fills.Row(row)[c]) })
			if min(fills, len(stretch.Rows)-fills) > most {
				best, place, most = stretch, k, min(fills, len(stretch.Rows)-fills)
			}
		}
		if place < 0 || len(filled.units) == 1 && turn >= len(columns) {
			continue
		}
		if len(units) > 1 {
			units = slices.Delete(units, place, place+1)
		}
		s := report.Series{Observed: valuesIn(r.sample.incomplete, best, c), New: valuesIn(r.sample.fills, best, c)}
		if at, ok := intervals.bounds[r.incomplete.positions[r.compared[c]]]; ok {
			for _, i := range best.Rows {
				t, row := &filled.terms[r.compared[c]], intervals.table.Rows[i]
				s.Lower, s.Upper = append(s.Lower, t.Encode(row[at])), append(s.Upper, t.Encode(row[at+1]))
			}
		}
		list = append(list, r.showSeries(s, filled, best, c, r.groups.Group != nil && r.study.Plan.Columns[r.groups.Label()].Fake != nil)...)
	}
	return list
}

// generatedSeries draws the first columns of the longest group. Real groups are not drawn, since they may be people.
func (r *syntheticRun) generatedSeries(g gathered) (list []report.Series) {
	u := slices.MaxFunc(g.units, func(a, b unit.Unit) int { return len(a.Rows) - len(b.Rows) })
	rows := min(len(u.Rows), drawnRows)
	u = unit.Unit{Rows: u.Rows[:rows], Times: u.Times[:rows]}
	for _, c := range r.followed() {
		values := valuesIn(g.cells, u, c)
		if len(list) < drawnSeries && r.suite.Columns[c].Levels == 0 && slices.ContainsFunc(values, func(x float64) bool { return !math.IsNaN(x) }) {
			list = append(list, r.showSeries(report.Series{New: values}, g, u, c, false)...)
		}
	}
	return list
}

func valuesIn(cells encoded.Cells, u unit.Unit, c int) []float64 {
	return cells.Select(u.Rows).Column(c)
}

// showSeries keeps to the range that may be told. A group that may be someone's gets no label and no figures on its axes.
func (r *reading) showSeries(s report.Series, g gathered, u unit.Unit, c int, isPrivate bool) []report.Series {
	j := r.compared[c]
	ends, ok := r.study.ShownEnds(j)
	if !ok {
		return nil
	}
	s.Title, s.Times = r.groupTitle(g, u, c), u.Times
	if isPrivate {
		return []report.Series{s}
	}
	low, high := r.terms[j].Encode(ends[0]), r.terms[j].Encode(ends[1])
	for _, values := range [][]float64{s.Observed, s.New, s.Lower, s.Upper} {
		for k, x := range values {
			values[k] = min(max(x, low), high)
		}
	}
	s.Value = func(x float64) string { return r.codec.Label(j, x) }
	s.Time = func(row int) string {
		var cells []string
		for _, j := range r.groups.Order {
			cells = append(cells, strings.TrimSpace(g.text[u.Rows[row]][j]))
		}
		return strings.Join(cells, " ")
	}
	return []report.Series{s}
}
