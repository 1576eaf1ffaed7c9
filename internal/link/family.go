package link

import (
	"math"
	"slices"
	"strconv"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/random"
)

// makeTable makes a table's rows for the present part: their parents, their cells, and then how many children each will have.
func (g *generation) makeTable(mk *maker) error {
	g.forgetKeys(mk)
	g.layOut(mk)
	for _, k := range g.early(mk.Table) {
		left := g.matchEarly(mk, g.Links[k])
		g.drop(mk, left)
	}
	own := g.tables[mk.Index]
	for row := range own.cells {
		own.numbers = append(own.numbers, mk.next+row)
	}
	own.people = make([]*protect.Person, len(own.cells))
	mk.next += len(own.cells)
	mk.totals = make([][]float64, len(mk.Sums))
	g.deriveCells(mk)
	left, err := g.draw(mk)
	if err != nil {
		return err
	}
	if len(left) > 0 {
		g.drop(mk, left)
		g.deriveCells(mk)
	}
	return g.settleCounts(mk)
}

// forgetKeys frees the keys of a unique constraint that holds a new parent's, since no later row can have them.
func (g *generation) forgetKeys(mk *maker) {
	for _, c := range mk.all {
		for _, k := range mk.Links {
			parent := g.parent(k)
			if parent.Action == Generate && (parent.InParts || g.part == 0) && within(g.Links[k].Columns, c.key) {
				clear(c.seen)
			}
		}
	}
}

// layOut starts a table's rows blank. If it has an owner, they are in the order of its rows.
func (g *generation) layOut(mk *maker) {
	for _, k := range mk.Links {
		g.parents[k] = nil
	}
	n := max(g.size(mk.Table, mk.Rows), int(ones(!mk.InParts)))
	if mk.Owner >= 0 {
		l := g.Links[mk.Owner]
		for parent, children := range g.places(l) {
			g.parents[l.Index] = append(g.parents[l.Index], slices.Repeat([]int32{int32(parent)}, children)...)
		}
		g.parents[l.Index] = append(g.parents[l.Index], slices.Repeat([]int32{noParent}, g.size(mk.Table, l.Nulls))...)
		n = len(g.parents[l.Index])
	}
	blank, own := make([]string, len(mk.Columns)), new(rows)
	for j, c := range mk.Columns {
		blank[j] = c.Gap
	}
	for range n {
		own.cells, own.shown = append(own.cells, slices.Clone(blank)), append(own.shown, slices.Clone(blank))
	}
	for _, k := range only(mk.Links, func(k int) bool { return k != mk.Owner }) {
		g.parents[k] = slices.Repeat([]int32{noParent}, n)
	}
	g.tables[mk.Index] = own
}

// places says how many children each parent has in the present part.
func (g *generation) places(l *Link) []int {
	parent := g.Tables[l.Parent]
	counts := make([]int, len(g.tables[l.Parent].cells))
	for row, cells := range g.tables[l.Parent].cells {
		counts[row] = number(cells[l.Count])
		if g.Tables[l.Child].InParts && !parent.InParts && parent.Action == Generate {
			start := int(random.Key(g.Seed, partStream, uint64(row)) % uint64(g.Parts))
			counts[row] = (counts[row]*(g.part+1)+start)/g.Parts - (counts[row]*g.part+start)/g.Parts
		}
	}
	return counts
}

// drop removes some rows, which no other row refers to yet. It is given the cause for each.
func (g *generation) drop(mk *maker, causes map[int]string) {
	if len(causes) == 0 {
		return
	}
	own := g.tables[mk.Index]
	kept := only(upTo(len(own.cells)), func(row int) bool { return causes[row] == "" })
	own.cells, own.shown = pick(own.cells, kept), pick(own.shown, kept)
	if own.numbers != nil {
		own.numbers, own.people = pick(own.numbers, kept), pick(own.people, kept)
	}
	for _, k := range mk.Links {
		g.parents[k] = pick(g.parents[k], kept)
	}
	for _, cause := range causes {
		mk.dropped[cause]++
	}
}

func (r *rows) set(row, column int, cell string) {
	r.cells[row][column], r.shown[row][column] = cell, cell
}

// deriveCells writes the cells that follow from a row's number and its parents.
func (g *generation) deriveCells(mk *maker) {
	own := g.tables[mk.Index]
	for j, c := range mk.Columns {
		for row := 0; row < len(own.cells) && c.Role == Counter; row++ {
			own.set(row, j, strconv.FormatInt(mk.first[j]+int64(own.numbers[row]), 10))
		}
		place := int64(0)
		for row := 0; row < len(own.cells) && c.Role == Position; row++ {
			parents := g.parents[mk.Owner]
			if row > 0 && (parents[row] != parents[row-1] || parents[row] < 0) {
				place = 0
			}
			own.set(row, j, strconv.FormatInt(c.First+place, 10))
			place++
		}
	}
	for row := range own.cells {
		g.copyCells(mk.Table, row)
	}
}

func (d *data) copyCells(t *Table, row int) {
	own := d.tables[t.Index]
	for _, c := range t.Copies {
		up := d.end(t, c.Path)
		parent, theirs := d.follow(c.Path, row), d.tables[up.Index]
		if !c.Off && parent >= 0 && !up.Columns[c.From].isGap(theirs.shown[parent][c.From]) {
			own.cells[row][c.Column] = theirs.cells[parent][c.From]
			own.shown[row][c.Column] = t.Columns[c.Column].cut(theirs.shown[parent][c.From], "")
		}
	}
}

// settleCounts keeps the order of the counts that the model drew, and gives them the source's distribution and total.
func (g *generation) settleCounts(mk *maker) error {
	own := g.tables[mk.Index]
	changed := make([]bool, len(own.cells))
	for _, l := range only(g.incoming(mk.Table), func(l *Link) bool { return l.Count >= 0 }) {
		key := g.key(countStream, l.Index)
		order := only(ranked(own.cells, l.Count, key), func(row int) bool {
			isReferable := mk.keyOf(own.shown[row], l.To) != ""
			if !isReferable {
				own.set(row, l.Count, "0")
			}
			return isReferable
		})
		for rank, n := range apportion(l.quantiles(len(order)), g.linkedRows(l, mk.Table), key) {
			row := order[rank]
			changed[row] = changed[row] || number(own.cells[row][l.Count]) != n
			own.set(row, l.Count, strconv.Itoa(n))
		}
	}
	return g.mend(mk, only(upTo(len(changed)), func(row int) bool { return changed[row] }), mk.Hidden)
}

// addUp adds the children that were just made to a table's sums, and writes those once the table has all its children.
func (g *generation) addUp(mk *maker, made []*Table, finished bool) error {
	own := g.tables[mk.Index]
	changed, fixed := make([]bool, len(own.cells)), slices.Clone(mk.Hidden)
	for k, s := range mk.Sums {
		if s.Off {
			continue
		}
		if mk.totals[k] == nil {
			mk.totals[k] = slices.Repeat([]float64{math.NaN()}, len(own.cells))
		}
		totals, child := mk.totals[k], g.Tables[g.Links[s.Link].Child]
		for row, parent := range g.parents[s.Link] {
			if parent >= 0 && slices.Contains(made, child) {
				totals[parent] = orZero(totals[parent]) + orZero(g.term(s, g.tables[child.Index].shown[row]))
			}
		}
		c := mk.Columns[s.Column]
		fixed = append(fixed, s.Column)
		for row, total := range totals {
			drawn := c.value(own.shown[row][s.Column])
			if finished && !math.IsNaN(drawn) && (s.ZeroIfNone || !math.IsNaN(total)) && !c.equals(drawn, orZero(total)) {
				own.set(row, s.Column, c.spell(orZero(total)))
				changed[row] = true
			}
		}
	}
	return g.mend(mk, only(upTo(len(changed)), func(row int) bool { return changed[row] }), fixed)
}

func orZero(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}

// mend has the engine restore its rules in rows whose fixed columns were changed. What is in a unique key stays too.
func (g *generation) mend(mk *maker, changed, fixed []int) error {
	if len(changed) == 0 || mk.drawer == nil {
		return nil
	}
	own, isFixed, bound := g.tables[mk.Index], make([]bool, mk.wideWidth()), false
	mk.eachPlace(func(place, j int) {
		bound = bound || slices.Contains(fixed, j) && mk.drawer.Binds(place)
		isKey := slices.ContainsFunc(mk.all, func(c *constraint) bool { return c.check == nil && slices.Contains(c.columns, j) })
		isFixed[place] = slices.Contains(fixed, j) || isKey || mk.Columns[j].Faked || slices.Contains(mk.Named, j)
	})
	if !bound {
		return nil
	}
	readers := map[int]featureReader{}
	for k, f := range mk.Context {
		if !f.isOfSiblings() {
			readers[mk.contextStart()+k] = g.reader(mk.Table, f)
		}
	}
	checks := mk.tests[drawing].checks()
	for chunk := range slices.Chunk(changed, chunkRows) {
		requests := make([]engine.Row, len(chunk))
		for k, row := range chunk {
			requests[k] = engine.Row{Number: own.numbers[row], Person: own.people[row], Given: mk.widen(own.cells[row])}
			for place, r := range readers {
				requests[k].Given[place] = r.read(row)
			}
		}
		if err := mk.drawer.Mend(g.ctx, requests, isFixed); err != nil {
			return err
		}
		for k, row := range chunk {
			cells, shown := slices.Clone(own.cells[row]), slices.Clone(own.shown[row])
			mk.eachPlace(func(place, j int) {
				r := &requests[k]
				if r.Drawn[place] != r.Given[place] {
					cells[j], shown[j] = r.Drawn[place], r.Shown[place]
				}
			})
			mk.conform(shown, own.numbers[row], checks)
			if checks.broken(shown) == nil {
				own.cells[row], own.shown[row] = cells, shown
			}
		}
	}
	return nil
}
