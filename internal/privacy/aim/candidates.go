package aim

import (
	"slices"

	"github.com/impugen/impugen/internal/privacy/graphical"
)

const (
	// mostMarginalCells bounds a candidate of several columns.
	mostMarginalCells = 10_000
	// narrow is the most columns for which triples are tried, and all candidates are surveyed in every round.
	narrow = 24
	// scoreUnit is a row's part in a score, which must be a whole number.
	scoreUnit = 16
)

// A search keeps the candidates: every column, every pair, and every triple that extends a measured pair.
// Which they are follows from earlier choices alone.
type search struct {
	columns    []Column
	model      *graphical.Model
	candidates []*candidate
	bySet      map[[3]int]*candidate
	// room is how many cells the model may have by now, beyond those of single columns.
	room, singles float64
}

// A candidate is a marginal that may be chosen.
type candidate struct {
	columns []int
	// expected are the model's counts.
	expected []float64
	// counts and distance are secret.
	counts   []int64
	distance int64
}

func newSearch(columns []Column, rows, sigma float64) *search {
	s := &search{columns: columns, bySet: map[[3]int]*candidate{}}
	var sizes []int
	for _, c := range columns {
		sizes = append(sizes, c.Size)
		s.singles += float64(c.Size)
	}
	s.model = graphical.New(sizes, rows, sigma)
	return s
}

func (s *search) cells(columns []int) int {
	product := 1
	for _, j := range columns {
		product *= s.columns[j].Size
	}
	return product
}

// count puts each row in exactly one cell of a marginal.
func (s *search) count(columns []int) []int64 {
	cells := slices.Clone(s.columns[columns[0]].Levels)
	for _, j := range columns[1:] {
		size := int32(s.columns[j].Size)
		for i, level := range s.columns[j].Levels {
			cells[i] = cells[i]*size + level
		}
	}
	counts := make([]int64, s.cells(columns))
	for _, cell := range cells {
		counts[cell]++
	}
	return counts
}

// roundsPerSurvey keeps the time of a wide table in bounds.
func (s *search) roundsPerSurvey() int {
	ratio := float64(len(s.columns)) / narrow
	return max(1, int(ratio*ratio))
}

// survey adds the new candidates, and asks the model for the counts of all.
func (s *search) survey() {
	sets := s.model.Sets()
	for j, c := range s.columns {
		s.offer([]int{j}, s.model.Marginal([]int{j}))
		if c.Size*c.Size > mostMarginalCells { // its pairs are found from their smaller columns
			continue
		}
		for k, joint := range s.model.Joints(j) {
			wanted := len(sets[k]) == 1 || len(sets[k]) == 2 && len(s.columns) <= narrow
			if wanted && len(joint) <= mostMarginalCells && !slices.Contains(sets[k], j) {
				s.offer(append([]int{j}, sets[k]...), joint)
			}
		}
	}
}

// offer keeps a candidate's columns in the order in which it first met them.
func (s *search) offer(columns []int, expected []float64) {
	set := [3]int{-1, -1, -1}
	copy(set[:], slices.Sorted(slices.Values(columns)))
	c := s.bySet[set]
	if c == nil {
		c = &candidate{columns: columns, counts: s.count(columns)}
		s.bySet[set] = c
		s.candidates = append(s.candidates, c)
	}
	if slices.Equal(columns, c.columns) {
		c.expect(expected)
	}
}

// expect sets the L1 distance from the model's counts. Those are public, and are rounded before they meet the data.
// One row changes one count by 1, and so the distance by at most scoreUnit.
func (c *candidate) expect(expected []float64) {
	c.expected, c.distance = expected, 0
	for i, count := range c.counts {
		difference := scoreUnit*count - int64(scoreUnit*expected[i])
		c.distance += max(difference, -difference)
	}
}

// scores are each candidate's error, less the error that measuring it would leave.
func (s *search) scores(sigma float64) []int64 {
	scores := make([]int64, len(s.candidates))
	for i, c := range s.candidates {
		scores[i] = c.distance - int64(scoreUnit*expectedNoise(sigma, len(c.counts)))
	}
	return scores
}

// fits reports whether the model has room for a candidate. It must remember nothing, since which ones it is asked about is secret.
func (s *search) fits(i int) bool {
	columns := s.candidates[i].columns
	return len(columns) == 1 || s.model.SizeWith(columns) <= s.singles+s.room
}
