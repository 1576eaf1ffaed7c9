package arrow

import (
	"context"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/impugen/impugen/table/internal/limit"
)

const notParquet = "it is not a Parquet file, or it is damaged"

// NewParquetReader reads a Parquet file a few pages at a time.
func NewParquetReader(source io.ReaderAt, size int64) (*Reader, error) {
	b := new(budget)
	f, err := openParquet(io.NewSectionReader(source, 0, size), b)
	if err != nil {
		return nil, err
	}
	r, err := newReader(f.schema, f.next, b)
	if err == nil {
		r.totalRows = f.footer.NumRows
	}
	return r, err
}

// parquetFile reads one row group after another, so that no batch mixes two dictionaries.
type parquetFile struct {
	source  *io.SectionReader
	footer  *metadata.FileMetaData
	columns *pqarrow.FileReader
	schema  *arrow.Schema
	opened  int // row groups
	offset  int // the rows in them
	current func() (arrow.RecordBatch, error)
}

func openParquet(source *io.SectionReader, b *budget) (f *parquetFile, err error) {
	defer recoverAs(&err, notParquet)
	properties := parquet.NewReaderProperties(b)
	properties.BufferedStreamEnabled = true
	pages, err := file.NewParquetReader(source, file.WithReadProps(properties))
	if err != nil {
		return nil, unreadable(notParquet, err)
	}
	f = &parquetFile{source: source, footer: pages.MetaData()}
	if f.footer.Schema.Root().NumFields() > limit.Columns {
		return nil, limit.ErrColumns
	}
	if err := f.readTypes(pages, properties); err != nil {
		return nil, unreadable(notParquet, err)
	}
	return f, nil
}

func (f *parquetFile) readTypes(pages *file.Reader, properties *parquet.ReaderProperties) error {
	var declared *arrow.Schema
	if text := f.footer.KeyValueMetadata().FindValue(schemaKey); text != nil {
		var err error
		if declared, err = decodeSchema(*text); err != nil {
			return err
		}
	}
	footer, err := plainFooter(f.footer, declared)
	if err != nil {
		return err
	}
	plainPages, err := file.NewParquetReader(f.source, file.WithReadProps(properties), file.WithMetadata(footer))
	if err != nil {
		return err
	}
	f.columns, err = pqarrow.NewFileReader(plainPages, pqarrow.ArrowReadProperties{BatchSize: batchRows(footer)}, properties.Allocator())
	if err != nil {
		return err
	}
	plain, err := f.columns.Schema()
	if err != nil {
		return err
	}
	f.schema, err = trueSchema(plain, declared, pages)
	return err
}

// batchRows takes fewer rows at a time where they are long.
func batchRows(footer *metadata.FileMetaData) int64 {
	const valueBytes = 8 // unpacked, however well the values compress
	rows := int64(limit.BatchRows(footer.Schema.Root().NumFields()))
	for _, group := range footer.RowGroups {
		values := int64(0)
		for _, chunk := range group.Columns {
			values += chunk.GetMetaData().GetNumValues()
		}
		if group.NumRows > 0 {
			rows = min(rows, group.NumRows*rowGroupBytes/max(1, group.TotalByteSize, values*valueBytes)+1)
		}
	}
	return max(1, rows)
}

func (f *parquetFile) next() (arrow.RecordBatch, error) {
	for {
		if f.current != nil {
			record, err := f.current()
			if err == nil {
				return convertRecord(record, f.schema)
			}
			if err != io.EOF {
				return nil, err
			}
		}
		if f.opened == len(f.footer.RowGroups) {
			return nil, io.EOF
		}
		if err := f.openGroup(); err != nil {
			return nil, err
		}
	}
}

func (f *parquetFile) openGroup() error {
	group := f.columns.ParquetReader().RowGroup(f.opened)
	if err := verifyChecksums(f.source, group.MetaData()); err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	if err := checkLists(group, f.offset); err != nil {
		return err
	}
	records, err := f.columns.GetRecordReader(context.Background(), nil, []int{f.opened})
	if err != nil {
		return err
	}
	f.current = nextOf(records)
	f.opened++
	f.offset += int(group.NumRows())
	return nil
}
