package engine

import (
	"context"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/random"
)

// people gives each generated row an invented person. One who has several rows is first drawn as a row
// of their own, the profile. Each of their rows takes from it the columns that a real person's rows agree on.
type people struct {
	population *protect.People // nil if each row is a person
	profiles   *rowSampler     // nil if no column is constant
	seed       uint64
}

// profileStream keeps the profiles apart from the rows.
const profileStream = 0x70726f66

// newPeople makes each given or balanced row a person of its own.
func newPeople(m *Model, g *guard, targets []*target, options GenerateOptions) (p people, err error) {
	if options.Given != nil || options.Balance != "" {
		return p, nil
	}
	p = people{population: g.plan.People, seed: options.Seed}
	options.Seed = random.Key(options.Seed, profileStream)
	for j, c := range g.plan.Columns {
		if c.Constant && p.profiles == nil {
			p.profiles, err = newRowSampler(m, g, targets, options)
			if err != nil {
				return p, err
			}
		}
		if c.Constant && c.GapsVary {
			p.profiles.generator.Require(j, false)
		}
	}
	return p, nil
}

// assign sets each request's person and profile.
func (p people) assign(ctx context.Context, requests []*request) error {
	byPerson := map[int]*request{}
	var profiles []*request
	for _, r := range requests {
		person, repeats := p.population.Person(p.seed, r.number)
		r.person = person
		if repeats && p.profiles != nil && byPerson[person] == nil {
			byPerson[person] = &request{number: person, target: r.target}
			profiles = append(profiles, byPerson[person])
		}
	}
	if profiles == nil {
		return nil
	}
	if err := p.profiles.draw(ctx, profiles); err != nil {
		return err
	}
	for _, r := range requests {
		if profile, ok := byPerson[r.person]; ok {
			r.profile = profile.row
		}
	}
	return nil
}

// takeProfile writes the person's constant cells into a drawn row, which keeps a gap where real people's gaps vary.
func (c *candidate) takeProfile(plan *protect.Plan, terms []codec.Term) {
	for j, cell := range c.profile {
		column := &plan.Columns[j]
		if !column.Constant {
			continue
		}
		if !column.GapsVary || !terms[j].IsGap(c.cells[j]) {
			c.cells[j] = cell
		}
		c.fixed[j] = true
	}
}
