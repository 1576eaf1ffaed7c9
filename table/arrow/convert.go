package arrow

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

// convertRecord moves a record batch between its true types and those that store them.
func convertRecord(record arrow.RecordBatch, schema *arrow.Schema) (_ arrow.RecordBatch, err error) {
	columns := make([]arrow.Array, record.NumCols())
	for j, column := range record.Columns() {
		if columns[j], err = convert(column, schema.Field(j).Type); err != nil {
			return nil, err
		}
	}
	return array.NewRecordBatch(schema, columns, record.NumRows()), nil
}

// convert gives an array a type that differs from its own only in how the leaves are stored.
func convert(column arrow.Array, t arrow.DataType) (_ arrow.Array, err error) {
	if arrow.TypeEqual(column.DataType(), t) {
		return column, nil
	}
	if _, nested := column.DataType().(arrow.NestedType); nested {
		if column.NullN() == column.Len() { // the library may have read its categories without a dictionary
			return array.MakeArrayOfNull(heap, t, column.Len()), nil
		}
		// A slice has all the children of its whole, and a copy only its own.
		if column, err = array.Concatenate([]arrow.Array{column}, heap); err != nil {
			return nil, err
		}
	}
	return convertLeaves(column, t)
}

func convertLeaves(column arrow.Array, t arrow.DataType) (arrow.Array, error) {
	if arrow.TypeEqual(column.DataType(), t) {
		return column, nil
	}
	if extension, ok := t.(arrow.ExtensionType); ok {
		storage, err := convertLeaves(column, extension.StorageType())
		if err != nil {
			return nil, err
		}
		return array.NewExtensionArrayWithStorage(extension, storage), nil
	}
	switch a := column.(type) {
	case array.ExtensionArray:
		return convertLeaves(a.Storage(), t)
	case *array.Null:
		return array.MakeArrayOfNull(heap, t, a.Len()), nil
	case *array.Dictionary:
		levels, err := convertLeaves(a.Dictionary(), valueType(t))
		if err != nil {
			return nil, err
		}
		return array.NewDictionaryArray(t, a.Indices(), levels), nil
	case *array.Decimal32, *array.Decimal64, *array.Decimal128:
		return copyDecimals(column, t)
	case *array.ListView, *array.LargeListView:
		return copyLists(a.(array.ListLike), t.(*arrow.ListType))
	case *array.FixedSizeBinary:
		return fromInt96(a, t.(*arrow.TimestampType))
	case interface{ Value(int) string }:
		return copyValues(column, t, a.Value), nil
	case interface{ Value(int) []byte }:
		return copyValues(column, t, a.Value), nil
	}
	return relabel(column.Data(), t)
}

// copyValues copies text or bytes into another layout.
func copyValues[T string | []byte](column arrow.Array, t arrow.DataType, value func(int) T) arrow.Array {
	builder := array.NewBuilder(heap, t)
	values := builder.(interface{ Append(T) })
	for i := range column.Len() {
		if column.IsNull(i) {
			builder.AppendNull()
		} else {
			values.Append(value(i))
		}
	}
	return builder.NewArray()
}

// copyDecimals copies decimals into another width.
func copyDecimals(column arrow.Array, t arrow.DataType) (arrow.Array, error) {
	builder, spell := array.NewBuilder(heap, t), speller(column)
	for i := range column.Len() {
		if column.IsNull(i) {
			builder.AppendNull()
		} else if err := appendCell(builder, spell(i)); err != nil {
			return nil, err
		}
	}
	return builder.NewArray(), nil
}

// copyLists puts the items of list views, which may overlap or lie in any order, one after another.
func copyLists(views array.ListLike, t *arrow.ListType) (arrow.Array, error) {
	lists := array.NewListBuilder(heap, arrow.Null) // for its offsets and nulls
	pieces := []arrow.Array{array.NewSlice(views.ListValues(), 0, 0)}
	for i := range views.Len() {
		lists.Append(views.IsValid(i))
		if start, end := views.ValueOffsets(i); views.IsValid(i) {
			lists.ValueBuilder().AppendNulls(int(end - start))
			pieces = append(pieces, array.NewSlice(views.ListValues(), start, end))
		}
	}
	items, err := array.Concatenate(pieces, heap)
	if err != nil {
		return nil, err
	}
	shape := lists.NewArray().Data()
	return relabel(array.NewData(t, shape.Len(), shape.Buffers(), []arrow.ArrayData{items.Data()}, shape.NullN(), 0), t)
}

// relabel keeps an array's buffers, and converts its children.
func relabel(data arrow.ArrayData, t arrow.DataType) (arrow.Array, error) {
	children := make([]arrow.ArrayData, len(data.Children()))
	for k, child := range data.Children() {
		converted, err := convertLeaves(array.MakeFromData(child), t.(arrow.NestedType).Fields()[k].Type)
		if err != nil {
			return nil, err
		}
		children[k] = converted.Data()
	}
	return array.MakeFromData(array.NewData(t, data.Len(), data.Buffers(), children, data.NullN(), data.Offset())), nil
}

// withoutViews returns the type with plain text and bytes in place of views, which are Polars' own.
func withoutViews(t arrow.DataType) arrow.DataType {
	return mapLeaves([]arrow.Field{{Type: t}}, func(leaf arrow.Field) arrow.Field {
		switch leaf.Type.ID() {
		case arrow.STRING_VIEW:
			leaf.Type = arrow.BinaryTypes.String
		case arrow.BINARY_VIEW:
			leaf.Type = arrow.BinaryTypes.Binary
		}
		return leaf
	})[0].Type
}
