package impugen

import (
	"context"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/table"
)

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

func describeProtection(plan *protect.Plan, terms []codec.Term, rows int) Protection {
	p := Protection{People: rows, Person: []string{}}
	if plan.People != nil {
		p.People, p.Why = plan.People.Count, plan.People.Why
		for _, j := range plan.People.Columns {
			p.Person = append(p.Person, terms[j].Name)
		}
	}
	for j, c := range plan.Columns {
		column := ColumnProtection{Name: terms[j].Name, Blurred: c.Blurred, Why: c.Why, Levels: plan.Released(&terms[j])}
		if c.Fake != nil {
			column.Fakes = c.Fake.KindName()
		}
		p.Columns = append(p.Columns, column)
	}
	return p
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
