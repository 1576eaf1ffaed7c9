package protect

import (
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/table"
)

// Disguise returns what rewrites a generated row: it renames made-up levels and empties
// blank columns, except where own is true. It retypes the columns to suit.
func (p *Plan) Disguise(terms []codec.Term, columns []table.Column) func(row []string, own []bool) {
	type rewrite struct {
		column int
		cell   func(string) string
	}
	var rewrites []rewrite
	for j, c := range p.Columns {
		t := &terms[j]
		// A file lists the levels of an ordered column, whether or not a row has them.
		columns[j].Levels = slices.DeleteFunc(slices.Clone(columns[j].Levels), func(level string) bool { return c.Blank || c.withholds(t.Read(level)) })
		switch {
		case c.Blank:
			rewrites = append(rewrites, rewrite{j, func(string) string { return t.Blank() }})
		case c.MadeUp:
			labels := newLabels(t, c, p.Key)
			labels.retype(&columns[j])
			rewrites = append(rewrites, rewrite{j, labels.rename})
		}
	}
	return func(row []string, own []bool) {
		for _, r := range rewrites {
			if own == nil || !own[r.column] {
				row[r.column] = r.cell(row[r.column])
			}
		}
	}
}
