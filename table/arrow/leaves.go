package arrow

import "github.com/apache/arrow-go/v18/arrow"

// mapLeaves changes every field that has no fields of its own, in the order of Parquet's columns.
func mapLeaves(fields []arrow.Field, change func(arrow.Field) arrow.Field) []arrow.Field {
	changed := make([]arrow.Field, len(fields))
	for j, field := range fields {
		switch t := field.Type.(type) {
		case *arrow.StructType:
			field.Type = arrow.StructOf(mapLeaves(t.Fields(), change)...)
		case *arrow.MapType:
			entry := mapLeaves([]arrow.Field{t.KeyField(), t.ItemField()}, change)
			entries := arrow.MapOfFields(entry[0], entry[1])
			entries.KeysSorted = t.KeysSorted
			field.Type = entries
		case *arrow.ListType:
			field.Type = arrow.ListOfField(mapLeaves(t.Fields(), change)[0])
		case *arrow.LargeListType:
			field.Type = arrow.LargeListOfField(mapLeaves(t.Fields(), change)[0])
		case *arrow.FixedSizeListType:
			field.Type = arrow.FixedSizeListOfField(t.Len(), mapLeaves(t.Fields(), change)[0])
		default:
			if nested, ok := storageOf(t).(arrow.NestedType); ok {
				mapLeaves(nested.Fields(), change) // only visited: an extension type fixes its storage
			} else {
				field = change(field)
			}
		}
		changed[j] = field
	}
	return changed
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
