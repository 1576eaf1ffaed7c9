package link

import (
	"cmp"
	"slices"
)

// orderTables defers one link of each cycle, and puts parents before their children.
func (a *analysis) orderTables() {
	used := only(a.Links, func(l *Link) bool {
		skipped := a.Tables[l.Child].Action == Skip || a.Tables[l.Parent].Action == Skip
		return !skipped && a.Tables[l.Parent].Rows > 0 && every(l.Columns, func(j int) bool { return a.surveys[l.Child].columns[j].present > 0 })
	})
	slices.SortStableFunc(used, func(p, q *Link) int { return slices.Compare(a.firmness(q), a.firmness(p)) })
	for _, l := range used {
		l.Deferred = a.descends(a.Tables[l.Parent], l.Child)
		a.Tables[l.Child].Links = append(a.Tables[l.Child].Links, l.Index)
	}
	var visit func(t *Table)
	visit = func(t *Table) {
		if slices.Contains(a.Order, t.Index) {
			return
		}
		for _, l := range a.early(t) {
			visit(a.parent(l))
		}
		a.orderLinks(t)
		a.Order = append(a.Order, t.Index)
	}
	for _, t := range a.Tables {
		visit(t)
	}
}

// firmness is greatest for the links that a cycle should not be broken at: a department has many employees, and one manager.
func (a *analysis) firmness(l *Link) []float64 {
	child := a.Tables[l.Child]
	isUnique := slices.ContainsFunc(a.uniqueColumns(child), func(set []int) bool { return within(set, l.Columns) })
	return []float64{ones(within(l.Columns, child.Key)), ones(a.required(l)), ones(!isUnique), float64(child.Rows) / float64(a.Tables[l.Parent].Rows)}
}

// descends reports whether a table is another, or has it among its ancestors.
func (m *Model) descends(t *Table, ancestor int) bool {
	reached := []int{t.Index}
	for k := 0; k < len(reached); k++ {
		for _, l := range m.early(m.Tables[reached[k]]) {
			if !slices.Contains(reached, m.Links[l].Parent) {
				reached = append(reached, m.Links[l].Parent)
			}
		}
	}
	return slices.Contains(reached, ancestor)
}

// orderLinks finds a table's owner and its people, once its parents have theirs.
func (a *analysis) orderLinks(t *Table) {
	slices.SortStableFunc(t.Links, func(p, q int) int { return slices.Compare(a.closeness(a.Links[q]), a.closeness(a.Links[p])) })
	t.Owner = -1
	mostPeople := 0
	for k, l := range a.early(t) {
		parent := a.parent(l)
		if parent.Action != Generate {
			continue
		}
		if k == 0 {
			t.Owner = l
		}
		path := slices.Concat([]int{l}, parent.Person)
		people := a.end(t, path)
		if !t.People && people.People && people.Rows > mostPeople {
			t.Person, mostPeople = path, people.Rows
		}
	}
}

// closeness is greatest for the parent that a row belongs to: the source keeps its rows together, or it is a person's, or its families are the smallest.
func (a *analysis) closeness(l *Link) []float64 {
	parent := a.Tables[l.Parent]
	values := slices.MaxFunc(l.Columns, func(i, j int) int {
		return cmp.Compare(a.surveys[l.Child].columns[i].distinct(), a.surveys[l.Child].columns[j].distinct())
	})
	s := a.surveys[l.Child].columns[values]
	sorted := s.sorted() && s.distinct() >= fewRows
	isFull := s.present == a.Tables[l.Child].Rows
	return []float64{ones(!l.Deferred), ones(parent.Action == Generate), ones(isFull), ones(sorted), ones((parent.People || parent.Person != nil) && s.distinct() >= fewRows), float64(s.distinct())}
}
