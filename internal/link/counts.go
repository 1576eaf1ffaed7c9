package link

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema"
)

// A Size counts the parents that have so many children.
type Size struct {
	Children int `json:"children"`
	Parents  int `json:"parents"`
}

// addHidden gives a table a column that no output has.
func (t *Table) addHidden(c *Column, role Role) int {
	c.Role = role
	t.Columns = append(t.Columns, c)
	return len(t.Columns) - 1
}

func (t *Table) hidden(role Role, name string) int {
	return slices.IndexFunc(t.Columns, func(c *Column) bool { return c.Role == role && (name == "" || c.Name == name) })
}

func depthName(l *Link) string { return "depth(" + l.ParentName + ")" }

// planHidden gives each parent a count of its children, and each copied one a label.
func (a *analysis) planHidden() {
	for _, t := range a.Tables {
		for _, l := range a.incoming(t) {
			if l.Follows != nil || a.Tables[l.Child].Action == Copy {
				continue
			}
			c := numberColumn(countName(l))
			c.Kind = schema.Integer
			l.Count = t.addHidden(c, count)
			if t.Action == Copy && t.hidden(label, "") < 0 {
				t.addHidden(levelColumn(t.Columns[l.To[0]].Name), label)
				t.Common = a.data.commonKeys(t)
			}
			if l.Child == l.Parent {
				depths := a.data.depths(l)
				l.Forest = 10*len(only(depths, func(depth int) bool { return depth == inCycle })) <= len(depths)
			}
			if l.Forest {
				t.addHidden(numberColumn(depthName(l)), depth)
			}
		}
	}
}

// person identifies whose a row is, by a table and a row of it. It is -1 if that is not known.
func (d *data) person(t *Table, row int) int {
	row = d.follow(t.Person, row)
	if row < 0 {
		return -1
	}
	return row*len(d.Tables) + d.end(t, t.Person).Index
}

// isShared reports, for each parent, whether enough people's rows refer to it to hide one.
func (d *data) isShared(l *Link) []bool {
	var shared []bool
	for _, family := range d.families(l.Index) {
		var people []int
		for _, row := range family {
			person := d.person(d.Tables[l.Child], row)
			if person >= 0 && len(people) < protect.MinPeople && !slices.Contains(people, person) {
				people = append(people, person)
			}
		}
		shared = append(shared, len(people) == protect.MinPeople)
	}
	return shared
}

func (d *data) labelOf(t *Table, row []string) string { return t.keyOf(row, d.incoming(t)[0].To) }

// commonKeys lists the rows of a copied table that a model may tell apart.
func (d *data) commonKeys(t *Table) (keys []string) {
	for _, l := range d.incoming(t) {
		for row, shared := range d.isShared(l) {
			if shared {
				keys = append(keys, d.labelOf(t, d.tables[t.Index].cells[row]))
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// A row's depth may be unknown, or the row may lead into a cycle.
const (
	unknownDepth = -1 - iota
	inCycle
	unvisited
)

func (d *data) depths(l *Link) []int {
	parents := d.parents[l.Index]
	depths := slices.Repeat([]int{unvisited}, len(parents))
	for start := range parents {
		var chain []int
		row := start
		for ; row >= 0 && depths[row] == unvisited; row = int(parents[row]) {
			chain, depths[row] = append(chain, row), inCycle
		}
		next := 0
		switch {
		case row == unknownParent:
			next = unknownDepth
		case row >= 0:
			next = depths[row] + int(ones(depths[row] >= 0))
		}
		for _, row := range slices.Backward(chain) {
			depths[row] = next
			next += int(ones(next >= 0))
		}
	}
	return depths
}

// deriveHidden appends the hidden cells to real rows.
func (d *data) deriveHidden() {
	for _, t := range d.Tables {
		cells := d.tables[t.Index].cells
		for i := range cells {
			cells[i] = append(cells[i][:t.Width], make([]string, len(t.Columns)-t.Width)...)
		}
		for _, l := range only(d.incoming(t), func(l *Link) bool { return l.Count >= 0 }) {
			for row, family := range d.families(l.Index) {
				cells[row][l.Count] = strconv.Itoa(len(family))
			}
			if l.Forest {
				j := t.hidden(depth, depthName(l))
				for row, level := range d.depths(l) {
					if level >= 0 {
						cells[row][j] = strconv.Itoa(level)
					}
				}
			}
		}
		j := t.hidden(label, "")
		if j >= 0 {
			for _, row := range cells {
				_, isCommon := slices.BinarySearch(t.Common, d.labelOf(t, row))
				if isCommon {
					row[j] = d.labelOf(t, row)
				}
			}
		}
	}
}

// countChildren counts a table's null keys, and its rows under each sampled parent. It reads a thinned table again for that.
func (a *analysis) countChildren(t *Table) (err error) {
	counts, indexes := make([][]int, len(a.Links)), make([]map[string]int32, len(a.Links))
	orphans := make([]int, len(a.Links))
	for _, k := range t.Links {
		counts[k], indexes[k] = make([]int, len(a.data.tables[a.Links[k].Parent].cells)), a.data.index(a.Links[k])
	}
	visit := func(_ int, row []string) {
		for _, k := range t.Links {
			l := a.Links[k]
			parent := a.data.find(l, indexes[k], row)
			switch {
			case a.data.namesItself(l, row):
				l.Nulls++
				l.OwnRoots = true
			case parent == noParent:
				l.Nulls++
			case parent >= 0:
				counts[k][parent]++
			case !a.isThinned(a.parent(k)):
				orphans[k]++
			}
		}
	}
	if a.isThinned(t) && t.Links != nil {
		err = a.eachRow(t, visit)
	} else {
		for i, row := range a.data.tables[t.Index].cells {
			visit(i, row)
		}
	}
	for _, k := range t.Links {
		a.keepCounts(a.Links[k], counts[k])
		if orphans[k] > 0 {
			a.note(fmt.Sprintf("%s: the source has %s whose parent is missing", a.Describe(a.Links[k]), english.Plural(orphans[k], "row", "")), "")
		}
	}
	return err
}

// keepCounts hides which of a lookup table's rows few people refer to, by shuffling their counts, and evens out the greatest families.
func (a *analysis) keepCounts(l *Link, counts []int) {
	if l.Count < 0 || a.filling {
		return
	}
	parents := a.data.tables[l.Parent]
	if a.Tables[l.Parent].Action == Copy {
		shared := a.data.isShared(l)
		rare := only(upTo(len(counts)), func(row int) bool { return !shared[row] })
		secret := uint64(0) // it follows from all the rows, so the seed does not give the order away
		for _, row := range a.data.tables[l.Child].cells {
			secret = random.Key(secret, hashOf(fmt.Sprint(row)))
		}
		random.New(secret).Shuffle(len(rare), func(i, k int) { counts[rare[i]], counts[rare[k]] = counts[rare[k]], counts[rare[i]] })
	}
	for row, n := range counts {
		parents.cells[row][l.Count] = strconv.Itoa(n)
	}
	sorted := slices.Sorted(slices.Values(counts[:parents.learned]))
	top := sorted[max(len(sorted)-protect.MinPeople, 0):]
	if len(sorted) >= 10*protect.MinPeople && top[0] > 0 {
		copy(top, apportion(slices.Repeat([]int{1}, len(top)), sum(top), 0))
		slices.Sort(top)
	}
	for _, n := range sorted {
		last := len(l.Sizes) - 1
		if last < 0 || l.Sizes[last].Children != n {
			l.Sizes = append(l.Sizes, Size{Children: n})
		}
		l.Sizes[len(l.Sizes)-1].Parents++
	}
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

// apportion scales counts to a total, by systematic rounding in a random order. Counts that have that total stay as they are.
func apportion(counts []int, total int, key uint64) []int {
	whole := sum(counts)
	if whole == total || len(counts) == 0 {
		return counts
	}
	if whole == 0 {
		counts, whole = slices.Repeat([]int{1}, len(counts)), len(counts)
	}
	stream, scaled := random.New(key), make([]int, len(counts))
	carried := stream.IntN(whole)
	for _, i := range stream.Perm(len(counts)) {
		carried += counts[i] * total
		scaled[i], carried = carried/whole, carried%whole
	}
	return scaled
}

// ranked lists rows from the least value of a hidden column to the greatest. Ties fall at random, and gaps come last.
func ranked(cells [][]string, column int, key uint64) []int {
	values := make([]float64, len(cells))
	for i, row := range cells {
		values[i] = math.Inf(1)
		if row[column] != "" {
			values[i] = float64(number(row[column]))
		}
	}
	order := random.New(key).Perm(len(cells))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	return order
}

// quantiles gives n parents the real sizes, from the least to the greatest.
func (l *Link) quantiles(n int) []int {
	parents := 0
	for _, size := range l.Sizes {
		parents += size.Parents
	}
	counts, k, below := make([]int, n), 0, 0
	for rank := 0; rank < n && parents > 0; rank++ {
		for (2*rank+1)*parents/(2*n) >= below+l.Sizes[k].Parents {
			below += l.Sizes[k].Parents
			k++
		}
		counts[rank] = l.Sizes[k].Children
	}
	return counts
}
