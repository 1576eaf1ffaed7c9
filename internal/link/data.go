package link

import (
	"slices"

	"github.com/impugen/impugen/internal/protect"
)

// data is some rows of each table, real or generated, joined by their keys.
type data struct {
	*Model
	tables []*rows
	// parents has, by link and then by row, the parent's place in its table, or one of the constants below.
	parents [][]int32
}

// A row has no parent if its key is null. Its parent is unknown if it is an orphan, or if the sample lacks that row.
const (
	noParent      = -1
	unknownParent = -2
)

// rows are those of one table. Each has a cell for every column, the hidden ones too.
type rows struct {
	cells [][]string
	// learned counts the rows, from the first, that are a fair sample. Any others are here as their parents.
	learned int

	// Of generated rows: their cells as protection leaves them, their numbers, and whose they are.
	shown   [][]string
	numbers []int
	people  []*protect.Person
}

func newData(m *Model) *data {
	d := &data{Model: m, parents: make([][]int32, len(m.Links))}
	for range m.Tables {
		d.tables = append(d.tables, new(rows))
	}
	return d
}

// follow goes from a row along a path of links. The result is negative if that ends early.
func (d *data) follow(path []int, row int) int {
	for _, l := range path {
		if row < 0 {
			break
		}
		row = int(d.parents[l][row])
	}
	return row
}

// index finds a parent's rows by the key that a link names. Of two with one key, the first counts.
func (d *data) index(l *Link) map[string]int32 {
	cells := d.tables[l.Parent].cells
	places := make(map[string]int32, len(cells))
	for i, row := range slices.Backward(cells) {
		places[d.Tables[l.Parent].keyOf(row, l.To)] = int32(i)
	}
	return places
}

func (d *data) find(l *Link, index map[string]int32, row []string) int32 {
	key := d.Tables[l.Child].keyOf(row, l.Columns)
	if key == "" {
		return noParent
	}
	if place, ok := index[key]; ok {
		return place
	}
	return unknownParent
}

// namesItself reports whether a row is its own parent, as the roots of some trees are.
func (d *data) namesItself(l *Link, row []string) bool {
	t := d.Tables[l.Child]
	return l.Child == l.Parent && t.keyOf(row, l.To) != "" && t.keyOf(row, l.Columns) == t.keyOf(row, l.To)
}

// join finds the parents of a table's rows.
func (d *data) join(t *Table) {
	for _, k := range t.Links {
		l := d.Links[k]
		index := d.index(l)
		d.parents[k] = nil
		for _, row := range d.tables[t.Index].cells {
			parent := d.find(l, index, row)
			if d.namesItself(l, row) {
				parent = noParent
			}
			d.parents[k] = append(d.parents[k], parent)
		}
	}
}

// families lists each parent's children, in the order of their positions or else of the table.
func (d *data) families(link int) [][]int {
	l := d.Links[link]
	families := make([][]int, len(d.tables[l.Parent].cells))
	for row, parent := range d.parents[link] {
		if parent >= 0 {
			families[parent] = append(families[parent], row)
		}
	}
	t, cells := d.Tables[l.Child], d.tables[l.Child].cells
	j := slices.IndexFunc(t.Columns, func(c *Column) bool { return c.Role == Position })
	if j >= 0 && link == t.Owner {
		for _, family := range families {
			slices.SortStableFunc(family, func(a, b int) int { return number(cells[a][j]) - number(cells[b][j]) })
		}
	}
	return families
}

// some picks up to so many of a table's learned rows, evenly spaced.
func (d *data) some(t *Table, most int) []int {
	learned := d.tables[t.Index].learned
	picked := upTo(min(most, learned))
	for k := range picked {
		picked[k] = k * learned / len(picked)
	}
	return picked
}
