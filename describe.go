package impugen

import (
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/rule"
)

// Describe says what the model took its table's columns for, and how it was trained.
func (m *Model) Describe() *Description {
	d := describe(m.engine.Profile())
	t := m.engine.Training
	d.Training = &Training{Method: m.engine.Method.Name, Parameters: t.Parameters, Steps: t.Steps, Budget: t.Budget, Replicas: m.engine.Replicas(), Regressions: t.Regressions}
	for _, point := range t.Curve {
		d.Training.Curve = append(d.Training.Curve, Checkpoint(point))
	}
	return d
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
	// Groups is set if the rows are related.
	Groups *Groups `json:"groups,omitempty"`
	// Design is set for a model that was fitted with arms, a formula or weights.
	Design *Design `json:"design,omitempty"`
	// Training is set for a model.
	Training *Training `json:"training,omitempty"`
	// Shareable is set for a model that was fitted with [FitOptions.Shareable].
	Shareable bool `json:"shareable,omitempty"`
	// Privacy is set for a model that was fitted with [FitOptions.Epsilon]. Rows is then noisy, and other counts are of a private sample.
	Privacy *Privacy `json:"privacy,omitempty"`
	Reading Reading  `json:"-"`
}

// Schema returns the columns as YAML, to edit and pass back in [ColumnOptions].
func (d *Description) Schema() ([]byte, error) {
	return d.Reading.Schema.Marshal(d.Reading.SchemaRules())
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
	// MayStayBlank says that a rule can keep some of its gaps from being filled.
	MayStayBlank bool `json:"may_stay_blank,omitempty"`
	// Unobserved is set if the column was never observed in some part of the table.
	Unobserved *Unobserved `json:"unobserved,omitempty"`
}

// Unobserved is a range or some levels of the column By, in which another column has only gaps,
// and more of them than chance explains. A fill there is an extrapolation.
type Unobserved struct {
	By string `json:"by"`
	// Where describes it, as in: "age" is below 8. It names no value that protection withholds.
	Where string `json:"where"`
	// Rows counts the sampled rows in it.
	Rows int `json:"rows"`
}

// Groups says how a table's rows are related.
type Groups struct {
	// Group has the columns in which a group's rows agree. It is empty for a lone series, as Order is for groups without times.
	Group []string `json:"group"`
	Order []string `json:"order"`
	// Count is that of the groups in the sampled rows.
	Count int `json:"count"`
	// Constants are the columns that keep one value in a group.
	Constants []string `json:"constants"`
}

// A Design has what [FitOptions] said of a trial or a survey.
type Design struct {
	By      string `json:"by,omitempty"`
	Arms    []Arm  `json:"arms,omitempty"`
	Formula string `json:"formula,omitempty"`
	Weights string `json:"weights,omitempty"`
}

// An Arm is a value of the column By that has a model of its own, and counts its sampled rows.
type Arm struct {
	Level string `json:"level"`
	Rows  int    `json:"rows"`
}

// A GapPattern counts the rows whose gaps are in exactly these columns, empty columns aside.
type GapPattern struct {
	Columns []string `json:"columns"`
	Rows    int      `json:"rows"`
}

// A Rule is a statement that every generated row and every filled cell keeps.
type Rule struct {
	Text string `json:"text"`
	// Found says that the rule was not declared, but found in the table. Dropped says that it was then turned off.
	Found   bool `json:"found,omitempty"`
	Dropped bool `json:"dropped,omitempty"`
	// Offered says that a few rows break it. Fills follow it, and generated rows break it about as often as the source does.
	Offered bool `json:"offered,omitempty"`
	// GenerateOnly marks a pattern of real gaps, which generated rows keep and imputation fills.
	GenerateOnly bool `json:"generate_only,omitempty"`
	// Rows counts the sampled rows that have the cells to judge it by, and Broken those that break it.
	Rows   int `json:"rows"`
	Broken int `json:"broken"`
	// Examples are the first rows that break it, from 1.
	Examples []int `json:"examples,omitempty"`
}

// Protection says what generated rows, a shareable model and a report keep back.
type Protection struct {
	// People counts those in the sampled rows.
	People int `json:"people"`
	// Person lists the columns that say whose row it is, for the reason Why. With none, each row counts as a person.
	Person  []string           `json:"person"`
	Why     string             `json:"why,omitempty"`
	Columns []ColumnProtection `json:"columns"`
}

// ColumnProtection is one column's part of a [Protection].
type ColumnProtection struct {
	Name string `json:"name"`
	// Fakes, if set, is the kind of fake that stands in for every value.
	Fakes string `json:"fakes,omitempty"`
	// Blurred says that values are drawn from groups of people, and never equal a real one.
	Blurred bool `json:"blurred,omitempty"`
	// Why gives the reason for either, or the evidence by which a column of many levels is released.
	Why string `json:"why,omitempty"`
	// Levels are those that generated rows may have.
	Levels []string `json:"levels,omitempty"`
}

// Training says how a model was fitted. Steps is 0 if there was nothing to learn.
type Training struct {
	Method     string `json:"method"`
	Parameters int    `json:"parameters"`
	Steps      int    `json:"steps"`
	// Budget is the [FitOptions.Steps] that repeats the fit.
	Budget int          `json:"budget"`
	Curve  []Checkpoint `json:"curve,omitempty"`
	// Regressions counts those that are mixed into the network's predictions, as they are on a small table.
	Regressions int `json:"regressions,omitempty"`
	// Replicas counts the networks that are stored for multiple imputation.
	Replicas int `json:"replicas,omitempty"`
}

// A Checkpoint is one point of a training curve.
type Checkpoint struct {
	Step       int     `json:"step"`
	Loss       float64 `json:"loss"`
	Validation float64 `json:"validation"`
}

func describe(p *engine.Profile) *Description {
	d := &Description{
		Rows: p.Rows, SampledRows: p.Schema.Rows, GapPatterns: []GapPattern{}, Rules: []Rule{}, Notes: publicNotes(p.Notes),
		Protection: describeProtection(p), Shareable: p.Protection.Shareable, Privacy: describePrivacy(p.Privacy), Reading: p,
	}
	terms := p.Protection.Hide(slices.Clone(p.Terms))
	for j, c := range p.Schema.Columns {
		c.Why = strings.Join(append([]string{c.Why}, terms[j].Patterns()...), "; ")
		column := ColumnDescription{Name: c.Name, Kind: string(c.Kind), Why: c.Why, Gaps: c.Gaps, Distinct: c.Distinct, NA: slices.Clone(c.Missing)}
		if region, ok := p.Unobserved[j]; ok {
			column.Unobserved = new(Unobserved(region))
		}
		d.Columns = append(d.Columns, column)
	}
	for j, blank := range p.MayStayBlank() {
		d.Columns[j].MayStayBlank = blank
	}
	if p.Layout != nil {
		d.Groups = &Groups{p.Names(p.Layout.Group), p.Names(p.Layout.Order), p.Layout.Count, p.Names(p.Layout.Constants)}
	}
	if p.Design != (engine.Design{}) {
		d.Design = &Design{By: p.Design.By, Formula: p.Design.Formula, Weights: p.Design.Weights}
		for _, arm := range p.Arms {
			d.Design.Arms = append(d.Design.Arms, Arm(arm))
		}
	}
	for _, pattern := range p.Schema.Patterns {
		d.GapPatterns = append(d.GapPatterns, GapPattern{slices.Clone(pattern.Columns), pattern.Rows})
	}
	for _, e := range p.Rules {
		d.Rules = append(d.Rules, Rule{e.Text, e.Found, e.Off, e.Offered, e.Gaps == rule.Unobserved, e.Rows, e.Broken, slices.Clone(e.Examples)})
	}
	return d
}

func describeProtection(p *engine.Profile) Protection {
	plan := p.Protection
	public := Protection{People: p.Schema.Rows, Person: []string{}}
	if plan.People != nil {
		public.People, public.Why = plan.People.Count, plan.People.Why
		for _, j := range plan.People.Columns {
			public.Person = append(public.Person, p.Terms[j].Name)
		}
	}
	for j, c := range plan.Columns {
		t := &p.Terms[j]
		public.Columns = append(public.Columns, ColumnProtection{t.Name, c.Fake.KindName(), c.Blurred, c.Why, plan.Released(t)})
	}
	return public
}
