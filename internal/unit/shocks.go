package unit

import (
	"maps"
	"math"
	"slices"
)

// shocks are what groups have in common at each of the times that they share, as sensors do the weather.
type shocks struct {
	Scores []float32 `json:"scores"` // by place in the grid
	// Variance is that of their change from one time to the next.
	Variance float64 `json:"variance"`
	// Weight is that of one group in each. A cell that the fit saw is nearer to its shock than a gap is.
	Weight float64 `json:"weight"`
}

// mostShocks bounds the times that a model stores.
const mostShocks = 20_000

// SharedTimes lists the times that at least so many units have, if those are nearly all rows' times.
func SharedTimes(units []Unit, least int) []float64 {
	const share = 0.9
	counts, rows, shared := map[float64]int{}, 0, 0
	for _, u := range units {
		for _, time := range slices.Compact(slices.Clone(u.Times)) {
			counts[time]++
			rows++
		}
	}
	maps.DeleteFunc(counts, func(_ float64, count int) bool { return count < least })
	for _, count := range counts {
		shared += count
	}
	if len(counts) < 2 || len(counts) > mostShocks || float64(shared) < share*float64(rows) {
		return nil
	}
	return slices.Sorted(maps.Keys(counts))
}

// at is 0 without shocks.
func (s *shocks) at(grid []float64, time float64) float64 {
	if s == nil {
		return 0
	}
	k, _ := slices.BinarySearch(grid, time)
	k = min(max(k, 1), len(grid)-1)
	share := min(max((time-grid[k-1])/(grid[k]-grid[k-1]), 0), 1)
	return (1-share)*float64(s.Scores[k-1]) + share*float64(s.Scores[k])
}

// widen turns the variance of a cell that the fit saw into that of a gap. At a time that it never saw, the shock is unknown too.
func (s *shocks) widen(variance float64, grid []float64, time float64) float64 {
	if s == nil {
		return variance
	}
	if _, ok := slices.BinarySearch(grid, time); !ok {
		return variance + s.Variance
	}
	return variance * (1 + s.Weight) / (1 - s.Weight)
}

// A change is that of one unit's residual between two places of the grid.
type change struct {
	from, to int
	size     float64
}

// fitShocks averages the units' changes, and not their values, so that a unit's gap moves no shock.
// With κ the ratio of the units' own variance to the shared one, the changes c of the shocks minimise
//
//	Σ (change − Σ c over its steps)² / steps + κ Σ c²
func fitShocks(grid []float64, units []Unit, residuals []float64) *shocks {
	const rounds, leastRatio = 20, 1.5
	if grid == nil {
		return nil
	}
	changes := listChanges(grid, units, residuals)
	within, between, groups := stepVariances(changes, len(grid))
	if !(between > leastRatio*within) {
		return nil
	}
	s := &shocks{Variance: (between - within) / groups}
	penalty := within / s.Variance
	s.Weight = 1 / (groups + penalty)
	scores, steps := make([]float64, len(grid)), make([]float64, len(grid)-1)
	for range rounds {
		// These hold each step's sum less the last step's, so that a long change costs no more than a short one.
		errors, counts := make([]float64, len(grid)), make([]float64, len(grid))
		for _, c := range changes {
			share := (c.size - scores[c.to] + scores[c.from]) / float64(c.to-c.from)
			errors[c.from] += share
			errors[c.to] -= share
			counts[c.from]++
			counts[c.to]--
		}
		var sum, count float64
		for k := range steps {
			sum += errors[k]
			count += counts[k]
			steps[k] += (sum - penalty*steps[k]) / max(count+penalty, 1)
			scores[k+1] = scores[k] + steps[k]
		}
	}
	for _, score := range scores {
		s.Scores = append(s.Scores, float32(score))
	}
	return s
}

func listChanges(grid []float64, units []Unit, residuals []float64) (changes []change) {
	for _, u := range units {
		from, previous := -1, 0.0
		for k, i := range u.Rows {
			to, onGrid := slices.BinarySearch(grid, u.Times[k])
			if !onGrid || math.IsNaN(residuals[i]) || to == from {
				continue
			}
			if from >= 0 {
				changes = append(changes, change{from, to, residuals[i] - previous})
			}
			from, previous = to, residuals[i]
		}
	}
	return changes
}

// stepVariances is an analysis of variance of the changes over single steps. It also returns the mean count in a step.
func stepVariances(changes []change, places int) (within, between, groups float64) {
	sums, counts := make([]float64, places), make([]float64, places)
	var total, steps float64
	for _, c := range changes {
		if c.to == c.from+1 {
			sums[c.from] += c.size
			counts[c.from]++
			within += c.size * c.size
			total++
		}
	}
	for k, count := range counts {
		if count > 0 {
			between += sums[k] * sums[k] / count
			steps++
		}
	}
	if total < 1.2*steps {
		return 0, 0, 0
	}
	return max(within-between, 0) / (total - steps), between / steps, total / steps
}
