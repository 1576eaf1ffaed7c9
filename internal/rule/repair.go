package rule

import (
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/interval"
)

// Repair is the work on one row. It settles the free cells of broken rules one by
// one, and keeps each value that leaves the rules possible for the cells to come.
// A cell that is left without a value goes to the front, and the round starts again.
type Repair struct {
	*Solver
	text   []string
	fixed  []bool // by column; nil if every cell is free
	values []value
	waived []*Rule

	todo     []int
	at       int  // in todo
	tried    bool // the cell at hand has had its new value
	restarts int
}

const maxRestarts = 8

// Read takes a row, whose text a repair changes in place, apart from the fixed columns.
func (s *Solver) Read(text []string, fixed []bool) *Repair {
	r := &Repair{Solver: s, text: text, fixed: fixed}
	if len(s.order) > 0 {
		r.values = make([]value, len(s.terms))
	}
	r.Reread()
	return r
}

// Reread takes the other row that the caller has since put in the same text and fixed columns.
func (r *Repair) Reread() {
	*r = Repair{Solver: r.Solver, text: r.text, fixed: r.fixed, values: r.values}
	for _, j := range r.order {
		r.values[j] = read(&r.terms[j], r.text)
	}
}

func (r *Repair) isFree(column int) bool { return r.fixed == nil || !r.fixed[column] }

// applies is false of a waived rule, of one about fixed cells alone, and of the protection of a value that fixed cells give away.
func (r *Repair) applies(rule *Rule) bool {
	if slices.Contains(r.waived, rule) {
		return false
	}
	if r.fixed == nil || rule.Origin == Condition {
		return true
	}
	column := rule.columns[0]
	givesAway := func(formula *Rule) bool {
		return formula.computed && formula.defines && !slices.ContainsFunc(formula.columns, func(j int) bool { return j != column && r.isFree(j) })
	}
	return slices.ContainsFunc(rule.columns, r.isFree) && (rule.Origin != Protection || !slices.ContainsFunc(r.of[column], givesAway))
}

func (r *Repair) breaks(rule *Rule) bool { return !rule.possible(r.values) && r.applies(rule) }

// Broken returns a statement of one of these origins that the row breaks, or nil.
func (r *Repair) Broken(origins ...Origin) *Rule {
	for _, rule := range r.rules {
		if slices.Contains(origins, rule.Origin) && r.breaks(rule) {
			return rule
		}
	}
	return nil
}

// Contradicted returns a statement of this origin that the fixed cells break by themselves, or nil.
func (r *Repair) Contradicted(origin Origin) *Rule {
	for _, rule := range r.rules {
		if rule.Origin == origin && !slices.ContainsFunc(rule.columns, r.isFree) && !rule.possible(r.values) {
			return rule
		}
	}
	return nil
}

// Start reports whether there is anything to repair.
func (r *Repair) Start() bool {
	r.computeLoose()
	var broken []int
	for _, rule := range r.rules {
		if r.breaks(rule) {
			broken = append(broken, r.linked[rule.columns[0]])
		}
	}
	for _, j := range r.order {
		if slices.Contains(broken, r.linked[j]) && r.isFree(j) && (r.optional[j] || !r.values[j].isGap()) {
			r.todo = append(r.todo, j)
		}
	}
	r.restart()
	return len(r.todo) > 0
}

func (r *Repair) restart() {
	r.at, r.tried = 0, false
	for _, j := range r.todo {
		r.values[j] = r.open[j]
	}
}

// Next goes on until a cell must be drawn from among some values, which lie in
// its range. The caller writes it in the text, and calls Next again. At the end, allowed is nil.
func (r *Repair) Next() (column int, allowed interval.Set) {
	for r.at < len(r.todo) {
		j := r.todo[r.at]
		t := &r.terms[j]
		r.values[j] = read(t, r.text)
		looksAhead := r.looksAhead() && !r.tried && r.values[j].isKnown()
		if !slices.ContainsFunc(r.of[j], r.breaks) && (!looksAhead || r.leavesOptions(j)) {
			r.at = r.at + 1
			r.tried = false
			continue
		}
		if !r.tried {
			allowed = r.options(j, rangeOf(t), everyRule)
		}
		if looksAhead && len(allowed) > 0 {
			allowed = r.viable(j, allowed)
		}
		switch {
		case len(allowed) > 0:
		case !r.tried && r.optional[j] && slices.ContainsFunc(r.of[j], func(rule *Rule) bool { return r.demandsGap(rule, j) }):
			r.text[t.At], r.tried = blank(t), true
			continue
		case r.at > 0 && r.restarts < maxRestarts:
			copy(r.todo[1:], r.todo[:r.at])
			r.todo[0] = j
			r.restarts = r.restarts + 1
			r.restart()
			continue
		default:
			allowed = r.compromise(j)
			if r.tried || len(allowed) == 0 || allowed.Has(r.values[j].Low) {
				r.at = r.at + 1
				r.tried = false
				allowed = nil
				continue
			}
		}
		r.tried = true
		if !r.solveDirectly(j, allowed) {
			return j, allowed
		}
		allowed = nil
	}
	r.solveTogether()
	return 0, nil
}

// options returns the values that a column can spell, within a set, with which some of its rules can be met.
func (r *Repair) options(column int, within interval.Set, counts func(*Rule) bool) interval.Set {
	allowed, own := r.optionsNear(column, within, counts), r.values[column]
	if len(allowed) > 0 || !r.terms[column].IsDate() || !own.isKnown() {
		return allowed
	}
	// A rule about the hour offers only those near a date's own value, so move that to where the other rules want it.
	defer replace(r.values, column, anything)()
	far := r.optionsNear(column, within, counts)
	if len(far) == 0 {
		return far
	}
	r.values[column] = exactly(far.Nearest(own.Low))
	return r.optionsNear(column, within, counts)
}

func (r *Repair) optionsNear(column int, within interval.Set, counts func(*Rule) bool) interval.Set {
	for _, rule := range r.of[column] {
		if r.applies(rule) && counts(rule) {
			within = within.Intersect(rule.options(column, r.values))
		}
	}
	return snap(&r.terms[column], within)
}

func everyRule(*Rule) bool { return true }

// blank is the source's spelling of a gap, if the table at hand reads it as one.
func blank(t *codec.Term) string {
	if t.IsGap(t.Blank()) {
		return t.Blank()
	}
	return ""
}

// compromise is for a cell that cannot meet all its rules within its range. Found rules
// give way, the offered first and formulas last. Where fixed cells leave no choice, so does the range.
func (r *Repair) compromise(column int) interval.Set {
	t := &r.terms[column]
	if t.Range == nil {
		return nil
	}
	for _, stays := range []func(found *Rule) bool{
		func(found *Rule) bool { return found.Exceptions == nil },
		func(found *Rule) bool { return found.computed },
		func(*Rule) bool { return false },
	} {
		counts := func(rule *Rule) bool {
			return (rule.Origin != Found || stays(rule)) && len(rule.options(column, r.values)) > 0
		}
		allowed := r.options(column, t.Range, counts)
		if len(allowed) == 0 && r.fixed != nil {
			allowed = r.options(column, t.Bounds, counts)
		}
		if len(allowed) > 0 {
			return allowed
		}
	}
	return nil
}

// solveDirectly sets a cell if the rules leave a model nothing to choose. One that is not learned is Withheld, for the caller to write.
func (r *Repair) solveDirectly(column int, allowed interval.Set) bool {
	t, old := &r.terms[column], r.values[column]
	if t.Range == nil {
		r.text[t.At] = codec.Withheld
		return true
	}
	if old.isGap() {
		old.Interval = t.Range.Hull()
	}
	x := allowed.Nearest(old.Low)
	part := allowed[slices.IndexFunc(allowed, func(part interval.Interval) bool { return x <= part.High })]
	const roundingShare = 1e-4 // of the range: all that the rounding of a formula leaves open
	solved := t.Levels == nil && part.High-part.Low <= roundingShare*(t.Range[0].High-t.Range[0].Low) &&
		slices.ContainsFunc(r.of[column], func(rule *Rule) bool { return rule.computed })
	solved = solved && !t.Kind.IsMoment() // an hour or a day is no rounding error
	solved = solved || t.Levels == nil && slices.ContainsFunc(r.of[column], func(rule *Rule) bool { return r.computes(rule, column) })
	switch {
	case solved:
		x = part.Low + (part.High-part.Low)/2
	case !allowed.Single() && t.Feature >= 0 && t.Range.Has(x) && len(t.Limit(allowed).Values) > 0:
		return false
	}
	r.text[t.At] = t.Spell(x)
	return true
}

// Allowed returns the values that the rules leave a column which is not learned, or nil if none reads it.
// Where they disagree, those with a fixed result come first.
func (r *Repair) Allowed(column int) (allowed interval.Set) {
	for _, fixed := range []bool{true, false} {
		for _, rule := range r.of[column] {
			if !rule.Reads(column) || r.isFree(rule.columns[0]) == fixed {
				continue
			}
			options := rule.options(column, r.values)
			if allowed == nil {
				allowed = options
			} else if both := allowed.Intersect(options); len(both) > 0 {
				allowed = both
			}
		}
	}
	return allowed
}

// Reach returns the values that the rules leave a free cell, given the fixed cells alone.
func (r *Repair) Reach(column int) interval.Set {
	own := r.values[column]
	for _, j := range r.order {
		if r.isFree(j) && (r.optional[j] || !r.values[j].isGap()) {
			defer replace(r.values, j, value{anything.Interval, r.optional[j]})()
		}
	}
	return r.options(column, r.terms[column].Bounds, func(rule *Rule) bool { return rule.options(column, r.values).Has(own.Low) })
}
