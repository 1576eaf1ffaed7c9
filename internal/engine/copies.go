package engine

import (
	"context"
	"errors"

	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/table"
)

// A copyTrial is a few unprotected rows, which show how often the model copies real ones.
type copyTrial struct {
	sampler  string
	complete bool
}

// A trial never depends on the caller's seed, so the parts of a table agree on it.
const trialRows, trialSeed = 4 * method.BatchRows, 1 << 63

func (m *Model) countCopies(ctx context.Context, trial copyTrial, threads int) (protect.Tally, error) {
	var drawn table.Table
	options := GenerateOptions{Rows: trialRows, Sampler: trial.sampler, Complete: trial.complete, NoProtection: true, Seed: trialSeed, Threads: threads}
	if _, err := m.Generate(ctx, &drawn, options); err != nil && !errors.Is(err, errNoMoreGroups) {
		return protect.Tally{}, err
	}
	return m.source.Protection.Tally(m.terms, drawn.Rows), nil
}

// quota is the share of its copies that a generation may keep. The model remembers it.
func (m *Model) quota(ctx context.Context, trial copyTrial, threads int) (protect.Quota, error) {
	copies := m.source.Protection.Copies
	if !copies.Common() {
		return protect.FewCopies, nil
	}
	if known, ok := m.quotas.Load(trial); ok {
		return known.(protect.Quota), nil
	}
	tally, err := m.countCopies(ctx, trial, threads)
	if err != nil {
		return protect.Quota{}, err
	}
	quota := copies.Quota(tally)
	m.quotas.Store(trial, quota)
	return quota, nil
}

// dropFingerprints takes the last chance to learn whether a shareable model copies rows.
func (m *Model) dropFingerprints(ctx context.Context, threads int) error {
	plan := m.source.Protection
	if !plan.Shareable || plan.Copies == nil {
		return nil
	}
	tally, err := m.countCopies(ctx, copyTrial{}, threads)
	plan.DropFingerprints(tally)
	return err
}
