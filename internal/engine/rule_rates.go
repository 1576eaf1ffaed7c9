package engine

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/rule"
)

// ruleRates bring what the rules leave open to the source's rates: the exceptions to offered rules, and the gaps
// that no rule demands. A trial shows the model's own rates, and as few rows change as will close the difference.
type ruleRates struct {
	waivers []waiver
	gaps    []gapChange
}

// A waiver lets a share of the rows break an offered rule, in each of its strata:
//
//	share = source's rate / model's rate
type waiver struct {
	rule   *rule.Rule
	shares [2]float64
}

// A gapChange fills a share of a column's other gaps, or empties a share of its values.
type gapChange struct {
	column, flag int
	fill, empty  float64
}

// A rateTrial has the options that change a model's rates.
type rateTrial struct {
	sampler     string
	complete    bool
	rules       int
	unprotected bool
}

// prepare needs a trained model, which remembers its rates.
func (s *rowSampler) prepare(targets []*target) {
	s.proposer.prepare(targets)
	rates, ok := s.model.rates.Load(s.trial)
	if !ok {
		rates = s.tryRates()
		s.model.rates.Store(s.trial, rates)
	}
	s.rates = rates.(ruleRates)
}

func (s *rowSampler) tryRates() (rates ruleRates) {
	var gapRules []*rule.Rule
	var flags []int
	changesGaps := !s.isComplete && s.model.contextCells == 0 // in a group, a row's gaps follow its neighbours'
	for _, r := range s.guard.kept {
		flag := s.model.source.Codec.Flag(r.Subject())
		if r.OtherGaps.Rows > 0 && flag >= 0 && changesGaps && !slices.Contains(flags, flag) {
			gapRules, flags = append(gapRules, r), append(flags, flag)
		}
		if r.Exceptions != nil {
			rates.waivers = append(rates.waivers, waiver{r, [2]float64{1, 1}})
		}
	}
	if gapRules == nil && rates.waivers == nil {
		return rates
	}
	gaps, exceptions := s.countRates(gapRules, rates.waivers)
	for k, w := range rates.waivers {
		for stratum, drawn := range exceptions[k] {
			drawn.Add(true) // so a trial that could judge no row gives the least share
			rates.waivers[k].shares[stratum] = w.rule.Exceptions[stratum].Rate() / drawn.Rate()
		}
	}
	for k, r := range gapRules {
		own, drawn := r.OtherGaps.Rate(), gaps[k].Rate()
		if math.Abs(drawn-own) > math.Sqrt(own*(1-own)/float64(gaps[k].Rows)) { // by more than the trial's own error
			rates.gaps = append(rates.gaps, gapChange{r.Subject(), flags[k], 1 - own/drawn, (own - drawn) / (1 - drawn)})
		}
	}
	return rates
}

// countRates draws rows without conditions, which may all break the offered rules.
func (s *rowSampler) countRates(gapRules []*rule.Rule, waivers []waiver) ([]rule.Share, []rule.Exceptions) {
	m := s.model
	trial, _ := newRowSampler(m, s.guard, nil, GenerateOptions{Sampler: s.sampler, Seed: trialSeed, Complete: s.isComplete}) // only a target can fail it
	trial.rates.waivers = waivers
	anyRow := &target{solver: rule.NewSolver(m.terms, slices.Concat(s.guard.kept, s.guard.rules), s.isComplete)}
	gaps, exceptions := make([]rule.Share, len(gapRules)), make([]rule.Exceptions, len(waivers))
	w := m.takeWorker(0)
	for start := 0; start < trialRows; start += method.BatchRows {
		requests := make([]*request, method.BatchRows)
		for i := range requests {
			requests[i] = &request{number: start + i, target: anyRow}
		}
		candidates := trial.nextCandidates(requests)
		trial.propose(w, candidates)
		trial.complete(w, candidates)
		trial.repair(w, candidates)
		for _, c := range candidates {
			for k, r := range gapRules {
				if c.repair.HasRoom(r.Subject()) {
					gaps[k].Add(m.terms[r.Subject()].IsGap(c.cells[r.Subject()]))
				}
			}
			for k, waiver := range waivers {
				c.repair.Count(waiver.rule, &exceptions[k])
			}
		}
	}
	m.workers.put(w)
	return gaps, exceptions
}

// read takes a candidate's cells for a repair, without the rules that it may break.
func (s *rowSampler) read(c *candidate, fixed []bool) *rule.Repair {
	repair := c.target.solver.Read(c.cells, fixed)
	for k, w := range s.rates.waivers {
		if repair.Binds(w.rule.Subject()) && random.Uniform(random.Key(c.key, waiverStream, uint64(k))) < w.shares[repair.Stratum(w.rule)] {
			repair.Waive(w.rule)
		}
	}
	return repair
}

// changeGaps turns some flags of the worker's rows, now that the cells which decide a column are drawn, and draws what that opens.
// A row's gaps are filled together, as they often come together.
func (s *rowSampler) changeGaps(w *worker, candidates []*candidate) {
	if s.rates.gaps == nil {
		return
	}
	for i, c := range candidates {
		values := w.values.Row(i)
		row := c.target.solver.Read(s.generator.Decode(values, c.known, c.key, c.number), nil)
		for _, change := range s.rates.gaps {
			switch {
			case !row.HasRoom(change.column):
			case random.Uniform(random.Key(c.key, otherGapStream)) < change.fill:
				values[change.flag] = 0
			case random.Uniform(random.Key(c.key, otherGapStream, uint64(change.flag))) < change.empty:
				values[change.flag] = 1
			}
		}
	}
	s.generator.WantValues(w.values, w.keys, w.wanted)
	for i, x := range w.values.Values {
		w.wanted[i] = w.wanted[i] && math.IsNaN(x)
	}
	w.fill(s.sampler, otherGapStream)
}
