package ensemble

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
)

// inputs say where a regression's features are in a row.
type inputs struct {
	target           *variable
	columns          []int
	scores           []int // the last is the target's, which is always hidden
	ordered          []orderedInput
	rawPlaces        []int     // by score: the place in an estimate's x of its raw z-score, or else of itself
	means, variances []float32 // by score
	unreadFlags      []int     // the features of the gap flags that are no inputs
	conditioner      *conditioner
}

type orderedInput struct {
	*variable
	place int // among the scores
}

func newInputs(vs *variables, g gaussian, target int, columns []int) (in inputs, ok bool) {
	in = inputs{target: &vs.list[target], columns: columns}
	for _, j := range columns {
		v := &vs.list[j]
		if v.ordered() {
			in.ordered = append(in.ordered, orderedInput{v, len(in.scores)})
		}
		for k := range v.scores() {
			in.scores = append(in.scores, v.first+k)
		}
	}
	for j, v := range vs.list {
		if v.Role == encoded.GapFlag && !slices.Contains(columns, j) {
			in.unreadFlags = append(in.unreadFlags, v.first)
		}
	}
	for k := range in.scores {
		in.rawPlaces = append(in.rawPlaces, 1+k)
	}
	for k, v := range in.ordered {
		in.rawPlaces[v.place] = 1 + len(in.scores) + k
	}
	in.scores = append(in.scores, in.target.first)
	for _, k := range in.scores {
		in.means = append(in.means, g.mean[k])
		in.variances = append(in.variances, g.covariance[k*len(g.mean)+k]+leastVariance)
	}
	in.conditioner, ok = g.over(in.scores)
	return in, ok
}

// width counts the scores that a regression reads.
func (in *inputs) width() int { return len(in.scores) - 1 }

// readsAll is false of a generated row whose gap flags are known, if the regression is one for filling.
func (in *inputs) readsAll(row []float32) bool {
	return !slices.ContainsFunc(in.unreadFlags, func(k int) bool { return !isUnknown(row[k]) })
}

// outputs is 1 for a normal score, and otherwise counts the levels.
func (in *inputs) outputs() int {
	if in.target.ordered() {
		return 1
	}
	return len(in.target.Counts)
}

// read starts an estimate from a row's features.
func (in *inputs) read(e *estimate, row []float32, s *scratch) {
	s.centred = s.centred[:0]
	for k, place := range in.scores {
		s.centred = append(s.centred, float64(row[place]-in.means[k]))
	}
	s.centred[in.width()] = math.NaN()
	in.conditioner.fill(&s.conditioning, s.centred)
	covariance, last := s.covariance(), len(s.hidden)-1
	variance := func(k int) float32 { return float32(covariance.Data[k*covariance.Stride+k]) }
	e.hidden, e.deviation = e.hidden[:0], sqrt(variance(last))
	for k, place := range s.hidden[:last] {
		e.hidden = append(e.hidden, hiddenScore{place, variance(k) / in.variances[place]})
	}
	e.x = append(e.x[:0], 1)
	for _, x := range s.centred[:in.width()] {
		e.x = append(e.x, float32(x))
	}
	for _, v := range in.ordered {
		raw := row[v.raw]
		if isUnknown(raw) {
			raw = v.rawOfScore(float32(s.centred[v.place]) + in.means[v.place])
		}
		e.x = append(e.x, raw)
	}
	e.scores = e.x[1 : 1+in.width()]
}
