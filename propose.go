package impugen

import (
	"cmp"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
)

// A proposal is the start of a row: its gap flags, and the cells that conditions confine. Each such
// cell is drawn within its limit, given those before it. That favours the earlier cells' unconditioned
// values, so a proposal is kept with a chance in proportion to its weight,
//
//	w = Π P(limit | the cells before it)
//
// which leaves the distribution that plain rejection would give.

// maxProposals ends the search for a given row whose cells make its conditions all but impossible.
const maxProposals = 2000

// prepare sorts an aim's demands into those that are set and those that are drawn.
// The rest, and all ranges if the method cannot truncate, are left to rejection.
func (g *generation) prepare(w *worker, a *aim) {
	for _, d := range a.demands {
		t := &g.model.terms[d.Column]
		if d.Values == nil || t.Cell < 0 {
			continue
		}
		onCell := t.Limit(d.Values)
		onGrid := len(onCell.Values) > 0
		drawable := onGrid && !t.Relative && w.truncatesExactly()
		switch {
		case drawable && (!d.Values.Single() || g.generator.DrawsFlags()): // flags come first, so they need a value's weight
			a.limits = append(a.limits, limit{d, onCell})
		case d.Values.Single() || !onGrid:
			a.fixed = append(a.fixed, d)
		}
	}
	if a.ceiling = 1; g.Given == nil && (len(a.limits) > 1 || len(a.limits) == 1 && g.generator.DrawsFlags()) {
		g.putRarestFirst(w, a)
		a.ceiling = g.greatestWeight(w, a)
	}
}

func (g *generation) putRarestFirst(w *worker, a *aim) {
	chances := map[int]float64{}
	for _, d := range a.limits {
		var mass [1]float64
		w.truncator().FillWithin(encoded.NewCells(1, len(g.model.columns)), []method.Limit{d.onCell}, nil, mass[:])
		chances[d.Column] = mass[0]
	}
	slices.SortStableFunc(a.limits, func(p, q limit) int { return cmp.Compare(chances[p.Column], chances[q.Column]) })
}

// greatestWeight tries some proposals, which do not depend on the caller's seed.
func (g *generation) greatestWeight(w *worker, a *aim) float64 {
	orders := slices.Repeat([]*order{{aim: a}}, method.BatchRows)
	trial := g.newCandidates(orders)
	for i, c := range trial {
		c.key = random.Key(pilotSeed, uint64(i))
	}
	return slices.Max(g.proposeOnce(w, trial, 0))
}

// propose sets each candidate's cells to a proposal that was kept.
func (g *generation) propose(w *worker, candidates []*candidate) {
	open := slices.Clone(candidates)
	for round := uint64(0); len(open) > 0 && round < maxProposals; round++ {
		rejected := open[:0]
		for i, weight := range g.proposeOnce(w, open, round) {
			if c := open[i]; weight < c.aim.ceiling*random.Uniform(random.Key(c.key, weightStream, round)) {
				rejected = append(rejected, c)
			}
		}
		open = rejected
	}
}

func (g *generation) proposeOnce(w *worker, candidates []*candidate, round uint64) (weights []float64) {
	w.resize(len(candidates), len(g.model.columns))
	for i, c := range candidates {
		g.generator.Start(w.cells.Row(i), c.known)
		w.keys[i] = random.Key(c.key, round)
	}
	if g.generator.WantFlags(w.wanted) {
		w.fill(drawSampler, flagStream)
	}
	for i, c := range candidates {
		copy(c.cells, w.cells.Row(i))
	}
	weights = slices.Repeat([]float64{1}, len(candidates))
	for step := 0; slices.ContainsFunc(candidates, func(c *candidate) bool { return step < len(c.aim.limits) }); step++ {
		g.drawLimit(w, candidates, step, round, weights)
	}
	return weights
}

// drawLimit draws the cell of each candidate's limit at this step, and multiplies its weight by the limit's chance.
func (g *generation) drawLimit(w *worker, candidates []*candidate, step int, round uint64, weights []float64) {
	var limits []method.Limit
	var places []int
	for i, c := range candidates {
		if step >= len(c.aim.limits) {
			continue
		}
		if next := c.aim.limits[step].onCell; math.IsNaN(c.cells[next.Cell]) {
			copy(w.cells.Row(len(limits)), c.cells)
			w.keys[len(limits)] = random.Key(c.key, limitStream, round, uint64(step))
			limits, places = append(limits, next), append(places, i)
		}
	}
	if len(limits) == 0 {
		return
	}
	masses := make([]float64, len(limits))
	w.truncator().FillWithin(w.cells.Slice(0, len(limits)), limits, w.keys[:len(limits)], masses)
	for k, i := range places {
		copy(candidates[i].cells, w.cells.Row(k))
		if step > 0 || g.generator.DrawsFlags() { // otherwise it is the same for every proposal
			weights[i] *= masses[k]
		}
	}
}
