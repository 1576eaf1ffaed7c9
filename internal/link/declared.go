package link

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/rule"
)

const (
	dottedName = `[\pL_][\pL\d_]*(?:\.[\pL_][\pL\d_]*)`
	anyName    = "`[^`]*`|" + dottedName + "*"
)

var (
	bareName = regexp.MustCompile(`^(` + dottedName + `*|count\(` + dottedName + `*\))$`)
	// rulePiece matches text in quotes, and the names that package rule would not take for one column's.
	rulePiece   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`" + `|\bcount\([^()]*\)|` + dottedName + "+")
	copyPattern = regexp.MustCompile(`^\s*(` + anyName + `)\s*==\s*(` + anyName + `)\s*$`)
	sumPattern  = regexp.MustCompile(`^\s*(` + anyName + `)\s*==\s*(sum|count)\(([^()]*)\)\s*$`)
)

// spellName writes a name as a user would in a rule.
func spellName(name string) string {
	if bareName.MatchString(name) {
		return name
	}
	return "`" + name + "`"
}

func countName(l *Link) string { return "count(" + l.ChildName + ")" }

// rename rewrites each name in a rule that is dotted, counted or in backticks.
func rename(text string, change func(name string) string) string {
	return rulePiece.ReplaceAllStringFunc(text, func(piece string) string {
		if piece[0] == '"' || piece[0] == '\'' {
			return piece
		}
		return change(strings.Trim(piece, "`"))
	})
}

// resolve finds what a rule of a table means by a name: one of its columns, or an ancestor's.
func (m *Model) resolve(t *Table, name string) (up ancestor, column int, ok bool) {
	name = strings.Trim(strings.TrimSpace(name), "`")
	for _, up := range append([]ancestor{{name: t.Name, Table: t}}, m.ancestors(m.early(t), 3)...) {
		rest, isPrefixed := strings.CutPrefix(name, up.name+".")
		j := up.column(rest)
		if j >= 0 && (isPrefixed || up.path == nil) {
			return up, j, true
		}
	}
	return ancestor{}, 0, false
}

// placeRules gives each rule among the options to the table that it is written from.
func (a *analysis) placeRules(texts []string) error {
	for _, text := range texts {
		homes := only(a.Tables, func(t *Table) bool {
			_, isSum := a.parseSum(t, text)
			_, _, err := a.forEngine(t, text)
			return strings.Contains(text, t.Name+".") && (isSum || err == nil && !strings.Contains(text, "sum("))
		})
		if len(homes) == 0 {
			return fault.WithHint(fault.Usagef("the rule '%s' does not name columns of one table and of its ancestors", text),
				"write each column with its table, as in orders.placed >= customers.signed_up, or invoices.total == sum(lines.amount)")
		}
		rules := &a.plans[homes[0].Index].rules
		rules.Declared = append(rules.Declared, text)
	}
	return nil
}

// forEngine puts a rule's names as the table's engine has them, and lists the context that it needs.
func (m *Model) forEngine(t *Table, text string) (translated string, needs []Feature, err error) {
	translated = rename(text, func(name string) string {
		up, j, ok := m.resolve(t, name)
		switch {
		case strings.HasPrefix(name, "#"):
			err = errors.New("in a database, a column is named and not numbered")
		case !ok:
			err = fmt.Errorf("%q is neither a column of the table nor of an ancestor", name)
		case up.path == nil:
			name = up.Columns[j].Name
		case up.isSum(j):
			err = fmt.Errorf("%q is a sum, which is known only once its children are drawn", name)
		default:
			needs = append(needs, up.cell(j))
			name = up.cell(j).Name
		}
		return "`" + name + "`"
	})
	return translated, needs, err
}

func (m *Model) parseSum(t *Table, text string) (*SumRule, bool) {
	parts := sumPattern.FindStringSubmatch(text)
	if parts == nil {
		return nil, false
	}
	own, j, ok := m.resolve(t, parts[1])
	if !ok || own.path != nil || !t.Columns[j].Kind.IsNumber() {
		return nil, false
	}
	for _, l := range only(m.incoming(t), func(l *Link) bool { return !l.Deferred }) {
		if parts[2] == "count" && strings.TrimSpace(parts[3]) == l.ChildName {
			return m.newSum(t, j, l, nil), true
		}
		var factors []int
		for name := range strings.SplitSeq(parts[3], "*") {
			name, isChilds := strings.CutPrefix(strings.Trim(name, " `"), l.ChildName+".")
			factors = append(factors, m.Tables[l.Child].column(name))
			if !isChilds {
				factors[0] = -1
			}
		}
		if parts[2] == "sum" && !slices.Contains(factors, -1) {
			return m.newSum(t, j, l, factors), true
		}
	}
	return nil, false
}

func (m *Model) parseCopy(t *Table, text string) (*CopyRule, bool) {
	parts := copyPattern.FindStringSubmatch(text)
	if parts == nil {
		return nil, false
	}
	for _, names := range [][2]string{{parts[1], parts[2]}, {parts[2], parts[1]}} {
		own, j, isOwn := m.resolve(t, names[0])
		up, from, isTheirs := m.resolve(t, names[1])
		if isOwn && isTheirs && own.path == nil && up.path != nil && t.Columns[j].Role == Drawn && !m.isDeferredKey(up.Table, from) {
			return m.newCopy(t, j, up, from), true
		}
	}
	return nil, false
}

// declareRules takes over a table's copies and sums, and leaves its other rules for its engine.
func (a *analysis) declareRules(t *Table) error {
	for _, text := range a.plans[t.Index].rules.Declared {
		var entry rule.Entry
		if s, ok := a.parseSum(t, text); ok {
			a.data.trySum(t, s, a.data.families(s.Link), true)
			t.Sums, entry = append(t.Sums, s), s.Entry
		} else if c, ok := a.parseCopy(t, text); ok {
			a.data.tryCopy(t, c, true)
			t.Copies, entry = append(t.Copies, c), c.Entry
		} else if strings.Contains(text, "sum(") {
			return fault.WithHint(fault.Usagef("the rule '%s' is not a column's sum over its children", text), "write it as total == sum(lines.amount), or sum(lines.price * lines.quantity)")
		} else {
			t.Declared = append(t.Declared, text)
		}
		if 2*entry.Broken > entry.Rows && !a.isThinned(t) && a.Parts == 1 {
			return fmt.Errorf("the rule '%s' is broken by %d of the %d rows that it applies to", text, entry.Broken, entry.Rows)
		}
	}
	return nil
}
