// Package table holds tables in memory, and reads and writes them as CSV.
// Its subpackages do the same for typed formats.
package table

// Type is what a typed format says that a column holds. It fixes how the
// column's cells are spelled.
type Type string

// The column types. Every column of a CSV file is Text.
const (
	Text      Type = ""
	Boolean   Type = "boolean"   // true or false
	Integer   Type = "integer"   // -12
	Float     Type = "float"     // the shortest digits that give the value back
	Decimal   Type = "decimal"   // 9.50, with the column's scale
	Date      Type = "date"      // 2006-01-02
	Time      Type = "time"      // 15:04:05, and any fraction
	Timestamp Type = "timestamp" // 2006-01-02T15:04:05, any fraction, and an offset if it has a zone
	Opaque    Type = "opaque"    // bytes, lists and the like: carried along, never modelled
)

// Column describes one column of a table.
type Column struct {
	Name string `json:"name"`
	Type Type   `json:"type,omitempty"`
	// Native is the exact storage type, in the words of the format that it came from.
	Native string `json:"native,omitempty"`
	// Categorical says that the format stores the column as levels, even if they look like numbers or dates.
	Categorical bool `json:"categorical,omitempty"`
	// Levels lists the levels from low to high, if the format stores them with an order.
	Levels []string `json:"levels,omitempty"`
	// RowLabels says that the column only names the rows, as the index of a pandas frame does.
	RowLabels bool `json:"row_labels,omitempty"`
	// ForeignKey says that the column's values must be among the keys of a table, and may repeat.
	ForeignKey bool `json:"foreign_key,omitempty"`
	// Needs is what is known of the column beyond the batch in hand.
	Needs Needs `json:"-"`
	// Prefix and Suffix are the unit that Canonical takes off a number, such as "$" or " kg".
	Prefix string `json:"-"`
	Suffix string `json:"-"`
	// Canonical is set when the cells have a spelling of their own ("1.234,5", "NA").
	// It respells a cell as Type demands, or as "" for a gap. Only typed formats call it.
	Canonical func(cell string) (string, error) `json:"-"`
}

// Needs tell a typed format, which chooses a column's storage at the first batch, what later ones may hold.
type Needs struct {
	// Digits and Places count the digits of numbers, in all and after the point.
	// They are set only if a float64 would round one, or an int64 not hold an Integer.
	Digits, Places int
	// Offset, Nanoseconds and Infinity say that some dates or times have those.
	Offset, Nanoseconds, Infinity bool
	// Growth says that new integers may outgrow the Native.
	Growth bool
}

// Table is a whole table, or one batch of a longer one. Cells are text, so
// that no observed value passes through a float. A null is the empty string.
type Table struct {
	Columns []Column
	Rows    [][]string
	// Offset counts the data rows that come before this batch.
	Offset int
	// Dialect is how the table is spelled as CSV.
	Dialect Dialect
	// Origin is the reader's own record of these rows. A writer of the same
	// format copies from it every cell that Fill has not set, and takes from
	// Rows any columns that were appended since.
	Origin any

	filled [][]bool // by column, then row; nil for an untouched column
}

// Fill sets a cell, and records that it differs from the Origin.
func (t *Table) Fill(row, column int, cell string) {
	for len(t.filled) <= column {
		t.filled = append(t.filled, nil)
	}
	if short := len(t.Rows) - len(t.filled[column]); short > 0 {
		t.filled[column] = append(t.filled[column], make([]bool, short)...)
	}
	t.filled[column][row] = true
	t.Rows[row][column] = cell
}

// Filled reports whether Fill has set a cell.
func (t *Table) Filled(row, column int) bool {
	return column < len(t.filled) && row < len(t.filled[column]) && t.filled[column][row]
}

// A Reader yields a table in batches of bounded size. Read returns io.EOF
// after the last. A table without rows yields one empty batch.
type Reader interface {
	Read() (*Table, error)
}

// A Writer takes a table in batches. The first gives the columns and dialect.
type Writer interface {
	Write(batch *Table) error
}
