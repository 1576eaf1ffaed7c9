package codec

import (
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
	source  int // in the schema, or -1
	feature int // in an encoded row, or -1
	fill    bool
	gaps    schema.Gaps
	// literal says that the format has real nulls, so only the tokens that the user named are gaps.
	literal bool
	coder   coder // nil if the column passes through
	padding
}

// headRows is how many rows show a table's spelling.
const headRows = 2000

// Bind matches a table's columns to the model's by name, given its first batch.
// Columns that share a name are matched in order.
func (c *Codec) Bind(first *table.Table) (*Binding, error) {
	b := &Binding{codec: c}
	sources, taken := match(c.data.Schema.Columns, first.Columns)
	if err := b.noteLeftovers(first.Columns, sources, taken); err != nil {
		return nil, err
	}
	head := schema.AsWritten(first)
	head.Rows = head.Rows[:min(len(head.Rows), headRows)]
	for j, column := range head.Columns {
		b.columns = append(b.columns, c.boundAsFitted(column, sources[j]))
	}
	if !b.readsAsFitted(head) {
		if err := b.respell(head); err != nil {
			return nil, err
		}
	}
	for j := range b.columns {
		bound := &b.columns[j]
		if bound.source >= 0 {
			bound.finish(&c.data.Fields[bound.source], head, j)
		}
	}
	return b, nil
}

func (c *Codec) boundAsFitted(column table.Column, source int) boundColumn {
	bound := boundColumn{Column: column, source: source, feature: -1, literal: schema.IsLiteral(column)}
	if source >= 0 {
		f, described := &c.data.Fields[source], c.data.Schema.Columns[source]
		bound.feature = f.feature
		bound.coder = f.coder
		bound.fill = f.coder != nil && !described.NoFill && !described.Context
		bound.gaps = schema.NewGaps(described.MissingIn(column), described.Style)
	}
	return bound
}

// finish takes the column's padding and type, once its coder is settled.
func (c *boundColumn) finish(f *field, head *table.Table, j int) {
	if c.Type == table.Text && f.Levels == nil {
		c.padding = commonPadding(c.present(head, j))
	}
	c.Column = typedColumn(c.Column, f, c.coder, c.isGap)
}

// present returns the untrimmed cells of column j that are not gaps.
func (c *boundColumn) present(t *table.Table, j int) (cells []string) {
	for _, row := range t.Rows {
		if !c.isGap(trim(row[j])) {
			cells = append(cells, row[j])
		}
	}
	return cells
}

// match returns the source of each column, or -1, and which sources are taken.
// A name in another letter case matches if no column has it exactly.
func match(known []schema.Column, columns []table.Column) ([]int, []bool) {
	sources, taken := slices.Repeat([]int{-1}, len(columns)), make([]bool, len(known))
	for _, keyOf := range []func(string) string{trim, func(name string) string { return strings.ToLower(trim(name)) }} {
		waiting := map[string][]int{}
		for source, column := range known {
			key := keyOf(column.Name)
			if !taken[source] {
				waiting[key] = append(waiting[key], source)
			}
		}
		for j, column := range columns {
			key := keyOf(column.Name)
			if sources[j] < 0 && len(waiting[key]) > 0 {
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
		if !taken[source] && b.codec.data.Fields[source].feature >= 0 {
			b.notes = schema.AddNote(b.notes, column.Name, "in the model but not in this table, so counted as unknown", "")
		}
	}
	return nil
}

// isGap takes a trimmed cell. A usual token is a gap even if the model's source
// never had it, unless it is a level.
func (c *boundColumn) isGap(cell string) bool {
	if c.gaps.Has(cell) {
		return true
	}
	if c.coder == nil || c.literal || !schema.IsGapToken(cell) {
		return false
	}
	if l, ok := c.coder.(*levels); ok && l.as == table.Text && !schema.IsTextGapToken(cell) {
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

// IsGap reports whether a cell of one of the table's columns is a gap.
func (b *Binding) IsGap(column int, cell string) bool { return b.columns[column].isGap(trim(cell)) }
