package codec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// Binding is a Codec matched to the columns of one table. It is safe for concurrent use.
type Binding struct {
	codec   *Codec
	columns []boundColumn // one for each of the table's
	notes   []schema.Note
}

type boundColumn struct {
	table.Column
	source int // in the schema, or -1
	cell   int // in a row of cells, or -1
	fill   bool
	gaps   schema.Gaps
	coder  coder // nil if the column passes through
	padding
}

// input is how a table spells one of the model's columns.
type input struct {
	schema.Spelling
	Type, sourceType table.Type
	// otherMark says that the table's decimal mark is not one that the model's source used.
	otherMark bool
}

var errMismatch = errors.New("the type does not suit the column")

// probeRows is how many rows show a table's spelling.
const probeRows = 2000

// Bind matches a table's columns to the model's by name, given its first batch.
// Columns that share a name are matched in order.
func (c *Codec) Bind(first *table.Table) (*Binding, error) {
	b := &Binding{codec: c}
	sources, taken := match(c.data.Schema.Columns, first.Columns)
	if err := b.noteLeftovers(first.Columns, sources, taken); err != nil {
		return nil, err
	}
	probe := &table.Table{Columns: first.Columns, Rows: first.Rows[:min(len(first.Rows), probeRows)], Dialect: first.Dialect}
	spellings, mark := schema.Spellings(probe)
	otherMark := mark != "" && !slices.ContainsFunc(c.data.Schema.Columns, func(column schema.Column) bool {
		return column.Style != nil && column.Style.Mark == mark
	})
	for j, column := range first.Columns {
		bound := boundColumn{Column: column, source: sources[j], cell: -1}
		if bound.source >= 0 {
			in := input{Spelling: spellings[j], Type: column.Type, otherMark: otherMark}
			if err := b.bindColumn(&bound, in, probe, j); err != nil {
				return nil, err
			}
		}
		b.columns = append(b.columns, bound)
	}
	return b, nil
}

// match returns the source of each column, or -1, and which sources are taken.
// A name in another letter case matches if no column has it exactly.
func match(known []schema.Column, columns []table.Column) ([]int, []bool) {
	sources, taken := slices.Repeat([]int{-1}, len(columns)), make([]bool, len(known))
	for _, keyOf := range []func(string) string{trim, func(name string) string { return strings.ToLower(trim(name)) }} {
		waiting := map[string][]int{}
		for source, column := range known {
			if key := keyOf(column.Name); !taken[source] {
				waiting[key] = append(waiting[key], source)
			}
		}
		for j, column := range columns {
			if key := keyOf(column.Name); sources[j] < 0 && len(waiting[key]) > 0 {
				sources[j], waiting[key] = waiting[key][0], waiting[key][1:]
				taken[sources[j]] = true
			}
		}
	}
	return sources, taken
}

// noteLeftovers tells of the columns that are on one side only.
func (b *Binding) noteLeftovers(columns []table.Column, sources []int, taken []bool) error {
	known := b.codec.data.Schema.Columns
	if !slices.Contains(taken, true) {
		return fault.WithHint(fmt.Errorf("none of its columns is in the model, whose first is %q", known[0].Name),
			"columns are matched by name: check the header row and the delimiter")
	}
	for j, column := range columns {
		if sources[j] < 0 {
			b.notes = schema.AddNote(b.notes, column.Name, "not in the model, so passed through", "")
		}
	}
	for source, column := range known {
		if !taken[source] && b.codec.data.Fields[source].cell >= 0 {
			b.notes = schema.AddNote(b.notes, column.Name, "in the model but not in this table, so counted as unknown", "")
		}
	}
	return nil
}

func (b *Binding) bindColumn(bound *boundColumn, in input, probe *table.Table, j int) (err error) {
	f, described := &b.codec.data.Fields[bound.source], b.codec.data.Schema.Columns[bound.source]
	bound.cell, bound.gaps = f.cell, schema.NewGaps(described.Missing, described.Style)
	if f.coder != nil {
		in.sourceType = described.Type
		in.Cells = slices.DeleteFunc(in.Cells, bound.gaps.Has)
		if bound.coder, err = f.coder.respell(in); err != nil {
			return fault.WithHint(fmt.Errorf("column %q holds %s values here, but is of kind %s in the model", bound.Name, describeType(in), described.Kind),
				"convert the column, or fit a model on this table")
		}
		bound.fill = !described.NoFill
	}
	if n, ok := bound.coder.(*number); ok {
		bound.gaps = schema.NewGaps(described.Missing, &n.style)
		if own := described.Style.Unit(); own != n.style.Unit() && in.Type == table.Text {
			b.notes = schema.AddNote(b.notes, bound.Name, fmt.Sprintf("its unit is %q here and %q in the model; the numbers are taken as they stand", n.style.Unit(), own), "")
		}
	}
	if in.Type == table.Text && f.Levels == nil {
		bound.padding = commonPadding(observe(described, probe, j).cells)
	}
	bound.Column = typedColumn(bound.Column, f, bound.coder, bound.isGap)
	return nil
}

func describeType(in input) string {
	if in.Type == table.Text {
		return "other"
	}
	return string(in.Type)
}

// isGap takes a trimmed cell. A usual token is a gap even if the model's source
// never had it, unless it is a level.
func (c *boundColumn) isGap(cell string) bool {
	if c.gaps.Has(cell) {
		return true
	}
	if c.coder == nil || !schema.IsGapToken(cell) {
		return false
	}
	_, known := c.coder.encode(cell)
	return !known
}

// Notes tell of columns that are on one side only, or in another unit.
func (b *Binding) Notes() []schema.Note { return b.notes }

// Columns are the table's, with what a typed format needs to write them.
func (b *Binding) Columns() []table.Column {
	columns := make([]table.Column, len(b.columns))
	for j := range columns {
		columns[j] = b.columns[j].Column
	}
	return columns
}

// Source is the index in the schema of one of the table's columns, or -1.
func (b *Binding) Source(column int) int { return b.columns[column].source }

// Cell is the index in a row of cells of one of the table's columns, or -1.
func (b *Binding) Cell(column int) int { return b.columns[column].cell }

// IsGap reports whether a cell of one of the table's columns is a gap.
func (b *Binding) IsGap(column int, cell string) bool { return b.columns[column].isGap(trim(cell)) }
