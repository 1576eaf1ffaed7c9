package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

type rewinder interface {
	table.Reader
	Rewind() error
}

// heldTable rewinds a table that could be read only once.
type heldTable struct {
	table.Reader
	whole *table.Table
}

func (h *heldTable) Rewind() error {
	h.Reader = h.whole.Reader()
	return nil
}

// imputeDraws writes mice's long form: the table with its gaps, then each completed copy.
func (m *Model) imputeDraws(ctx context.Context, dst table.Writer, src table.Reader, options ImputeOptions) (summary *Summary, err error) {
	data, rewinds := src.(rewinder)
	if !rewinds {
		whole, err := table.ReadAll(src)
		if err != nil {
			return nil, err
		}
		data = &heldTable{whole.Reader(), whole}
	}
	ready, err := m.readyForDraws(ctx, data, options)
	if err != nil {
		return nil, err
	}
	long, shifted := &longWriter{dst: dst}, shiftCounts{}
	for completed := range options.Draws + 1 {
		long.pass = &imputation{ImputeOptions: options, model: ready, dst: long, completed: completed, shifted: shifted}
		long.pass.Draw = options.Draw + max(completed-1, 0)
		long.id = options.Offset
		if completed > 0 {
			if err := data.Rewind(); err != nil {
				return nil, err
			}
		}
		latest, err := long.pass.run(ctx, data)
		if err != nil {
			return nil, err
		}
		if summary != nil && summary.Rows != latest.Rows {
			return nil, errors.New("the table changed between two draws")
		}
		summary = latest
	}
	if ready != m {
		summary.note("the model has too few replicas for these draws, so they were tuned on this table", "fit with %v to store them", fault.FitDraws.With(options.Draws))
	}
	for _, name := range long.ambiguous {
		summary.note(fmt.Sprintf("column %q has the value %s, which is also how the long form spells a gap in CSV", name, gapInR), "write .parquet to keep the two apart")
	}
	return summary, nil
}

// gapsAsNulls lists the gaps of a chunk that a draw would fill.
func gapsAsNulls(c *chunk, binding *codec.Binding) (gaps []fill) {
	for i := c.start; i < c.end; i++ {
		for j, cell := range c.batch.Rows[i] {
			if binding.Fills(j) && binding.IsGap(j, cell) {
				gaps = append(gaps, fill{row: i, column: j})
			}
		}
	}
	return gaps
}
