package impugen

import (
	"context"
	"errors"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

// maxDraws stops a mistyped count from filling a disk.
const maxDraws = 10_000

func checkDraws(draws int) error {
	switch {
	case draws == 1 || draws < 0:
		return fault.WithHint(fault.Usagef("multiple imputation needs at least 2 draws, not %d", draws),
			"20 is usual; for one drawn table, impute with --estimate draw")
	case draws > maxDraws:
		return fault.Usagef("the limit is %d draws, not %d", maxDraws, draws)
	}
	return nil
}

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
	long := &longWriter{dst: dst}
	for ; long.imp <= options.Draws; long.imp++ {
		im := &imputation{model: ready, ImputeOptions: options, dst: long, keepsGaps: long.imp == 0}
		im.Draw, long.id = options.Draw+max(long.imp-1, 0), options.Offset
		long.pass = im
		if long.imp > 0 {
			if err := data.Rewind(); err != nil {
				return nil, err
			}
		}
		if err := im.run(ctx, data); err != nil {
			return nil, err
		}
		if summary != nil && summary.Rows != im.rows {
			return nil, errors.New("the table changed between two draws")
		}
		summary = im.summary()
	}
	if ready != m {
		summary.Notes = append(summary.Notes, tunedNote(options.Draws))
	}
	summary.Notes = append(summary.Notes, long.notes()...)
	return summary, nil
}

// gapsOf lists the gaps that a draw would fill, each as a null.
func (im *imputation) gapsOf(batch *table.Table, start, end int) (gaps []fill) {
	for i, row := range batch.Rows[start:end] {
		for j, cell := range row {
			if im.binding.Fills(j) && im.binding.IsGap(j, cell) {
				gaps = append(gaps, fill{start + i, j, ""})
			}
		}
	}
	return gaps
}
