package graphical

import (
	"math"
	"slices"
)

// Fit takes steps of mirror descent with Nesterov's momentum, from where the last fit ended, on the loss
//
//	L = Σ wₘ‖n·pₘ − yₘ‖²,  θₘ ← θₘ − η·wₘ(n·pₘ − yₘ)
//
// The step η grows until the loss first rises. Each rise shortens it, and stops the momentum.
func (m *Model) Fit(steps int) {
	if m.cliques == nil {
		m.build()
	}
	best, previous := m.thetas(), m.thetas()
	weights := 0.0
	for _, f := range m.factors {
		weights += f.weight
	}
	m.step = max(m.step, 1)
	bestLoss, run, growth := math.Inf(1), 0.0, 1.1
	for range steps {
		m.calibrate()
		loss := m.loss()
		if !(loss <= bestLoss) {
			m.setThetas(best)
			m.step *= 0.7
			bestLoss, run, growth = math.Inf(1), 0, 1
			continue
		}
		rate, momentum := m.step/(weights*m.Rows()), run/(run+3)
		for k, f := range m.factors {
			copy(best[k], f.theta)
			for i, p := range f.values {
				next := f.theta[i] - rate*f.weight*(p*m.Rows()-f.counts[i])
				f.theta[i] = next + momentum*(next-previous[k][i])
				previous[k][i] = next
			}
		}
		bestLoss = loss
		run++
		m.step = min(m.step*growth, longestStep)
	}
	m.setThetas(best)
	m.calibrate()
}

// longestStep bounds η where the fit is perfect, and so the loss never rises.
const longestStep = 1e4

func (m *Model) loss() (sum float64) {
	for _, f := range m.factors {
		for i, p := range f.values {
			residual := p*m.Rows() - f.counts[i]
			sum += f.weight * residual * residual
		}
	}
	return sum
}

func (m *Model) thetas() (copies [][]float64) {
	for _, f := range m.factors {
		copies = append(copies, slices.Clone(f.theta))
	}
	return copies
}

func (m *Model) setThetas(thetas [][]float64) {
	for k, f := range m.factors {
		copy(f.theta, thetas[k])
	}
}
