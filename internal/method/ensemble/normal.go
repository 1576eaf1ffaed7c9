package ensemble

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A normal is the distribution that a linear model with interactions implies for its outcome, and also for each of its
// predictors. In y = a(z) + b(z)·x + ε, the precision of x given y and z grows with b(z)², which no other member can follow:
//
//	score ~ N(β·φ/τ, d²/τ),  τ = γ·ψ
//
// φ has the raw inputs and the Pairs' products, ψ each factor and its square, and d is the estimate's deviation.
// Where this simple model is true, it takes the place of the others, and a draw has none of their shrinkage.
type normal struct {
	// Weight is the chance that it is the better model of the column.
	Weight         float32       `json:"weight"`
	Pairs          []interaction `json:"pairs,omitempty"`
	Beta           []float32     `json:"beta"`
	Gamma          []float32     `json:"gamma"`
	LeastPrecision float32       `json:"least_precision"`
}

// withSquares adds the square of each factor, since a(z)·b(z) has it.
func withSquares(likely []interaction) []interaction {
	pairs := slices.Clone(likely)
	for _, factor := range factorsOf(likely) {
		pairs = appendNew(pairs, interaction{factor, factor})
	}
	return pairs
}

// factorsOf lists the scores in the first few products that are not squares.
func factorsOf(pairs []interaction) (factors []int) {
	const most = 4
	for _, pair := range pairs {
		for _, factor := range pair {
			if pair[0] != pair[1] && len(factors) < most && !slices.Contains(factors, factor) {
				factors = append(factors, factor)
			}
		}
	}
	return factors
}

// normalTerms sets φ and then ψ.
func (r *regression) normalTerms(terms []float32, e *estimate) []float32 {
	terms = append(r.terms(terms, e, r.Normal.Pairs), 1)
	for _, k := range factorsOf(r.Normal.Pairs) {
		factor := r.factor(e.x, r.rawPlaces[k])
		terms = append(terms, factor, factor*factor)
	}
	return terms
}

func (n *normal) precision(terms []float32) float32 { return dot(n.Gamma, terms[len(n.Beta):]) }

func (n *normal) component(weight float32, terms []float32, deviation float32) component {
	precision := max(n.precision(terms), n.LeastPrecision)
	return component{weight, dot(n.Beta, terms) / precision, deviation * deviation / precision}
}

// learnNormal fits the normal, and keeps it if it may be better than the other members.
// Each replica decides afresh, so that pooled intervals allow for that doubt.
func (l *learner) learnNormal() {
	const rowsPerTerm, leastWeight = 6, 0.02
	l.Normal = &normal{Pairs: withSquares(l.likely)}
	terms := l.each(func(e *estimate) []float32 { return l.normalTerms(nil, e) })
	if len(terms) >= rowsPerTerm*len(terms[0]) {
		l.fitNormal(terms)
		l.Normal.Weight = float32(sigmoid(l.normalAdvantage(terms)))
	}
	if !(l.Normal.Weight > leastWeight) {
		l.Normal = nil
	}
}

// normalAdvantage is the normal's log likelihood, less one for each coefficient as in AIC, over that of the other members on unseen rows.
func (l *learner) normalAdvantage(terms [][]float32) float64 {
	advantage := -float64(len(terms[0])) * floats.Dot(l.counts, l.counts) / floats.Sum(l.counts) // copies of a row add to the optimism
	var m mixture
	for i, value := range l.values {
		l.emptyMixture(&m)
		m.addGaussian(l.target, l.Normal.component(1, terms[i], l.estimates[i].deviation))
		advantage += l.counts[i] * math.Log(bounded(m.likelihood(l.target, value)))
		l.emptyMixture(&m)
		l.addFlexible(&m, 1, &l.estimates[i], &l.scratch)
		advantage -= l.counts[i] * math.Log(bounded(m.likelihood(l.target, value)))
	}
	return advantage
}

// fitNormal starts from least squares. The likelihood is concave in β and γ, so Newton's method then finds its peak.
func (l *learner) fitNormal(terms [][]float32) {
	const rounds = 5
	n, width := l.Normal, 1+l.width()+len(l.Normal.Pairs)
	n.Beta, n.Gamma = make([]float32, width), make([]float32, len(terms[0])-width)
	n.Gamma[0] = 1
	means, residuals, slopes := make([][]float32, len(terms)), make([]float64, len(terms)), make([]float64, len(terms))
	for i, e := range l.estimates {
		means[i], slopes[i] = terms[i][:width], l.counts[i]/float64(e.deviation*e.deviation)
		residuals[i] = slopes[i] * float64(l.scored[i])
	}
	n.Beta = newtonStep(denseOf(means), residuals, slopes, n.Beta, normalPenalty)
	squares := 1e-6
	for i, slope := range slopes {
		residual := float64(l.scored[i] - dot(n.Beta, terms[i]))
		squares += slope * residual * residual
	}
	n.scale(float32(floats.Sum(l.counts) / squares))
	for round := 0; round < rounds && len(n.Gamma) > 1; round++ {
		l.stepNormal(terms)
	}
	n.scale(max(1-float32(width)/float32(len(terms)), 0.5)) // residuals are smaller than errors
	n.LeastPrecision = float32(math.Inf(1))
	for _, row := range terms {
		n.LeastPrecision = min(n.LeastPrecision, n.precision(row))
	}
}

// normalPenalty only settles terms that repeat one another.
const normalPenalty = 0.01

// scale multiplies the precision, and keeps the mean.
func (n *normal) scale(factor float32) {
	for _, coefficients := range [][]float32{n.Beta, n.Gamma} {
		for k := range coefficients {
			coefficients[k] *= factor
		}
	}
}

// stepNormal takes a Newton step that keeps every precision positive. With m and v a row's mean and variance, the row gives two equations:
//
//	(φ, −mψ)·(score − m) = 0,  (0, ψ)·(v − (score − m)²) = 0
func (l *learner) stepNormal(terms [][]float32) {
	const longestFall = 0.7 // of a precision
	n, width := l.Normal, len(l.Normal.Beta)
	equations := newRows(2*len(terms), len(terms[0]))
	var residuals, slopes []float64
	for i, row := range terms {
		deviation := l.estimates[i].deviation
		c := n.component(1, row, deviation)
		copy(equations[2*i], row[:width])
		addScaled(equations[2*i][width:], -c.mean, row[width:])
		copy(equations[2*i+1][width:], row[width:])
		residual, variance, unit := float64(l.scored[i]-c.mean), float64(c.variance), float64(deviation*deviation)
		weight := l.counts[i] / unit
		residuals = append(residuals, weight*residual, weight*(variance-residual*residual)/2)
		slopes = append(slopes, weight*variance/unit, weight*variance*variance/unit/2)
	}
	step := newtonStep(denseOf(equations), residuals, slopes, slices.Concat(n.Beta, n.Gamma), normalPenalty)
	length := float32(1)
	for _, row := range terms {
		fall := -dot(step[width:], row[width:]) / n.precision(row)
		length = min(length, longestFall/max(fall, longestFall))
	}
	addScaled(n.Beta, length, step[:width])
	addScaled(n.Gamma, length, step[width:])
}

// hasValidNormal checks one from a file.
func (r *regression) hasValidNormal() bool {
	n := r.Normal
	return n == nil || r.target.ordered() && n.Weight >= 0 && n.Weight <= 1 && n.LeastPrecision > 0 && r.hasScores(n.Pairs) &&
		len(n.Beta) == 1+r.width()+len(n.Pairs) && len(n.Gamma) == 1+2*len(factorsOf(n.Pairs))
}
