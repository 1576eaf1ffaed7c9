package budget

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Epsilon is the ε for which ρ-zCDP implies (ε, δ)-differential privacy (Canonne, Kamath and Steinke, Corollary 13):
//
//	ε = αρ + ln(1 − 1/α) − ln(αδ)/(α − 1)
//
// That holds for every α > 1, so an error in the search can only overstate ε. It is least where ρ(α − 1)² = −ln(αδ).
func Epsilon(rho, delta float64) float64 {
	alpha := greatest(1, 1/delta, func(alpha float64) bool { return rho*(alpha-1)*(alpha-1) <= -math.Log(alpha*delta) })
	return alpha*rho + math.Log1p(-1/alpha) - math.Log(alpha*delta)/(alpha-1)
}

// Rho is the greatest ρ that implies (ε, δ)-differential privacy.
func Rho(epsilon, delta float64) float64 {
	return greatest(0, epsilon+1, func(rho float64) bool { return Epsilon(rho, delta) <= epsilon })
}

// greatest bisects for the last x at which a test holds.
func greatest(low, high float64, holds func(x float64) bool) float64 {
	for range 200 {
		middle := (low + high) / 2
		if holds(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// gaussianCost is the ρ of discrete Gaussian noise on counts that one unit moves by an L2 distance of at most Δ: Δ²/2σ².
func gaussianCost(sensitivity, sigma float64) float64 {
	return sensitivity * sensitivity / (2 * sigma * sigma)
}

// selectionCost is the ρ of the exponential mechanism, if one unit moves each score by at most Δ. The log odds of two
// candidates then move by at most ε = 2Δ/scale, and such a bounded range costs ε²/8 (Cesar and Rogers, 2021).
func selectionCost(sensitivity, scale float64) float64 {
	epsilon := 2 * sensitivity / scale
	return epsilon * epsilon / 8
}

// threshold is the noisy count that releases a key, such that keys which only one unit has appear with probability at most δ.
// A unit of k rows has at most k such keys, each with a count of at most k. The discrete Gaussian's tail is under the
// normal one, P(Z ≥ z) ≤ P(N(0, σ²) ≥ z − 1), so each is given δ/k by
//
//	least = k + 1 + σ·Φ⁻¹(1 − δ/k)
func threshold(k, sigma, delta float64) int64 {
	return int64(math.Ceil(k + 1 - sigma*distuv.UnitNormal.Quantile(delta/k)))
}
