// Package aim spends a privacy budget on the marginals that matter most, by AIM (McKenna, Mullins, Sheldon and Miklau, 2022).
// Each round chooses a marginal that the model gets wrong, measures it, and refits the model.
//
// The data is read only in [search.count]. Those counts go only to the accountant: as they are, or as scores.
package aim

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/impugen/impugen/internal/privacy/budget"
	"github.com/impugen/impugen/internal/privacy/graphical"
)

// The stages of the ledger.
const (
	choosing  = "choosing marginals"
	measuring = "measuring marginals"
)

const (
	roundsPerColumn = 16
	measuringShare  = 0.9
	// annealing multiplies a round's budget when the model stops moving. The paper's 4 leaves too few rounds.
	annealing = 1.5
	// mostCells bounds the model, and so the time of a round.
	mostCells              = 300_000
	roundSteps, finalSteps = 40, 300
)

// A Column is one column of the data, as levels.
type Column struct {
	Size int
	// Levels has each row's. It is the only field that is not public.
	Levels []int32
	// Counts, if set, were measured already, with noise of scale Sigma.
	Counts []float64
	Sigma  float64
}

// Run spends all that is left of the budget. The table has so many rows, to within σ. Progress is told of each round.
func Run(ctx context.Context, columns []Column, rows, sigma float64, account *budget.Accountant, progress func()) (*graphical.Model, error) {
	s := newSearch(columns, rows, sigma)
	whole := account.Left()
	rho := whole / float64(roundsPerColumn*len(columns)) // of a round
	for j, c := range columns {
		if c.Counts != nil {
			s.model.Add([]int{j}, c.Counts, c.Sigma)
		}
		if c.Counts == nil || c.Sigma > account.Sigma(measuringShare*rho) {
			s.measure(account, []int{j}, measuringShare*rho)
		}
	}
	s.model.Fit(roundSteps)
	for round, last := 0, false; !last; round++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		last = account.Left() < 2*rho
		if last {
			rho = account.Left()
		}
		if round%s.roundsPerSurvey() == 0 {
			s.survey()
		}
		s.room = mostCells * (1 - (account.Left()-rho)/whole)
		if !s.round(account, rho) {
			rho *= annealing
		}
		progress()
	}
	s.model.Fit(finalSteps)
	return s.model, nil
}

// round reports whether the model moved by more than the noise would explain.
func (s *search) round(account *budget.Accountant, rho float64) bool {
	sigma := max(account.Sigma(measuringShare*rho), 1) // the noise is never less
	c := s.candidates[account.Select(choosing, s.scores(sigma), scoreUnit, (1-measuringShare)*rho, s.fits)]
	s.measure(account, c.columns, measuringShare*rho)
	s.model.Fit(roundSteps)
	before := c.expected
	c.expect(s.model.Marginal(c.columns))
	return floats.Distance(before, c.expected, 1) > expectedNoise(sigma, len(before))
}

func (s *search) measure(account *budget.Accountant, columns []int, rho float64) {
	noisy, sigma := account.Histogram(measuring, s.count(columns), rho)
	s.model.Add(columns, noisy, sigma)
}

// expectedNoise is the mean L1 norm of the noise in a marginal: √(2/π)·σ·cells.
func expectedNoise(sigma float64, cells int) float64 {
	return math.Sqrt(2/math.Pi) * sigma * float64(cells)
}
