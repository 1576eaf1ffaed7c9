package ensemble

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// An interaction is the product of two of a regression's scores, or the square of one.
type interaction [2]int

// screened is an interaction with the size of its t statistic.
type screened struct {
	interaction
	t float64
}

// screen lists the products that go with the residuals r, the clearest first. With u the centred product,
//
//	t = Σ w·r·u / √(Σ w·r²·u²)
func screen(scores [][]float32, residuals []float32, weights []float64, least float64) (found []screened) {
	columns, w, product := transposed(scores), convert[float32](weights), make([]float32, len(scores))
	total := float32(floats.Sum(weights))
	for a := range columns {
		for b := range a + 1 {
			for i, x := range columns[a] {
				product[i] = x * columns[b][i]
			}
			mean := dot(product, w) / total
			var sum, squares float32
			for i, x := range product {
				term := residuals[i] * (x - mean)
				sum += w[i] * term
				squares += w[i] * term * term
			}
			t := float64(abs(sum) / sqrt(squares+1e-6))
			if t >= least {
				found = append(found, screened{interaction{a, b}, t})
			}
		}
	}
	slices.SortStableFunc(found, func(p, q screened) int { return cmp.Compare(q.t, p.t) })
	return found
}

// clearT is about the greatest t that chance gives among the products of so many scores.
func clearT(scores int) float64 { return math.Sqrt(2 * math.Log(float64(scores*(scores+1)/2+4))) }

func transposed(rows [][]float32) [][]float32 {
	columns := newRows(len(rows[0]), len(rows))
	for i, row := range rows {
		for k, x := range row {
			columns[k][i] = x
		}
	}
	return columns
}

func (r *regression) appendClear(e *estimate) {
	for _, pair := range r.Interactions[:r.Clear] {
		e.x = append(e.x, r.factor(e.x, 1+pair[0])*r.factor(e.x, 1+pair[1]))
	}
}

// factor stays within the range that training saw, so that a regression goes on in a straight line beyond it.
func (r *regression) factor(x []float32, place int) float32 {
	return winsorised(min(max(x[place], r.least[place]), r.greatest[place]))
}

// withRelatives adds the other products of each factor of the first interactions, up to a total.
// A forest or a network spreads an interaction over the columns that go with its factors, and these terms take that back.
func withRelatives(interactions []interaction, first, scores, total int) []interaction {
	for _, pair := range interactions[:first] {
		for _, factor := range pair {
			for other := range scores {
				relative := interaction{max(factor, other), min(factor, other)}
				if pair[0] != pair[1] && len(interactions) < total && !slices.Contains(interactions, relative) {
					interactions = append(interactions, relative)
				}
			}
		}
	}
	return interactions
}

// findInteractions keeps those that may be real, as far as the rows can pay for them. A draw
// that leaves out a real one biases an analysis, while a false one only repeats the source's own noise.
func (l *learner) findInteractions(y *mat.Dense) {
	const maxInteractions, clearMargin = 24, 0.5
	possibleT, rowsPerInteraction := 1.0, 6
	if l.chained { // weaker ones would only bring generated rows nearer to the real ones
		possibleT, rowsPerInteraction = clearT(l.width()), 12
	}
	if l.outputs() > 2 { // the residuals of several indicators bend, with or without an interaction
		return
	}
	rows := l.each(linearOf)
	fit := newDesign(denseOf(rows)).fit(y, []float64{unpenalised})
	predictions, _ := fit.leaveOneOut()
	residuals := make([]float32, len(rows))
	for i, row := range predictions {
		residuals[i] = float32(y.At(i, 0)) - row[0]
	}
	found := screen(l.each(scoresOf), residuals, l.counts, possibleT)
	most := min(l.independentRows()/rowsPerInteraction, maxInteractions)
	for _, s := range found[:min(len(found), most)] {
		l.Interactions = append(l.Interactions, s.interaction)
		if s.t >= clearT(l.width())+clearMargin {
			l.Clear++
		}
		if s.t >= clearT(l.width()) {
			l.likely = append(l.likely, s.interaction)
		}
		if s.interaction[0] != s.interaction[1] && l.lateness == 0 {
			l.lateness = l.latenessFor(s)
		}
	}
	l.Interactions = appendNew(l.Interactions, l.inherited...)
	l.Interactions = withRelatives(l.Interactions, l.Clear, l.width(), most)
	for i := range l.estimates {
		l.appendClear(&l.estimates[i])
	}
}

// latenessFor puts a column after the numbers in its clearest interaction. If that is of levels alone, which come
// first anyway, the column comes early, or the numbers before it would lack their share of the interaction.
func (l *learner) latenessFor(s screened) float64 {
	if slices.ContainsFunc(l.ordered, func(v orderedInput) bool { return slices.Contains(s.interaction[:], v.place) }) {
		return s.t
	}
	return -s.t
}

func (l *learner) independentRows() int {
	if l.people == nil {
		return len(l.rows)
	}
	return len(slices.Compact(slices.Sorted(slices.Values(l.people))))
}

func appendNew(interactions []interaction, more ...interaction) []interaction {
	for _, pair := range more {
		if !slices.Contains(interactions, pair) {
			interactions = append(interactions, pair)
		}
	}
	return interactions
}
