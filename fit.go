package impugen

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// FitOptions steer [Fit].
type FitOptions struct {
	Columns ColumnOptions
	// Method is a name from [Methods].
	Method string
	// Effort is "fast", "default" or "best".
	Effort string
	// Steps, if positive, is the most training steps to plan for.
	Steps int
	// Time, if positive, is how long to train. It alone makes a fit vary
	// between runs; [Training.Budget] gives the Steps that repeat it.
	Time time.Duration
	// Settings are the method's own, for experiments. Their names may change.
	Settings map[string]string

	// Sampler prepares the model for generating with that sampler, as "dmr" needs.
	Sampler string
	// Generate, if set, is checked before training starts, so that a condition that cannot hold fails at once.
	Generate *GenerateOptions
	// Estimate says that the model will only impute, with that estimate.
	// It then does not learn how gaps depend on other columns.
	Estimate string
	// OwnGapsOnly says that the model will only impute the very table that it
	// is fitted on. If that has no gap to fill, nothing is trained.
	OwnGapsOnly bool
	// Draws, if 2 or more, also fits a replica of the network to a bootstrap resample
	// for each of so many draws, up to 100. Draws then carry the model's own uncertainty.
	Draws int
	// Shareable keeps every value that fewer than five people have, and the fingerprints of rows, out
	// of the model, which then cannot impute with them either. It is not differential privacy.
	Shareable bool

	Seed uint64
	// Threads defaults to all cores.
	Threads int
	// Described, if set, is told what the columns were taken for, before training starts.
	Described func(*Description)
	// Progress, if set, is called as training goes on, from one goroutine at a time.
	Progress func(Progress)
}

// Progress is a moment in a fit. Steps may change as validation decides when to stop.
type Progress struct {
	Step, Steps int
	Loss        float64
}

// minRows is the fewest rows from which anything can be learned.
const minRows = 2

// Fit trains a model on a table, which may have gaps. It reads data once, and
// learns from a sample if there are over 500,000 rows, 10 million cells or 128 MiB.
func Fit(ctx context.Context, data table.Reader, options FitOptions) (_ *Model, err error) {
	defer fault.Recover(&err)
	chosen, plan, err := options.resolve()
	if err = cmp.Or(err, kernel.Check()); err != nil {
		return nil, err
	}
	rows, s, err := survey(ctx, data, options.Columns, options.Seed)
	if err != nil {
		return nil, err
	}
	idle := options.OwnGapsOnly && rows.whole() && !slices.ContainsFunc(s.Columns, hasGapsToFill)
	if rows.total == 0 || rows.total < minRows && !idle {
		return nil, fmt.Errorf("a fit needs at least %d rows, and the table has %d", minRows, rows.total)
	}
	m := &Model{method: chosen, source: source{Rows: rows.total, Dialect: rows.Dialect, ImputeOnly: options.imputeOnly(), KeysByValues: true}}
	cells, err := m.fitSource(s, rows, options, &plan)
	if err != nil {
		return nil, err
	}
	if !idle && len(m.columns) > 0 {
		if m.network, m.training, err = chosen.Fit(ctx, m.columns, cells, plan); err != nil {
			return nil, err
		}
		if err := m.fitReplicas(ctx, cells, options.Draws, plan); err != nil {
			return nil, err
		}
	}
	if err := m.seal(ctx, options.Threads); err != nil {
		return nil, err
	}
	return m, nil
}

// fitSource learns all but the network, and returns the cells to train on.
func (m *Model) fitSource(s *schema.Schema, rows *sample, options FitOptions, plan *method.Options) (cells encoded.Cells, err error) {
	coding := codec.Options{GapPatterns: !m.source.ImputeOnly}
	m.source.Codec, cells, err = codec.Fit(s, &rows.Table, coding)
	if err != nil {
		return cells, rows.locate(err)
	}
	study, err := protect.Examine(m.source.Codec.Terms(), &rows.Table)
	if err != nil {
		return cells, err
	}
	m.source.Protection = study.Plan
	told := *m.source.Codec.Schema()
	if !m.source.ImputeOnly { // these notes may be passed on with the rows
		told.Notes = study.Censor(told.Notes)
	}
	description := describe(&told, rows.total)
	description.Protection = describeProtection(study.Plan, m.source.Codec.Terms(), s.Rows)
	var shared func(rows []int) bool
	if options.Shareable {
		scrubbed, err := study.Scrub(told, coding)
		if err != nil {
			return cells, err
		}
		m.source.Codec, m.source.Protection = scrubbed.Codec, scrubbed.Plan
		cells, rows.Rows = scrubbed.Cells, scrubbed.Rows
		shared, plan.Units = study.Shared, study.Units()
	}
	var notes []schema.Note
	m.source.Rules, notes, err = fitRules(m.source.Codec, rows, shared)
	if err != nil {
		return cells, err
	}
	description.addRules(m.source.Rules, notes)
	if options.Described != nil {
		options.Described(description)
	}
	err = m.compile()
	if err == nil && options.Generate != nil {
		_, err = m.newGeneration(*options.Generate)
	}
	return cells, err
}

func hasGapsToFill(c schema.Column) bool { return c.Gaps > 0 && c.WhyUnfilled() == "" }

func (o FitOptions) imputeOnly() bool { return o.Estimate != "" || o.OwnGapsOnly }

var efforts = map[string]method.Effort{"": method.Default, "fast": method.Fast, "default": method.Default, "best": method.Best}

// Check reports the options that are wrong whatever the table.
func (o FitOptions) Check() error {
	_, _, err := o.resolve()
	return err
}

func (o FitOptions) resolve() (method.Method, method.Options, error) {
	effort, known := efforts[o.Effort]
	plan := method.Options{Seed: o.Seed, Threads: threadCount(o.Threads), Effort: effort, Steps: o.Steps, Time: o.Time, Settings: o.Settings, Replicated: o.Draws > 0}
	if o.Progress != nil {
		plan.Progress = func(p method.Progress) { o.Progress(Progress(p)) }
	}
	chosen, err := findMethod(o.Method)
	switch {
	case err != nil:
	case !known:
		err = fault.Usagef("there is no effort %q; choose from fast, default, best", o.Effort)
	case o.Steps < 0 || o.Time < 0:
		err = fault.Usagef("steps and time cannot be negative")
	case o.Steps > 0 && o.Time > 0:
		err = fault.Usagef("give steps or a time, not both")
	case o.imputeOnly() && o.Sampler != "":
		err = fault.Usagef("a model that only imputes takes no sampler")
	case o.OwnGapsOnly && o.Shareable:
		err = fault.Usagef("a model that only fills its own table cannot be shareable")
	case o.imputeOnly():
		plan.Sampler, err = findEstimate(chosen, o.Estimate)
	case o.Sampler != "":
		plan.Sampler, err = findSampler(chosen, o.Sampler)
	}
	return chosen, plan, cmp.Or(err, checkDraws(o.Draws), rule.CheckSyntax(rule.Declared, o.Columns.Rules))
}
