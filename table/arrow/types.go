// Package arrow reads and writes tables as Parquet and Arrow IPC, and converts
// between tables and Arrow record batches.
package arrow

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/ipc"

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

const nativePrefix = "arrow "

// native spells a type for people, and then in Arrow's own encoding, which alone can be read back.
func native(t arrow.DataType) string {
	return nativePrefix + t.String() + " " + encodeSchema(arrow.NewSchema([]arrow.Field{{Type: t, Nullable: true}}, nil))
}

func encodeSchema(schema *arrow.Schema) string {
	return base64.StdEncoding.EncodeToString(flight.SerializeSchema(schema, heap))
}

// nativeType returns nil unless text came from native.
func nativeType(text string) arrow.DataType {
	encoded, err := base64.StdEncoding.DecodeString(text[strings.LastIndexByte(text, ' ')+1:])
	if err != nil || !strings.HasPrefix(text, nativePrefix) {
		return nil
	}
	r, err := ipc.NewReader(bytes.NewReader(encoded), ipc.WithMetadataSizeLimit(int64(len(encoded))), ipc.WithBodySizeLimit(1))
	if err != nil || r.Schema().NumFields() != 1 {
		return nil
	}
	return r.Schema().Field(0).Type
}

// newType chooses the storage for a column that has no record batch behind it.
func newType(batch *table.Table, j int) arrow.DataType {
	switch t := nativeType(batch.Columns[j].Native).(type) {
	case nil:
	case *arrow.DictionaryType: // the order of the levels is not known here
		return &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: t.ValueType}
	default:
		if t.ID() != arrow.NULL || len(typed.Values(batch, j))+len(filledRows(batch, j)) == 0 {
			return t
		}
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
		return arrow.PrimitiveTypes.Float64
	case table.Decimal:
		return decimalType(batch.Columns[j].Native, typed.Values(batch, j))
	case table.Date:
		return arrow.FixedWidthTypes.Date32
	case table.Time:
		return &arrow.Time64Type{Unit: timeUnit(typed.Values(batch, j))}
	case table.Timestamp:
		t := &arrow.TimestampType{Unit: timeUnit(typed.Values(batch, j))}
		if typed.Zoned(batch, j) {
			t.TimeZone = "UTC"
		}
		return t
	}
	return arrow.BinaryTypes.String
}

const maxDigits = 38

var declaredDigits = regexp.MustCompile(`\((\d{1,2}), ?(\d{1,2})\)$`)

// decimalType follows a database's declared digits. Without them it is a float, unless that would lose digits.
func decimalType(native string, cells []string) arrow.DataType {
	if digits := declaredDigits.FindStringSubmatch(native); digits != nil {
		precision, _ := strconv.Atoi(digits[1])
		scale, _ := strconv.Atoi(digits[2])
		if 0 < precision && precision <= maxDigits && scale <= precision {
			return &arrow.Decimal128Type{Precision: int32(precision), Scale: int32(scale)}
		}
	}
	const floatDigits = 17
	scale, digits := 0, 0
	for _, cell := range cells {
		whole, fraction, _ := strings.Cut(cell, ".")
		scale, digits = max(scale, len(fraction)), max(digits, len(strings.Trim(whole+fraction, "-0")))
	}
	if digits <= floatDigits || scale >= maxDigits || strings.ContainsAny(strings.Join(cells, ""), "eE") {
		return arrow.PrimitiveTypes.Float64
	}
	return &arrow.Decimal128Type{Precision: maxDigits, Scale: int32(scale)}
}

func timeUnit(cells []string) arrow.TimeUnit {
	if slices.ContainsFunc(cells, func(cell string) bool {
		t, _, _ := typed.ParseTime(cell)
		return t.Nanosecond()%1000 != 0
	}) {
		return arrow.Nanosecond
	}
	return arrow.Microsecond
}
