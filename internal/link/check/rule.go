package check

import (
	"slices"
	"strconv"
	"strings"
)

// Names spell a column in a rule: its value, and the test for its being null. Either gives "" if a rule cannot say that.
type Names struct{ Value, IsNull func(column int) string }

// Rules restates the parts of a CHECK that package rule has words for. A model can then mend a row that
// breaks one, and need not draw it afresh, which would favour the rows that meet it easily.
func (e *Expression) Rules(names Names) (rules []string) {
	for _, part := range e.root.conjuncts() {
		text := part.rule(names)
		if text != "" {
			rules = append(rules, strings.TrimSuffix(strings.TrimPrefix(text, "("), ")"))
		}
	}
	return rules
}

func (n *node) conjuncts() (parts []*node) {
	if n.name != "and" {
		return []*node{n}
	}
	for _, arg := range n.args {
		parts = append(parts, arg.conjuncts()...)
	}
	return parts
}

var ruleOperators = map[string]string{"=": "==", "<>": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">=", "+": "+", "-": "-", "*": "*", "and": "and", "or": "or"}

func (n *node) isTruth() bool {
	return slices.Contains([]string{"and", "or", "not", "is", "=", "<>", "<", "<=", ">", ">="}, n.name)
}

// rule returns "" for what a rule cannot say. All else but a single word is in parentheses.
func (n *node) rule(names Names) string {
	switch {
	case n.read != nil:
		return names.Value(n.column)
	case n.name == "is" && n.args[0].read != nil && n.args[1].read == nil && n.args[1].call == nil && n.args[1].constant == null:
		test := names.IsNull(n.args[0].column)
		if test != "" {
			return "(" + test + ")"
		}
		return ""
	case n.call == nil:
		return n.constant.rule()
	}
	var args []string
	for _, arg := range n.args {
		args = append(args, arg.rule(names))
	}
	switch {
	case len(args) == 0 || slices.Contains(args, ""):
		return ""
	case n.name == "real":
		return args[0]
	case n.name == "not":
		return "(not " + args[0] + ")"
	case n.name == "abs" || n.name == "round":
		return "(" + n.name + "(" + strings.Join(args, ", ") + "))"
	case n.name == "=" && n.args[0].isTruth():
		return "((" + args[0] + " and " + args[1] + ") or (not " + args[0] + " and not " + args[1] + "))"
	case n.name == "<>" && n.args[0].isTruth():
		return "((" + args[0] + " and not " + args[1] + ") or (not " + args[0] + " and " + args[1] + "))"
	case ruleOperators[n.name] != "":
		return "(" + strings.Join(args, " "+ruleOperators[n.name]+" ") + ")"
	}
	return ""
}

func (v value) rule() string {
	switch v.kind {
	case nothing:
		return ""
	case text:
		return strconv.Quote(v.text)
	case duration:
		return "(seconds(" + v.String() + "))"
	}
	return v.String()
}
