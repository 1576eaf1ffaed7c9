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
	batch   *frame
	i       int // the row in the batch
	rows    int // met since the source was opened
}

func (c *cursor) cell(j int) string { return c.batch.text(c.i, j) }
func (c *cursor) atGap(j int) bool  { return c.batch.isGap(c.i, j) }
func (c *cursor) values() []float64 { return c.batch.cells.Row(c.i) }

func (c *cursor) start() (err error) {
	c.batch, c.rows = nil, 0
	c.reader, err = c.Open()
	return err
}

// advance returns io.EOF after the last row.
func (c *cursor) advance(ctx context.Context, r *reading) error {
	for c.i++; c.batch == nil || c.i >= c.batch.rows(); c.i = 0 {
		batch, err := c.nextBatch(ctx, c.reader)
		if err == nil && c.layout == nil {
			c.layout, err = r.findLayout(input{batch, c.Name})
		}
		if err != nil {
			return err
		}
		c.batch = r.encode(c.layout, batch)
	}
	c.rows++
	return nil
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
			if err := open[k].advance(ctx, r.reading); err == io.EOF {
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
