package arrow

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
)

// mapLeaves changes every field that has no fields of its own, in the order of Parquet's columns.
func mapLeaves(fields []arrow.Field, change func(arrow.Field) arrow.Field) []arrow.Field {
	changed := make([]arrow.Field, len(fields))
	for j, field := range fields {
		if nested, ok := storageOf(field.Type).(arrow.NestedType); ok {
			field.Type = withFields(field.Type, mapLeaves(nested.Fields(), change))
		} else {
			field = change(field)
		}
		changed[j] = field
	}
	return changed
}

// withoutListViews has plain lists in place of list views, which Parquet lacks.
func withoutListViews(fields []arrow.Field) []arrow.Field {
	changed := slices.Clone(fields)
	for j, field := range fields {
		switch t := field.Type.(type) {
		case *arrow.ListViewType, *arrow.LargeListViewType:
			changed[j].Type = arrow.ListOfField(withoutListViews(t.(arrow.NestedType).Fields())[0])
		case arrow.NestedType:
			changed[j].Type = withFields(t, withoutListViews(t.Fields()))
		}
	}
	return changed
}

// withFields gives a nested type other fields, unless it is one that fixes them, as an extension type does.
func withFields(nested arrow.DataType, fields []arrow.Field) arrow.DataType {
	switch t := nested.(type) {
	case *arrow.StructType:
		return arrow.StructOf(fields...)
	case *arrow.MapType:
		entry := fields[0].Type.(*arrow.StructType)
		entries := arrow.MapOfFields(entry.Field(0), entry.Field(1))
		entries.KeysSorted = t.KeysSorted
		return entries
	case *arrow.ListType:
		return arrow.ListOfField(fields[0])
	case *arrow.LargeListType:
		return arrow.LargeListOfField(fields[0])
	case *arrow.FixedSizeListType:
		return arrow.FixedSizeListOfField(t.Len(), fields[0])
	}
	return nested
}

func leavesOf(fields []arrow.Field) (leaves []arrow.Field) {
	mapLeaves(fields, func(leaf arrow.Field) arrow.Field {
		leaves = append(leaves, leaf)
		return leaf
	})
	return leaves
}

// storageOf looks through an extension type.
func storageOf(t arrow.DataType) arrow.DataType {
	if extension, ok := t.(arrow.ExtensionType); ok {
		return extension.StorageType()
	}
	return t
}

// withLeaves returns the fields with these leaves in place of their own.
func withLeaves(fields, leaves []arrow.Field) []arrow.Field {
	k := -1
	return mapLeaves(fields, func(arrow.Field) arrow.Field {
		k++
		return leaves[k]
	})
}
