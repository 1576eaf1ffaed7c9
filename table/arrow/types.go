// Package arrow reads and writes tables as Parquet and Arrow IPC, and converts
// between tables and Arrow record batches.
package arrow

import (
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// valueType looks through a dictionary.
func valueType(t arrow.DataType) arrow.DataType {
	if dictionary, ok := t.(*arrow.DictionaryType); ok {
		return dictionary.ValueType
	}
	return t
}

func isText(t arrow.DataType) bool {
	id := valueType(t).ID()
	return id == arrow.STRING || id == arrow.LARGE_STRING || id == arrow.STRING_VIEW
}

func isZoned(t arrow.DataType) bool {
	stamp, ok := valueType(t).(*arrow.TimestampType)
	return ok && stamp.TimeZone != ""
}

func tableType(t arrow.DataType) table.Type {
	switch id := valueType(t).ID(); {
	case isText(t) || id == arrow.NULL:
		return table.Text
	case id == arrow.BOOL:
		return table.Boolean
	case arrow.IsInteger(id) || id == arrow.DURATION:
		return table.Integer
	case arrow.IsFloating(id):
		return table.Float
	case arrow.IsDecimal(id):
		return table.Decimal
	case id == arrow.DATE32 || id == arrow.DATE64:
		return table.Date
	case id == arrow.TIME32 || id == arrow.TIME64:
		return table.Time
	case id == arrow.TIMESTAMP:
		return table.Timestamp
	}
	return table.Opaque
}

// newField chooses the storage for a column that has no record batch behind it.
func newField(batch *table.Table, j int) arrow.Field {
	column := batch.Columns[j]
	field := nativeField(column.Native)
	if field.Type == nil || field.Type.ID() == arrow.NULL && len(typed.Values(batch, j))+len(filledRows(batch, j)) > 0 {
		return arrow.Field{Type: newType(batch, j), Nullable: true, Metadata: unitMetadata(column)}
	}
	if column.Needs.Growth {
		field.Type = newType(batch, j)
	} else if isOrdered(field.Type) && column.Levels != nil {
		field.Metadata = withEnumLevels(field.Metadata, column.Levels)
	} else if field.Type.ID() == arrow.DICTIONARY {
		field.Type = &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: valueType(field.Type)}
		field.Metadata = without(field.Metadata, polarsEnumKey)
	}
	return field
}

// unitMetadata keeps a number's unit in its field's metadata.
func unitMetadata(column table.Column) arrow.Metadata {
	unit := strings.TrimSpace(column.Prefix + column.Suffix)
	if unit == "" {
		return arrow.Metadata{}
	}
	return arrow.NewMetadata([]string{"unit"}, []string{unit})
}

// newType chooses the storage for a column that did not come from Arrow.
func newType(batch *table.Table, j int) arrow.DataType {
	if typed.Infinite(batch, j) {
		return arrow.BinaryTypes.String
	}
	switch batch.Columns[j].Type {
	case table.Boolean:
		return arrow.FixedWidthTypes.Boolean
	case table.Integer:
		if typed.Huge(batch, j) {
			return &arrow.Decimal128Type{Precision: maxDigits}
		}
		return arrow.PrimitiveTypes.Int64
	case table.Float:
		return fractionType(batch, j)
	case table.Decimal:
		if t := declaredDecimal(batch.Columns[j].Native); t != nil {
			return t
		}
		return fractionType(batch, j)
	case table.Date:
		return arrow.FixedWidthTypes.Date32
	case table.Time:
		return &arrow.Time64Type{Unit: timeUnit(batch, j)}
	case table.Timestamp:
		t := &arrow.TimestampType{Unit: timeUnit(batch, j)}
		if typed.Zoned(batch, j) {
			t.TimeZone = "UTC"
		}
		return t
	}
	return arrow.BinaryTypes.String
}

func timeUnit(batch *table.Table, j int) arrow.TimeUnit {
	if typed.Nanoseconds(batch, j) {
		return arrow.Nanosecond
	}
	return arrow.Microsecond
}
