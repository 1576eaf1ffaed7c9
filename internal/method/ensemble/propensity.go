package ensemble

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// weighLikeGaps multiplies each row's count by the odds that a row like it lacks the target, from a logistic
// regression. The adjustment then holds where the gaps are, and not only where the values are.
func (l *learner) weighLikeGaps(s *sample) {
	const rounds, penalty, mostWeight = 5, 10, 6
	if len(s.features)-len(l.rows) < leastRows {
		return
	}
	var e estimate
	rows := make([][]float32, len(s.features))
	for i, features := range s.features {
		l.read(&e, features, &l.scratch)
		rows[i] = append([]float32{10}, e.scores...) // so large that the penalty leaves the intercept free
	}
	x, beta := denseOf(rows), make([]float32, 1+l.width())
	residuals, slopes := make([]float64, len(rows)), make([]float64, len(rows))
	for range rounds {
		for i, count := range s.counts {
			chance := sigmoid(float64(dot(rows[i], beta)))
			residuals[i], slopes[i] = -count*chance, count*chance*(1-chance)
			if math.IsNaN(s.cells.Row(i)[l.Target]) {
				residuals[i] += count
			}
		}
		addScaled(beta, 1, newtonStep(x, residuals, slopes, beta, penalty))
	}
	odds := make([]float64, len(l.rows))
	for row, i := range l.rows {
		odds[row] = math.Exp(min(float64(dot(rows[i], beta)), 20))
	}
	mean := floats.Sum(odds)/float64(len(odds)) + 1e-300
	for row := range odds {
		l.counts[row] *= min(max(odds[row]/mean, 1.0/mostWeight), mostWeight)
	}
}
