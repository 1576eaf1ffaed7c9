package table

// Prepended is the Origin of a batch that has new columns before those that were read.
// A writer that does not know it takes every cell from Rows.
type Prepended struct {
	// Origin is the reader's own record of the rows.
	Origin any
	// Columns counts the new columns.
	Columns int
}
