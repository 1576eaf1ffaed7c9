package arrow

import (
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
)

// commonSchema returns the schema that holds the rows of two files of one table.
func commonSchema(first, second *arrow.Schema) (*arrow.Schema, error) {
	fields := first.Fields()
	if !slices.EqualFunc(fields, second.Fields(), func(a, b arrow.Field) bool { return a.Name == b.Name }) {
		return nil, fmt.Errorf("its columns are %.200s, not %.200s", jsonText(namesOf(second)), jsonText(namesOf(first)))
	}
	for j, field := range fields {
		other := second.Field(j)
		fields[j] = widened(field, other)
		if !arrow.TypeEqual(fields[j].Type, widened(other, field).Type) {
			return nil, fmt.Errorf("column %q is %v, not %v", field.Name, other.Type, field.Type)
		}
		fields[j].Nullable = true
	}
	return arrow.NewSchema(fields, new(first.Metadata())), nil
}

// widened settles what one file's values left open: the type of a column of nulls, and the unit of INT96.
func widened(field, other arrow.Field) arrow.Field {
	if field.Type.ID() == arrow.NULL {
		return other
	}
	leaves, others := leavesOf([]arrow.Field{field}), leavesOf([]arrow.Field{other})
	for k := range min(len(leaves), len(others)) {
		if leaves[k].Type.ID() == arrow.NULL || isInt96(leaves[k]) && isInt96(others[k]) && unitOf(others[k].Type) == arrow.Nanosecond {
			leaves[k] = others[k]
		}
	}
	return withLeaves([]arrow.Field{field}, leaves)[0]
}

func namesOf(schema *arrow.Schema) (names []string) {
	for _, field := range schema.Fields() {
		names = append(names, field.Name)
	}
	return names
}
