package metric

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
)

const dpiNeighbours = 30

// ExactCopies is the share of the other table's rows that equal a real row.
func ExactCopies(real, other encoded.Cells) float64 { return shareFound(other, rowCounts(real), 1) }

// Duplicates is the share of rows that equal another row of their own table:
// what ExactCopies would give for each row, had it been held out.
func Duplicates(cells encoded.Cells) float64 { return shareFound(cells, rowCounts(cells), 2) }

func shareFound(cells encoded.Cells, counts map[uint64]int, times int) float64 {
	found := 0
	for i := range cells.Len() {
		if counts[rowKey(cells.Row(i))] >= times {
			found++
		}
	}
	return float64(found) / float64(cells.Len())
}

// DCRShare is the share of the other table's rows whose closest record, by
// Gower distance, is a training row rather than a holdout row. It cuts those two
// to the same size, and counts a tie as half.
func (s Suite) DCRShare(ctx context.Context, train, other, holdout encoded.Cells) float64 {
	sp, queries := s.newSpace(train), s.Sample(other, QueryRows)
	n := min(train.Len(), holdout.Len(), s.rowLimit(poolRows))
	toTrain, toHoldout := sp.closest(ctx, queries, s.Sample(train, n)), sp.closest(ctx, queries, s.Sample(holdout, n))
	halves := 0
	for i := range toTrain {
		halves += 1 + cmp.Compare(toHoldout[i], toTrain[i])
	}
	return float64(halves) / 2 / float64(len(toTrain))
}

// ClosestRecords gives, for a sample of the other table, the Gower distance to
// the closest training row.
func (s Suite) ClosestRecords(ctx context.Context, train, other encoded.Cells) []float64 {
	return s.newSpace(train).closest(ctx, s.Sample(other, QueryRows), s.Sample(train, s.rowLimit(poolRows)))
}

// NearCopies is the share of distances below the fifth percentile of the holdout's positive
// ones. With its zeros, a table of many duplicates would have a limit that no row could pass.
func NearCopies(distances, holdoutDistances []float64) float64 {
	limit := math.SmallestNonzeroFloat64
	if apart := slices.DeleteFunc(Sorted(holdoutDistances), func(d float64) bool { return d == 0 }); len(apart) > 0 {
		limit = Quantile(apart, 0.05)
	}
	return share(distances, func(d float64) bool { return d < limit })
}

// DPIMIA is the AUC of a membership attack by the data plagiarism index: the
// share of synthetic rows among a record's k nearest in a pool of reference and
// synthetic rows. It takes the best k up to 30.
func (s Suite) DPIMIA(ctx context.Context, members, synthetic, reference, outsiders encoded.Cells) float64 {
	sp, limit := s.newSpace(members), s.rowLimit(poolRows)
	reference = s.Sample(reference, limit)
	pool := stack(reference, s.Sample(synthetic, limit))
	order := s.Shuffled(pool.Len()) // so that ties favour neither side
	pool = pool.Select(order)
	ks := min(dpiNeighbours, pool.Len())
	index := func(queries encoded.Cells) [][]float64 {
		byK := make([][]float64, ks)
		for _, found := range sp.nearest(ctx, s.Sample(queries, QueryRows), pool, ks, manhattan) {
			var count float64
			for k, n := range found {
				if order[n.row] >= reference.Len() {
					count++
				}
				byK[k] = append(byK[k], count)
			}
		}
		return byK
	}
	in, out := index(members), index(outsiders)
	var best float64
	for k := range ks {
		best = max(best, auc(in[k], out[k]))
	}
	return best
}
