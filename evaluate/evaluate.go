// Package evaluate judges filled and synthetic tables, whichever tool made them,
// and hides cells so that there is a truth to judge against.
//
// [Impute] and [Generate] run a model and keep enough to judge it afterwards, as the command's reports do.
//
// Columns are read as a fit would read them in the real table. One seed gives
// the same result at any thread count. No function changes its arguments.
package evaluate

import (
	"cmp"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

// Options are what every function here takes. The zero value is valid.
type Options struct {
	Columns impugen.ColumnOptions
	// Names are what errors call the tables, such as their file names.
	Names map[*table.Table]string

	Seed    uint64
	Threads int // 0 for all cores

	// skipFakes leaves out the columns that a generator should not copy.
	skipFakes bool
}

// input is a table, and what to call it.
type input struct {
	*table.Table
	name string
}

func (o Options) input(t *table.Table, role string) input { return input{t, cmp.Or(o.Names[t], role)} }
