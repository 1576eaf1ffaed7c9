package impugen

import (
	"context"

	"github.com/impugen/impugen/internal/random"
)

// An invented person who has several rows is first drawn as a row of their own, the profile.
// Each of their rows then takes from it the columns that a real person's rows agree on.

// profileStream keeps the profiles apart from the rows.
const profileStream = 0x70726f66

// preparePeople readies the generation that draws profiles, if the source's people have several rows.
// With given or balanced rows, each is a person of its own.
func (g *generation) preparePeople() {
	plan := g.guard.plan
	if g.Given != nil || g.Balance != "" {
		return
	}
	g.people = plan.People
	for j, c := range plan.Columns {
		if c.Constant {
			g.constants = append(g.constants, j)
		}
	}
	if g.constants == nil {
		return
	}
	p := &generation{GenerateOptions: g.GenerateOptions, model: g.model, aims: g.aims, guard: g.guard}
	p.Seed = random.Key(g.Seed, profileStream)
	p.generator = g.model.source.Codec.Generator(p.Seed, g.Complete)
	p.skipFakes()
	_ = p.requireGaps() // the rows' own generator has met the same demands
	for _, j := range g.constants {
		if plan.Columns[j].GapsVary {
			p.generator.Require(j, false)
		}
	}
	g.profiles = p
}

// drawRows gives each order its finished row.
func (g *generation) drawRows(ctx context.Context, orders []*order) error {
	people := make([]int, len(orders))
	byPerson := map[int]*order{}
	var profiles []*order
	for i, o := range orders {
		var repeats bool
		people[i], repeats = g.people.Person(g.Seed, o.number)
		if repeats && g.profiles != nil && byPerson[people[i]] == nil {
			byPerson[people[i]] = &order{number: people[i], aim: o.aim}
			profiles = append(profiles, byPerson[people[i]])
		}
	}
	if profiles != nil {
		if err := g.profiles.fulfil(ctx, profiles); err != nil {
			return err
		}
	}
	for i, o := range orders {
		if profile := byPerson[people[i]]; profile != nil {
			o.profile = profile.row
		}
	}
	if err := g.fulfil(ctx, orders); err != nil {
		return err
	}
	for i, o := range orders {
		g.guard.disguise.Apply(o.row, o.own, o.number, people[i], o.profile)
	}
	return nil
}

// takeProfile writes the person's constant cells into a drawn row, which keeps a gap where real people's gaps vary.
func (g *generation) takeProfile(c *candidate) {
	if c.profile == nil {
		return
	}
	fixed := c.ownFixed()
	for _, j := range g.constants {
		keepsGap := g.guard.plan.Columns[j].GapsVary && g.model.terms[j].IsGap(c.text[j])
		if !keepsGap {
			c.text[j] = c.profile[j]
		}
		fixed[j] = true
	}
}
