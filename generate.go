package impugen

import (
	"context"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/table"
)

// Generate writes synthetic rows to dst, with the source's columns and dialect.
func (m *Model) Generate(ctx context.Context, dst table.Writer, options GenerateOptions) (_ *Summary, err error) {
	defer fault.Recover(&err)
	if err := options.Check(); err != nil {
		return nil, err
	}
	return summarise(m.engine.Generate(ctx, dst, engine.GenerateOptions(options)))
}

// GenerateOptions steer [Model.Generate].
type GenerateOptions struct {
	// Rows defaults to as many as the source had.
	Rows int
	// Groups, if positive, counts whole groups in place of rows.
	Groups int
	// Sampler is one of the method's Samplers, or "auto" for the first.
	Sampler string
	// Complete gives rows without gaps, but for those that a declared rule demands. Otherwise gaps fall as they do in the source.
	Complete bool
	// Where lists conditions that every row meets, such as `age >= 65 and city in ["Lyon", "Oslo"]`.
	Where []string
	// Given, if set, has some of the source's columns, with any gaps. Each of its rows
	// is completed, but for the gaps that a rule demands, and keeps its own cells. Rows must then be 0.
	Given table.Reader
	// Balance, if set, names a column whose classes take turns, row by row.
	Balance string
	// NoProtection lets real names, rare levels, extreme values and copies of real rows appear.
	// Personal fields and free text, which are never learned, still get fakes.
	NoProtection bool
	// Seed and a row's number decide the row. Rows are numbered from Offset,
	// so that the parts of a table can be generated apart.
	Seed   uint64
	Offset int
	// Threads defaults to all cores.
	Threads int
}

// Check reports the options that are wrong whatever the model.
func (o GenerateOptions) Check() error {
	switch {
	case o.Rows < 0 || o.Groups < 0 || o.Offset < 0:
		return fault.Usagef("rows, groups and offset cannot be negative")
	case o.Groups > 0 && (o.Rows+o.Offset > 0 || o.Given != nil || o.Balance != ""):
		return fault.Usagef("%v cannot go with a count of rows, an offset, a given table or %v", fault.Groups, fault.Balance)
	case o.Given != nil && o.Rows > 0:
		return fault.Usagef("a given table sets the count of rows, so leave that out")
	case o.Given != nil && o.Balance != "":
		return fault.Usagef("a given table cannot be balanced; put the classes in it")
	}
	return rule.CheckSyntax(rule.Condition, o.Where)
}
