package engine

import (
	"maps"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// shifts add a number to the fills of some columns of the input.
type shifts map[int]func(fill string) string

func newShifts(deltas map[string]float64, binding *codec.Binding, input []table.Column) (shifts, error) {
	names := schema.Names(input)
	s := shifts{}
	for _, name := range slices.Sorted(maps.Keys(deltas)) {
		j, err := schema.Find(names, name)
		if err != nil {
			return nil, err
		}
		if s[j] != nil {
			return nil, fault.Usagef("column %q is shifted twice", names[j])
		}
		s[j], err = binding.Shifter(j, deltas[name])
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s shifts) apply(column int, fill string) string {
	if s[column] == nil {
		return fill
	}
	return s[column](fill)
}
