package codec

import (
	"slices"
	"strconv"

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

func (m *meanings) canonical(cell string, as table.Type) (string, bool) {
	switch as {
	case table.Text:
		return cell, true
	case table.Boolean:
		truth, ok := schema.Truth(cell)
		return strconv.FormatBool(truth), ok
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
	case column.Style.Places > 0 && !column.Style.FitFloats(names):
		return table.Text
	case column.Style.Places > 0:
		return table.Float
	}
	return table.Integer
}

func (l *levels) respell(in input) (coder, error) {
	switch in.Type {
	case table.Text:
		return l.followSpelling(in), nil
	case in.sourceType:
		return l, nil
	}
	other := *l
	other.Names, other.spelling = make([]string, len(l.Names)), &numeral.Plain
	for i, name := range l.Names {
		var ok bool
		other.Names[i], ok = l.canonical(trim(name), in.Type)
		if !ok {
			return nil, errMismatch
		}
	}
	return &other, nil
}

// followSpelling renames the levels if the input has them only under other spellings.
func (l *levels) followSpelling(in input) *levels {
	other := *l
	if in.otherMark {
		other.spelling = &in.Style.Spelling
	}
	if l.layout != nil && in.Layout != nil && numeral.CountRead(in.Cells, l.layout.Parse) == 0 {
		other.layout = in.Layout
	}
	renamed := map[int]string{}
	for _, cell := range in.Cells {
		_, exact := l.index[cell]
		if exact {
			return l
		}
		if i, ok := other.find(cell); ok {
			renamed[i] = cell
		}
	}
	if len(renamed) == 0 {
		return l
	}
	other.Names = slices.Clone(l.Names)
	for i, name := range l.Names {
		if cell, ok := renamed[i]; ok {
			other.Names[i] = cell
		} else if l.as == table.Boolean {
			other.Names[i] = schema.Opposite(renamed[1-i])
		} else if whole, ok := l.spelling.Whole(trim(name)); ok {
			other.Names[i] = in.Style.FormatWhole(whole)
		}
	}
	return &other
}
