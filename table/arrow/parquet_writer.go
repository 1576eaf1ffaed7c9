package arrow

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
)

// A row group is held in memory until it is written.
const (
	rowGroupBytes = 32 << 20
	rowGroupCells = 2 << 20
)

// NewParquetWriter writes Parquet with Snappy compression.
func NewParquetWriter(out io.Writer) *Writer {
	return &Writer{
		encoder: Encoder{uniqueNames: true},
		out:     bufio.NewWriterSize(out, writeBufferBytes),
		start:   startParquet,
	}
}

type parquetWriter struct {
	*pqarrow.FileWriter
	plain    *arrow.Schema // of the arrays that the library gets
	declared *arrow.Schema // what it is told of them
	cells    int64         // in the open row group
}

func startParquet(out io.Writer, schema *arrow.Schema) (_ recordWriter, err error) {
	schema = arrow.NewSchema(withoutListViews(schema.Fields()), new(schema.Metadata()))
	w := &parquetWriter{plain: arrow.NewSchema(mapLeaves(schema.Fields(), writtenLeaf), nil)}
	w.declared = arrow.NewSchema(mapLeaves(w.plain.Fields(), declareInt96), new(schema.Metadata()))
	properties := parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy), parquet.WithAllocator(heap))
	int96 := pqarrow.WithDeprecatedInt96Timestamps(slices.ContainsFunc(leavesOf(schema.Fields()), isInt96))
	if w.FileWriter, err = pqarrow.NewFileWriter(w.declared, out, properties, pqarrow.NewArrowWriterProperties(int96)); err != nil {
		return nil, fmt.Errorf("a column's type does not fit Parquet: %w", err)
	}
	fields := mapLeaves(schema.Fields(), func(leaf arrow.Field) arrow.Field {
		leaf.Metadata = without(leaf.Metadata, parquetTypeKey)
		return leaf
	})
	return w, w.AppendKeyValueMetadata(schemaKey, encodeSchema(arrow.NewSchema(fields, new(schema.Metadata()))))
}

func (w *parquetWriter) Write(record arrow.RecordBatch) error {
	if w.cells >= rowGroupCells || w.RowGroupTotalBytesWritten() >= rowGroupBytes {
		if err := w.NewBufferedRowGroupChecked(); err != nil {
			return err
		}
		w.cells = 0
	}
	w.cells += record.NumRows() * record.NumCols()
	plain, err := convertRecord(record, w.plain)
	if err != nil {
		return err
	}
	return w.WriteBuffered(declaredRecord{plain, w.declared})
}
