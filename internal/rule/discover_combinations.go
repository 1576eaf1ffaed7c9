package rule

import "slices"

const (
	maxCombinedLevels = 16
	// minCombinationRows makes each combination so common that an unseen one is no mere rarity.
	minCombinationRows = 10
)

// findCombinations looks for two categories that never meet in many ways, as penguins that live on some islands only.
// Columns that other rules link, however loosely, are left out.
func (f *fitter) findCombinations(subsample *sample) {
	columns := f.choose(func(j int) bool { return f.terms[j].Levels != nil && len(f.terms[j].Levels) <= maxCombinedLevels })
	linked := newLinks(len(f.terms))
	for _, r := range f.rules {
		if len(r.columns) == 2 && r.testsGaps == nil && slices.Contains(columns, r.columns[0]) && slices.Contains(columns, r.columns[1]) {
			linked.join(r.columns[0], r.columns[1])
		}
	}
	for a, b := range nearPairs(columns) {
		candidate := a < b && linked.root(a) != linked.root(b) && subsample.neverMeet(a, b, 1) && f.neverMeet(a, b, minCombinationRows)
		if candidate && f.propose(f.spellTogether(a, b), 0, a, b) {
			linked.join(a, b)
		}
	}
}

// neverMeet reports whether every combination has so many rows, and those that have none would
// have a quarter of the rows between them, were the columns unrelated.
func (s *sample) neverMeet(a, b, fewest int) bool {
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
	byChance := 0.0
	for x := range s.terms[a].Levels {
		for y := range s.terms[b].Levels {
			switch count := counts[x][y]; {
			case count == 0:
				byChance += float64(ofA[x]) * float64(ofB[y]) / float64(rows)
			case count < fewest:
				return false
			}
		}
	}
	return byChance >= max(3*minEvidence, float64(rows)/4)
}
