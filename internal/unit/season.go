package unit

import (
	"math"
	"slices"
)

// leastRepetition is the correlation between the changes of one cycle and the next that makes a season.
const leastRepetition = 0.15

// findPeriods keeps at most two of the calendar's cycles. Times that are no dates get the lag at which changes repeat best.
func (g *Guide) findPeriods(s *Sample) {
	const mostPeriods = 2
	grid := g.regularScores(s)
	if s.Periods == nil {
		lag := bestLag(grid)
		if lag > 0 {
			g.Periods = []float64{float64(lag) * g.layout.Step}
		}
		return
	}
	shorter := 1
	for _, period := range s.Periods {
		lag := int(math.Round(period / g.layout.Step))
		// A smooth season shows in the changes over a quarter of it. Whole shorter seasons keep those out.
		reach := max(lag/4/shorter, 1) * shorter
		if lag >= 2*shorter && len(g.Periods) < mostPeriods && repetition(grid, lag, reach) > leastRepetition {
			g.Periods, shorter = append(g.Periods, period), lag
		}
	}
}

// bestLag returns the first lag that is about as good as any, or 0. Changes must first fall out of step, as a smooth series' do not.
func bestLag(grid [][][]float64) (lag int) {
	const longest, margin = 200, 0.05
	lowest, best := 1.0, leastRepetition-margin
	for candidate := 1; candidate <= longest; candidate++ {
		correlation := repetition(grid, candidate, 1)
		lowest = min(lowest, correlation)
		isNext := candidate == lag+1 && correlation > best
		if correlation > lowest+2*leastRepetition && (correlation > best+margin || isNext) {
			lag, best = candidate, correlation
		}
	}
	return lag
}

// regularScores lays the first tracks of some units out by whole steps, with NaN where there is no row. It is indexed by track, unit and step.
func (g *Guide) regularScores(s *Sample) (grid [][][]float64) {
	const mostTracks, mostSteps = 8, 20_000
	for _, t := range g.Tracks[:min(len(g.Tracks), mostTracks)] {
		var series [][]float64
		left := mostSteps
		for _, u := range s.Units {
			var scores []float64
			for k, i := range u.Rows {
				step := math.Round((u.Times[k] - u.Times[0]) / g.layout.Step)
				if step >= float64(left) {
					break
				}
				scores = append(scores, slices.Repeat([]float64{math.NaN()}, int(step)+1-len(scores))...)
				scores[int(step)] = t.Scale.score(t.value(s.Cells.Row(i)))
			}
			series = append(series, scores)
			left -= len(scores)
		}
		grid = append(grid, series)
	}
	return grid
}

// repetition is the greatest correlation, among the tracks, of a change over so many steps with that a lag later.
// It is less two standard errors, and -1 if there are under two cycles.
func repetition(grid [][][]float64, lag, reach int) float64 {
	best := -1.0
	for _, series := range grid {
		var products, squares, sum, count float64
		for _, x := range series {
			for k := lag + reach; k < len(x); k++ {
				now, then := x[k]-x[k-reach], x[k-lag]-x[k-lag-reach]
				if !math.IsNaN(now + then) {
					products += now * then
					squares += (now*now + then*then) / 2
					sum += (now + then) / 2
					count++
				}
			}
		}
		drift := sum * sum / count
		correlation := (products - drift) / (squares - drift)
		if count >= float64(lag) && !math.IsNaN(correlation) {
			best = max(best, correlation-min(2*math.Sqrt(float64(reach)/count), 0.5))
		}
	}
	return best
}
