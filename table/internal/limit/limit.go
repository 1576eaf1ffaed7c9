// Package limit holds the sizes that every format keeps to.
package limit

import "fmt"

// Input past these is refused.
const (
	Columns   = 2000
	CellBytes = 1 << 20
	RowBytes  = 16 << 20
)

// A batch ends when it reaches any of these.
const (
	batchRows  = 4096
	batchCells = 1 << 18
	batchBytes = 4 << 20
)

// The errors for input past a limit.
var (
	ErrColumns = fmt.Errorf("the table has more than %d columns, which is the limit", Columns)
	ErrCell    = fmt.Errorf("the cell is larger than %d MiB, which is the limit", CellBytes>>20)
	ErrRow     = fmt.Errorf("the row is larger than %d MiB, which is the limit", RowBytes>>20)
)

// BatchRows returns the most rows in a batch of this many columns.
func BatchRows(columns int) int {
	return max(1, min(batchRows, batchCells/max(1, columns)))
}

// BatchFull reports whether a batch should take no more rows.
func BatchFull(rows, columns, bytes int) bool {
	return rows >= BatchRows(columns) || bytes >= batchBytes
}
