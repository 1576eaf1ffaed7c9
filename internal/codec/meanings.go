package codec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/internal/schema/calendar"
	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// meanings matches levels that other tools spell in other ways: TRUE and true,
// 3 and 3.0. It applies when all levels are booleans, numbers or dates.
type meanings struct {
	as        table.Type // Boolean, Float, a moment's type, or Text if it does not apply
	spelling  *numeral.Spelling
	layout    *calendar.Layout
	byMeaning map[string]int
}

func newMeanings(column schema.Column, names []string) meanings {
	m := meanings{spelling: &numeral.Plain, layout: column.Layout}
	if column.Style != nil {
		m.spelling = &column.Style.Spelling
	}
	types := []table.Type{table.Boolean, table.Float}
	if m.layout != nil {
		types = []table.Type{momentType(m.layout)}
	}
	for _, m.as = range types {
		m.byMeaning = map[string]int{}
		for i, name := range names {
			meaning, ok := m.canonical(trim(name), m.as)
			if !ok {
				break
			}
			m.byMeaning[meaning] = i
		}
		if len(m.byMeaning) == len(names) {
			return m
		}
	}
	m.as, m.byMeaning = table.Text, nil
	return m
}

func truthName(truth bool) string { return strconv.FormatBool(truth) }

func (m *meanings) canonical(cell string, as table.Type) (string, bool) {
	switch as {
	case table.Text:
		return cell, true
	case table.Boolean:
		truth, ok := schema.Truth(cell)
		return truthName(truth), ok
	case table.Integer, table.Float, table.Decimal:
		if truth, ok := schema.Truth(cell); ok && m.as == table.Boolean {
			return map[bool]string{false: "0", true: "1"}[truth], true
		}
		if text, ok := canonicalNumber(m.spelling, cell, as); ok {
			return text, true
		}
		return canonicalNumber(&numeral.Plain, cell, as)
	}
	if m.layout == nil || as == table.Opaque {
		return "", false
	}
	if text, ok := canonicalMoment(m.layout, cell, as); ok {
		return text, true
	}
	return canonicalMoment(new(typedLayout(as, m.layout.HasZone())), cell, as)
}

// find returns the level that means what cell does.
func (m *meanings) find(cell string) (int, bool) {
	meaning, ok := m.canonical(cell, m.as)
	i, known := m.byMeaning[meaning]
	return i, ok && known
}

// levelsType is the type that holds the levels without loss. Padded codes stay text.
func levelsType(column schema.Column, names []string) table.Type {
	switch {
	case column.Layout != nil:
		return momentType(column.Layout)
	case column.Style == nil && newMeanings(column, names).as == table.Boolean && (column.Kind == schema.Boolean || len(trim(names[0])) >= len("true")):
		return table.Boolean
	case column.Style == nil || column.Style.Digits > 18:
		return table.Text
	case column.Style.Places > 0:
		return table.Float
	}
	return table.Integer
}

func (l *levels) respell(in input) (coder, error) {
	other := *l
	other.Names = slices.Clone(l.Names)
	if in.Type == table.Text {
		other.followSpelling(in)
		return &other, nil
	}
	for i, name := range l.Names {
		text, ok := l.typed(trim(name), in)
		if !ok {
			return nil, errMismatch
		}
		other.Names[i] = text
	}
	if in.Type != table.Boolean {
		other.spelling = &numeral.Plain
	}
	return &other, nil
}

// typed spells a level for a typed column. One that came from such a column is spelled so already.
func (l *levels) typed(name string, in input) (string, bool) {
	if in.Type == in.sourceType {
		return name, true
	}
	return l.canonical(name, in.Type)
}

// followSpelling renames the levels if the input has them only under other spellings.
func (l *levels) followSpelling(in input) {
	renamed := map[int]string{}
	for _, cell := range in.Cells {
		if _, exact := l.index[cell]; exact {
			return
		}
		if i, ok := l.find(cell); ok {
			renamed[i] = cell
		}
	}
	if len(renamed) == 0 {
		return
	}
	for i, name := range l.Names {
		if cell, ok := renamed[i]; ok {
			l.Names[i] = cell
		} else if l.as == table.Boolean {
			l.Names[i] = schema.Opposite(renamed[1-i])
		} else if whole, ok := l.spelling.Whole(strings.TrimSpace(name)); ok {
			l.Names[i] = in.Style.FormatWhole(whole)
		}
	}
}
