package link

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/link/check"
	"github.com/impugen/impugen/internal/random"
)

// A constraint is a CHECK, or a set of columns and expressions in which no two rows may agree.
type constraint struct {
	*Table
	text    string
	columns []int // all that it reads
	check   *check.Expression

	key   []int
	terms []*check.Expression
	where *check.Expression
	seen  map[uint64]struct{}
	// highest is the greatest value that the key's last column has had, if it is a quantity.
	highest float64
}

func (m *Model) parse(t *Table, sql string) (*check.Expression, error) {
	var columns []check.Column
	for _, c := range t.Columns[:t.Width] {
		columns = append(columns, check.Column{ColumnDefinition: c.Defined, Type: c.Type})
		if m.Catalog.System == "" {
			columns[len(columns)-1].Type = c.output().Type
		}
	}
	return check.Parse(sql, m.Catalog.System, columns)
}

// constraints lists those of a table, with no rows seen. An expression in a unique index that cannot be evaluated counts as its columns.
func (m *Model) constraints(t *Table) (all []*constraint) {
	for _, sql := range t.Checks {
		e, _ := m.parse(t, sql) // the fit kept only those that parse
		all = append(all, &constraint{Table: t, text: "CHECK (" + sql + ")", columns: e.Columns, check: e})
	}
	unique := func(key []int, names []string) *constraint {
		c := &constraint{Table: t, text: "UNIQUE (" + strings.Join(names, ", ") + ")", columns: slices.Clone(key), key: key, seen: map[uint64]struct{}{}}
		all = append(all, c)
		return c
	}
	for _, key := range m.uniqueColumns(t) {
		unique(key, t.Names(key))
	}
	for _, u := range m.definition(t).Unique {
		if u.Where == "" && u.Expressions == nil {
			continue
		}
		key, _ := t.places(u.Columns)
		c := unique(key, slices.Concat(u.Columns, u.Expressions))
		for _, sql := range u.Expressions {
			e, err := m.parse(t, sql)
			c.columns = append(c.columns, e.Columns...)
			if err != nil {
				c.key = append(c.key, e.Columns...)
			} else {
				c.terms = append(c.terms, e)
			}
		}
		e, err := m.parse(t, cmp.Or(u.Where, "1"))
		if err == nil {
			c.where, c.columns = e, append(c.columns, e.Columns...)
		}
	}
	return all
}

// hash is false for a row that the constraint leaves alone: one that has a null in its key, or that its WHERE passes over.
func (c *constraint) hash(row []string) (hash uint64, applies bool) {
	if c.check != nil || c.where != nil && !c.where.Selects(row) {
		return 0, false
	}
	for _, j := range c.key {
		if c.Columns[j].isGap(row[j]) && !c.Columns[j].Defined.NotNull {
			return 0, false
		}
		hash = random.Key(hash, hashOf(normal(row[j])))
	}
	for _, term := range c.terms {
		text := term.Text(row)
		if text == "" {
			return 0, false
		}
		hash = random.Key(hash, hashOf(text))
	}
	return hash, true
}

func (c *constraint) allows(row []string) bool {
	if c.check != nil {
		return c.check.Allows(row)
	}
	hash, applies := c.hash(row)
	_, taken := c.seen[hash]
	return !applies || !taken
}

// constraints are tested and told of rows together.
type constraints []*constraint

// broken returns a constraint that a row would break, or nil.
func (all constraints) broken(row []string) *constraint {
	for _, c := range all {
		if !c.allows(row) {
			return c
		}
	}
	return nil
}

func (all constraints) admit(row []string) {
	for _, c := range all {
		hash, applies := c.hash(row)
		if applies {
			c.seen[hash] = struct{}{}
		}
		if len(c.key) == 1 && c.Columns[c.key[0]].isQuantity() {
			x := c.Columns[c.key[0]].value(row[c.key[0]])
			if x > c.highest {
				c.highest = x
			}
		}
	}
}

func (all constraints) release(row []string) {
	for _, c := range all {
		hash, applies := c.hash(row)
		if applies {
			delete(c.seen, hash)
		}
	}
}

func (all constraints) checks() constraints {
	return only(all, func(c *constraint) bool { return c.check != nil })
}

// drawing stands for the turn at which a row's own cells are drawn, between its early links and its deferred ones.
const drawing = -1

// testedAt is the link, or the drawing, that gives a row the last of a constraint's cells.
func (m *Model) testedAt(c *constraint) int {
	turns := slices.Insert(slices.Clone(c.Links), len(m.early(c.Table)), drawing)
	last := 0
	for _, j := range c.columns {
		turn := slices.IndexFunc(turns, func(l int) bool { return l != drawing && slices.Contains(m.Links[l].Columns, j) })
		if turn < 0 {
			turn = slices.Index(turns, drawing)
		}
		last = max(last, turn)
	}
	return turns[last]
}

func (c *constraint) String() string { return fmt.Sprintf("%s of table %q", c.text, c.Name) }
