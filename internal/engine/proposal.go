package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/random"
)

// A proposer draws the start of a row: its gap flags, and the values that conditions confine. Each such
// value is drawn within its limit, given those before it. That favours the earlier ones' unconditioned
// values, so a proposal is kept with a chance in proportion to its weight,
//
//	w = Π P(limit | the values before it)
//
// which leaves the distribution that plain rejection would give.
type proposer struct {
	model     *Model
	plan      *protect.Plan
	generator *codec.Generator
	hasGiven  bool
}

// maxProposals ends the search for a given row whose cells make its conditions all but impossible.
const maxProposals = 2000

// prepare sorts each target's demands into those that are set and those that are drawn.
// The rest, and all ranges if the method cannot truncate, are left to rejection.
func (p *proposer) prepare(targets []*target) {
	w := p.model.takeWorker(0)
	drawsFlags := p.generator.DrawsFlags()
	for _, target := range targets {
		for _, d := range target.demands {
			t := &p.model.terms[d.Column]
			if d.Values == nil || t.Feature < 0 {
				continue
			}
			onValue := t.Limit(d.Values)
			onGrid := len(onValue.Values) > 0
			drawable := onGrid && !t.Relative && w.conditional().Exact()
			switch {
			case drawable && (!d.Values.Single() || drawsFlags): // flags come first, so they need a value's weight
				target.limits = append(target.limits, limit{d, onValue})
			case d.Values.Single() || !onGrid:
				target.fixed = append(target.fixed, d)
			}
		}
		target.maxWeight = 1
		weightsVary := len(target.limits) > 1 || len(target.limits) == 1 && drawsFlags
		if weightsVary && !p.hasGiven {
			p.putRarestFirst(w, target.limits)
			target.maxWeight = p.greatestWeight(w, target)
		}
	}
	p.model.workers.put(w)
}

func (p *proposer) putRarestFirst(w *worker, limits []limit) {
	chances := map[int]float64{}
	for _, d := range limits {
		blank := encoded.NewCells(1, len(p.model.columns))
		chances[d.Column] = w.conditional().FillWithin(blank, []method.Limit{d.onValue}, nil)[0]
	}
	slices.SortStableFunc(limits, func(a, b limit) int { return cmp.Compare(chances[a.Column], chances[b.Column]) })
}

// greatestWeight tries some proposals, which do not depend on the caller's seed.
func (p *proposer) greatestWeight(w *worker, t *target) float64 {
	keys := make([]uint64, method.BatchRows)
	for i := range keys {
		keys[i] = random.Key(trialSeed, uint64(i))
	}
	trial := p.newCandidates(slices.Repeat([]*request{{target: t}}, len(keys)), keys)
	return slices.Max(p.proposeOnce(w, trial, 0))
}

// propose sets each candidate's values to a proposal that was kept.
func (p *proposer) propose(w *worker, candidates []*candidate) {
	open := slices.Clone(candidates)
	for round := uint64(0); len(open) > 0 && round < maxProposals; round++ {
		rejected := open[:0]
		for i, weight := range p.proposeOnce(w, open, round) {
			c := open[i]
			if weight < c.target.maxWeight*random.Uniform(random.Key(c.key, weightStream, round)) {
				rejected = append(rejected, c)
			}
		}
		open = rejected
	}
}

func (p *proposer) proposeOnce(w *worker, candidates []*candidate, round uint64) (weights []float64) {
	w.resize(len(candidates), len(p.model.columns))
	steps := 0
	for i, c := range candidates {
		p.generator.Start(w.values.Row(i), c.known)
		w.keys[i] = random.Key(c.key, round)
		steps = max(steps, len(c.target.limits))
	}
	if p.generator.WantFlags(w.wanted, w.values.Width) {
		w.fill(DrawEstimate, flagStream)
	}
	for i, c := range candidates {
		copy(c.values, w.values.Row(i))
	}
	weights = slices.Repeat([]float64{1}, len(candidates))
	for step := range steps {
		p.drawLimit(w, candidates, step, round, weights)
	}
	return weights
}

// drawLimit draws the value of each candidate's limit at this step, and multiplies its weight by the limit's chance.
func (p *proposer) drawLimit(w *worker, candidates []*candidate, step int, round uint64, weights []float64) {
	var limits []method.Limit
	var places []int
	for i, c := range candidates {
		if step >= len(c.target.limits) {
			continue
		}
		next := c.target.limits[step].onValue
		if math.IsNaN(c.values[next.Cell]) {
			copy(w.values.Row(len(limits)), c.values)
			w.keys[len(limits)] = random.Key(c.key, limitStream, round, uint64(step))
			limits = append(limits, next)
			places = append(places, i)
		}
	}
	if len(limits) == 0 {
		return
	}
	masses := w.conditional().FillWithin(w.values.Slice(0, len(limits)), limits, w.keys[:len(limits)])
	for k, i := range places {
		p.model.source.Codec.Confine(w.values.Row(k), limits[k])
		copy(candidates[i].values, w.values.Row(k))
		if step > 0 || p.generator.DrawsFlags() { // otherwise it is the same for every proposal
			weights[i] *= masses[k]
		}
	}
}
