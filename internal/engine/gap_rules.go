package engine

import (
	"slices"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/internal/schema"
)

// everyColumn, among those to fill where they do not apply, stands for them all.
const everyColumn = "all"

// rulesForFills leaves out the found rules about real gaps, and about those of the named columns.
// It also leaves out the ranges that were found for groups over time, which later rows outgrow.
func (m *Model) rulesForFills(fillAnyway []string) ([]*rule.Rule, error) {
	filled := slices.Repeat([]bool{slices.Contains(fillAnyway, everyColumn)}, len(m.terms))
	for _, name := range fillAnyway {
		if name == everyColumn {
			continue
		}
		j, err := findTerm(m.terms, name)
		if err != nil {
			return nil, err
		}
		filled[j] = true
	}
	l := m.layout()
	return slices.DeleteFunc(slices.Clone(m.rules), func(r *rule.Rule) bool {
		isOutgrown := l != nil && l.Ordered() && r.Origin == rule.Found && r.IsRangeBy(l.Label())
		return isOutgrown || r.Gaps == rule.Unobserved || r.Gaps == rule.Inapplicable && filled[r.Subject()]
	}), nil
}

// stagesOf gives each feature its turn in a draw. It is nil if they all have the first.
func (m *Model) stagesOf(rules []*rule.Rule) (stages []int) {
	for j, stage := range rule.Stages(rules, len(m.terms)) {
		t := &m.terms[j]
		if stage == 0 || t.Feature < 0 {
			continue
		}
		if stages == nil {
			stages = make([]int, len(m.columns))
		}
		for _, feature := range append([]int{t.Feature}, t.Phases...) {
			stages[feature] = stage
		}
	}
	return stages
}

// fillInStages fills the wanted cells, those of each stage given the earlier ones.
func (w *worker) fillInStages(sampler string, stages []int) {
	if stages == nil {
		w.fill(sampler, valueStream)
		return
	}
	all := slices.Clone(w.wanted)
	for stage := range slices.Max(stages) + 1 {
		for i := range all {
			w.wanted[i] = all[i] && stages[i%len(stages)] == stage
		}
		w.fill(sampler, random.Key(valueStream, uint64(stage)))
		for i := range w.values.Len() {
			w.forgetFlags(w.values.Row(i))
		}
	}
	copy(w.wanted, all)
}

// drawDecidedFlags draws, for rows that are to be complete, the flags of the gaps that rules decide. A model that
// had no flag would take a value that is not drawn yet for a gap, and so favour the rows in which it does not apply.
func (w *worker) drawDecidedFlags(m *Model) {
	clear(w.wanted)
	for j := range m.terms {
		flag := m.source.Codec.Flag(j)
		decided := slices.ContainsFunc(m.rules, func(r *rule.Rule) bool { return r.MayEmpty(j) })
		for i := 0; flag >= 0 && decided && i < w.values.Len(); i++ {
			w.wanted[i*w.values.Width+flag] = true
		}
	}
	w.fill(DrawEstimate, flagStream)
}

// filledAnywayNote names the columns that complete rows have even where they do not apply.
func (g *generation) filledAnywayNote() (notes []schema.Note) {
	for j, t := range g.model.terms {
		if slices.ContainsFunc(g.model.rules, func(r *rule.Rule) bool {
			return r.Gaps == rule.Inapplicable && r.Subject() == j && !slices.Contains(g.guard.kept, r)
		}) {
			notes = schema.AddNote(notes, t.Name, "filled even where a found rule says that it does not apply, since the rows are to be complete", "")
		}
	}
	return notes
}

// inapplicableNote names the columns whose gaps were left since they do not apply.
func inapplicableNote(columns []string) []schema.Note {
	if columns == nil {
		return nil
	}
	return []schema.Note{{
		Columns: columns, Text: `gaps that mean "does not apply" stay empty`,
		Hint: fault.Textf("%v lists the rules; to fill these gaps anyway, name the columns in %v, or pass %v", fault.Inspect, fault.FillInapplicable, fault.FillInapplicable.With(everyColumn)),
	}}
}
