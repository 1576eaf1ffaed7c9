package edm

import "math"

// Karras returns count levels from high to low, evenly spaced in σ^(1/7).
func Karras(count int, high, low float64) []float32 {
	const rho = 7
	return spaced(count, math.Pow(high, 1.0/rho), math.Pow(low, 1.0/rho), func(t float64) float64 { return math.Pow(t, rho) })
}

// Geometric returns count levels from high to low, evenly spaced in ln σ.
func Geometric(count int, high, low float64) []float32 {
	return spaced(count, math.Log(high), math.Log(low), math.Exp)
}

func spaced(count int, first, last float64, level func(float64) float64) []float32 {
	levels := make([]float32, count)
	for i := range levels {
		levels[i] = float32(level(first + (last-first)*float64(i)/float64(max(count-1, 1))))
	}
	return levels
}
