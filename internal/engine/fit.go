package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/overlap"
	"github.com/impugen/impugen/internal/parallel"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/internal/unit"
	"github.com/impugen/impugen/table"
)

// A Plan says what to fit.
type Plan struct {
	Columns  ColumnOptions
	Design   Design
	Method   method.Method
	Training method.Options
	// ImputeOnly leaves out how gaps depend on other columns. OwnGapsOnly trains only if the table has a gap to fill.
	ImputeOnly, OwnGapsOnly bool
	// GenerateOnly trains a private model only if Generate needs the network.
	GenerateOnly bool
	Shareable    bool
	Draws        int
	// Impute and Generate, if set, are checked before training starts, and Profiled is called then.
	Impute   *ImputeOptions
	Generate *GenerateOptions
	Profiled func(*Profile)
}

// minRows is the fewest rows from which anything can be learned.
const minRows = 2

// Fit trains a model on a sample of data.
func Fit(ctx context.Context, data table.Reader, plan Plan) (*Model, error) {
	p, err := infer(ctx, data, plan.Columns, plan.Training.Seed, plan.Training.Threads)
	if err != nil {
		return nil, err
	}
	idle := plan.OwnGapsOnly && p.sample.whole() && !slices.ContainsFunc(p.schema.Columns, hasGapsToFill)
	rows := p.sample.total
	if rows == 0 || rows < minRows && !idle {
		return nil, fmt.Errorf("a fit needs at least %d rows, and the table has %d", minRows, rows)
	}
	m, err := p.prepare(plan)
	if err != nil {
		return nil, err
	}
	if err := m.source.Design.measure(ctx, p); err != nil {
		return nil, err
	}
	plan.Training = p.trainingOptions(plan)
	switch {
	case idle || len(m.columns) == 0:
	case p.layout != nil:
		err = m.trainGroups(ctx, p, plan)
	default:
		err = m.train(ctx, encoded.Data{Columns: m.columns, Cells: p.values, Units: p.units}, plan)
	}
	if err != nil {
		return nil, err
	}
	if err := m.measureCompleted(ctx, p.sample, plan); err != nil {
		return nil, err
	}
	if err := m.dropFingerprints(ctx, plan.Training.Threads); err != nil {
		return nil, err
	}
	return m, nil
}

// Inspect runs the stages of a fit that need no training.
func Inspect(ctx context.Context, data table.Reader, columns ColumnOptions, seed uint64) (profile *Profile, err error) {
	p, err := infer(ctx, data, columns, seed, ThreadCount(0))
	if err != nil {
		return nil, err
	}
	_, err = p.prepare(Plan{ImputeOnly: true, Profiled: func(found *Profile) { profile = found }})
	return profile, err
}

func hasGapsToFill(c schema.Column) bool { return c.Gaps > 0 && c.WhyUnfilled() == "" }

// A preparation is a sample on its way to being trained on. Each stage sets the fields below its name.
type preparation struct {
	// infer
	threads int
	columns ColumnOptions
	sample  *sample
	schema  *schema.Schema
	rules   schema.Rules
	noisy   bool // whether the sample is a differentially private one
	// encode
	codec  *codec.Codec
	values encoded.Cells
	// protect
	protection *protect.Plan
	people     []int // each row's person, or nil if each row is one
	units      []int
	isShared   func(rows []int) bool // nil unless the model is shareable
	layout     *unit.Layout          // nil if the rows are independent
	study      *protect.Study        // kept only for related rows
}

// infer samples a table, and says what its columns are.
func infer(ctx context.Context, data table.Reader, columns ColumnOptions, seed uint64, threads int) (*preparation, error) {
	overrides, rules, err := columns.Overrides()
	if err != nil {
		return nil, err
	}
	rows, err := takeSample(ctx, data, seed, fitLimits, columns.findRelatives)
	if err != nil {
		return nil, err
	}
	inferred, err := schema.InferOn(threads, &rows.Table, overrides)
	if err != nil {
		return nil, rows.locate(err)
	}
	rows.raiseIdentifiers(inferred.Columns)
	return &preparation{columns: columns, sample: rows, schema: inferred, rules: rules, threads: threads}, nil
}

// prepare returns a model that has all but its network.
func (p *preparation) prepare(plan Plan) (m *Model, err error) {
	coding := codec.Options{GapPatterns: !plan.ImputeOnly, Threads: p.threads}
	p.codec, p.values, err = codec.Fit(p.schema, &p.sample.Table, coding)
	if err != nil {
		return nil, p.sample.locate(err)
	}
	profile, err := p.protect(plan, coding)
	if err != nil {
		return nil, err
	}
	design, err := p.findDesign(plan)
	if err != nil {
		return nil, err
	}
	profile.addDesign(design, p.codec)
	var entries []rule.Entry
	var notes []schema.Note
	var regions map[int]overlap.Region
	parallel.All(p.threads, func() { entries, notes, err = p.findRules() }, func() { regions = p.findUnobserved() })
	if err != nil {
		return nil, err
	}
	profile.addRules(entries, notes)
	profile.Unobserved = describeUnobserved(regions, p.codec, p.protection.Hide(p.codec.Terms()))
	if plan.Profiled != nil {
		plan.Profiled(profile)
	}
	m = &Model{Method: plan.Method, source: source{
		Rows: p.sample.total, Dialect: p.sample.Dialect, ImputeOnly: plan.ImputeOnly, OwnGapsOnly: plan.OwnGapsOnly,
		Codec: p.codec, Protection: p.protection, Rules: entries, Unobserved: regions, KeysByValues: true, Design: design,
	}}
	err = m.compile()
	if err == nil && plan.Impute != nil {
		check := &imputation{ImputeOptions: *plan.Impute, model: m}
		err = check.bind(&table.Table{Columns: p.sample.Columns, Dialect: p.sample.Dialect})
	}
	if err == nil && plan.Generate != nil {
		_, err = m.newGeneration(*plan.Generate)
		err = cmp.Or(err, checkGroupCount(p.layout, *plan.Generate))
	}
	return m, err
}

// protect finds what to withhold. For a shareable model it also takes that out of the sample, and encodes it again.
// The profile is that of the whole sample.
func (p *preparation) protect(plan Plan, coding codec.Options) (*Profile, error) {
	terms := p.codec.Terms()
	study, err := protect.Options{FillOnly: plan.OwnGapsOnly, Threads: p.threads}.Examine(terms, &p.sample.Table)
	if err != nil {
		return nil, err
	}
	if err := p.findLayout(study, terms); err != nil {
		return nil, err
	}
	p.protection, p.people = study.Plan, study.Units()
	described := *p.codec.Schema()
	if !plan.ImputeOnly { // these notes may be passed on with the rows
		described.Notes = study.Censor(described.Notes)
	}
	profile := newProfile(&described, p.sample.total, study.Plan, terms)
	profile.addLayout(p.layout)
	if !plan.Shareable {
		return profile, nil
	}
	scrubbed, err := study.Scrub(described, coding)
	if err != nil {
		return nil, err
	}
	p.codec, p.values, p.protection = scrubbed.Codec, scrubbed.Cells, scrubbed.Plan
	p.sample.Rows = scrubbed.Rows
	p.units, p.isShared = p.people, study.Shared
	return profile, nil
}

// everyFoundRule, among the rules to drop, turns discovery off.
const everyFoundRule = "all"

// findRules judges the declared rules on the sample, and finds others.
func (p *preparation) findRules() ([]rule.Entry, []schema.Note, error) {
	return rule.Fit(p.protection.Hide(p.codec.Terms()), p.sample.Rows, p.sample.numbers, rule.Options{
		Declared: p.rules.Declared,
		Discover: !slices.Contains(p.rules.Dropped, everyFoundRule),
		Off:      p.rules.Dropped,
		Shared:   p.isShared,
		Noisy:    p.noisy,
		Threads:  p.threads,
	})
}

// trainingOptions adds what the earlier stages found. A shareable model has lost its extremes and its people's own values already.
func (p *preparation) trainingOptions(plan Plan) method.Options {
	options := plan.Training
	options.OwnGapsOnly, options.Shareable = plan.OwnGapsOnly && p.sample.whole(), plan.Shareable
	options.Named = map[string]int{}
	for _, term := range p.codec.Terms() {
		if term.Feature >= 0 {
			options.Named[term.Name] = term.Feature
		}
	}
	if !plan.Shareable {
		options.People, options.Extremes = p.people, protect.MinPeople
	}
	return options
}

func (m *Model) train(ctx context.Context, data encoded.Data, plan Plan) (err error) {
	m.network, m.Training, err = m.learner().Fit(ctx, data, plan.Training)
	if err != nil {
		return err
	}
	return m.fitReplicas(ctx, data, plan.Draws, plan.Training)
}
