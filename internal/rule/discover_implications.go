package rule

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// implications looks for columns that are blank, zero or "none" wherever another column has some values.
type implications struct {
	*fitter
	subsample *sample
	deciders  []*decider
}

func (f *fitter) findImplications() {
	const cells, fewestRows = 1 << 21, 8192 // a rare thing, such as a pool, shows only in many rows
	s := implications{fitter: f, subsample: f.subsample(max(cells/len(f.terms), fewestRows))}
	for j := range f.terms {
		s.deciders = append(s.deciders, f.decidersOf(s.subsample, j)...)
	}
	s.findGapRules()
	s.findZeroRules()
}

// explanations lists the implications of a consequence that chance would give in under one table in a thousand,
// and under one pair of columns in a million.
// A premise that does not mean absence is less to be expected, and needs ten times the evidence.
// One that does needs less if the columns are named alike, so that two pools in a town are enough.
func (s implications) explanations(c consequence) (all []implication) {
	const reach = 200
	least := math.Log(1000 * float64(max(len(s.terms)*len(s.terms), 1000)))
	for _, by := range s.deciders {
		if by.column == c.column || max(by.column-c.column, c.column-by.column) > reach {
			continue
		}
		m, ok := c.explain(by)
		if !ok {
			continue
		}
		evidence := m.evidence()
		expected := evidence >= least || evidence >= math.Log(10_000) && s.shareSubject(by.column, c.column)
		if evidence >= least+math.Log(10) || expected && s.isAbsence(m) {
			all = append(all, m)
		}
	}
	return all
}

func (s implications) isAbsence(m implication) bool { return len(s.absences(m)) == len(m.premise) }

// strongest favours a premise that means absence over another that explains about as much.
func (s implications) strongest(all []implication) implication {
	score := func(m implication) float64 {
		if s.isAbsence(m) {
			return 1.25 * m.evidence()
		}
		return m.evidence()
	}
	best, most := all[0], score(all[0])
	for _, m := range all[1:] {
		if own := score(m); own > most {
			best, most = m, own
		}
	}
	return best
}

// findGapRules gives each column the premise that best explains its gaps, and then others for the gaps that are left.
func (s implications) findGapRules() {
	const maxPremises = 3
	everyRow := rowsWhere(len(s.subsample.rows), func(int) bool { return true })
	for j := range s.terms {
		if s.terms[j].Gaps < minLevelRows || s.terms[j].WhyBlank() != "" {
			continue
		}
		gaps := s.subsample.gaps(j)
		c := consequence{j, gapState, gaps, everyRow.without(gaps)}
		for round := range maxPremises {
			all := slices.DeleteFunc(s.explanations(c), func(m implication) bool { return !s.explainsGaps(m, round) })
			if len(all) == 0 {
				break
			}
			best := s.strongest(all)
			if !s.tryGapRule(best, round == 0) {
				break
			}
			for _, state := range best.premise {
				c.holds, c.fails = c.holds.without(state.rows), c.fails.without(state.rows)
			}
		}
	}
	s.spreadInapplicable()
}

// explainsGaps takes another column's gaps as a premise only if they are some of this one's, and not all,
// since columns with the same gaps are drawn as one.
func (s implications) explainsGaps(m implication, round int) bool {
	switch {
	case m.premise[0].value == gapState:
		return m.in.fails == 0 && m.in.holds >= minEvidence && s.terms[m.by.column].Gaps < s.terms[m.column].Gaps && round < 2
	case s.isAbsence(m):
		return 20*float64(m.in.fails) <= float64(m.in.rows())*m.out.failRate()
	}
	return m.in.fails == 0 || 50*m.in.fails <= m.in.rows() && m.out.failRate() >= 0.9
}

// tryGapRule states the part of the premise that means absence as a rule of its own. Such a rule
// survives a few typing errors, since to fill all its gaps would be the greater error.
func (s implications) tryGapRule(m implication, mayConverse bool) bool {
	if s.isDeclared(m) {
		return true
	}
	absent := s.absences(m)
	if s.isListed(m) {
		absent = m.premise
	}
	// With so few values in the other rows, protection would leave them blank.
	converse := mayConverse && m.premise[0].value != gapState && m.out.fails >= minLevelRows && m.out.holds <= min(s.rareIn(), m.out.rows()/50)
	few := s.rareSlips() + fewOf(m.in.rows()*len(s.rows)/len(s.subsample.rows))
	try := func(m implication, meaning GapMeaning, both bool, maxBroken int) bool {
		return s.try(Entry{Text: s.spellImplication(m, true, both), Gaps: meaning}, maxBroken, m.by.column, m.column)
	}
	if len(absent) == len(m.premise) {
		return try(m, Inapplicable, converse, few)
	}
	kept := len(absent) > 0 && try(m.implication(m.by, absent), Inapplicable, false, few)
	return s.found() < maxFound && try(m, Unobserved, converse, s.rareSlips()) || kept
}

// rareIn is the subsample's share of the rare slips.
func (s implications) rareIn() int { return s.rareSlips() * len(s.subsample.rows) / len(s.rows) }

// isDeclared reports whether the user has said when the column is blank, in terms of the same column.
func (s implications) isDeclared(m implication) bool {
	return slices.ContainsFunc(s.rules, func(r *Rule) bool {
		return r.Origin == Declared && r.isOn(m.by.column, m.column) && slices.Contains(r.testsGaps, m.column)
	})
}

// isListed reports whether a together() lists the two columns' combinations, so that no fill could keep it.
func (s implications) isListed(m implication) bool {
	for _, r := range s.rules {
		if _, lists := r.root.(*together); lists && usesAll(r, m.by.column, m.column) {
			return m.premise[0].value != gapState && m.in.fails == 0
		}
	}
	return false
}

// spreadInapplicable finds the rules whose premise is a gap that does not apply. Neither does their own.
func (s implications) spreadInapplicable() {
	inapplicable := make([]bool, len(s.terms))
	for changed := true; changed; {
		changed = false
		for i, r := range s.rules {
			e := &s.entries[i]
			if e.Gaps == Unobserved && slices.Contains(r.testsGaps, r.columns[1]) && inapplicable[r.columns[1]] {
				e.Gaps = Inapplicable
			}
			if e.Gaps == Inapplicable && !inapplicable[r.columns[0]] {
				inapplicable[r.columns[0]], changed = true, true
			}
		}
	}
}

// findZeroRules does for zeros, and for levels such as "none", what findGapRules does for gaps.
// Facts that hold in the same rows are joined in a tree. Any other gets its strongest premise.
func (s implications) findZeroRules() {
	var equivalences []implication
	var oneWay [][]implication
	for _, c := range s.absentStates() {
		all := slices.DeleteFunc(s.explanations(c), func(m implication) bool {
			return m.premise[0].value == gapState || s.related(m.by.column, m.column)
		})
		before := len(equivalences)
		for _, m := range all {
			if s.isEquivalence(m) {
				equivalences = append(equivalences, m)
			}
		}
		if len(equivalences) == before {
			oneWay = append(oneWay, slices.DeleteFunc(all, func(m implication) bool { return !s.isSharp(m) }))
		}
	}
	s.tryEquivalences(equivalences)
	for _, all := range oneWay {
		if len(all) == 0 {
			continue
		}
		m := s.strongest(all)
		if !s.tryZeroRule(m, true, false) {
			continue
		}
		if converse, ok := m.opposite().explain(m.by); ok && s.isSharp(converse) {
			s.tryZeroRule(converse, false, false)
		}
	}
}

// absentStates leaves out columns of two values, which a mapping ties to what they equal.
func (s implications) absentStates() (all []consequence) {
	for _, by := range s.deciders {
		for _, state := range by.states {
			if s.terms[by.column].Distinct > 2 && s.meansNone(by.column, state.value) {
				all = append(all, consequence{by.column, state.value, state.rows, by.known.without(state.rows)})
			}
		}
	}
	return all
}

func (s implications) isEquivalence(m implication) bool {
	slips := m.in.fails + m.out.holds
	return m.out.fails >= minLevelRows && slips <= min(fewOf(m.in.rows()+m.out.rows()), min(m.in.holds, m.out.fails)/20)
}

// isSharp tells a premise that rules something out from one that only makes it rare: most other rows
// have that thing, and the premise means absence or covers most of the rows that lack it.
func (s implications) isSharp(m implication) bool {
	rate := m.out.failRate()
	explains := s.isAbsence(m) || s.terms[m.by.column].Levels != nil && m.in.holds >= 2*m.out.holds
	return explains && rate >= 0.6 && rate*float64(m.in.rows()) >= 50 && m.in.fails <= min(s.rareIn(), m.in.rows()/100)
}

func (s implications) tryEquivalences(all []implication) {
	slices.SortStableFunc(all, func(a, b implication) int {
		rows := func(m implication) int { return m.in.rows() + m.out.rows() }
		return cmp.Or(a.in.fails+a.out.holds-b.in.fails-b.out.holds, rows(b)-rows(a), a.by.column-b.by.column)
	})
	facts, same := map[string]int{}, newLinks(2*len(all))
	fact := func(column int, states ...state) int {
		key := fmt.Sprint(column)
		for _, s := range states {
			key += fmt.Sprint(" ", s.value)
		}
		facts[key] = cmp.Or(facts[key], len(facts)+1)
		return same.root(facts[key] - 1)
	}
	for _, m := range all {
		premise, own := fact(m.by.column, m.premise...), fact(m.column, state{value: m.value})
		if premise != own {
			s.tryZeroRule(m, true, true)
			same.join(premise, own)
		}
	}
}

func (s implications) tryZeroRule(m implication, holds, both bool) bool {
	return s.found() < maxFound && s.try(Entry{Text: s.spellImplication(m, holds, both)}, s.rareSlips(), m.by.column, m.column)
}
