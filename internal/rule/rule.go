// Package rule reads, checks, finds and enforces statements about a row: the
// rules that a model keeps, and the conditions that a caller asks for.
//
// A statement is evaluated on the text of a row, so it holds after rounding. As in
// SQL, a comparison with a gap is neither true nor false: a rule allows that,
// and a condition does not.
package rule

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/interval"
)

// Rule is a statement about a row.
type Rule struct {
	Text string
	// Origin says where it came from.
	Origin Origin
	// Gaps is set for a found rule that says where its Subject is blank.
	Gaps GapMeaning
	// Exceptions are set for an offered rule. They and OtherGaps are the source's [Rates].
	Exceptions *Exceptions
	OtherGaps  Share

	root predicate
	// columns are the source columns in it, in the order in which to change them.
	columns []int
	// defines says that the first column follows from the others, and computed that it does so by arithmetic.
	defines, computed bool
	// where tells the strata of its Exceptions apart, or is nil.
	where *Rule
	// loose marks a found formula that may be off by more than its result's rounding.
	loose bool
	// testsGaps are the columns that it compares with nil.
	testsGaps []int
	// warnings are about levels that it names and the source lacks.
	warnings []error
}

// Origin is where a statement came from.
type Origin int

// The origins.
const (
	Declared Origin = iota
	Found
	Condition
	Protection
)

// String names the statement for a message.
func (r *Rule) String() string {
	if r.Origin == Protection {
		return r.Text
	}
	return [...]string{Declared: "the rule", Found: "the found rule", Condition: "the condition"}[r.Origin] + " '" + r.Text + "'"
}

// Within is the statement that a column's value, if it has one, is in a set.
func Within(column int, values interval.Set, text string, origin Origin) *Rule {
	return &Rule{Text: text, Origin: origin, root: member{column, values}, columns: []int{column}}
}

// Uses reports whether the statement names a source column.
func (r *Rule) Uses(column int) bool { return slices.Contains(r.columns, column) }

// Reads reports whether the statement depends on a column's value, and not only on whether it has one.
func (r *Rule) Reads(column int) bool { return r.Uses(column) && !slices.Contains(r.testsGaps, column) }

// OnlyCombines reports whether the statement is a together() of columns that all pass a test.
func (r *Rule) OnlyCombines(test func(column int) bool) bool {
	_, combines := r.root.(*together)
	return combines && !slices.ContainsFunc(r.columns, func(j int) bool { return !test(j) })
}

// Subject is the column that a repair changes first.
func (r *Rule) Subject() int { return r.columns[0] }

// Result returns the column that a formula computes from its others, or -1.
func (r *Rule) Result() int {
	if _, lists := r.root.(*together); r.defines && !lists {
		return r.columns[0]
	}
	return -1
}

// Overlaps reports whether two statements both name more than one column.
func (r *Rule) Overlaps(other *Rule) bool {
	return len(slices.DeleteFunc(slices.Clone(r.columns), func(j int) bool { return !other.Uses(j) })) > 1
}

// YieldsTo reports whether the statement is an offered rule, whose exceptions one of the conditions may be asking for.
func (r *Rule) YieldsTo(conditions []*Rule) bool {
	return r.Exceptions != nil && slices.ContainsFunc(conditions, func(c *Rule) bool { return slices.ContainsFunc(c.columns, r.Uses) })
}

// goal is what the statement must be of a row.
func (r *Rule) goal() goal {
	if r.Origin == Condition {
		return goal{atLeast: true, truth: yes}
	}
	return goal{atLeast: true, truth: unknown}
}

// possible reports whether the statement can be met by a row with these values.
func (r *Rule) possible(row []value) bool { return r.goal().allows(r.root.evaluate(row)) }

// options returns the values of one column with which the statement can be met.
func (r *Rule) options(column int, row []value) interval.Set {
	return r.root.solve(column, row, r.goal())
}

// allowsGap reports whether the statement can be met with a gap in one column.
func (r *Rule) allowsGap(column int, row []value) bool {
	defer replace(row, column, gap)()
	return r.possible(row)
}

// replace sets a value until the returned function is called.
func replace(row []value, column int, v value) func() {
	old := row[column]
	row[column] = v
	return func() { row[column] = old }
}

// value is what is known of a cell, or of an expression: the interval that it
// lies in, which is NaN if it is surely a gap, and whether it may be a gap.
type value struct {
	interval.Interval
	mayBeGap bool
}

var (
	gap      = value{interval.Interval{Low: math.NaN(), High: math.NaN()}, true}
	anything = value{Interval: interval.All[0]}
)

func exactly(x float64) value { return value{Interval: interval.Interval{Low: x, High: x}} }

func (v value) isGap() bool { return math.IsNaN(v.Low) }

func (v value) isKnown() bool { return v.Low == v.High && !v.mayBeGap }

// read takes a term's value from a row of text. An unreadable cell could be anything.
func read(t *codec.Term, text []string) value {
	if t.At < 0 {
		return gap
	}
	x := t.Read(text[t.At])
	if !math.IsNaN(x) {
		return exactly(x)
	}
	if t.IsGap(text[t.At]) {
		return gap
	}
	return anything
}
