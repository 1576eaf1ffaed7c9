package arrow

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/impugen/impugen/table/internal/limit"
)

const (
	notParquet = "it is not a Parquet file, or it is damaged"
	// A row group is held in memory until it is written.
	rowGroupBytes = 32 << 20
	rowGroupCells = 2 << 20
)

// NewParquetReader reads a Parquet file a few pages at a time.
func NewParquetReader(source io.ReaderAt, size int64) (_ *Reader, err error) {
	defer recoverAs(&err, notParquet)
	b := new(budget)
	properties := parquet.NewReaderProperties(b)
	properties.BufferedStreamEnabled = true
	pages, err := file.NewParquetReader(io.NewSectionReader(source, 0, size), file.WithReadProps(properties))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", notParquet, err)
	}
	columns, err := pqarrow.NewFileReader(pages, pqarrow.ArrowReadProperties{BatchSize: batchRows(pages)}, b)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", notParquet, err)
	}
	schema, err := readableSchema(columns)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", notParquet, err)
	}
	r, err := newReader(schema, (&rowGroups{columns: columns, schema: schema}).next, b)
	if err == nil {
		r.totalRows = pages.NumRows()
	}
	return r, err
}

// batchRows takes fewer rows at a time where they are long.
func batchRows(pages *file.Reader) int64 {
	rows := int64(limit.BatchRows(pages.MetaData().Schema.Root().NumFields()))
	for g := range pages.NumRowGroups() {
		group := pages.MetaData().RowGroup(g)
		rows = min(rows, group.NumRows()*rowGroupBytes/max(1, group.TotalByteSize())+1)
	}
	return max(1, rows)
}

// rowGroups reads one row group after another, so that no batch mixes two dictionaries.
type rowGroups struct {
	columns *pqarrow.FileReader
	schema  *arrow.Schema
	opened  int
	current func() (arrow.RecordBatch, error)
}

func (g *rowGroups) next() (arrow.RecordBatch, error) {
	for {
		if g.current != nil {
			if record, err := g.current(); err == nil {
				return recast(record, g.schema), nil
			} else if err != io.EOF {
				return nil, err
			}
		}
		if g.opened == g.columns.ParquetReader().NumRowGroups() {
			return nil, io.EOF
		}
		records, err := g.columns.GetRecordReader(context.Background(), nil, []int{g.opened})
		if err != nil {
			return nil, err
		}
		g.opened, g.current = g.opened+1, nextOf(records)
	}
}

// NewParquetWriter writes Parquet with Snappy compression.
func NewParquetWriter(out io.Writer) *Writer {
	return &Writer{
		encoder: Encoder{uniqueNames: true},
		out:     bufio.NewWriterSize(out, writeBufferBytes),
		start:   startParquet,
	}
}

func startParquet(out io.Writer, schema *arrow.Schema) (recordWriter, error) {
	storage, changed := storageSchema(schema)
	var options []pqarrow.WriterOption
	if !changed {
		options = append(options, pqarrow.WithStoreSchema())
	}
	properties := parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy), parquet.WithAllocator(heap))
	w, err := pqarrow.NewFileWriter(storage, out, properties, pqarrow.NewArrowWriterProperties(options...))
	if err != nil {
		return nil, fmt.Errorf("a column's type does not fit Parquet: %w", err)
	}
	if changed {
		err = w.AppendKeyValueMetadata(schemaKey, encodeSchema(schema))
	}
	return &parquetWriter{FileWriter: w, storage: storage}, err
}

type parquetWriter struct {
	*pqarrow.FileWriter
	storage *arrow.Schema
	cells   int64 // in the open row group
}

func (w *parquetWriter) Write(record arrow.RecordBatch) error {
	if w.cells >= rowGroupCells || w.RowGroupTotalBytesWritten() >= rowGroupBytes {
		if err := w.NewBufferedRowGroupChecked(); err != nil {
			return err
		}
		w.cells = 0
	}
	w.cells += record.NumRows() * record.NumCols()
	return w.WriteBuffered(recast(record, w.storage))
}
