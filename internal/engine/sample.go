package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/impugen/impugen/internal/reservoir"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// fitLimits bound what a fit holds in memory.
var fitLimits = reservoir.Limits{Rows: 500_000, Cells: 10_000_000, Bytes: 128 << 20}

const maxColumns = 2000

// A sample is all of a table's rows, or a uniform sample of them, in their order.
type sample struct {
	table.Table
	total   int            // rows in the whole table
	numbers []int          // where each row stands in the whole table, from 0
	highest []highestCells // of the whole table, by column
}

func (s *sample) whole() bool { return len(s.Rows) == s.total }

// locate makes an error about a cell of the sample give its row in the whole table.
func (s *sample) locate(err error) error {
	cell, ok := errors.AsType[*schema.CellError](err)
	if ok && cell.Row > 0 {
		cell.Row = s.numbers[cell.Row-1] + 1
	}
	return err
}

// takeSample reads data to its end. Its regrouping may be nil.
func takeSample(ctx context.Context, data table.Reader, seed uint64, limits reservoir.Limits, regroup regrouping) (*sample, error) {
	s, r := new(sample), reservoir.New(seed, limits)
	if regroup != nil {
		r.Regroup = func(rows [][]string) reservoir.Together {
			return regroup(&table.Table{Columns: s.Columns, Dialect: s.Dialect, Rows: rows})
		}
	}
	for {
		batch, err := readBatch(ctx, data, s.Columns)
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		if s.Columns == nil {
			s.Columns, s.Dialect = slices.Clone(batch.Columns), batch.Dialect
			s.highest = make([]highestCells, len(s.Columns))
		}
		r.Add(batch.Rows)
		for _, row := range batch.Rows {
			for j, cell := range row {
				s.highest[j].offer(cell)
			}
		}
	}
	s.total = r.Total
	s.Rows, s.numbers = r.Sample()
	return s, nil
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
