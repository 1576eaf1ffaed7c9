package arrow

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
)

// The library reads and writes neither durations, which are pandas' timedeltas, nor string views, which
// are Polars' text. They travel as integers and plain strings, and the schema in the metadata names their true type.

const schemaKey = "ARROW:schema"

func storageType(t arrow.DataType) arrow.DataType {
	switch t.ID() {
	case arrow.DURATION:
		return arrow.PrimitiveTypes.Int64
	case arrow.STRING_VIEW:
		return arrow.BinaryTypes.String
	}
	return t
}

// storageSchema reports whether any type had to change.
func storageSchema(schema *arrow.Schema) (_ *arrow.Schema, changed bool) {
	fields := schema.Fields()
	for j, field := range fields {
		fields[j].Type = storageType(field.Type)
		changed = changed || fields[j].Type.ID() != field.Type.ID()
	}
	return arrow.NewSchema(fields, new(schema.Metadata())), changed
}

// readableSchema returns a file's true schema, and sets its reader to the storage types.
func readableSchema(columns *pqarrow.FileReader) (*arrow.Schema, error) {
	schema, err := columns.Schema()
	if err != nil {
		return nil, err
	}
	fields := schema.Fields()
	for j, field := range fields {
		if id, _ := field.Metadata.GetValue("PARQUET:field_id"); id == "-1" { // the library's way to say none
			fields[j].Metadata = without(field.Metadata, "PARQUET:field_id")
		}
		columns.Manifest.Fields[j].Field.Type = storageType(field.Type)
	}
	return arrow.NewSchema(fields, new(without(schema.Metadata(), schemaKey))), nil
}

func without(metadata arrow.Metadata, unwanted string) arrow.Metadata {
	var keys, values []string
	for i, key := range metadata.Keys() {
		if key != unwanted {
			keys, values = append(keys, key), append(values, metadata.Values()[i])
		}
	}
	return arrow.NewMetadata(keys, values)
}

// recast moves a record batch between its true types and their storage.
func recast(record arrow.RecordBatch, schema *arrow.Schema) arrow.RecordBatch {
	columns := make([]arrow.Array, record.NumCols())
	for j, column := range record.Columns() {
		t, data := schema.Field(j).Type, column.Data()
		if view, ok := column.(*array.StringView); ok {
			column = plainStrings(view)
		} else if t.ID() == arrow.DURATION || data.DataType().ID() == arrow.DURATION {
			column = array.MakeFromData(array.NewData(t, data.Len(), data.Buffers(), nil, data.NullN(), data.Offset()))
		}
		columns[j] = column
	}
	return array.NewRecordBatch(schema, columns, record.NumRows())
}

func plainStrings(view *array.StringView) arrow.Array {
	builder := array.NewStringBuilder(heap)
	for i := range view.Len() {
		if view.IsNull(i) {
			builder.AppendNull()
		} else {
			builder.Append(view.Value(i))
		}
	}
	return builder.NewArray()
}
