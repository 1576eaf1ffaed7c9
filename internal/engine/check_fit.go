package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/parallel"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/internal/suspect"
	"github.com/impugen/impugen/internal/unit"
	"github.com/impugen/impugen/table"
)

// No cell is judged by a model that learned it: the rows fall into folds, and each fold's model learns from the others.
// Errors would still teach those models that errors are usual. So a brief pilot goes first, and its suspects are not learned.

// leastCheckedRows are the fewest that can be checked against each other.
const leastCheckedRows = 20

// Check fits models on a table, and judges its cells.
func Check(ctx context.Context, data table.Reader, plan Plan, options CheckOptions) (*Findings, error) {
	if plan.Method.Name != Methods[0].Name {
		return nil, errNoDistribution(plan.Method.Name)
	}
	src, rewinds := data.(rewinder)
	if !rewinds {
		whole, err := table.ReadAll(data)
		if err != nil {
			return nil, err
		}
		src = &heldTable{whole.Reader(), whole}
	}
	c := &check{CheckOptions: options}
	if err := c.fit(ctx, src, plan); err != nil {
		return nil, err
	}
	if err := src.Rewind(); err != nil {
		return nil, err
	}
	return c.run(ctx, src)
}

func errNoDistribution(name string) error {
	return fault.Usagef("the method %s gives no cell's distribution, and so cannot check a table; %s can", name, Methods[0].Name)
}

// Check judges the cells of a table. If that holds the rows that the model learned, new models are fitted on those alone:
// the rows that came since are not to be trusted, and an error that they share would pass for usual.
func (m *Model) Check(ctx context.Context, data table.Reader, options CheckOptions) (*Findings, error) {
	if _, exact := m.network.(method.Predictive); m.network != nil && !exact {
		return nil, errNoDistribution(m.Method.Name)
	}
	if m.untrained() {
		return nil, errUntrained
	}
	head, rest, err := m.readLearned(ctx, data)
	if err != nil {
		return nil, err
	}
	c := &check{CheckOptions: options, models: []*Model{m}, takesNew: true}
	places, learned := m.findLearned(head)
	switch {
	case learned >= max(m.source.Rows/2, leastCheckedRows):
		training := method.Options{Threads: ThreadCount(options.Threads), Steps: m.Training.Budget}
		plan := Plan{Columns: ColumnOptions{Like: m.Profile()}, Method: m.Method, Training: training}
		c.learned = places
		if err := c.fit(ctx, m.asLearned(head, places).Reader(), plan); err != nil {
			return nil, err
		}
		c.rows = 0
		c.Notes = []schema.Note{{Text: "the model has learned rows of this table, errors and all, so they were judged by new models that had not"}}
	case 2*learned > len(head.Rows):
		c.Notes = []schema.Note{{
			Text: "the model has learned these rows, and so may miss their errors",
			Hint: fault.Textf("check the whole table that it was fitted on"),
		}}
	}
	return c.run(ctx, &joinedReader{head.Reader(), rest})
}

// readLearned reads the first batch. If the model learned most of its rows, it goes on to as many as the model had.
// The rest is nil if the table has ended.
func (m *Model) readLearned(ctx context.Context, data table.Reader) (head *table.Table, rest table.Reader, _ error) {
	head = new(table.Table)
	for goesOn := true; goesOn; {
		batch, err := readBatch(ctx, data, head.Columns)
		if err == io.EOF {
			return head, nil, nil
		}
		if err == nil {
			err = head.Write(batch)
		}
		if err != nil {
			return nil, nil, err
		}
		_, learned := m.findLearned(batch)
		goesOn = 2*learned > len(batch.Rows) && len(head.Rows) < m.source.Rows
	}
	return head, data, nil
}

// findLearned lists the rows that may be the model's own, and counts those that it seems to know by heart. It knows none
// if it is shareable, if its table was so long that it was sampled, or if all rows of that table were common.
func (m *Model) findLearned(t *table.Table) (places []int, count int) {
	plan := m.source.Protection
	binding, err := m.source.Codec.Bind(t)
	if err != nil || plan.Copies == nil || plan.Shareable || m.source.Rows > m.source.Codec.Schema().Rows {
		return nil, 0
	}
	terms := binding.Terms()
	if slices.ContainsFunc(terms, isAbsent) {
		return nil, 0
	}
	cells, single := make([]string, len(terms)), 0
	for i, row := range t.Rows {
		for j := range terms {
			cells[j] = row[terms[j].At]
		}
		match := plan.Match(terms, cells)
		if match != protect.Novel || plan.MayBeUnlisted(terms, cells) {
			places = append(places, i)
		}
		if match != protect.Novel {
			count++
		}
		if match == protect.OfSingle {
			single++
		}
	}
	if 2*float64(single) < (1-plan.Copies.Natural)*float64(count) { // new rows repeat the common ones too
		return places, single
	}
	return places, count
}

// asLearned returns the rows that findLearned listed, under the model's spelling of the columns' names.
func (m *Model) asLearned(t *table.Table, places []int) *table.Table {
	learned := &table.Table{Columns: slices.Clone(t.Columns), Dialect: t.Dialect}
	for _, i := range places {
		learned.Rows = append(learned.Rows, t.Rows[i])
	}
	if binding, err := m.source.Codec.Bind(t); err == nil {
		for _, term := range binding.Terms() {
			learned.Columns[term.At].Name = term.Name
		}
	}
	return learned
}

// A joinedReader reads one table after another, if there is another.
type joinedReader struct{ first, rest table.Reader }

func (r *joinedReader) Read() (*table.Table, error) {
	batch, err := r.first.Read()
	if err == io.EOF && r.rest != nil {
		return r.rest.Read()
	}
	return batch, err
}

// fit sets the check's models.
func (c *check) fit(ctx context.Context, data table.Reader, plan Plan) error {
	p, err := inferLeniently(ctx, data, plan.Columns, c.Seed)
	if err != nil {
		return err
	}
	if c.learned != nil { // a row's fold follows from its number in the whole table
		for i, number := range p.sample.numbers {
			p.sample.numbers[i] = c.learned[number]
		}
	}
	c.rows = p.sample.total
	if c.rows < leastCheckedRows {
		err := fmt.Errorf("a check needs at least %d rows to learn from, and the table has %d", leastCheckedRows, c.rows)
		return fault.WithHint(err, "check it with a model of a larger table, from %v", fault.SaveModel)
	}
	plan.ImputeOnly, plan.Training.Sampler, plan.Training.Seed = true, plan.Method.Estimates[0], c.Seed
	plan.Training.Progress = c.Progress
	p.hidePlaceholders()
	if err := c.hideSuspects(ctx, p, plan); err != nil {
		return err
	}
	c.models, err = p.fitFolds(ctx, plan, foldCount(len(p.sample.Rows)))
	if err != nil {
		return err
	}
	profile := Profile{Terms: c.models[0].terms, Notes: slices.Clone(p.schema.Notes)}
	profile.addLayout(c.models[0].layout())
	c.Notes = profile.Notes
	return nil
}

// inferLeniently takes a cell that does not suit its column for a gap, where a fit would refuse it.
func inferLeniently(ctx context.Context, data table.Reader, columns ColumnOptions, seed uint64) (*preparation, error) {
	overrides, rules, err := columns.Overrides()
	if err != nil {
		return nil, err
	}
	rows, err := takeSample(ctx, data, seed, fitLimits, columns.findRelatives)
	if err != nil {
		return nil, err
	}
	for {
		inferred, err := schema.Infer(&rows.Table, overrides)
		unsuited, ok := errors.AsType[*schema.CellError](err)
		if !ok || unsuited.Strays == nil {
			return &preparation{columns: columns, sample: rows, schema: inferred, rules: rules}, rows.locate(err)
		}
		for _, row := range rows.Rows {
			if unsuited.Strays[strings.TrimSpace(row[unsuited.Index])] {
				row[unsuited.Index] = ""
			}
		}
	}
}

// hidePlaceholders turns them into gaps in the sample, since they can be too many for a model to find them odd.
func (p *preparation) hidePlaceholders() {
	for j, column := range p.schema.Columns {
		if !column.Kind.IsNumber() {
			continue
		}
		gaps := schema.NewGaps(column.Missing, column.Style)
		var numbers []float64
		var rows [][]string
		for _, row := range p.sample.Rows {
			cell := strings.TrimSpace(row[j])
			if x, ok := column.Style.Parse(cell); ok && schema.Learnable(x) && !gaps.Has(cell) {
				numbers, rows = append(numbers, x), append(rows, row)
			}
		}
		placeholders := suspect.Placeholders(slices.Clone(numbers))
		for i, row := range rows {
			if slices.Contains(placeholders, numbers[i]) {
				row[j] = ""
			}
		}
	}
}

// foldCount is smaller where a model misses the rows of a fold less.
func foldCount(rows int) int {
	switch {
	case rows < 2000:
		return 5
	case rows < 10_000:
		return 3
	}
	return 2
}

const foldStream = 0x666f6c64

// foldOf takes a row's number in the table.
func foldOf(seed uint64, number, folds int) int {
	return int(random.Key(seed, foldStream, uint64(number)) % uint64(folds))
}

// hideSuspects runs the pilot, and turns its suspects in the sample into gaps.
func (c *check) hideSuspects(ctx context.Context, p *preparation, plan Plan) (err error) {
	const rowsPerStep, leastSteps, mostSteps = 25, 60, 800
	const threshold = 2
	steps := min(max(len(p.sample.Rows)/rowsPerStep, leastSteps), mostSteps)
	plan.Training.Steps, plan.Training.Time = min(steps, cmp.Or(plan.Training.Steps, steps)), 0
	plan.Training.Effort = method.Fast
	options := CheckOptions{Threshold: threshold, Seed: c.Seed, Threads: c.Threads, Checking: c.Checking}
	pilot := &check{CheckOptions: options, isPilot: true, rows: len(p.sample.Rows)}
	pilot.models, err = p.fitFolds(ctx, plan, min(foldCount(pilot.rows), 3))
	if err != nil {
		return err
	}
	if err := pilot.bind(&p.sample.Table); err != nil {
		return err
	}
	verdicts, err := pilot.judge(ctx, &p.sample.Table, p.sample.numbers)
	for i, v := range verdicts {
		for _, s := range v.suspects {
			p.sample.Rows[i][s.Position-1] = pilot.blanks[s.Position-1]
		}
	}
	return err
}

// fitFolds returns a model for each fold. They are trained side by side.
func (p *preparation) fitFolds(ctx context.Context, plan Plan, folds int) ([]*Model, error) {
	m, err := p.prepare(plan)
	if err != nil || len(m.columns) == 0 {
		return []*Model{m}, err
	}
	options := p.trainingOptions(plan)
	data, rows, err := m.foldData(ctx, p, options)
	if err != nil {
		return nil, err
	}
	atOnce := min(options.Threads, folds)
	options.Time /= time.Duration((folds + atOnce - 1) / atOnce)
	options.Threads, options.People = options.Threads/atOnce, nil
	progress := replicaProgress{report: options.Progress, each: make([]method.Progress, folds)}
	models, errs := make([]*Model, folds), make([]error, folds)
	err = parallel.Each(ctx, atOnce, folds, func(k int) {
		own := options
		own.Progress = func(p method.Progress) { progress.update(k, p) }
		isHeldOut := func(i int) bool { return foldOf(options.Seed, p.sample.numbers[rows[i]], folds) == k }
		network, _, err := m.Method.Fit(ctx, withoutRows(data, isHeldOut), own)
		models[k], errs[k] = m.withNetwork(network), err
	})
	return models, cmp.Or(err, ctx.Err(), cmp.Or(errs...))
}

// foldData returns what the networks learn from, and the place in the sample of each of its rows.
func (m *Model) foldData(ctx context.Context, p *preparation, options method.Options) (_ encoded.Data, rows []int, err error) {
	if p.layout == nil {
		for i := range p.sample.Rows {
			rows = append(rows, i)
		}
		return encoded.Data{Columns: m.columns, Cells: p.values}, rows, nil
	}
	g := &groups{Layout: p.layout}
	m.source.Groups = g
	sample := m.gather(m.terms, p.sample.Rows, p.values)
	g.describe(sample, p, m.terms)
	purpose := unit.Purpose{Fills: true, Seed: options.Seed, Steps: options.Steps}
	s, data, err := m.fitSide(ctx, sample, purpose, options.Threads)
	if err != nil {
		return encoded.Data{}, nil, err
	}
	g.Sides = []side{{Guide: s.Guide, Rows: s.Rows}}
	return data[0], s.Guide.TrainingRows(sample, purpose), m.relate()
}

// withoutRows keeps one of those rows for a column that has no other value, since a method needs one.
func withoutRows(data encoded.Data, isHeldOut func(i int) bool) encoded.Data {
	var rows []int
	for i := range data.Cells.Len() {
		if !isHeldOut(i) {
			rows = append(rows, i)
		}
	}
	for j := range data.Columns {
		isKnown := func(i int) bool { return !math.IsNaN(data.Cells.Row(i)[j]) }
		for i := 0; i < data.Cells.Len() && !slices.ContainsFunc(rows, isKnown); i++ {
			if isKnown(i) {
				rows = append(rows, i)
			}
		}
	}
	return encoded.Data{Columns: data.Columns, Cells: data.Cells.Select(rows), Units: data.UnitsOf(rows)}
}

// withNetwork returns a model like this one, for another network.
func (m *Model) withNetwork(network method.Model) *Model {
	return &Model{Method: m.Method, source: m.source, columns: m.columns, terms: m.terms, rules: m.rules, related: m.related, network: network}
}
