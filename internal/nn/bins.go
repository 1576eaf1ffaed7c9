package nn

import "github.com/impugen/impugen/internal/kernel"

// AppendBins splits a weight between the two triangular bins that a rank from 0 to 1 lies under.
// The bins are so many rows of a table, from first on.
func AppendBins(entries []kernel.Entry, first, bins int, rank, weight float32) []kernel.Entry {
	position := rank * float32(bins-1)
	left := min(int(position), bins-2)
	along := position - float32(left)
	return append(entries,
		kernel.Entry{Index: int32(first + left), Weight: weight * (1 - along)},
		kernel.Entry{Index: int32(first + left + 1), Weight: weight * along})
}
