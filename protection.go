package impugen

import (
	"context"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/table"
)

// fitProtection finds what to withhold. For a shareable model it takes that out of
// the sample, and fits the codec again. It returns the cells to train on.
func (m *Model) fitProtection(sample *table.Table, cells method.Cells, shareable bool) (_ method.Cells, err error) {
	s, terms := &m.source, m.source.Codec.Terms()
	if s.Protection = protect.Fit(terms, sample); !shareable {
		return cells, nil
	}
	scrubbed := s.Protection.Scrub(*s.Codec.Schema(), terms, sample)
	if s.Codec, cells, err = codec.Fit(scrubbed, sample, codec.Options{GapPatterns: !s.ImputeOnly}); err != nil {
		return cells, err
	}
	s.Codec.Blur(cells, protect.Inner)
	s.Protection = s.Protection.Scrubbed(s.Codec.Terms(), sample)
	return cells, nil
}

// seal takes the last chance to learn whether a shareable model copies rows.
func (m *Model) seal(ctx context.Context, threads int) error {
	plan := m.source.Protection
	if !plan.Shareable || plan.Copies == nil {
		return nil
	}
	tally, err := m.runPilot(ctx, pilot{}, threads)
	plan.Seal(tally)
	return err
}

// A pilot is a few unprotected rows, which show how often the model copies real ones.
// They never depend on the caller's seed, so the parts of a table agree on them.
type pilot struct {
	sampler  string
	complete bool
}

const pilotRows, pilotSeed = 4 * method.BatchRows, 1 << 63

func (m *Model) runPilot(ctx context.Context, p pilot, threads int) (protect.Tally, error) {
	var drawn table.Table
	options := GenerateOptions{Rows: pilotRows, Sampler: p.sampler, Complete: p.complete, NoProtection: true, Seed: pilotSeed, Threads: threads}
	if _, err := m.Generate(ctx, &drawn, options); err != nil {
		return protect.Tally{}, err
	}
	return m.source.Protection.Tally(m.terms, drawn.Rows), nil
}

func (m *Model) quota(ctx context.Context, p pilot, threads int) (protect.Quota, error) {
	copies := m.source.Protection.Copies
	if !copies.Common() {
		return protect.FewCopies, nil
	}
	if known, ok := m.quotas.Load(p); ok {
		return known.(protect.Quota), nil
	}
	tally, err := m.runPilot(ctx, p, threads)
	quota := copies.Quota(tally)
	if err == nil {
		m.quotas.Store(p, quota)
	}
	return quota, err
}
