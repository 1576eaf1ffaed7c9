package engine

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/table"
)

// ampleValues are enough of a column to tune on, however many the fit had.
const ampleValues = 10_000

// WithReplicas returns a copy of the model with a replica for each draw, tuned on resamples of data.
func (m *Model) WithReplicas(ctx context.Context, data table.Reader, options ImputeOptions) (*Model, error) {
	if m.network == nil || options.Draws == 0 {
		return m, nil
	}
	if _, ok := m.network.(method.Tunable); !ok {
		return nil, m.tooFewReplicas(options.Draws, "the method %s makes them only in a fit", m.Method.Name)
	}
	learned, err := m.tuningValues(ctx, data, options)
	if err != nil {
		return nil, err
	}
	tuned := &Model{source: m.source, Method: m.Method, network: m.network, Training: m.Training}
	tuned.source.Privacy = nil // the replicas learn from data, outside any budget
	if err := cmp.Or(tuned.compile(), tuned.relate()); err != nil {
		return nil, err
	}
	for k, part := range m.parts() {
		tuned.parts()[k].network = part.network
	}
	plan := method.Options{Seed: options.Seed, Threads: ThreadCount(options.Threads), Progress: options.Progress}
	if err := tuned.replicateParts(ctx, learned, options.Draws, plan); err != nil {
		return nil, err
	}
	return tuned, nil
}

// tuningValues encodes a sample of data. Its gap flags stay unknown, as they are in filling.
func (m *Model) tuningValues(ctx context.Context, data table.Reader, options ImputeOptions) ([]encoded.Data, error) {
	rows, err := takeSample(ctx, data, options.Seed, fitLimits, m.findRelatives)
	if err != nil {
		return nil, err
	}
	binding, err := m.source.Codec.Bind(&rows.Table)
	if err != nil {
		return nil, err
	}
	values := encoded.NewCells(len(rows.Rows), len(m.source.Codec.Columns()))
	tally := make(codec.Tally, len(rows.Columns))
	binding.Encode(&rows.Table, 0, len(rows.Rows), values, make([]bool, len(values.Values)), tally)
	fitted := m.source.Codec.Schema()
	for j, column := range rows.Columns {
		if !binding.Fills(j) {
			continue
		}
		known := len(rows.Rows) - tally[j].Gaps
		needed := min((fitted.Rows-fitted.Columns[binding.Source(j)].Gaps+1)/2, ampleValues)
		if known < needed {
			return nil, m.tooFewReplicas(options.Draws, "tuning them needs %s values of %q, where this table has %s",
				humanize.Comma(int64(needed)), column.Name, humanize.Comma(int64(known)))
		}
	}
	return m.tuningData(ctx, binding.Terms(), rows.Rows, values, options)
}

func (m *Model) tooFewReplicas(draws int, whyNotTuned string, args ...any) error {
	err := fmt.Errorf("%d draws need a replica each, or pooled intervals would be too narrow; the model has %d, and %s",
		draws, len(m.replicas), fmt.Sprintf(whyNotTuned, args...))
	return fault.WithHint(err, "fit the model with %v", fault.FitDraws.With(draws))
}

// readyForDraws returns a model with the replicas that the draws of data need, and rewinds data.
func (m *Model) readyForDraws(ctx context.Context, data rewinder, options ImputeOptions) (*Model, error) {
	if m.network == nil || len(m.replicas) >= min(options.Draws, maxReplicas) {
		return m, nil
	}
	gapColumns, err := m.GapColumns(ctx, data)
	if err != nil {
		return nil, err
	}
	if err := data.Rewind(); err != nil || len(gapColumns) == 0 {
		return m, err
	}
	if options.Offset > 0 || options.Key != "" {
		return nil, m.tooFewReplicas(options.Draws, "the parts of a table cannot each tune their own")
	}
	tuned, err := m.WithReplicas(ctx, data, options)
	if err != nil {
		return nil, err
	}
	tuned.source.Privacy = m.source.Privacy // for the summary; this copy is never saved
	return tuned, data.Rewind()
}
