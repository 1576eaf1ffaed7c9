package link

import (
	"fmt"
	"slices"
	"strings"

	"github.com/impugen/impugen/table"
)

// places finds columns by name.
func (t *Table) places(names []string) (columns []int, err error) {
	for _, name := range names {
		j := t.column(name)
		if j < 0 {
			return nil, fmt.Errorf("table %q has no column %q", t.Name, name)
		}
		columns = append(columns, j)
	}
	return columns, nil
}

// readColumns takes over what a table's definition, or its plan, says of its own columns.
func (a *analysis) readColumns(t *Table) (err error) {
	defined := a.definition(t)
	for _, c := range defined.Columns {
		j := t.column(c.Name)
		if j >= 0 {
			t.Columns[j].Defined = c
			if a.surveys[t.Index].columns[j].longest > c.Length { // SQLite enforces no length
				t.Columns[j].Defined.Length = 0
			}
		}
	}
	key := defined.PrimaryKey
	if len(key) == 0 && a.plans[t.Index].PrimaryKey != nil {
		key = *a.plans[t.Index].PrimaryKey
	}
	t.Key, err = t.places(key)
	return err
}

// readLinks adds the foreign keys of a table's definition and of its plan.
func (a *analysis) readLinks(t *Table) error {
	for _, key := range a.definition(t).ForeignKeys {
		if err := a.addLink(t, key); err != nil {
			a.note(fmt.Sprintf("table %q: a foreign key is taken for a plain column, since %v", t.Name, err), "")
		}
	}
	planned := a.plans[t.Index].Links
	if planned != nil {
		for _, key := range *planned {
			if err := a.addLink(t, key); err != nil {
				return a.plans[t.Index].blame(err)
			}
		}
	}
	return nil
}

func (a *analysis) addLink(t *Table, key table.ForeignKey) (err error) {
	parent := a.table(key.Parent)
	if parent == nil {
		return fmt.Errorf("there is no table %q", key.Parent)
	}
	l := &Link{Child: t.Index, Parent: parent.Index, To: parent.Key}
	l.Columns, err = t.places(key.Columns)
	if err == nil && len(key.To) > 0 {
		l.To, err = parent.places(key.To)
	}
	switch {
	case err != nil:
		return err
	case len(l.Columns) == 0 || len(l.Columns) != len(l.To):
		return fmt.Errorf("the columns %q do not match a key of table %q", key.Columns, parent.Name)
	}
	a.add(l)
	return nil
}

// add leaves out a link that the model has already, or by which each row could only name itself.
func (m *Model) add(l *Link) {
	known := func(other *Link) bool {
		return other.Child == l.Child && other.Parent == l.Parent && slices.Equal(other.Columns, l.Columns)
	}
	if !slices.ContainsFunc(m.Links, known) && (l.Child != l.Parent || !slices.Equal(l.Columns, l.To)) {
		l.Index, l.Count = len(m.Links), -1
		m.Links = append(m.Links, l)
	}
}

// nameLinks calls each end by its table, or by the key's columns where two links join the same tables.
func (m *Model) nameLinks() {
	for _, l := range m.Links {
		child := m.Tables[l.Child]
		l.ParentName, l.ChildName = m.Tables[l.Parent].Name, child.Name
		twins := only(m.Links, func(other *Link) bool { return other.Child == l.Child && other.Parent == l.Parent })
		if len(twins) > 1 || l.Child == l.Parent {
			l.ParentName = strings.Join(child.Names(l.Columns), "_")
			l.ChildName += "." + l.ParentName
		}
	}
}

// uniqueColumns lists the sets of plain columns in which no two rows may agree.
func (m *Model) uniqueColumns(t *Table) (sets [][]int) {
	add := func(columns []int) {
		if len(columns) > 0 && !slices.ContainsFunc(sets, func(known []int) bool { return within(known, columns) }) {
			sets = append(sets, columns)
		}
	}
	add(t.Key)
	for _, u := range m.definition(t).Unique {
		if u.Where == "" && u.Expressions == nil {
			columns, _ := t.places(u.Columns)
			add(columns)
		}
	}
	for _, l := range m.Links {
		if l.Parent == t.Index {
			add(l.To)
		}
	}
	for _, columns := range t.FoundUnique {
		add(columns)
	}
	return sets
}

// withKeys is the catalog for an output: it also declares the keys that were found or planned.
func (m *Model) withKeys() table.Catalog {
	catalog := m.Catalog
	catalog.Tables = slices.Clone(catalog.Tables)
	for _, t := range m.Tables {
		d := &catalog.Tables[t.Index]
		d.PrimaryKey, d.ForeignKeys, d.Unique = t.Names(t.Key), nil, slices.Clone(d.Unique)
		for _, l := range m.Links {
			isNew := !slices.ContainsFunc(d.Unique, func(u table.Unique) bool { return l.Parent == t.Index && slices.Equal(u.Columns, t.Names(l.To)) })
			if l.Parent == t.Index && !slices.Equal(l.To, t.Key) && isNew {
				d.Unique = append(d.Unique, table.Unique{Columns: t.Names(l.To)})
			}
			parent := m.Tables[l.Parent]
			if l.Child == t.Index {
				d.ForeignKeys = append(d.ForeignKeys, table.ForeignKey{Columns: t.Names(l.Columns), Parent: parent.Name, To: parent.Names(l.To)})
			}
		}
	}
	return catalog
}
