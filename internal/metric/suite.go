package metric

import (
	"context"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/parallel"
	"github.com/impugen/impugen/internal/random"
)

// Suite is what all the scores of one evaluation share. Once the context that
// a score was given is done, it returns soon with a meaningless value.
type Suite struct {
	Columns []encoded.Column
	Seed    uint64
	Threads int // at least 1; never changes a score
	// Personal lists columns whose cells together tell one person's rows from another's, or is nil.
	// The columns of a Grid serve too.
	Personal []int
}

// each calls task for every index below n, side by side.
func (s Suite) each(ctx context.Context, n int, task func(i int)) {
	if err := parallel.Each(ctx, s.Threads, n, task); err != nil {
		panic(err) // here, where the caller can recover
	}
}

// Shuffled returns the indexes below n in a random order.
func (s Suite) Shuffled(n int) []int { return random.New(random.Key(s.Seed, uint64(n))).Perm(n) }

// Sample returns at most n random rows, in a random order. Tables of one length
// give the same row numbers, so a copy's sample is a copy of the original's.
func (s Suite) Sample(cells encoded.Cells, n int) encoded.Cells {
	return cells.Select(s.Shuffled(cells.Len())[:min(n, cells.Len())])
}

// Halves splits the rows at random.
func (s Suite) Halves(cells encoded.Cells) (a, b encoded.Cells) {
	n := cells.Len()
	cells = s.Sample(cells, n)
	return cells.Slice(0, n/2), cells.Slice(n/2, n)
}

// rowLimit lowers a limit on rows in proportion for tables of over 20 columns,
// so that the work stays level, down to a twentieth.
func (s Suite) rowLimit(rows int) int {
	return max(rows*20/max(len(s.Columns), 20), rows/20)
}

func stack(a, b encoded.Cells) encoded.Cells {
	return encoded.Cells{Width: a.Width, Values: slices.Concat(a.Values, b.Values)}
}

// Column copies one column, gaps included.
func Column(cells encoded.Cells, j int) []float64 {
	values := make([]float64, cells.Len())
	for i := range values {
		values[i] = cells.Values[i*cells.Width+j]
	}
	return values
}

// rowKey is a 64-bit hash of a row's values.
func rowKey(row []float64) uint64 {
	var key uint64
	for _, x := range row {
		switch {
		case math.IsNaN(x):
			x = math.Inf(1) // NaN has many bit patterns
		case x == 0:
			x = 0 // and zero has two
		}
		key = random.Key(key, math.Float64bits(x))
	}
	return key
}

func rowCounts(cells encoded.Cells) map[uint64]int {
	counts := make(map[uint64]int, cells.Len())
	for i := range cells.Len() {
		counts[rowKey(cells.Row(i))]++
	}
	return counts
}
