package rule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/interval"
)

// A Demand is what conditions leave of one column.
type Demand struct {
	Column int
	// Gap says that the cell must be one. Otherwise it must not, and is among the Values, unless they are nil.
	Gap    bool
	Values interval.Set
}

// narrowing rules values out, column by column, until no statement rules out more.
type narrowing struct {
	terms  []codec.Term
	row    []value
	values []interval.Set
	by     [][]*Rule // the statements that ruled something out
	cut    []bool    // a condition ruled a value out
}

// maxRounds ends a narrowing that gains a step a round, as a < b and b < a do.
const maxRounds = 50

// Demands restates conditions column by column, as far as that goes, or says which cannot hold.
func Demands(terms []codec.Term, conditions, rules []*Rule, complete bool) ([]Demand, error) {
	n := narrowing{terms: terms, by: make([][]*Rule, len(terms)), cut: make([]bool, len(terms))}
	for j := range terms {
		emptied := slices.ContainsFunc(rules, func(r *Rule) bool { return r.MayEmpty(j) })
		values := rangeOf(&terms[j])
		n.row = append(n.row, value{values.Hull(), terms[j].Gaps > 0 && (!complete || emptied)})
		n.values = append(n.values, values)
	}
	all := slices.Concat(conditions, rules)
	for round, changed := 0, true; changed && round < maxRounds; round++ {
		changed = false
		for _, r := range all {
			changed = n.apply(r) || changed
			if !n.allows(r) {
				return nil, n.conflict(r)
			}
		}
	}
	var demands []Demand
	for j, v := range n.row {
		asked := slices.ContainsFunc(conditions, func(r *Rule) bool { return r.Uses(j) })
		d := Demand{Column: j, Gap: v.isGap()}
		if asked && (d.Gap || !v.mayBeGap) {
			if n.cut[j] && !d.Gap {
				d.Values = n.values[j]
			}
			demands = append(demands, d)
		}
	}
	return demands, nil
}

func (n *narrowing) apply(r *Rule) (changed bool) {
	for _, j := range r.columns {
		values := n.values[j].Intersect(r.options(j, n.row))
		mayBeGap := n.row[j].mayBeGap && r.allowsGap(j, n.row)
		fewer := !slices.Equal(values, n.values[j])
		if !fewer && mayBeGap == n.row[j].mayBeGap {
			continue
		}
		n.values[j] = snap(&n.terms[j], values)
		n.cut[j] = n.cut[j] || fewer && r.Origin == Condition
		n.row[j] = value{gap.Interval, mayBeGap}
		if len(n.values[j]) > 0 {
			n.row[j].Interval = n.values[j].Hull()
		}
		changed = true
		if !slices.Contains(n.by[j], r) {
			n.by[j] = append(n.by[j], r)
		}
		if n.exhausted(j) {
			break
		}
	}
	return changed
}

func (n *narrowing) exhausted(column int) bool {
	return n.row[column].isGap() && !n.row[column].mayBeGap
}

func (n *narrowing) allows(r *Rule) bool {
	return !slices.ContainsFunc(r.columns, n.exhausted) && r.possible(n.row)
}

// conflict names the statements that ruled out what the last one needed.
func (n *narrowing) conflict(last *Rule) error {
	involved := []*Rule{last}
	for _, j := range last.columns {
		for _, r := range n.by[j] {
			if !slices.Contains(involved, r) {
				involved = append(involved, r)
			}
		}
	}
	if len(involved) == 1 {
		var facts []string
		for _, j := range slices.Sorted(slices.Values(last.columns)) {
			facts = append(facts, extent(&n.terms[j], slices.Contains(last.testsGaps, j)))
		}
		return fmt.Errorf("%s cannot hold: %s", last, strings.Join(facts, ", and "))
	}
	first := max(slices.IndexFunc(involved, func(r *Rule) bool { return r.Origin == Condition }), 0)
	blamed, others, hint := involved[first], []string{}, ""
	for _, r := range slices.Delete(involved, first, first+1) {
		others = append(others, r.String())
		if r.Origin == Found {
			hint = fmt.Sprintf("to fit without a found rule, give it to %v", fault.DropRule)
		}
	}
	return fault.WithHint(fmt.Errorf("%s cannot hold together with %s", blamed, strings.Join(others, " and ")), "%s", hint)
}

// extent says what a column has to offer.
func extent(t *codec.Term, ofGaps bool) string {
	shown := t.Range.Intersect(t.Hidden.Complement())
	switch {
	case ofGaps && t.Gaps == 0:
		return fmt.Sprintf("column %q has no gaps", t.Name)
	case ofGaps:
		return fmt.Sprintf("column %q has no gaps in complete rows", t.Name)
	case t.Range == nil:
		return fmt.Sprintf("column %q is not learned", t.Name)
	case len(shown) == 0:
		return fmt.Sprintf("the values of column %q are withheld", t.Name)
	case t.Levels != nil:
		return fmt.Sprintf("the levels of column %q include %s", t.Name, firstLevels(t))
	}
	spell := func(x float64) string { return strings.TrimSpace(t.Spell(x)) }
	text := fmt.Sprintf("column %q runs from %s to %s, at that precision", t.Name, spell(shown.Hull().Low), spell(shown.Hull().High))
	if t.Hidden != nil {
		text += ", without its withheld extremes"
	}
	return text
}

func firstLevels(t *codec.Term) string {
	const most = 8
	var first []string
	for level, name := range t.Levels {
		if len(first) < most && !t.Hidden.Has(float64(level)) {
			first = append(first, strconv.Quote(strings.TrimSpace(name)))
		}
	}
	return strings.Join(first, ", ")
}
