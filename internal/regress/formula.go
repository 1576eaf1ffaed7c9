package regress

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/fault"
)

// maxTerms bounds what a product such as .*.*. expands to.
const maxTerms = 1000

// A Term is a product of variables, each given by its column.
type Term []int

func (t Term) within(other Term) bool {
	return !slices.ContainsFunc(t, func(v int) bool { return !slices.Contains(other, v) })
}

func (t Term) equals(other Term) bool { return len(t) == len(other) && t.within(other) }

func (t Term) times(other Term) Term {
	product := slices.Clone(t)
	for _, v := range other {
		if !slices.Contains(product, v) {
			product = append(product, v)
		}
	}
	return product
}

// A Formula is an outcome and its terms, with products of fewer variables first.
type Formula struct {
	Outcome int
	Terms   []Term
}

const barePattern = `[\pL_.][\pL\pM\pN_.]*`

var (
	token    = regexp.MustCompile("`(?:[^`\\\\]|\\\\.)*`|" + barePattern + `|\pN[\pL\pN_.]*|\S`)
	bareName = regexp.MustCompile("^" + barePattern + "$")
	escape   = strings.NewReplacer(`\`, `\\`, "`", "\\`")
	unescape = strings.NewReplacer(`\\`, `\`, "\\`", "`")
)

// Quote spells a column's name as a formula must.
func Quote(name string) string {
	if bareName.MatchString(name) && name != "." {
		return name
	}
	return "`" + escape.Replace(name) + "`"
}

// Parse reads a formula in R's notation. Find gives the column of a name, and all is what a dot stands for.
//
//	formula = name "~" sum
//	sum     = cross {("+" | "-") cross}
//	cross   = product {"*" product}
//	product = factor {":" factor}
//	factor  = name | "." | "1" | "(" sum ")"
func Parse(text string, find func(name string) (int, error), all []int) (f Formula, err error) {
	p := &parser{tokens: token.FindAllString(text, -1), find: find}
	if !slices.Contains(p.tokens, "~") || p.peek() == "~" {
		return f, fault.WithHint(fault.Usagef("it needs an outcome and then ~"), "write it as 'y ~ treatment * age'")
	}
	f.Outcome = p.name()
	p.expect("~")
	for _, v := range all {
		if v != f.Outcome {
			p.dot = append(p.dot, Term{v})
		}
	}
	f.Terms = p.sum()
	p.expect("")
	slices.SortStableFunc(f.Terms, func(a, b Term) int { return cmp.Compare(len(a), len(b)) })
	switch {
	case p.err != nil:
		return f, p.err
	case len(f.Terms) == 0:
		return f, fault.Usagef("it has no predictor")
	case slices.ContainsFunc(f.Terms, Term{f.Outcome}.within):
		return f, fault.Usagef("the outcome is among the predictors")
	}
	return f, nil
}

// A parser keeps its first error, and has no tokens left after it.
type parser struct {
	tokens []string
	find   func(name string) (int, error)
	dot    []Term
	err    error
}

func (p *parser) fail(err error) { p.tokens, p.err = nil, cmp.Or(p.err, err) }

// peek is "" at the end.
func (p *parser) peek() string { return cmp.Or(p.tokens[:min(len(p.tokens), 1)]...) }

func (p *parser) take(want string) bool {
	if p.peek() != want {
		return false
	}
	p.tokens = p.tokens[min(len(p.tokens), 1):]
	return true
}

func (p *parser) expect(want string) {
	if !p.take(want) {
		p.unexpected()
	}
}

func (p *parser) unexpected() {
	switch next := p.peek(); next {
	case "":
		p.fail(fault.Usagef("it ends too soon"))
	case "`":
		p.fail(fault.Usagef("a backtick is not closed"))
	default:
		p.fail(fault.WithHint(fault.Usagef("%s is unexpected", fault.Quote(next)),
			"the operators are + - * and :, and a name with spaces or signs goes in backticks, as `body mass`"))
	}
}

func (p *parser) sum() []Term {
	terms := p.cross()
	for {
		switch {
		case p.take("+"):
			terms = p.union(terms, p.cross())
		case p.take("-"):
			if p.peek() == "1" {
				p.fail(errNoIntercept)
			}
			removed := p.cross()
			terms = slices.DeleteFunc(terms, func(t Term) bool { return slices.ContainsFunc(removed, t.equals) })
		default:
			return terms
		}
	}
}

var errNoIntercept = fault.Usagef("the intercept cannot be removed")

func (p *parser) cross() []Term {
	terms := p.product()
	for p.take("*") {
		right := p.product()
		terms = p.union(p.union(terms, right), p.multiply(terms, right))
	}
	return terms
}

func (p *parser) product() []Term {
	terms := p.factor()
	for p.take(":") {
		terms = p.multiply(terms, p.factor())
	}
	return terms
}

func (p *parser) factor() []Term {
	switch {
	case p.take("."):
		return p.union(nil, p.dot)
	case p.take("1"):
		return nil
	case p.take("0"), slices.Equal(p.tokens[:min(len(p.tokens), 2)], []string{"-", "1"}):
		p.fail(errNoIntercept)
		return nil
	case p.take("("):
		defer p.expect(")")
		return p.sum()
	}
	return []Term{{p.name()}}
}

func (p *parser) name() int {
	name := p.peek()
	isQuoted := len(name) > 1 && name[0] == '`'
	if !isQuoted && !bareName.MatchString(name) {
		p.unexpected()
		return 0
	}
	p.take(name)
	if p.peek() == "(" {
		p.fail(fault.WithHint(fault.Usagef("functions such as %s() are not supported", name),
			"add the result to both tables as a column, or make a column a category with %v", fault.Categorical))
	}
	if isQuoted {
		name = unescape.Replace(name[1 : len(name)-1])
	}
	column, err := p.find(name)
	if err != nil {
		p.fail(err)
	}
	return column
}

func (p *parser) multiply(left, right []Term) (terms []Term) {
	for _, a := range left {
		for _, b := range right {
			terms = p.add(terms, a.times(b))
		}
	}
	return terms
}

func (p *parser) union(left, right []Term) []Term {
	terms := slices.Clone(left)
	for _, t := range right {
		terms = p.add(terms, t)
	}
	return terms
}

func (p *parser) add(terms []Term, t Term) []Term {
	if p.err != nil || slices.ContainsFunc(terms, t.equals) {
		return terms
	}
	if len(terms) == maxTerms {
		p.fail(fault.Usagef("it has over %d terms", maxTerms))
	}
	return append(terms, t)
}
