// Package check reads and evaluates the expressions in SQL definitions, as SQLite and PostgreSQL write them.
package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/impugen/impugen/table"
)

// A Column is one that an expression may name.
type Column struct {
	table.ColumnDefinition
	Type table.Type
}

// An Expression is parsed SQL on the cells of one row.
type Expression struct {
	// Columns are those that it reads, and Literals the values that it spells out.
	Columns  []int
	Literals []string
	root     *node
}

// A node is a column, a constant, or one of the functions. Operators are functions too.
type node struct {
	name     string
	args     []*node
	call     func(args []value) value
	constant value
	column   int
	read     *Column
}

func constant(v value) *node { return &node{constant: v} }

// A parser keeps its first error, and then sees no more tokens.
type parser struct {
	*Expression
	columns []Column
	sqlite  bool
	tokens  []Token
	depth   int
	err     error
}

// Parse reads an expression of the system that a catalog names. If that fails, it still lists the columns that the text names.
func Parse(sql, system string, columns []Column) (*Expression, error) {
	p := &parser{Expression: new(Expression), columns: columns, sqlite: system == "sqlite"}
	p.root = p.whole(sql)
	if p.err != nil {
		for _, t := range Split(sql, p.sqlite) {
			j := p.find(t.Text)
			if j >= 0 && t.Kind != String {
				p.Columns = append(p.Columns, j)
			}
		}
	}
	slices.Sort(p.Columns)
	p.Columns = slices.Compact(p.Columns)
	return p.Expression, p.err
}

func (p *parser) whole(sql string) *node {
	outer := p.tokens
	p.tokens = Split(sql, p.sqlite)
	n := p.expression(0)
	if len(p.tokens) > 0 {
		p.fail("%q", p.tokens[0].Text)
	}
	if p.err == nil {
		p.tokens = outer
	}
	return n
}

func (p *parser) fail(format string, args ...any) *node {
	p.err = cmp.Or(p.err, fmt.Errorf("ImpuGen cannot evaluate "+format, args...))
	p.tokens = nil
	return constant(null)
}

func (p *parser) peek() Token {
	if len(p.tokens) == 0 {
		return Token{Kind: end}
	}
	return p.tokens[0]
}

func (p *parser) next() Token {
	t := p.peek()
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return t
}

// take consumes the words if they all come next.
func (p *parser) take(words ...string) bool {
	if len(p.tokens) < len(words) || !slices.EqualFunc(p.tokens[:len(words)], words, Token.Is) {
		return false
	}
	p.tokens = p.tokens[len(words):]
	return true
}

func (p *parser) expect(word string) {
	if !p.take(word) {
		p.fail("%q", p.peek().Text)
	}
}

func (p *parser) apply(name string, args ...*node) *node {
	f, known := functions[name]
	if !known || len(args) < f.least || len(args) > f.most {
		return p.fail("%s()", name)
	}
	return &node{name: name, args: args, call: f.call}
}

// How tightly each operator binds.
const (
	orLevel = 1 + iota
	andLevel
	notLevel
	comparisonLevel
	sumLevel
	productLevel
	signLevel
)

var levels = map[string]int{"or": orLevel, "and": andLevel, "+": sumLevel, "-": sumLevel, "||": sumLevel, "*": productLevel, "/": productLevel, "%": productLevel}

const comparisons = "= == <> != < <= > >= is isnull notnull not in between like ilike glob regexp ~ ~* !~ !~* ~~ ~~* !~~ !~~*"

func levelOf(t Token) int {
	if slices.ContainsFunc(strings.Fields(comparisons), t.Is) {
		return comparisonLevel
	}
	if t.Kind != Word && t.Kind != Sign {
		return 0
	}
	return levels[strings.ToLower(t.Text)]
}

// maxDepth also ends a circle of generated columns.
const maxDepth = 200

// expression reads as far as operators bind more tightly than a level.
func (p *parser) expression(above int) *node {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxDepth {
		return p.fail("an expression so deep")
	}
	left := p.operand()
	for level := levelOf(p.peek()); level > above; level = levelOf(p.peek()) {
		operator := strings.ToLower(p.next().Text)
		if level == comparisonLevel {
			left = p.comparison(left, operator)
		} else {
			left = p.apply(operator, left, p.expression(level))
		}
	}
	return left
}

var synonyms = map[string]string{"==": "=", "!=": "<>", "~~": "like", "~~*": "ilike", "regexp": "~"}

func (p *parser) comparison(left *node, operator string) *node {
	right := func() *node { return p.expression(comparisonLevel) }
	operator = cmp.Or(synonyms[operator], operator)
	switch {
	case operator == "not" && p.take("null"), operator == "notnull":
		return p.apply("not", p.apply("is", left, constant(null)))
	case operator == "not":
		return p.apply("not", p.comparison(left, strings.ToLower(p.next().Text)))
	case strings.HasPrefix(operator, "!"):
		return p.apply("not", p.comparison(left, operator[1:]))
	case operator == "isnull":
		return p.apply("is", left, constant(null))
	case operator == "is":
		negated := p.take("not")
		if negated != p.take("distinct", "from") {
			return p.apply("not", p.apply("is", left, right()))
		}
		return p.apply("is", left, right())
	case operator == "between":
		low := right()
		p.expect("and")
		return p.apply("and", p.apply(">=", left, low), p.apply("<=", left, right()))
	case operator == "in":
		p.expect("(")
		return p.each("or", "=", left, p.list(")"))
	case p.take("any"):
		return p.each("or", operator, left, p.elements(p.operand()))
	case p.take("all"):
		return p.each("and", operator, left, p.elements(p.operand()))
	case operator == "like" && p.sqlite:
		operator = "ilike"
	}
	return p.apply(operator, left, right())
}

// each compares one operand with several, and joins the results.
func (p *parser) each(join, operator string, left *node, items []*node) *node {
	var parts []*node
	for _, item := range items {
		parts = append(parts, p.apply(operator, left, item))
	}
	return p.apply(join, parts...)
}

// elements takes ARRAY[a, b] or '{a,b}'.
func (p *parser) elements(array *node) (items []*node) {
	if array.name == "array" {
		return array.args
	}
	inside, ok := strings.CutPrefix(array.constant.text, "{")
	if !ok {
		p.fail("ANY or ALL of a column")
	}
	for item := range strings.SplitSeq(strings.TrimSuffix(inside, "}"), ",") {
		items = append(items, p.literal(strings.Trim(item, `"`), textOf))
	}
	return items
}

func (p *parser) list(closing string) (items []*node) {
	for p.err == nil && !p.take(closing) {
		if items != nil && !p.take("from") && !p.take("for") { // as in substring(a FROM 1 FOR 2)
			p.expect(",")
		}
		items = append(items, p.expression(0))
	}
	return items
}

func (p *parser) operand() *node {
	n := p.primary()
	for {
		switch {
		case p.take("::"):
			n = p.cast(n)
		case p.take("collate", "nocase"):
			n = p.apply("lower", n)
		case p.take("collate"):
			p.next()
		default:
			return n
		}
	}
}

func (p *parser) literal(text string, read func(string) value) *node {
	p.Literals = append(p.Literals, text)
	return constant(read(text))
}

func (p *parser) primary() *node {
	t := p.next()
	switch {
	case t.Kind == String:
		return p.literal(t.Text, textOf)
	case t.Kind == Number:
		return p.literal(t.Text, parseNumber)
	case t.Is("("):
		defer p.expect(")")
		return p.expression(0)
	case t.Is("not"):
		return p.apply("not", p.expression(notLevel))
	case t.Is("-"), t.Is("+"):
		return p.apply(t.Text, constant(parseNumber("0")), p.expression(signLevel))
	case t.Is("null"):
		return constant(null)
	case t.Is("true"), t.Is("false"):
		return constant(truthOf(t.Is("true")))
	case t.Is("current_date"), t.Is("current_timestamp"), t.Is("localtimestamp"):
		return p.apply("now")
	case t.Is("case"):
		return p.cases()
	case t.Is("array") && p.take("["):
		return p.apply("array", p.list("]")...)
	case t.Is("cast") && p.take("("):
		defer p.expect(")")
		n := p.expression(0)
		p.expect("as")
		return p.cast(n)
	case t.Kind == Word && p.take("("):
		p.take("both", "from")
		return p.apply(strings.ToLower(t.Text), p.list(")")...)
	case p.take("."): // it was the table's name
		return p.primary()
	default:
		return p.column(t)
	}
}

func (p *parser) find(name string) int {
	j := slices.IndexFunc(p.columns, func(c Column) bool { return c.Name == name })
	if j < 0 {
		j = slices.IndexFunc(p.columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
	}
	return j
}

func (p *parser) column(t Token) *node {
	j := p.find(t.Text)
	switch {
	case j < 0 && t.Kind == Name && p.sqlite: // SQLite then takes it for text
		return p.literal(t.Text, textOf)
	case j < 0:
		return p.fail("%s", strconv.Quote(t.Text))
	case p.columns[j].Generated != "":
		return p.whole(p.columns[j].Generated)
	}
	p.Columns = append(p.Columns, j)
	return &node{column: j, read: &p.columns[j]}
}

// cases reads what follows CASE as nested calls of iif.
func (p *parser) cases() *node {
	var subject *node
	if !p.peek().Is("when") {
		subject = p.expression(0)
	}
	var branches [][2]*node
	for p.take("when") {
		condition := p.expression(0)
		if subject != nil {
			condition = p.apply("=", subject, condition)
		}
		p.expect("then")
		branches = append(branches, [2]*node{condition, p.expression(0)})
	}
	result := constant(null)
	if p.take("else") {
		result = p.expression(0)
	}
	p.expect("end")
	for _, b := range slices.Backward(branches) {
		result = p.apply("iif", b[0], b[1], result)
	}
	return result
}

// cast reads the name of a type. Values take their meaning from what they meet, so most casts change nothing.
func (p *parser) cast(n *node) *node {
	name := strings.ToLower(p.next().Text)
	for p.take(".") {
		p.next()
	}
	for p.take("varying") || p.take("precision") || p.take("[", "]") || p.take("with", "time", "zone") || p.take("without", "time", "zone") || p.peek().Is("(") {
		if p.take("(") {
			_, p.tokens = Items(append([]Token{{Kind: Sign, Text: "("}}, p.tokens...))
		}
	}
	isText := n.call == nil && n.constant.kind == text
	switch {
	case name == "interval" && isText:
		length := parseDuration(n.constant.text)
		if length != null {
			return constant(length)
		}
		return p.fail("the interval %q", n.constant.text)
	case name == "date" && !isText:
		return p.apply("date", n)
	case strings.Contains(name, "int") && name != "interval" && isText, name == "numeric" && isText:
		return constant(parseNumber(n.constant.text))
	case name == "numeric" || name == "real" || name == "double":
		return p.apply("real", n)
	}
	return n
}
