package evaluate

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/metric"
	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/schema"
)

// SyntheticColumn is one column's part of a SyntheticResult.
type SyntheticColumn struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	// Shape is nil for a column that is not compared, such as an identifier.
	Shape *float64 `json:"shape"`
	// The gaps are shares of the rows. All else counts synthetic cells.
	RealGaps      float64 `json:"real_gaps"`
	SyntheticGaps float64 `json:"synthetic_gaps"`
	OutOfRange    int     `json:"out_of_range"`
	NotWhole      int     `json:"not_whole"`
	UnseenLevels  int     `json:"unseen_levels"`
	Unreadable    int     `json:"unreadable"`
	// Repeated counts identifiers, personal fields and free text that the real column has too.
	Repeated int `json:"repeated"`
	// RealPeople is set for a column that identifies people.
	RealPeople *RealPeople `json:"real_people,omitempty"`
}

func (r *syntheticRun) checkColumns() {
	r.Columns, r.ValidRows = r.validate(r.synthetic)
	r.Reference.ValidRows = new(1.0)
	if r.holdout != nil {
		_, r.Reference.ValidRows = r.validate(r.holdout)
	}
	_, shapes := r.suite.Shape(r.real.cells, r.synthetic.cells)
	for j, source := range r.sources {
		column := &r.Columns[j]
		column.Name, column.Kind = source.Name, string(source.Kind)
		column.RealGaps, column.SyntheticGaps = r.real.gapRate(j), r.synthetic.gapRate(j)
		if c, ok := r.comparedIndex(j); ok {
			column.Shape = &shapes[c]
		}
		if source.Kind == schema.Identifier || r.study.Plan.Columns[j].Fake != nil && !isPartOfName(source.Kind) {
			column.Repeated = r.repeated(r.synthetic, j)
		}
	}
}

// validate counts each column's invalid cells, and gives the share of rows without any.
func (r *syntheticRun) validate(f *frame) ([]SyntheticColumn, *float64) {
	columns := make([]SyntheticColumn, len(r.sources))
	valid := slices.Repeat([]float64{1}, f.rows())
	for c, j := range r.compared {
		known, levels, counts := r.real.cells.Known(c), r.suite.Columns[c].Levels, &columns[j]
		low, high := slices.Min(known), slices.Max(known)
		for i, x := range metric.Column(f.cells, c) {
			switch {
			case f.isGap(i, j):
				continue
			case math.IsNaN(x):
				counts.Unreadable++
			case levels > 0 && int(x) == levels-1:
				counts.UnseenLevels++
			case levels == 0 && (x < low && !sameValue(x, low) || x > high && !sameValue(x, high)):
				counts.OutOfRange++
			case r.sources[j].Kind == schema.Integer && x != math.Trunc(x):
				counts.NotWhole++
			default:
				continue
			}
			valid[i] = 0
		}
	}
	return columns, new(stat.Mean(valid, nil))
}

// isPartOfName matches first and last names, which any fake shares with someone.
func isPartOfName(kind schema.Kind) bool {
	return kind == schema.Kind(personal.FirstName) || kind == schema.Kind(personal.LastName)
}

// repeated counts the cells that a real row has too. Row numbers,
// which any two tables share, do not count.
func (r *syntheticRun) repeated(f *frame, j int) (count int) {
	real := map[string]bool{}
	for i := range r.real.rows() {
		real[strings.TrimSpace(r.real.text(i, j))] = true
	}
	for i := range f.rows() {
		cell := strings.TrimSpace(f.text(i, j))
		isRowNumber := cell == strconv.Itoa(i) || cell == strconv.Itoa(i+1)
		if real[cell] && !isRowNumber && !f.isGap(i, j) {
			count++
		}
	}
	return count
}
