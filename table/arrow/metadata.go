package arrow

import (
	"encoding/json"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
)

const (
	schemaKey  = "ARROW:schema"
	fieldIDKey = "PARQUET:field_id"
)

// columnListKeys hold other programs' copies of the schema. These trust their copy,
// so they would not see a column that was added since.
var columnListKeys = []string{"org.apache.spark.sql.parquet.row.metadata", "parquet.avro.schema", "avro.schema", "iceberg.schema"}

func metadataValue(metadata arrow.Metadata, key string) string {
	value, _ := metadata.GetValue(key)
	return value
}

func with(metadata arrow.Metadata, key, value string) arrow.Metadata {
	others := without(metadata, key)
	return arrow.NewMetadata(append(others.Keys(), key), append(others.Values(), value))
}

func without(metadata arrow.Metadata, unwanted ...string) arrow.Metadata {
	return filter(metadata, func(key string) bool { return !slices.Contains(unwanted, key) })
}

func filter(metadata arrow.Metadata, keep func(key string) bool) arrow.Metadata {
	var keys, values []string
	for i, key := range metadata.Keys() {
		if keep(key) {
			keys = append(keys, key)
			values = append(values, metadata.Values()[i])
		}
	}
	return arrow.NewMetadata(keys, values)
}

// jsonText encodes a value that has no part that JSON lacks.
func jsonText(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
