package link

import (
	"slices"
	"strconv"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// An engine sees a table as a wide one: its own columns, its person, its hidden columns, and then its context.

const personColumn = "(person)"

func (t *Table) hiddenStart() int  { return len(t.Own) + int(ones(t.Counted)) }
func (t *Table) contextStart() int { return t.hiddenStart() + len(t.Hidden) }
func (t *Table) wideWidth() int    { return t.contextStart() + len(t.Context) }

// widen makes a wide row that lacks its person and its context.
func (t *Table) widen(row []string) []string {
	wide := make([]string, t.wideWidth())
	t.eachPlace(func(place, j int) { wide[place] = row[j] })
	return wide
}

// eachPlace visits the columns that an engine draws, with their places in a wide row.
func (t *Table) eachPlace(visit func(place, column int)) {
	for k, j := range t.Own {
		visit(k, j)
	}
	for k, j := range t.Hidden {
		visit(t.hiddenStart()+k, j)
	}
}

func (d *data) wideRows(t *Table, rows []int) [][]string {
	wide := d.featuresOf(t, t.Context, rows)
	for k, row := range rows {
		context := wide[k]
		wide[k] = t.widen(d.tables[t.Index].cells[row])
		copy(wide[k][t.contextStart():], context)
		person := d.person(t, row)
		if t.Counted && person >= 0 {
			wide[k][len(t.Own)] = strconv.Itoa(person)
		}
	}
	return wide
}

// wideColumns gives each a copy of the column that its cells come from, under its own name.
func (m *Model) wideColumns(t *Table) (columns []Column) {
	for _, j := range t.Own {
		columns = append(columns, *t.Columns[j])
	}
	if t.Counted {
		columns = append(columns, Column{Column: table.Column{Name: personColumn}, inferred: schema.Column{Kind: schema.Text, Person: true}})
	}
	for _, j := range t.Hidden {
		columns = append(columns, *t.Columns[j])
	}
	for _, f := range t.Context {
		c := *m.columnOf(t, f)
		c.Name, c.inferred.Person = f.Name, false
		columns = append(columns, c)
	}
	return columns
}

func (d *data) wideTable(t *Table, rows []int) *table.Table {
	wide := &table.Table{Rows: d.wideRows(t, rows), Dialect: t.Dialect}
	for _, c := range d.wideColumns(t) {
		c.ForeignKey = false
		wide.Columns = append(wide.Columns, c.Column)
	}
	return wide
}

// reading tells an engine to read each column as the table that it comes from does.
func (m *Model) reading(t *Table) engine.ColumnOptions {
	options := engine.ColumnOptions{Like: &engine.Profile{Schema: new(schema.Schema)}, DropRules: []string{everyFoundRule}}
	for place, c := range m.wideColumns(t) {
		numbered := "#" + strconv.Itoa(place+1)
		c.inferred.Name = c.Name
		switch {
		case c.inferred.Kind != "":
			c.inferred.Person = c.inferred.Person && (!t.Counted || place == len(t.Own))
			options.Like.Schema.Columns = append(options.Like.Schema.Columns, c.inferred)
		case c.isQuantity():
			options.Numeric = append(options.Numeric, numbered)
		default:
			options.Categorical = append(options.Categorical, numbered)
		}
	}
	return options
}

// leastUnits is how many families it takes to hold some of them out.
const leastUnits = 50

// layout also says which rows are held out together: a person's, or else a family's.
func (d *data) layout(t *Table, rows []int) engine.Linked {
	linked := engine.Linked{Own: t.hiddenStart(), Context: t.contextStart()}
	for _, path := range [][]int{t.Person, {t.Owner}} {
		if len(path) == 0 || slices.Contains(path, -1) || linked.Units != nil || t.Context == nil {
			continue
		}
		numbers, units := map[int]int{}, make([]int, len(rows))
		for k, row := range rows {
			unit := d.follow(path, row)
			if unit < 0 {
				unit = -1 - k
			}
			_, seen := numbers[unit]
			if !seen {
				numbers[unit] = len(numbers)
			}
			units[k] = numbers[unit]
		}
		if len(numbers) >= leastUnits && len(numbers) < len(rows) {
			linked.Units = units
		}
	}
	return linked
}
