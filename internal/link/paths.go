package link

import (
	"slices"
)

// An ancestor is a table that a path of links leads to, and what a rule calls it.
type ancestor struct {
	name string
	path []int
	*Table
}

// ancestors goes up from some of a table's links, the nearest first, along paths of up to so many.
func (m *Model) ancestors(links []int, longest int) (all []ancestor) {
	const most = 64
	for _, l := range links {
		all = append(all, ancestor{m.Links[l].ParentName, []int{l}, m.parent(l)})
	}
	for k := 0; k < len(all) && len(all) < most && len(all[k].path) < longest; k++ {
		for _, l := range m.early(all[k].Table) {
			next := ancestor{m.Links[l].ParentName, slices.Concat(all[k].path, []int{l}), m.parent(l)}
			if slices.ContainsFunc(all, func(known ancestor) bool { return known.name == next.name }) {
				next.name = all[k].name + "." + next.name
			}
			all = append(all, next)
		}
	}
	return all
}

// A Meeting is two paths that lead to one row: from a child, and from one of its parents.
type Meeting struct {
	FromChild  []int `json:"from_child"`
	FromParent []int `json:"from_parent"`
}

const (
	// screenRows is the most rows that a search looks at.
	screenRows = 20_000
	// A found rule across tables may be broken by one row in rowsPerSlip.
	rowsPerSlip = 200
)

// agreeing counts the rows from which two paths lead to the same row. It is 0 unless nearly all do, of
// those from which both lead to one. If strictly, the paths must also end early together.
func (d *data) agreeing(t *Table, a, b []int, strictly bool) int {
	compared, differing := 0, 0
	for _, row := range d.some(t, screenRows) {
		x, y := d.follow(a, row), d.follow(b, row)
		if x == unknownParent || y == unknownParent || x < 0 && y < 0 || !strictly && min(x, y) < 0 {
			continue
		}
		compared++
		if x != y {
			differing++
		}
	}
	if differing > compared/rowsPerSlip {
		return 0
	}
	return compared - differing
}

// findPaths finds the keys that follow from others, as a payment's customer does from its rental, and the parents that share an ancestor.
func (a *analysis) findPaths(t *Table) {
	for _, k := range a.early(t) {
		others := only(a.early(t), func(other int) bool { return other != k && a.Links[other].Follows == nil })
		for _, up := range a.ancestors(others, 3) {
			isLonger := len(up.path) > 1 && up.Table == a.parent(k)
			leadsOthers := slices.ContainsFunc(t.Links, func(other int) bool { return slices.Contains(a.Links[other].Follows, k) })
			l := a.Links[k]
			if isLonger && k != t.Owner && l.Follows == nil && !leadsOthers && a.data.agreeing(t, []int{k}, up.path, true) >= leastEvidence {
				l.Follows = up.path
			}
		}
	}
	turn := func(k int) int { return int(ones(a.Links[k].Follows != nil) + 2*ones(a.Links[k].Deferred)) }
	slices.SortStableFunc(t.Links, func(p, q int) int { return turn(p) - turn(q) })
	for place, k := range t.Links {
		if a.Links[k].Follows == nil {
			a.findMeetings(t, a.Links[k], only(t.Links[:place], func(other int) bool { return !a.Links[other].Deferred }))
		}
	}
}

func (a *analysis) findMeetings(t *Table, l *Link, earlier []int) {
	mine := a.ancestors(earlier, 2)
	if l.Deferred && l.Child != l.Parent {
		mine = slices.Insert(mine, 0, ancestor{Table: t})
	}
	for _, theirs := range a.ancestors(a.early(a.Tables[l.Parent]), 2) {
		if slices.ContainsFunc(l.Meets, func(known Meeting) bool { return known.FromParent[0] == theirs.path[0] }) {
			continue
		}
		for _, up := range mine {
			enough := leastEvidence
			if up.path == nil { // it is no accident that even a few managers work in their own departments
				enough = 1
			}
			if up.Table == theirs.Table && a.data.agreeing(t, up.path, slices.Concat([]int{l.Index}, theirs.path), false) >= enough {
				l.Meets = append(l.Meets, Meeting{up.path, theirs.path})
				break
			}
		}
	}
	for _, other := range earlier {
		same := func(row int) bool {
			return a.data.parents[other][row] >= 0 && a.data.parents[other][row] == a.data.parents[l.Index][row]
		}
		if a.Links[other].Parent == l.Parent && !slices.ContainsFunc(upTo(a.data.tables[t.Index].learned), same) {
			l.Apart = append(l.Apart, other)
		}
	}
}

// findUniquePairs keeps two keys from repeating together where they never do, as in a table that only joins two others.
func (a *analysis) findUniquePairs(t *Table) {
	links := only(a.early(t), func(k int) bool { return a.Links[k].Follows == nil })
	for place, p := range links {
		for _, q := range links[:place] {
			columns := slices.Concat(a.Links[q].Columns, a.Links[p].Columns)
			if a.data.neverRepeats(t, columns) {
				t.FoundUnique = append(t.FoundUnique, columns)
			}
		}
	}
}

func (d *data) neverRepeats(t *Table, columns []int) bool {
	seen := map[string]bool{}
	for _, row := range d.tables[t.Index].cells {
		key := t.keyOf(row, columns)
		if seen[key] && key != "" {
			return false
		}
		seen[key] = true
	}
	return len(seen) >= fewRows
}
