package evaluate

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

// A cursor moves through the rows of a source, and holds one batch of them.
type cursor struct {
	Source
	*layout // from the first batch ever read
	reader  table.Reader
	waiting table.Table // rows that were read, and are not yet in a batch
	batch   *frame
	i       int // the row in the batch
	rows    int // met since the source was opened
}

func (c *cursor) cell(j int) string { return c.batch.text(c.i, j) }
func (c *cursor) atGap(j int) bool  { return c.batch.isGap(c.i, j) }
func (c *cursor) values() []float64 { return c.batch.cells.Row(c.i) }

func (c *cursor) start() (err error) {
	c.waiting.Rows, c.batch, c.rows = nil, nil, 0
	c.reader, err = c.Open()
	return err
}

// encodedCells bounds a cursor's batch, which takes several times the memory of its text.
const encodedCells = 1 << 14

// advance returns io.EOF after the last row.
func (c *cursor) advance(ctx context.Context, r *reading) error {
	c.i++
	for c.batch == nil || c.i >= c.batch.rows() {
		if err := c.refill(ctx, r); err != nil {
			return err
		}
		part := c.waiting
		count := min(len(part.Rows), 1+encodedCells/len(r.sources))
		part.Rows, c.waiting.Rows = part.Rows[:count], part.Rows[count:]
		c.batch, c.i = r.encode(c.layout, &part), 0
	}
	c.rows++
	return nil
}

// refill reads on if no row is waiting.
func (c *cursor) refill(ctx context.Context, r *reading) error {
	if len(c.waiting.Rows) > 0 {
		return nil
	}
	batch, err := c.nextBatch(ctx, c.reader)
	if err != nil {
		return err
	}
	c.waiting = table.Table{Columns: batch.Columns, Rows: batch.Rows, Dialect: batch.Dialect}
	if c.layout == nil {
		c.layout, err = r.findLayout(input{batch, c.Name})
	}
	return err
}

// eachRow reads the tables side by side, and calls visit with every cursor on the same row.
func (r *imputedRun) eachRow(ctx context.Context, visit func()) error {
	cursors := []*cursor{r.incomplete, r.filled}
	if r.truth != nil {
		cursors = append(cursors, r.truth)
	}
	for _, c := range cursors {
		if err := c.start(); err != nil {
			return err
		}
	}
	// Longer tables are read on after the shortest has ended, to count their rows.
	for open := slices.Clone(cursors); len(open) > 0; {
		for k := 0; k < len(open); k++ {
			err := open[k].advance(ctx, r.reading)
			if err == io.EOF {
				open = slices.Delete(open, k, k+1)
				k--
			} else if err != nil {
				return err
			}
		}
		if len(open) == len(cursors) {
			visit()
		}
	}
	return checkLengths(cursors)
}

func checkLengths(cursors []*cursor) error {
	first := cursors[0]
	for _, c := range cursors[1:] {
		if c.rows != first.rows {
			err := fmt.Errorf("%s has %s, but %s has %d", c.Name, english.Plural(c.rows, "row", ""), first.Name, first.rows)
			return fault.WithHint(err, "the tables must hold the same rows, in the same order")
		}
	}
	return nil
}
