package arrow

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/extensions"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// The library reads and writes only some of the types that pandas, Polars and Spark use.
// The others pass through it as plainer types, and the footer names their true one.

// plainLeaf returns the type in which a leaf passes through the library.
func plainLeaf(leaf arrow.Field) arrow.Field {
	switch t := leaf.Type.(type) {
	case *arrow.DurationType:
		leaf.Type = arrow.PrimitiveTypes.Int64
	case *arrow.Decimal32Type:
		leaf.Type = &arrow.Decimal128Type{Precision: t.Precision, Scale: t.Scale}
	case *arrow.Decimal64Type:
		leaf.Type = &arrow.Decimal128Type{Precision: t.Precision, Scale: t.Scale}
	case *extensions.JSONType:
		leaf.Type = withoutViews(t.StorageType())
		leaf.Metadata = with(leaf.Metadata, parquetTypeKey, spellLogical(t.ParquetLogicalType()))
	case *arrow.DictionaryType:
		values := plainLeaf(arrow.Field{Type: t.ValueType})
		leaf.Type = &arrow.DictionaryType{IndexType: t.IndexType, ValueType: values.Type, Ordered: t.Ordered}
	default:
		leaf.Type = withoutViews(t)
	}
	return leaf
}

// writtenLeaf is plainLeaf with the logical type to write.
func writtenLeaf(leaf arrow.Field) arrow.Field {
	leaf = plainLeaf(leaf)
	if logical := logicalOf(leaf); logical != nil && leaf.Type.ID() != arrow.DICTIONARY {
		leaf.Type = &annotated{arrow.ExtensionBase{Storage: storageOf(leaf.Type)}, logical}
	}
	return leaf
}

// plainFooter returns a copy of a footer, in which every column has a type that the library reads rightly.
// Declared is the Arrow schema in the footer, if it has one.
func plainFooter(footer *metadata.FileMetaData, declared *arrow.Schema) (*metadata.FileMetaData, error) {
	encoded, err := footer.Serialize(context.Background())
	if err != nil {
		return nil, err
	}
	plain, err := metadata.NewFileMetaData(encoded, nil)
	if err != nil {
		return nil, err
	}
	plain.SetSourceFileSize(footer.GetSourceFileSize())
	for _, pair := range plain.KeyValueMetadata() {
		if pair.Key == schemaKey && declared != nil {
			pair.Value = new(encodeSchema(arrow.NewSchema(mapLeaves(declared.Fields(), plainLeaf), nil)))
		}
	}
	for _, element := range plain.FileMetaData.Schema {
		switch logical, converted := element.GetLogicalType(), schema.ConvertedType(element.GetConvertedType()); {
		case parquet.Type(element.GetType()) == parquet.Types.Int96:
			element.Type = sameEnum(element.Type, int(parquet.Types.FixedLenByteArray))
			element.TypeLength = new(int32(parquet.Int96SizeBytes))
		case converted == schema.ConvertedTypes.Enum || converted == schema.ConvertedTypes.JSON,
			logical != nil && (logical.IsSetENUM() || logical.IsSetJSON()):
			element.LogicalType = nil
			element.ConvertedType = sameEnum(element.ConvertedType, int(schema.ConvertedTypes.UTF8))
		}
	}
	root, err := schema.FromParquet(plain.FileMetaData.Schema)
	if err != nil {
		return nil, err
	}
	plain.Schema = schema.NewSchema(root.(*schema.GroupNode))
	return plain, nil
}

// sameEnum makes a value of one of the footer's enumerations, whose types the library does not export.
func sameEnum[T ~int64](_ *T, value int) *T { return new(T(value)) }

// trueSchema undoes plainFooter in the schema that the library reads.
func trueSchema(plain, declared *arrow.Schema, pages *file.Reader) (*arrow.Schema, error) {
	leaves := leavesOf(plain.Fields())
	declaredLeaves := leaves
	if declared != nil && len(leavesOf(declared.Fields())) == len(leaves) {
		declaredLeaves = leavesOf(declared.Fields())
	}
	for k := range leaves {
		var err error
		if leaves[k], err = trueLeaf(leaves[k], declaredLeaves[k].Type, pages, k); err != nil {
			return nil, err
		}
	}
	fields := withLeaves(plain.Fields(), leaves)
	for j, field := range fields {
		if metadataValue(field.Metadata, fieldIDKey) == "-1" { // the library's way to say none
			fields[j].Metadata = without(field.Metadata, fieldIDKey)
		}
	}
	var all arrow.Metadata
	if declared != nil {
		all = declared.Metadata()
	}
	for _, pair := range pages.MetaData().KeyValueMetadata() {
		all = with(all, pair.Key, pair.GetValue())
	}
	return arrow.NewSchema(fields, new(without(all, schemaKey))), nil
}

func trueLeaf(leaf arrow.Field, declared arrow.DataType, pages *file.Reader, k int) (_ arrow.Field, err error) {
	column := pages.MetaData().Schema.Column(k)
	name := spellLogical(column.LogicalType())
	if column.PhysicalType() == parquet.Types.Int96 {
		t := &arrow.TimestampType{TimeZone: "UTC"}
		if t.Unit, err = int96Unit(pages, k); err != nil {
			return leaf, err
		}
		leaf.Type = t
		name = int96Name
	}
	if name != "" {
		leaf.Metadata = with(leaf.Metadata, parquetTypeKey, name)
	}
	read, isTimestamp := leaf.Type.(*arrow.TimestampType)
	if t, ok := declared.(*arrow.TimestampType); ok && isTimestamp && read.TimeZone != "" {
		leaf.Type = &arrow.TimestampType{Unit: read.Unit, TimeZone: t.TimeZone}
	} else if arrow.TypeEqual(plainLeaf(arrow.Field{Type: declared}).Type, leaf.Type) {
		leaf.Type = declared
	}
	if _, ok := column.LogicalType().(schema.JSONLogicalType); ok && isText(leaf.Type) && leaf.Type.ID() != arrow.DICTIONARY {
		leaf.Type, err = extensions.NewJSONType(leaf.Type)
	}
	return leaf, err
}
