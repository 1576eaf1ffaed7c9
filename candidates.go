package impugen

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/rule"
)

// An order is a row to generate. It gets the first of its own sequence of
// candidates that is accepted, so it does not depend on the rows around it.
type order struct {
	number int
	aim    *aim
	given  []string // the user's cells, where own is true; both are nil without a given row
	own    []bool
	// profile has the constant cells of the row's invented person, or is nil.
	profile []string

	tried, vetoes int
	row           []string
}

// A candidate is one attempt at an order.
type candidate struct {
	*order
	key    uint64
	known  []float64 // the plain values that are set, or NaN
	cells  []float64
	text   []string
	fixed  []bool // the cells that no repair may change, or nil
	repair *rule.Repair
}

const (
	// maxMisses is how many candidates in a row may fail.
	maxMisses = 30_000
	// foundRuleTries is how many candidates an order without conditions turns down for breaking a found
	// rule. After that a declared rule, protection or a given cell must be in its way.
	foundRuleTries = 20
)

// fulfil gives each order its row.
func (g *generation) fulfil(ctx context.Context, orders []*order) error {
	w := g.model.takeWorker(0)
	misses, blamed := 0, map[*rule.Rule]int{}
	for open := slices.Clone(orders); len(open) > 0; open = slices.DeleteFunc(open, func(o *order) bool { return o.row != nil }) {
		for _, c := range g.drawCandidates(w, open) {
			if c.row != nil {
				continue
			}
			if broken := g.judge(c); broken != nil {
				misses++
				blamed[broken]++
			} else {
				misses = 0
			}
		}
		if misses >= maxMisses {
			return g.tooRare(blamed)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	g.model.workers.put(w)
	return nil
}

func (g *generation) tooRare(blamed map[*rule.Rule]int) error {
	var worst *rule.Rule
	for r, count := range blamed {
		if count > blamed[worst] {
			worst = r
		}
	}
	err := fmt.Errorf("%s is too rare to generate: %d rows were drawn, and none was kept", worst, maxMisses)
	if i := slices.IndexFunc(g.model.rules, func(r *rule.Rule) bool { return r != worst && r.Overlaps(worst) }); i >= 0 {
		return fault.WithHint(err, "it may conflict with %s", g.model.rules[i])
	}
	return fault.WithHint(err, "conditions on one column each are met directly; one that joins columns must hold in at least 1 row of 2,000")
}

// drawCandidates makes a batch. An order that has failed often gets several places in it.
func (g *generation) drawCandidates(w *worker, open []*order) []*candidate {
	var orders []*order
	for _, o := range open {
		for range max(1, min(o.tried/2, method.BatchRows/len(open))) {
			orders = append(orders, o)
		}
	}
	candidates := g.newCandidates(orders)
	attempt := 0
	for i, c := range candidates {
		if attempt++; i == 0 || c.order != orders[i-1] {
			attempt = c.tried
		}
		c.key = g.model.withGiven(random.Key(g.Seed, uint64(attempt), uint64(c.number)), c.given)
	}
	g.propose(w, candidates)
	g.complete(w, candidates)
	g.repair(w, candidates)
	return candidates
}

func (g *generation) newCandidates(orders []*order) []*candidate {
	width := len(g.model.columns)
	known, cells := encoded.NewCells(len(orders), width), encoded.NewCells(len(orders), width)
	block, candidates := make([]candidate, len(orders)), make([]*candidate, len(orders))
	for i, o := range orders {
		block[i], candidates[i] = candidate{order: o, fixed: o.own, known: known.Row(i), cells: cells.Row(i)}, &block[i]
		g.eachSetCell(o, func(t *codec.Term, cell string) {
			g.setKnown(known.Row(i), t, cell)
		})
		for _, j := range g.constants {
			if o.profile != nil {
				g.setKnown(known.Row(i), &g.model.terms[j], o.profile[j])
			}
		}
	}
	return candidates
}

// setKnown leaves out a column that gets fakes, since a real name would bring its bearer's other cells.
func (g *generation) setKnown(known []float64, t *codec.Term, cell string) {
	if t.Cell >= 0 && g.guard.plan.Columns[t.At].Fake == nil {
		known[t.Cell] = t.Encode(cell)
	}
}

// eachSetCell visits the cells that are not drawn. The given ones come last, and so win.
func (g *generation) eachSetCell(o *order, visit func(t *codec.Term, cell string)) {
	for _, d := range o.aim.fixed {
		t := &g.model.terms[d.Column]
		visit(t, t.Spell(d.Values[0].Low))
	}
	for j, own := range o.own {
		if own {
			visit(&g.model.terms[j], o.given[j])
		}
	}
}

// complete draws the cells that a proposal leaves, and spells the row.
func (g *generation) complete(w *worker, candidates []*candidate) {
	w.resize(len(candidates), len(g.model.columns))
	for i, c := range candidates {
		copy(w.cells.Row(i), c.cells)
		w.keys[i] = c.key
	}
	g.generator.WantValues(w.cells, w.keys, w.wanted)
	w.fill(g.Sampler, valueStream)
	for i, c := range candidates {
		copy(c.cells, w.cells.Row(i))
		c.text = g.generator.Decode(c.cells, c.known, c.key, c.number)
		for _, d := range c.aim.limits {
			if t := &g.model.terms[d.Column]; t.Levels != nil && !math.IsNaN(c.cells[t.Cell]) { // a pooled level must be an allowed one
				c.text[d.Column] = t.Decode(c.cells[t.Cell], d.Values, random.Key(c.key, limitStream))
			}
		}
		g.eachSetCell(c.order, func(t *codec.Term, cell string) { c.text[t.At] = cell })
		g.takeProfile(c)
		g.blur(c)
	}
}

// repair mends rules and protection. A row that misses a condition is left to be rejected, which keeps the distribution right.
func (g *generation) repair(w *worker, candidates []*candidate) {
	var patients []patient
	for _, c := range candidates {
		if c.repair = c.aim.solver.Read(c.text, c.fixed); c.repair.Broken(rule.Condition) == nil && c.repair.Start() {
			patients = append(patients, patient{Repair: c.repair, text: c.text, cells: c.cells, key: c.key})
		}
	}
	w.repair(g.model.source.Codec, g.model.terms, patients, true)
}

// judge accepts a candidate as its order's row, unless it copies a real one or breaks the statement that it returns.
func (g *generation) judge(c *candidate) *rule.Rule {
	c.tried++
	broken := c.repair.Broken(rule.Condition, rule.Declared, rule.Protection)
	if broken == nil && (c.tried <= foundRuleTries || len(g.Where) > 0) {
		broken = c.repair.Broken(rule.Found)
	}
	switch {
	case broken != nil:
	case g.vetoes(c):
		c.vetoes++
	default:
		c.row = c.text
	}
	return broken
}
