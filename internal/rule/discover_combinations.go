package rule

import "slices"

const maxCombinedLevels = 32

// findCombinations looks for two categories that never meet in many ways, as penguins that live on some islands only.
// Columns that other rules link, however loosely, are left out.
func (f *fitter) findCombinations(subsample *sample) {
	columns := f.choose(func(j int) bool { return f.terms[j].Levels != nil && len(f.terms[j].Levels) <= maxCombinedLevels })
	linked := f.linksAmong(columns)
	for a, b := range nearPairs(columns) {
		if a > b || linked.root(a) == linked.root(b) || !subsample.seldomMeet(a, b, 10) || !f.mayTry() || !f.seldomMeet(a, b, 25) {
			continue
		}
		isCommon := func(rows []int) bool { return len(rows) >= minLevelRows && (f.shared == nil || f.shared(rows)) }
		if f.try(Entry{Text: f.spellTogether(a, b), Lists: f.combinations([]int{a, b}, isCommon)}, f.rareSlips(), a, b) {
			linked.join(a, b)
		}
	}
}

// linksAmong joins the columns whose values a rule ties.
func (f *fitter) linksAmong(columns []int) links {
	linked := newLinks(len(f.terms))
	for _, r := range f.rules {
		if len(r.columns) == 2 && r.testsGaps == nil && slices.Contains(columns, r.columns[0]) && slices.Contains(columns, r.columns[1]) {
			linked.join(r.columns[0], r.columns[1])
		}
	}
	return linked
}

// seldomMeet reports whether the rare and unseen combinations would have over a quarter
// of the rows, were the columns unrelated, and that is so many times what they do have. Where one level has
// most rows, it is enough that they would have over half of the rows in which that column can differ.
func (s *sample) seldomMeet(a, b int, times float64) bool {
	var counts [maxCombinedLevels][maxCombinedLevels]int
	var ofA, ofB [maxCombinedLevels]int
	ys, rows := s.column(b), 0
	for i, x := range s.column(a) {
		if x >= 0 && ys[i] >= 0 {
			counts[int(x)][int(ys[i])]++
			ofA[int(x)]++
			ofB[int(ys[i])]++
			rows++
		}
	}
	byChance, rare := 0.0, 0
	for x := range s.terms[a].Levels {
		for y := range s.terms[b].Levels {
			if counts[x][y] < minLevelRows && ofA[x] >= minLevelRows && ofB[y] >= minLevelRows {
				byChance += float64(ofA[x]) * float64(ofB[y]) / float64(rows)
				rare += counts[x][y]
			}
		}
	}
	many := min(0.27*float64(rows), 0.55*min(disagreements(slices.Values(ofA[:])), disagreements(slices.Values(ofB[:]))))
	return byChance >= max(4*minEvidence, many, times*float64(rare))
}
