package table

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/impugen/impugen/table/internal/limit"
)

// joined is the Origin of a table that was put together from batches.
type joined []part

type part struct {
	origin any
	rows   int
}

// ReadAll reads every batch into one table, which can still be written back exactly.
func ReadAll(r Reader) (*Table, error) {
	whole := new(Table)
	if err := Copy(whole, r); err != nil {
		return nil, err
	}
	return whole, nil
}

// Copy writes every batch of r to w.
func Copy(w Writer, r Reader) error {
	for {
		batch, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = w.Write(batch)
		}
		if err != nil {
			return err
		}
	}
}

// Write appends a batch, so that an empty table is a Writer that collects in memory.
// The table takes over the batch's rows.
func (t *Table) Write(batch *Table) error {
	if t.Columns == nil {
		t.Columns, t.Dialect, t.Offset = slices.Clone(batch.Columns), batch.Dialect, batch.Offset
	}
	if len(batch.Columns) != len(t.Columns) {
		return fmt.Errorf("a batch of %d columns cannot join a table of %d", len(batch.Columns), len(t.Columns))
	}
	if t.Origin != nil || batch.Origin != nil {
		t.Origin = append(t.parts(), batch.parts()...)
	}
	start := len(t.Rows)
	t.Rows = append(t.Rows, batch.Rows...)
	for column, marks := range batch.filled {
		for row, filled := range marks {
			if filled {
				t.Fill(start+row, column, batch.Rows[row][column])
			}
		}
	}
	return nil
}

// parts returns the runs of rows that share an origin.
func (t *Table) parts() joined {
	parts, ok := t.Origin.(joined)
	if !ok && (t.Origin != nil || len(t.Rows) > 0) {
		return joined{{t.Origin, len(t.Rows)}}
	}
	rows := 0
	for _, p := range parts {
		rows += p.rows
	}
	if rows != len(t.Rows) { // rows came or went, so the origins no longer line up
		return joined{{nil, len(t.Rows)}}
	}
	return parts
}

// Batches yields the table in the batches that it was read in, each with its own
// Origin. There is at least one. They share the table's rows, and are for reading.
func (t *Table) Batches() iter.Seq[*Table] {
	return func(yield func(*Table) bool) {
		parts, start := t.parts(), 0
		if len(parts) == 0 {
			parts = joined{{}}
		}
		for _, p := range parts {
			for end, more := start+p.rows, true; more; more = start < end {
				stop := end
				if p.origin == nil {
					stop = min(end, start+limit.BatchRows(len(t.Columns)))
				}
				if !yield(t.slice(start, stop, p.origin)) {
					return
				}
				start = stop
			}
		}
	}
}

func (t *Table) slice(start, end int, origin any) *Table {
	batch := &Table{Columns: t.Columns, Rows: t.Rows[start:end:end], Offset: t.Offset + start, Dialect: t.Dialect, Origin: origin}
	for _, marks := range t.filled {
		batch.filled = append(batch.filled, marks[min(start, len(marks)):min(end, len(marks))])
	}
	return batch
}

// Clone returns a copy that can be filled without changing t.
func (t *Table) Clone() *Table {
	clone := *t
	clone.Columns, clone.Rows, clone.filled = slices.Clone(t.Columns), cloneEach(t.Rows), cloneEach(t.filled)
	if parts, ok := t.Origin.(joined); ok {
		clone.Origin = slices.Clip(parts)
	}
	return &clone
}

func cloneEach[T any](lists [][]T) [][]T {
	clones := slices.Clone(lists)
	for i, list := range clones {
		clones[i] = slices.Clone(list)
	}
	return clones
}

// Reader returns a Reader of the table. Its batches are copies: filling them leaves t as it is.
func (t *Table) Reader() Reader {
	return &memoryReader{slices.Collect(t.Batches())}
}

type memoryReader struct{ batches []*Table }

func (r *memoryReader) Read() (*Table, error) {
	if len(r.batches) == 0 {
		return nil, io.EOF
	}
	batch := r.batches[0]
	r.batches = r.batches[1:]
	return batch.Clone(), nil
}

// Check reports a row that does not have one cell for each column.
func (t *Table) Check() error {
	for i, row := range t.Rows {
		if len(row) != len(t.Columns) {
			return fmt.Errorf("row %d has %d cells, but the table has %d columns", t.Offset+i+1, len(row), len(t.Columns))
		}
	}
	return nil
}
