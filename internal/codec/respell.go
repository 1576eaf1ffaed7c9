package codec

import (
	"errors"
	"fmt"
	"slices"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// input is how a table spells one of the model's columns.
type input struct {
	schema.Spelling
	Type, sourceType table.Type
	// otherMark says that the table's decimal mark is not one that the model's source used.
	otherMark bool
}

var errMismatch = errors.New("the type does not suit the column")

// readsAsFitted reports whether a table is plainly spelled like the model's
// source, which spares a caller who fills one row at a time the study of its spelling.
func (b *Binding) readsAsFitted(head *table.Table) bool {
	for j := range b.columns {
		bound := &b.columns[j]
		if bound.coder == nil {
			continue
		}
		described := &b.codec.data.Schema.Columns[bound.source]
		if bound.Type != described.Type || bound.Native != described.Native || !writesAlike(bound.coder, bound.present(head, j)) {
			return false
		}
	}
	return true
}

// writesAlike reports whether a coder reads all the cells, and writes most back as they are.
func writesAlike(c coder, cells []string) bool {
	if l, ok := c.(*levels); ok {
		return !slices.ContainsFunc(cells, func(cell string) bool {
			_, known := l.index[trim(cell)]
			return !known
		})
	}
	alike := 0
	for _, cell := range cells {
		value, ok := c.encode(trim(cell))
		if !ok {
			return false
		}
		if c.decode(value, choice{}) == trim(cell) {
			alike++
		}
	}
	return 10*alike >= 9*len(cells)
}

// respell gives each column a coder for the table's own spelling and types.
func (b *Binding) respell(head *table.Table) error {
	known := b.codec.data.Schema.Columns
	spellings, mark := schema.Spellings(head)
	otherMark := mark != "" && !slices.ContainsFunc(known, func(column schema.Column) bool {
		return column.Style != nil && column.Style.Mark == mark
	})
	for j := range b.columns {
		bound := &b.columns[j]
		if bound.coder != nil {
			described := known[bound.source]
			if err := b.respellColumn(bound, described, input{spellings[j], bound.Type, described.Type, otherMark}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Binding) respellColumn(bound *boundColumn, described schema.Column, in input) (err error) {
	in.Cells = slices.DeleteFunc(in.Cells, bound.gaps.Has)
	const hint = "convert the column, or fit a model on this table"
	if n, ok := bound.coder.(*number); ok {
		if err := n.checkScale(in); err != nil {
			return fault.WithHint(fmt.Errorf("column %q %w", bound.Name, err), hint)
		}
	}
	bound.coder, err = bound.coder.respell(in)
	if err != nil {
		holds := string(in.Type)
		if in.Type == table.Text {
			holds = "other"
		}
		return fault.WithHint(fmt.Errorf("column %q holds %s values here, but is of kind %s in the model", bound.Name, holds, described.Kind), hint)
	}
	if n, ok := bound.coder.(*number); ok {
		bound.gaps = schema.NewGaps(described.MissingIn(bound.Column), &n.style)
		own := described.Style.Unit()
		if !numeral.SameUnit(own, n.style.Unit()) && in.Type == table.Text {
			text := fmt.Sprintf("its unit is %q here and %q in the model; the numbers are taken as they stand", n.style.Unit(), own)
			b.notes = schema.AddNote(b.notes, bound.Name, text, "")
		}
	}
	return nil
}
