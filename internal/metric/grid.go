package metric

import (
	"context"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
)

const (
	// gridEvidence is how many times more repeats chance must give than a grid has.
	gridEvidence = 20
	donorTries   = 101
)

// Grid finds two columns whose values each repeat, but hardly ever together, as subjects and their
// times of measurement do. Chance would give C(n,2)·Σpᵢ²·Σqⱼ² pairs of rows that agree in both.
func Grid(ctx context.Context, cells encoded.Cells) (columns []int) {
	n := float64(cells.Len())
	agreement := make([]float64, cells.Width)
	for j := range agreement {
		counts := map[float64]float64{}
		for _, x := range cells.Known(j) {
			agreement[j] += counts[x] / (n * (n - 1) / 2)
			counts[x]++
		}
	}
	for b := 0; b < cells.Width && ctx.Err() == nil; b++ {
		for a := range b {
			expected := n * (n - 1) / 2 * agreement[a] * agreement[b]
			if expected >= gridEvidence && !repeatsOver(cells, a, b, expected/gridEvidence) {
				return []int{a, b}
			}
		}
	}
	return nil
}

// repeatsOver reports whether more pairs of rows than the limit agree in both columns.
func repeatsOver(cells encoded.Cells, a, b int, limit float64) bool {
	counts, pairs := map[[2]float64]float64{}, 0.0
	for i := 0; i < cells.Len() && pairs <= limit; i++ {
		key := [2]float64{cells.Row(i)[a], cells.Row(i)[b]}
		pairs += counts[key]
		counts[key]++
	}
	return pairs > limit
}

// OnGrid moves holdout rows to places in a grid that training rows have. A new sample would have those places too,
// while held-out rows never do, and so lie farther off than strangers. Of the grid's
// two columns it changes the one that brings the rows nearer, and neither if they are nearest as they are.
func (s Suite) OnGrid(ctx context.Context, train, holdout encoded.Cells, grid []int) encoded.Cells {
	distances := s.ClosestRecords(ctx, train, holdout)
	best, nearest := holdout, NearCopies(distances, distances)
	for _, column := range grid {
		moved := s.reassigned(train, holdout, column)
		near := NearCopies(s.ClosestRecords(ctx, train, moved), distances)
		if near > nearest {
			best, nearest = moved, near
		}
	}
	return best
}

// reassigned gives each holdout row another of a column's values, as that of another subject. It takes one
// that has the same traits if it can, and otherwise takes the new subject's traits too.
func (s Suite) reassigned(train, holdout encoded.Cells, column int) encoded.Cells {
	traits := determinedBy(train, column)
	donors := s.Sample(train, QueryRows)
	moved := encoded.Cells{Width: holdout.Width, Values: slices.Clone(holdout.Values)}
	for i := range moved.Len() {
		row, donor := moved.Row(i), donors.Row(i%donors.Len())
		own := rowKey(pick(row, traits))
		for k := range min(donors.Len(), donorTries) {
			other := donors.Row((i*donorTries + k) % donors.Len())
			if other[column] != row[column] && rowKey(pick(other, traits)) == own {
				donor = other
				break
			}
		}
		row[column] = donor[column]
		for _, j := range traits {
			row[j] = donor[j]
		}
	}
	return moved
}

// determinedBy lists the other columns that have one value for each of a column's.
func determinedBy(cells encoded.Cells, column int) (columns []int) {
	values := Combinations(cells, column)
	for j := range cells.Width {
		if j != column && Combinations(cells, column, j) == values {
			columns = append(columns, j)
		}
	}
	return columns
}
