package engine

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/unit"
)

// mostGuessedLabels bounds the search for each row's label.
const mostGuessedLabels = 2000

// A labelTime is the place of a row in a panel.
type labelTime struct {
	label int
	time  float64
}

// guessLabels gives each row without a key the cells of the public group that suits it best. It reports whether there was one.
func (w *window) guessLabels(units []unit.Unit) bool {
	m := w.im.model
	if w.layout.Group == nil || len(m.labels) == 0 || len(m.labels) > mostGuessedLabels {
		return false
	}
	var keyless []unit.Unit
	taken := map[labelTime]bool{}
	for _, u := range units {
		named := m.source.Groups.nameOf(w.terms, w.text.Rows, u)
		if named < 0 && slices.ContainsFunc(w.layout.Group, func(j int) bool { return w.lacks(u.Rows[0], j) }) {
			keyless = append(keyless, u)
		}
		if named < 0 {
			continue
		}
		w.settleConstants(u) // rows that joined it by their place must stay in it
		key, _ := w.layout.Key(w.terms, w.text.Rows[named])
		label, ok := m.labels[key]
		if ok && !w.im.PastOnly {
			for _, time := range u.Times {
				taken[labelTime{label, time}] = true
			}
		}
	}
	if keyless == nil {
		return false
	}
	w.encode()
	for _, u := range keyless {
		label := w.likeliestLabel(u, taken)
		for _, j := range m.source.Groups.sharedColumns() {
			cell, ok := m.source.Groups.Labels[label].Cells[j]
			if ok && w.lacks(u.Rows[0], j) {
				w.settle(u.Rows[0], settledCell{w.terms[j].At, cell, make([]string, w.im.intervals.width)})
			}
		}
	}
	return true
}

// likeliestLabel goes by a lone row's constants, then by whether the group lacks its time, and then by its numbers.
func (w *window) likeliestLabel(u unit.Unit, taken map[labelTime]bool) (best int) {
	const contradiction, repetition = 1e6, 1e3
	guide, row, time := w.im.model.guide, w.text.Rows[u.Rows[0]], math.NaN()
	if w.layout.Ordered() {
		time = w.layout.Clock(w.terms).Read(row)
	}
	means, least := guide.NewSeries(u, w.values.Row).Means(nil), math.Inf(1)
	for number, l := range w.im.model.source.Groups.Labels {
		cost := guide.DistanceFrom(number, means)
		if taken[labelTime{number, time}] {
			cost += repetition
		}
		for j, cell := range l.Cells {
			t := &w.terms[j]
			if t.At >= 0 && !t.IsGap(row[t.At]) && t.Read(row[t.At]) != t.Read(cell) {
				cost += contradiction
			}
		}
		if cost < least {
			best, least = number, cost
		}
	}
	taken[labelTime{best, time}] = true
	return best
}
