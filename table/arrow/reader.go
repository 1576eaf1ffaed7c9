package arrow

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/limit"
	"github.com/impugen/impugen/table/internal/typed"
)

// A Reader yields record batches as table batches, in bounded pieces. Nulls and NaNs are gaps.
type Reader struct {
	schema  *arrow.Schema
	columns []table.Column
	// next returns the next record batch, which is ours to keep, or io.EOF.
	next         func() (arrow.RecordBatch, error)
	sharedLevels bool
	budget       *budget
	totalRows    int64 // 0 if unknown
	close        func()

	record  arrow.RecordBatch
	used    int // rows of record
	offset  int
	started bool
	err     error
}

// NewReader reads from any source of record batches. It retains them, since each table batch refers to its own.
func NewReader(records array.RecordReader) (*Reader, error) {
	return newReader(records.Schema(), nextOf(records), new(budget))
}

func nextOf(records array.RecordReader) func() (arrow.RecordBatch, error) {
	return func() (arrow.RecordBatch, error) {
		if records.Next() {
			records.RecordBatch().Retain()
			return records.RecordBatch(), nil
		}
		if err := records.Err(); err != nil {
			return nil, err
		}
		return nil, io.EOF
	}
}

func newReader(schema *arrow.Schema, next func() (arrow.RecordBatch, error), b *budget) (*Reader, error) {
	if schema.NumFields() > limit.Columns {
		return nil, limit.ErrColumns
	}
	if schema.NumFields() == 0 {
		return nil, errors.New("the table has no columns")
	}
	r := &Reader{schema: schema, next: next, budget: b, close: func() {}}
	frame := pandasFrameOf(schema.Metadata())
	for _, field := range schema.Fields() {
		r.columns = append(r.columns, table.Column{
			Name:        field.Name,
			Type:        tableType(field.Type),
			Native:      native(frame.describe(field)),
			Categorical: field.Type.ID() == arrow.DICTIONARY || isEnum(field),
			Needs:       table.Needs{Offset: isZoned(field.Type)},
			RowLabels:   frame.labelsRows(field.Name),
		})
	}
	return r, nil
}

// Progress returns the fraction of the rows read so far, or -1 if their number is unknown.
func (r *Reader) Progress() float64 {
	if r.totalRows <= 0 {
		return -1
	}
	return float64(r.offset) / float64(r.totalRows)
}

// Close releases the file that a folder's Reader has open. Other Readers hold nothing.
func (r *Reader) Close() error {
	r.close()
	return nil
}

// Read returns the next batch, or io.EOF.
func (r *Reader) Read() (batch *table.Table, err error) {
	if r.err == nil {
		batch, r.err = r.read()
	}
	return batch, r.err
}

func (r *Reader) read() (_ *table.Table, err error) {
	defer recoverAs(&err, errDamaged.Error())
	for r.record == nil || r.used == int(r.record.NumRows()) {
		r.budget.spent.Store(0)
		r.record, err = r.next()
		r.used = 0
		if err == io.EOF && !r.started {
			r.record = emptyRecord(r.schema)
			break
		}
		if err != nil {
			return nil, r.explain(err)
		}
	}
	r.started = true
	return r.take()
}

func (r *Reader) explain(err error) error {
	switch {
	case r.budget.spent.Load() > maxBatchBytes:
		return errBatchSize
	case errors.Is(err, errDamaged) || errors.Is(err, limit.ErrCell):
		return err
	case err != io.EOF:
		return fmt.Errorf("after row %d, the data is damaged or of an unsupported type: %w", r.offset, err)
	case int64(r.offset) < r.totalRows:
		return fmt.Errorf("%w: it ends after %d of its %d rows", errDamaged, r.offset, r.totalRows)
	}
	return io.EOF
}

// take spells the next rows of the record batch in hand.
func (r *Reader) take() (*table.Table, error) {
	batch := &table.Table{Columns: slices.Clone(r.columns), Offset: r.offset}
	spellers := make([]func(int) string, len(r.columns))
	for j := range spellers {
		spellers[j] = speller(r.record.Column(j))
		batch.Columns[j].Levels = orderedLevels(r.record.Column(j))
	}
	start := r.used
	for bytes := 0; r.used < int(r.record.NumRows()) && !limit.BatchFull(len(batch.Rows), len(spellers), bytes); r.used++ {
		if err := r.checkSize(batch); err != nil {
			return nil, err
		}
		row := make([]string, len(spellers))
		for j, spell := range spellers {
			row[j] = spell(r.used)
		}
		size, err := typed.Add(batch, row)
		if err != nil {
			return nil, err
		}
		bytes += size
	}
	batch.Origin = &origin{record: r.record.NewSlice(int64(start), int64(r.used)), sharedLevels: r.sharedLevels}
	r.offset += len(batch.Rows)
	return batch, nil
}

// checkSize refuses the next row if it is past a limit, where spelling it could take all of memory.
func (r *Reader) checkSize(batch *table.Table) error {
	rowSize := 0
	for j, column := range r.record.Columns() {
		if kind := r.columns[j].Type; kind != table.Text && kind != table.Opaque {
			continue
		}
		size := leastSize(column, r.used, limit.CellBytes)
		if size > limit.CellBytes {
			return typed.At(batch, len(batch.Rows), j, limit.ErrCell)
		}
		rowSize += size
		if rowSize > limit.RowBytes {
			return fmt.Errorf("row %d: %w", batch.Offset+len(batch.Rows)+1, limit.ErrRow)
		}
	}
	return nil
}

func emptyRecord(schema *arrow.Schema) arrow.RecordBatch {
	var columns []arrow.Array
	for _, field := range schema.Fields() {
		columns = append(columns, array.MakeArrayOfNull(heap, field.Type, 0))
	}
	return array.NewRecordBatch(schema, columns, 0)
}
