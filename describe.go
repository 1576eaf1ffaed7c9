package impugen

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// ColumnOptions override what is inferred about columns. "#3" names the third column.
type ColumnOptions struct {
	Categorical, Numeric, Ignore []string
	// Personal names columns that are never learned or stored. Generated rows get fakes in them.
	Personal []string
	// Person names the column that says whose row it is, so that protection counts people and not rows.
	Person string
	// Public names columns whose values name no one. They get no fakes, and are not blurred.
	Public []string
	// NA lists further spellings of a gap.
	NA []string
	// Rules are what generated rows and filled cells must keep, such as "start <= end".
	Rules []string
	// DropRules turns off rules that are found in the table. "all" finds none.
	DropRules []string
	// Schema is YAML as [Description.Schema] writes it. The fields above win over it.
	Schema []byte
	// SchemaName is what errors call the Schema.
	SchemaName string
}

// A Description says what a table's columns were taken for.
type Description struct {
	Rows int `json:"rows"`
	// SampledRows is how many of the rows the counts below come from.
	SampledRows int                 `json:"sampled_rows"`
	Columns     []ColumnDescription `json:"columns"`
	// GapPatterns are the commonest sets of gaps in a row, the commonest first.
	GapPatterns []GapPattern `json:"gap_patterns"`
	Rules       []Rule       `json:"rules"`
	Notes       []Note       `json:"notes"`
	Protection  Protection   `json:"protection"`
	// Training is set for a model.
	Training *Training `json:"training,omitempty"`
	// Shareable is set for a model that was fitted with [FitOptions.Shareable].
	Shareable bool `json:"shareable,omitempty"`

	schema *schema.Schema
}

// ColumnDescription is one column of a [Description].
type ColumnDescription struct {
	Name     string `json:"name"`
	Kind     string `json:"kind"`
	Why      string `json:"why"`
	Gaps     int    `json:"gaps"`
	Distinct int    `json:"distinct"`
	// NA lists the spellings of a gap, other than a blank.
	NA []string `json:"na,omitempty"`
}

// A GapPattern counts the rows whose gaps are in exactly these columns, empty columns aside.
type GapPattern struct {
	Columns []string `json:"columns"`
	Rows    int      `json:"rows"`
}

// Training says how a model was fitted. Steps is 0 if there was nothing to learn.
type Training struct {
	Method     string `json:"method"`
	Parameters int    `json:"parameters"`
	Steps      int    `json:"steps"`
	// Budget is the [FitOptions.Steps] that repeats the fit.
	Budget int          `json:"budget"`
	Curve  []Checkpoint `json:"curve,omitempty"`
	// Replicas counts the networks that are stored for multiple imputation.
	Replicas int `json:"replicas,omitempty"`
}

// A Checkpoint is one point of a training curve.
type Checkpoint struct {
	Step       int     `json:"step"`
	Loss       float64 `json:"loss"`
	Validation float64 `json:"validation"`
}

// InspectOptions steer [Inspect].
type InspectOptions struct {
	Columns ColumnOptions
	// Seed chooses the sample of a large table.
	Seed uint64
}

// Inspect says what [Fit] would take a table's columns for.
func Inspect(ctx context.Context, data table.Reader, options InspectOptions) (_ *Description, err error) {
	defer fault.Recover(&err)
	rows, s, err := survey(ctx, data, options.Columns, options.Seed)
	if err != nil {
		return nil, err
	}
	c, _, err := codec.Fit(s, &rows.Table, codec.Options{})
	if err != nil {
		return nil, rows.locate(err)
	}
	entries, notes, err := fitRules(c, rows, nil)
	if err != nil {
		return nil, err
	}
	study, err := protect.Examine(c.Terms(), &rows.Table)
	if err != nil {
		return nil, err
	}
	d := describe(c.Schema(), rows.total)
	d.Protection = describeProtection(study.Plan, c.Terms(), s.Rows)
	d.addRules(entries, notes)
	return d, nil
}

// Describe says what the model took its table's columns for, and how it was trained.
func (m *Model) Describe() *Description {
	d := describe(m.source.Codec.Schema(), m.source.Rows)
	d.addRules(m.source.Rules, nil)
	d.Protection = describeProtection(m.source.Protection, m.terms, d.SampledRows)
	d.Training = &Training{Method: m.method.Name, Parameters: m.training.Parameters, Steps: m.training.Steps, Budget: m.training.Budget, Replicas: len(m.replicas)}
	for _, point := range m.training.Curve {
		d.Training.Curve = append(d.Training.Curve, Checkpoint(point))
	}
	if d.Shareable = m.source.Protection.Shareable; d.Shareable {
		d.Notes = append(d.Notes, m.shareableNotes()...)
	}
	return d
}

// Schema returns the columns as YAML, to edit and pass back in [ColumnOptions].
func (d *Description) Schema() ([]byte, error) { return d.schema.Marshal(d.schemaRules()) }

// survey samples a table and infers its schema.
func survey(ctx context.Context, data table.Reader, options ColumnOptions, seed uint64) (_ *sample, _ *schema.Schema, err error) {
	overrides := schema.Overrides{Categorical: options.Categorical, Numeric: options.Numeric, Ignore: options.Ignore, Personal: options.Personal, Person: options.Person, Public: options.Public, Missing: options.NA}
	if options.Schema != nil {
		if overrides.File, err = schema.Parse(cmp.Or(options.SchemaName, "schema"), options.Schema); err != nil {
			return nil, nil, err
		}
	}
	rows, err := takeSample(ctx, data, seed, fitLimits)
	if err != nil {
		return nil, nil, err
	}
	if rows.rules, rows.dropped = options.Rules, options.DropRules; overrides.File != nil {
		rows.rules, rows.dropped = slices.Concat(overrides.File.Rules.Declared, rows.rules), slices.Concat(overrides.File.Rules.Dropped, rows.dropped)
	}
	s, err := schema.Infer(&rows.Table, overrides)
	if err != nil {
		return nil, nil, rows.locate(err)
	}
	rows.raiseIdentifiers(s.Columns)
	return rows, s, nil
}

// fewRows is the size under which a model learns little but each column's own spread.
const fewRows = 50

func describe(s *schema.Schema, rows int) *Description {
	d := &Description{Rows: rows, SampledRows: s.Rows, GapPatterns: []GapPattern{}, Rules: []Rule{}, Notes: publicNotes(s.Notes), schema: s}
	for _, c := range s.Columns {
		d.Columns = append(d.Columns, ColumnDescription{c.Name, string(c.Kind), c.Why, c.Gaps, c.Distinct, slices.Clone(c.Missing)})
	}
	for _, p := range s.Patterns {
		d.GapPatterns = append(d.GapPatterns, GapPattern{slices.Clone(p.Columns), p.Rows})
	}
	switch {
	case s.Rows < rows:
		d.Notes = append(d.Notes, Note{Text: fmt.Sprintf("a fit learns from a random %s of the %s rows", humanize.Comma(int64(s.Rows)), humanize.Comma(int64(rows)))})
	case rows < fewRows:
		d.Notes = append(d.Notes, Note{Text: fmt.Sprintf("the table has under %d rows: fills will be rough, and generated rows may be close to real ones", fewRows)})
	}
	return d
}
