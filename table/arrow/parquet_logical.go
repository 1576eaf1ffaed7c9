package arrow

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// parquetTypeKey is where a field's metadata names a Parquet type that its Arrow type does not imply.
const parquetTypeKey = "impugen:parquet_type"

// unimplied are the logical types without parameters of the user's that the library would not write back.
var unimplied = []schema.LogicalType{
	schema.EnumLogicalType{},
	schema.JSONLogicalType{},
	schema.BSONLogicalType{},
	schema.IntervalLogicalType{},
	schema.NewTimeLogicalType(true, schema.TimeUnitMillis),
	schema.NewTimeLogicalType(true, schema.TimeUnitMicros),
	schema.NewTimeLogicalType(true, schema.TimeUnitNanos),
}

// spatial holds the parameters of a geometry or a geography.
type spatial struct {
	Crs       string
	Algorithm schema.GeographyEdgeInterpolationAlgorithm
}

// spellLogical returns "" for a type that the Arrow type implies.
func spellLogical(logical schema.LogicalType) string {
	switch t := logical.(type) {
	case schema.GeometryLogicalType:
		return "Geometry " + jsonText(spatial{Crs: t.Crs})
	case schema.GeographyLogicalType:
		return "Geography " + jsonText(spatial{t.Crs, t.Algorithm})
	}
	for _, known := range unimplied {
		if known.Equals(logical) {
			return known.String()
		}
	}
	return ""
}

// logicalOf returns nil unless a field's metadata has a type that spellLogical gave.
func logicalOf(field arrow.Field) schema.LogicalType {
	text := metadataValue(field.Metadata, parquetTypeKey)
	for _, known := range unimplied {
		if known.String() == text {
			return known
		}
	}
	var s spatial
	name, parameters, _ := strings.Cut(text, " ")
	if json.Unmarshal([]byte(parameters), &s) != nil {
		return nil
	}
	if name == "Geometry" {
		return schema.GeometryLogicalType{Crs: s.Crs}
	}
	return schema.GeographyLogicalType{Crs: s.Crs, Algorithm: s.Algorithm}
}

func isEnum(field arrow.Field) bool {
	_, ok := logicalOf(field).(schema.EnumLogicalType)
	return ok
}

// annotated makes the library write a logical type, which it asks only of extension types.
type annotated struct {
	arrow.ExtensionBase
	logical schema.LogicalType
}

type annotatedArray struct{ array.ExtensionArrayBase }

func (a *annotated) ParquetLogicalType() schema.LogicalType { return a.logical }
func (*annotated) ExtensionName() string                    { return parquetTypeKey }
func (*annotated) ArrayType() reflect.Type                  { return reflect.TypeFor[annotatedArray]() }
func (*annotated) Serialize() string                        { return "" }

func (a *annotated) ExtensionEquals(other arrow.ExtensionType) bool { return other == a }

func (a *annotated) Deserialize(arrow.DataType, string) (arrow.ExtensionType, error) {
	return a, nil
}
