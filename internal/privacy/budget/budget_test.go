package budget

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/impugen/impugen/internal/privacy/noise"
)

// The expected values are those of OpenDP 0.16, from the functions that the comments name.

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-9*want }

// make_gaussian on integers, and make_zCDP_to_approxDP.
func TestGaussianCostAndConversionAgreeWithOpenDP(t *testing.T) {
	for _, c := range []struct{ sigma, sensitivity, delta, rho, epsilon float64 }{
		{100, 1, 1e-6, 5e-05, 0.03710462684103465},
		{5, 1, 5e-7, 0.02, 0.9295391431603117},
		{2, 1, 1e-9, 0.125, 3.0581221668459135},
		{30, 8, 1e-7, 0.03555555555555556, 1.3503880503093844},
		{1, 2, 1e-5, 2, 10.724824112939174},
	} {
		cost, epsilon, rho := gaussianCost(c.sensitivity, c.sigma), Epsilon(c.rho, c.delta), Rho(c.epsilon, c.delta)
		if !near(cost, c.rho) || !near(epsilon, c.epsilon) || !near(rho, c.rho) {
			t.Errorf("%+v: cost %v, ε %v, ρ %v", c, cost, epsilon, rho)
		}
	}
}

// make_noisy_max, under zero_concentrated_divergence.
func TestSelectionCostAgreesWithOpenDP(t *testing.T) {
	if !near(selectionCost(1, 10), 0.005) || !near(selectionCost(4, 300), 8.88888888888889e-05) {
		t.Errorf("costs %v and %v", selectionCost(1, 10), selectionCost(4, 300))
	}
}

// make_gaussian_threshold gives this δ for a threshold. Ours uses a bound on the tail, and may be a little higher.
func TestThresholdIsNoLowerThanOpenDPs(t *testing.T) {
	for _, c := range []struct {
		rows, sigma, delta float64
		threshold          int64
	}{
		{1, 10, 3.332047526782844e-08, 55},
		{1, 3, 7.280137381826535e-09, 18},
		{4, 40, 3.208960530631799e-08, 230},
	} {
		got := threshold(c.rows, c.sigma, c.delta)
		if got <= c.threshold || got > c.threshold+2 {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestOverspendingPanics(t *testing.T) {
	for name, query := range map[string]func(*Accountant){
		"ρ": func(a *Accountant) { a.Histogram("", []int64{1}, 0.6*a.Rho) },
		"δ": func(a *Accountant) { a.Frequent("", nil, 0.1*a.Rho) },
	} {
		account := New(noise.From(rand.NewPCG(1, 1)), 1, 1e-6, 1)
		query(account)
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%s was overspent", name)
				}
			}()
			query(account)
		}()
	}
}
