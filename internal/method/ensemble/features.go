package ensemble

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/method"
)

// A variable is a column as the regressions see it: a normal score and a raw z-score if it
// has an order, and otherwise an indicator for each of its commonest levels.
type variable struct {
	*marginal.Domain
	scale *marginal.Scale // nil if it has no order
	// A value's raw z-score is (value/size − mean)/deviation. The size keeps squares finite.
	size, mean, deviation float64
	low, high             float64   // the values between which the raw z-score rises
	rawEdges              []float64 // the raw z-scores between ordered levels
	edges                 []float64 // the normal scores between ordered levels
	points                []float32 // the normal scores of its ordered levels, or of its atoms
	rawLevels             []float32 // the raw z-scores of its ordered levels
	indicated             []int     // levels
	// first is the place of its first score, and raw that of its raw z-score, among a row's features.
	first, raw int
}

// indicator is the height that gives two equally common levels a variance of 1.
const indicator = 2

func (v *variable) ordered() bool { return v.scale != nil }

func (v *variable) scores() int {
	if v.ordered() {
		return 1
	}
	return len(v.indicated)
}

// variables lay out a row's features: every score, and then every raw z-score.
type variables struct {
	list             []variable
	scores, features int
}

// newVariables takes each column's values from the network, so that both predict the same things.
func newVariables(network method.Predictive, columns int) *variables {
	vs := &variables{list: make([]variable, columns)}
	network.Predictor().Predict(encoded.NewCells(1, columns), slices.Repeat([]bool{true}, columns), func(j int, d *method.Distribution) {
		vs.list[j] = newVariable(d.Domain)
	})
	for most := maxLevels; most == maxLevels || vs.scores > maxScores && most > 0; most-- {
		vs.scores = 0
		for j := range vs.list {
			v := &vs.list[j]
			v.indicated, v.first = v.indicated[:min(len(v.indicated), most)], vs.scores
			vs.scores += v.scores()
		}
	}
	vs.features = vs.scores
	for j := range vs.list {
		if vs.list[j].ordered() {
			vs.list[j].raw = vs.features
			vs.features++
		}
	}
	return vs
}

func newVariable(d *marginal.Domain) variable {
	v := variable{Domain: d, scale: d.Scale}
	if d.Scale == nil && d.HasOrder() && len(d.Counts) > 3 { // fewer may be codes
		v.scale, v.edges = scaleOfLevels(d)
	}
	if v.ordered() {
		v.standardise()
		v.points = pointScores(v.scale, d.Scale == nil)
		for level := range d.Counts {
			v.rawLevels = append(v.rawLevels, v.statisticOf(0, d.LevelValue(level)))
			if level > 0 {
				v.rawEdges = append(v.rawEdges, float64(v.rawScore(d.LevelValue(level-1))+v.rawScore(d.LevelValue(level)))/2)
			}
		}
		return v
	}
	for level := range d.Counts {
		v.indicated = append(v.indicated, level)
	}
	slices.SortStableFunc(v.indicated, func(a, b int) int { return cmp.Compare(d.Counts[b], d.Counts[a]) })
	const rareShare = 0.01 // of the commonest level's rows
	for len(v.indicated) > 2 && float64(d.Counts[v.indicated[len(v.indicated)-1]]) < rareShare*float64(slices.Max(d.Counts)) {
		v.indicated = v.indicated[:len(v.indicated)-1]
	}
	if len(d.Counts) == 2 { // the second says nothing more
		v.indicated = v.indicated[:1]
	}
	return v
}

// scaleOfLevels puts each level at its mid-rank. Half a row more for each keeps unseen ones apart.
func scaleOfLevels(d *marginal.Domain) (s *marginal.Scale, edges []float64) {
	s = new(marginal.Scale)
	var ends []int
	for level, count := range d.Counts {
		s.Values = append(s.Values, d.LevelValue(level))
		s.Low = append(s.Low, s.Total+2*count+1)
		s.Total += 4*count + 2
		ends = append(ends, s.Total)
	}
	s.High = s.Low
	for _, end := range ends[:len(ends)-1] {
		edges = append(edges, marginal.Probit(float64(end)/float64(s.Total)))
	}
	return s, edges
}

func pointScores(s *marginal.Scale, everyKnot bool) (scores []float32) {
	for knot := range s.Values {
		if everyKnot {
			scores = append(scores, float32(s.Score(s.Values[knot])))
		}
	}
	for _, knot := range s.Atoms {
		scores = append(scores, float32(s.Score(s.Values[knot])))
	}
	return scores
}

func (v *variable) standardise() {
	v.low, v.high = rawRange(v.scale)
	v.size = max(-v.low, v.high, math.SmallestNonzeroFloat64)
	quantiles := make([]float64, 256)
	for q := range quantiles {
		quantiles[q] = v.bounded(v.scale.Quantile((float64(q)+0.5)/float64(len(quantiles)))) / v.size
	}
	v.mean, v.deviation = stat.PopMeanStdDev(quantiles, nil)
	if !(v.deviation > 1e-14) {
		v.deviation = 1
	}
}

// rawRange is the observed range, with a far atom at an end pulled in. A placeholder such as −9999 would flatten all other values.
func rawRange(s *marginal.Scale) (low, high float64) {
	const far = 10 // times the width of the rest
	knots, last := s.Values, len(s.Values)-1
	low, high = knots[0], knots[last]
	if last < 4 {
		return low, high
	}
	width := knots[last-1] - knots[1]
	if slices.Contains(s.Atoms, 0) && knots[1]-low > far*width {
		low = knots[1] - width/4
	}
	if slices.Contains(s.Atoms, last) && high-knots[last-1] > far*width {
		high = knots[last-1] + width/4
	}
	return low, high
}

func (v *variable) bounded(x float64) float64 { return min(max(x, v.low), v.high) }

// rawScore keeps to the observed range, since a new row may hold anything.
func (v *variable) rawScore(x float64) float32 {
	const farthest = 20 // deviations
	return float32(min(max((v.bounded(x)/v.size-v.mean)/v.deviation, -farthest), farthest))
}

// scoreOfRaw turns a raw z-score into a normal score.
func (v *variable) scoreOfRaw(raw float32) float32 {
	x := (float64(raw)*v.deviation + v.mean) * v.size
	if x != v.bounded(x) { // as far as an atom that was pulled in
		x = math.Copysign(math.Inf(1), x-v.low)
	}
	return float32(v.scale.Score(x))
}

func (v *variable) rawOfScore(z float32) float32 { return v.rawScore(v.scale.Value(float64(z))) }

var unknown = float32(math.NaN())

func isUnknown(x float32) bool { return x != x }

// encode sets the features of a row. Those of its unknown cells are NaN.
func (vs *variables) encode(features []float32, row []float64) {
	for j, x := range row {
		v := &vs.list[j]
		switch {
		case v.ordered() && math.IsNaN(x):
			features[v.first], features[v.raw] = unknown, unknown
		case v.ordered():
			features[v.first], features[v.raw] = float32(v.scale.Score(x)), v.rawScore(x)
		default:
			v.indicate(features[v.first:], x)
		}
	}
}

func (v *variable) indicate(features []float32, x float64) {
	for k, level := range v.indicated {
		switch {
		case math.IsNaN(x):
			features[k] = unknown
		case v.NearestLevel(x) == level:
			features[k] = indicator
		default:
			features[k] = 0
		}
	}
}

func (vs *variables) encodeAll(cells encoded.Cells) [][]float32 {
	rows := newRows(cells.Len(), vs.features)
	for i, features := range rows {
		vs.encode(features, cells.Row(i))
	}
	return rows
}

func newRows(count, width int) [][]float32 {
	rows, values := make([][]float32, count), make([]float32, count*width)
	for i := range rows {
		rows[i] = values[i*width:][:width:width]
	}
	return rows
}

func convert[To, From float32 | float64](values []From) []To {
	converted := make([]To, len(values))
	for i, x := range values {
		converted[i] = To(x)
	}
	return converted
}

func dot(a, b []float32) (sum float32) {
	for i, x := range b[:len(a)] {
		sum += a[i] * x
	}
	return sum
}

// pointOf is a value's level or atom, or −1.
func (v *variable) pointOf(value float64) int {
	if v.Scale == nil {
		return v.NearestLevel(value)
	}
	return v.Scale.AtomOf(value)
}
