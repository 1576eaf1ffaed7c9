package impugen

import (
	"cmp"
	"container/heap"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// sampleLimits bound what a fit holds in memory.
type sampleLimits struct{ rows, cells, bytes int }

var fitLimits = sampleLimits{rows: 500_000, cells: 10_000_000, bytes: 128 << 20}

const maxColumns = 2000

// A sample is all of a table's rows, or a uniform sample of them, in their order.
type sample struct {
	table.Table
	total   int   // rows in the whole table
	numbers []int // where each row stands in the whole table, from 0

	rules, dropped []string // as the options and the schema file give them
}

func (s *sample) whole() bool { return len(s.Rows) == s.total }

// locate makes an error about a cell of the sample give its row in the whole table.
func (s *sample) locate(err error) error {
	if cell, ok := errors.AsType[*schema.CellError](err); ok && cell.Row > 0 {
		cell.Row = s.numbers[cell.Row-1] + 1
	}
	return err
}

// takeSample reads data to its end. A sample also has the first and last rows,
// which hold the extremes of a counter or a sorted date.
func takeSample(ctx context.Context, data table.Reader, seed uint64, limits sampleLimits) (*sample, error) {
	s, r := new(sample), reservoir{limits: limits, threshold: math.MaxUint64}
	var first, last sampledRow
	for {
		batch, err := readBatch(ctx, data, s.Columns)
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		if s.Columns == nil {
			s.Columns, s.Dialect = slices.Clone(batch.Columns), batch.Dialect
		}
		for _, cells := range batch.Rows {
			last = sampledRow{s.total, random.Key(seed, uint64(s.total)), cells}
			if s.total == 0 {
				first = last
			}
			r.offer(last)
			s.total++
		}
	}
	if s.total > 0 {
		s.keep(append(r.rows, first, last))
	}
	return s, nil
}

func (s *sample) keep(rows []sampledRow) {
	slices.SortFunc(rows, func(a, b sampledRow) int { return cmp.Compare(a.number, b.number) })
	for _, row := range slices.CompactFunc(rows, func(a, b sampledRow) bool { return a.number == b.number }) {
		s.Rows, s.numbers = append(s.Rows, row.cells), append(s.numbers, row.number)
	}
}

// readBatch checks what a caller's own Reader may get wrong. columns are nil for the first batch.
func readBatch(ctx context.Context, data table.Reader, columns []table.Column) (*table.Table, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	batch, err := data.Read()
	switch {
	case err == io.EOF && columns == nil, err == nil && len(batch.Columns) == 0:
		return nil, errors.New("the table has no columns")
	case err != nil:
		return nil, err
	case len(batch.Columns) > maxColumns:
		return nil, fmt.Errorf("the table has %d columns, and the limit is %d", len(batch.Columns), maxColumns)
	case columns != nil && !slices.EqualFunc(columns, batch.Columns, func(a, b table.Column) bool { return a.Name == b.Name }):
		return nil, errors.New("a batch has other columns than the first")
	}
	return batch, batch.Check()
}

type sampledRow struct {
	number   int
	priority uint64
	cells    []string
}

func (r sampledRow) bytes() (n int) {
	for _, cell := range r.cells {
		n += len(cell)
	}
	return n
}

// A reservoir keeps the rows of lowest priority that fit its limits. It is a
// heap with the highest on top. Long rows are as likely to stay as short ones.
type reservoir struct {
	limits    sampleLimits
	rows      []sampledRow
	bytes     int
	threshold uint64 // the lowest priority that was ever turned out
}

func (r *reservoir) offer(row sampledRow) {
	if row.priority > r.threshold {
		return
	}
	heap.Push(r, row)
	for len(r.rows) > r.limits.rows || len(r.rows)*len(row.cells) > r.limits.cells || r.bytes > r.limits.bytes {
		r.threshold = heap.Pop(r).(sampledRow).priority
	}
}

func (r *reservoir) Len() int           { return len(r.rows) }
func (r *reservoir) Less(i, j int) bool { return r.rows[i].priority > r.rows[j].priority }
func (r *reservoir) Swap(i, j int)      { r.rows[i], r.rows[j] = r.rows[j], r.rows[i] }

func (r *reservoir) Push(x any) {
	row := x.(sampledRow)
	r.rows, r.bytes = append(r.rows, row), r.bytes+row.bytes()
}

func (r *reservoir) Pop() any {
	last := len(r.rows) - 1
	row := r.rows[last]
	r.rows, r.bytes = slices.Delete(r.rows, last, last+1), r.bytes-row.bytes()
	return row
}
