// Package store maps the name of a table, be it a file, a stream or a database, to its format.
package store

import (
	"fmt"
	"io"
	"strings"

	"github.com/impugen/impugen/table"
)

// Options are the flags that bear on reading and writing. Each format takes those that apply to it.
type Options struct {
	Delimiter string   // --delimiter; for an output, overrides the table's dialect
	Encoding  string   // --encoding; likewise
	NoHeader  bool     // --no-header; likewise
	Sheet     string   // --sheet
	Table     string   // --table
	Query     string   // --query
	OutTable  string   // --out-table
	Replace   bool     // --replace
	Highlight bool     // --mark: colour the filled cells of a workbook
	NA        []string // --na: a formula that reads such a cell is a gap too

	// Rows is how many rows will be written, if that is known, so that too many are refused at once.
	Rows int
	// NewRows says that the output's rows are generated, and MoreColumns that it has columns besides the input's.
	NewRows, MoreColumns bool
	// Input names the table that the output is made from, if any. SameRows says that the output has just its rows.
	Input    string
	SameRows bool
	// CheckLength, if set, may refuse an input by the number of rows read so far.
	CheckLength func(rows int) error
	// CheckFirst, if set, may refuse an input by its first batch.
	CheckFirst func(*table.Table) error
	// Twice says that Rewind will be called, so that a stream must be kept in a temporary file.
	Twice bool
	// Stdin and Stdout are what "-" means, if not the process's own.
	Stdin  io.Reader
	Stdout io.Writer
	// Memory holds the inputs whose names are InMemory.
	Memory map[string][]byte
}

// A Source is an open input. Its errors name it.
type Source interface {
	table.Reader
	// Rewind starts again at the first row. It needs Options.Twice.
	Rewind() error
	// Progress returns the fraction read so far, or -1 if that is unknown.
	Progress() float64
	// Notes says every guess that was made. It is complete after the last row.
	Notes() []string
	// Close releases the input. Close before committing a Sink that may replace it. It can be called twice.
	Close() error
}

// A Sink is an output in progress, which nobody sees before Commit. Its errors name it.
type Sink interface {
	table.Writer
	// Check refuses, from the input's first batch, an output that could not be written.
	Check(input *table.Table) error
	Commit() error
	// Abort discards the output. After Commit it does nothing, so it can be deferred.
	Abort()
	// Notes says what had to change to suit the format.
	Notes() []string
}

// A reader is one pass over an input.
type reader interface {
	table.Reader
	Notes() []string
}

// named makes an error say which table it is about, unless it does already.
func named(display string, err error) error {
	if err == nil || err == io.EOF || strings.HasPrefix(err.Error(), "cannot write "+display) {
		return err
	}
	return fmt.Errorf("%s: %w", display, err)
}
