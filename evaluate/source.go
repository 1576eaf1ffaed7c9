package evaluate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/reservoir"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// A Source is a table that is read several times, so that it need not fit in memory.
type Source struct {
	// Name is what errors call the table.
	Name string
	// Open starts a reading at the first row. The reading before it is over by then.
	Open func() (table.Reader, error)
}

func (t input) source() Source {
	return Source{t.name, func() (table.Reader, error) {
		if err := t.check(); err != nil {
			return nil, err
		}
		return t.Reader(), nil
	}}
}

// eachBatch reads the source once.
func (s Source) eachBatch(ctx context.Context, visit func(*table.Table) error) error {
	reader, err := s.Open()
	if err != nil {
		return err
	}
	for {
		batch, err := s.nextBatch(ctx, reader)
		if err == io.EOF {
			return nil
		}
		if err == nil {
			err = visit(batch)
		}
		if err != nil {
			return err
		}
	}
}

func (s Source) nextBatch(ctx context.Context, reader table.Reader) (*table.Table, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	batch, err := reader.Read()
	if err != nil {
		return nil, err
	}
	if err := batch.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	return batch, nil
}

// A sampleSize gives the limits of a sample of a table with so many columns.
type sampleSize func(columns int) reservoir.Limits

// boundedSample is half a million cells, within 1,000 to 100,000 rows.
func boundedSample(columns int) reservoir.Limits {
	rows := min(max(500_000/max(columns, 1), 1000), 100_000)
	return reservoir.Limits{Rows: rows, Cells: math.MaxInt, Bytes: 32 << 20}
}

func everyRow(int) reservoir.Limits {
	return reservoir.Limits{Rows: math.MaxInt, Cells: math.MaxInt, Bytes: math.MaxInt}
}

// learnFrom learns the columns from a sample of a source. It returns the sample, and where its rows stand in the table.
func learnFrom(ctx context.Context, s Source, size sampleSize, options Options) (_ *reading, _ *frame, numbers []int, err error) {
	var rows *reservoir.Reservoir
	sample := new(table.Table)
	err = s.eachBatch(ctx, func(batch *table.Table) error {
		if rows == nil {
			rows = reservoir.New(options.Seed, size(len(batch.Columns)))
			sample.Columns, sample.Dialect = slices.Clone(batch.Columns), batch.Dialect
		}
		rows.Add(batch.Rows)
		return nil
	})
	if err != nil {
		return nil, nil, nil, err
	}
	if rows != nil {
		sample.Rows, numbers = rows.Sample()
	}
	r, f, err := newReading(input{sample, s.Name}, options)
	cell, ok := errors.AsType[*schema.CellError](err)
	if ok && cell.Row > 0 {
		cell.Row = numbers[cell.Row-1] + 1
		err = fault.WithHint(fmt.Errorf("%s: %w", s.Name, cell), "%s", fault.Hint(err))
	}
	return r, f, numbers, err
}
