package arrow

import (
	"fmt"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
)

// INT96 is how Spark, Hive and Impala store a timestamp: a day, and the nanoseconds since it began.
// The library reads it only as nanoseconds since 1970, which end in 2262, so it is read as bytes.

const int96Name = "INT96"

func isInt96(leaf arrow.Field) bool { return metadataValue(leaf.Metadata, parquetTypeKey) == int96Name }

// int96Unit is microseconds, which reach every year, unless a value of the column is finer.
func int96Unit(pages *file.Reader, column int) (arrow.TimeUnit, error) {
	values, definitions, repetitions := make([]parquet.Int96, scanValues), make([]int16, scanValues), make([]int16, scanValues)
	isFiner := func(value parquet.Int96) bool { return value.ToTime().Nanosecond()%1000 != 0 }
	for g := range pages.NumRowGroups() {
		chunk, err := pages.RowGroup(g).Column(column)
		if err != nil {
			return 0, err
		}
		for chunk.HasNext() {
			_, n, err := chunk.(*file.Int96ColumnChunkReader).ReadBatch(scanValues, values, definitions, repetitions)
			if err != nil || slices.ContainsFunc(values[:n], isFiner) {
				return arrow.Nanosecond, err
			}
		}
	}
	return arrow.Microsecond, nil
}

func fromInt96(values *array.FixedSizeBinary, t *arrow.TimestampType) (arrow.Array, error) {
	builder := array.NewTimestampBuilder(heap, t)
	for i := range values.Len() {
		if values.IsNull(i) {
			builder.AppendNull()
			continue
		}
		instant := parquet.Int96(values.Value(i)).ToTime()
		ticks, err := ticksOf(instant, t.Unit)
		if err != nil {
			return nil, fmt.Errorf("a column has both nanoseconds and the date %s, which no one type of timestamp holds", instant.Format(time.DateOnly))
		}
		builder.Append(ticks)
	}
	return builder.NewArray(), nil
}

// declareInt96 gives a leaf the one type that the library will write as INT96. Its values can keep their own unit.
func declareInt96(leaf arrow.Field) arrow.Field {
	if isInt96(leaf) {
		leaf.Type = arrow.FixedWidthTypes.Timestamp_ns
	}
	return leaf
}

// declaredRecord passes for a record batch of the schema that declareInt96 gave.
type declaredRecord struct {
	arrow.RecordBatch
	schema *arrow.Schema
}

func (r declaredRecord) Schema() *arrow.Schema { return r.schema }
