package unit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// changes lists, for some rows, how each track has moved since the row before. A gap in either is NaN.
func (t *trainer) changes() (rows [][]float64) {
	const most = 5000
	for n := 0; n < len(t.places); n += 1 + len(t.places)/most {
		p := t.places[n]
		if p.row == 0 {
			continue
		}
		changes := make([]float64, len(t.guide.Tracks))
		for j := range changes {
			changes[j] = p.series.lanes[j][p.row].score - p.series.lanes[j][p.row-1].score
		}
		rows = append(rows, changes)
	}
	return rows
}

// variances has, by track, half that of a change from one row to the next, and that of the scores.
func (t *trainer) variances() (ofStep, total []float64) {
	changes := t.changes()
	for j := range t.guide.Tracks {
		var steps, scores tally
		for _, row := range changes {
			steps = steps.with(row[j] * row[j] / 2)
		}
		for _, p := range t.places {
			score := p.series.lanes[j][p.row].score
			scores = scores.with(score * score)
		}
		variance := float64(scores.sum / scores.count)
		total = append(total, variance)
		ofStep = append(ofStep, (float64(steps.sum)+variance/100)/(float64(steps.count)+0.01))
	}
	return ofStep, total
}

// findPartners gives each track those whose changes go with its own, either directly or given all the others.
func (t *trainer) findPartners() {
	const most, ridge = 4, 0.02
	tracks := t.guide.Tracks
	correlations, changes := mat.NewDense(len(tracks), len(tracks), nil), t.changes()
	for a := range tracks {
		for b := range a {
			r := pairwiseCorrelation(changes, a, b)
			correlations.Set(a, b, r)
			correlations.Set(b, a, r)
		}
		correlations.Set(a, a, 1+ridge)
	}
	var precision mat.Dense
	_ = precision.Inverse(correlations) // a poor inverse only ranks the partners poorly
	for a := range tracks {
		strength := func(b int) float64 {
			partial := precision.At(a, b) / math.Sqrt(math.Abs(precision.At(a, a)*precision.At(b, b)))
			return math.Abs(correlations.At(a, b)) + 2*min(math.Abs(partial), 1)
		}
		var others []int
		for b := range tracks {
			if tracks[b].Feature != tracks[a].Feature {
				others = append(others, b)
			}
		}
		slices.SortStableFunc(others, func(p, q int) int { return cmp.Compare(strength(q), strength(p)) })
		tracks[a].Partners = others[:min(len(others), most)]
	}
}

func pairwiseCorrelation(rows [][]float64, a, b int) float64 {
	var products, first, second float64
	for _, row := range rows {
		if !math.IsNaN(row[a] + row[b]) {
			products += row[a] * row[b]
			first += row[a] * row[a]
			second += row[b] * row[b]
		}
	}
	return products / math.Sqrt(first*second+1e-300)
}
