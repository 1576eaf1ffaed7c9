package link

import (
	"slices"

	"github.com/impugen/impugen/internal/link/block"
)

// maxContext bounds the features that a table's model gets for being related to its columns. Rules may add some.
const maxContext = 16

// usable lists the columns that other rows may depend on.
func (t *Table) usable() []int {
	return only(upTo(len(t.Columns)), func(j int) bool { return t.Columns[j].Usable })
}

// ancestorFeatures has the cells of a row's parents and grandparents. An ancestor that two paths lead to counts once.
func (d *data) ancestorFeatures(t *Table, links []int, longest int) (features []Feature) {
	var kept []ancestor
	for _, up := range d.ancestors(links, longest) {
		if slices.ContainsFunc(kept, func(known ancestor) bool {
			return known.Table == up.Table && d.agreeing(t, known.path, up.path, true) > 0
		}) {
			continue
		}
		kept = append(kept, up)
		if d.Links[up.path[len(up.path)-1]].Nulls > 0 {
			features = append(features, up.presence())
		}
		for _, j := range up.usable() {
			features = append(features, up.cell(j))
		}
	}
	return features
}

// familyLinks are those whose rows have siblings that their parent's cells do not explain. A copied parent has a label for that.
func (a *analysis) familyLinks(t *Table) []int {
	return only(a.early(t), func(k int) bool {
		return a.parent(k).Action == Generate && a.Links[k].Follows == nil && a.data.typicalFamily(k) > 1
	})
}

// typicalFamily is the size that the families of nine rows in ten do not pass.
func (d *data) typicalFamily(link int) int {
	sizes := []int{0}
	for _, family := range d.families(link) {
		sizes = append(sizes, slices.Repeat([]int{len(family)}, len(family))...)
	}
	slices.Sort(sizes)
	return sizes[9*len(sizes)/10]
}

func (a *analysis) candidates(t *Table, targets []int) []Feature {
	links := a.early(t)
	ofLevels, ofQuantities := []featureKind{previous}, []featureKind{mean}
	if a.filling {
		links, ofLevels, ofQuantities = t.Links, []featureKind{before, after}, []featureKind{others}
	}
	features := a.data.ancestorFeatures(t, links, 2)
	add := func(kinds []featureKind, link int, of string, c *Column, j int) {
		for _, kind := range kinds {
			features = append(features, Feature{Name: string(kind) + "(" + of + c.Name + ")", Kind: kind, Link: link, Column: j})
		}
	}
	for _, k := range a.familyLinks(t) {
		name := a.Links[k].ParentName
		if !a.filling {
			features = append(features, Feature{Name: "progress(" + name + ")", Kind: progress, Link: k})
		}
		for _, j := range targets {
			add(ofLevels, k, name+": ", t.Columns[j], j)
			if t.Columns[j].isAmount() || t.Columns[j].isQuantity() {
				add(ofQuantities, k, name+": ", t.Columns[j], j)
			}
		}
	}
	if !a.filling {
		return features
	}
	for _, l := range a.incoming(t) {
		if l.Count >= 0 {
			features = append(features, Feature{Name: countName(l), Column: l.Count})
		}
		for _, j := range a.Tables[l.Child].usable() {
			c := a.Tables[l.Child].Columns[j]
			switch {
			case c.Kind.IsMoment():
				add([]featureKind{earliest, latest}, l.Index, l.ChildName+".", c, j)
			case c.isAmount():
				add([]featureKind{average}, l.Index, l.ChildName+".", c, j)
			default:
				add([]featureKind{commonest}, l.Index, l.ChildName+".", c, j)
			}
		}
	}
	return features
}

// neededFeatures are those that rules may rest on, whatever a test shows: a table's derived columns, what is left of a sum, and dates beside dates.
func (a *analysis) neededFeatures(t *Table, targets []int, candidates []Feature) (needed []Feature) {
	for j, c := range t.Columns {
		if (c.Role == Copied || c.Role == Position) && c.Usable {
			needed = append(needed, Feature{Name: c.Name, Column: j})
		}
	}
	for _, k := range a.early(t) {
		for _, s := range a.parent(k).Sums {
			if s.Link == k && !s.Off && !a.filling && t.Owner >= 0 && slices.ContainsFunc(s.Factors, func(j int) bool { return slices.Contains(targets, j) }) {
				needed = append(needed, Feature{Name: "remainder(" + a.Links[k].ParentName + "." + a.parent(k).Columns[s.Column].Name + ")", Kind: remainder, Link: k, Column: s.Column})
			}
		}
	}
	if slices.ContainsFunc(targets, func(j int) bool { return t.Columns[j].Kind.IsMoment() }) {
		const mostDates = 4
		dates := only(candidates, func(f Feature) bool {
			return (f.Kind == cell || f.Kind == earliest) && a.columnOf(t, f).Kind.IsMoment()
		})
		needed = append(needed, dates[:min(len(dates), mostDates)]...)
	}
	return needed
}

// chooseContext lets the columns take turns to pick the feature that says most about them, by a G-test.
func (a *analysis) chooseContext(t *Table, targets []int, needed []Feature) {
	if len(targets) == 0 {
		return
	}
	if t.Owner >= 0 && !a.filling {
		const leastWaves, mostWaves = 16, 512
		t.Waves = min(max(a.data.typicalFamily(t.Owner), leastWaves), mostWaves)
	}
	candidates := only(a.candidates(t, targets), func(f Feature) bool {
		return !slices.ContainsFunc(t.Copies, func(c *CopyRule) bool {
			return f.Kind == cell && c.From == f.Column && slices.Equal(c.Path, f.Path) && t.Columns[c.Column].Role == Copied
		})
	})
	add := func(f Feature) {
		if !slices.ContainsFunc(t.Context, func(known Feature) bool { return known.Name == f.Name }) {
			t.Context = append(t.Context, f)
		}
	}
	for _, f := range slices.Concat(needed, a.neededFeatures(t, targets, candidates)) {
		add(f)
	}
	rankings, limit := a.rank(t, targets, candidates), len(t.Context)+maxContext
	for turn := range candidates {
		for _, ranking := range rankings {
			if turn < len(ranking) && len(t.Context) < limit {
				add(candidates[ranking[turn]])
			}
		}
	}
	if !slices.ContainsFunc(t.Context, Feature.isOfSiblings) {
		t.Waves = 0
	}
}

// rank lists, for each target, the candidates that are related to it, the most closely first.
func (a *analysis) rank(t *Table, targets []int, candidates []Feature) (rankings [][]int) {
	const cellBudget = 2_000_000
	rows := a.data.some(t, min(screenRows, cellBudget/max(len(candidates), 1)))
	binned := func(c *Column, cells []string) []uint8 {
		parts := min(max(len(rows)/100, 3), 8)
		return newBins(c, cells, parts, min(max(len(rows)/40, 4), 64)).ofAll(c, cells)
	}
	features := a.data.featuresOf(t, candidates, rows)
	var bins [][]uint8
	for k, f := range candidates {
		bins = append(bins, binned(a.columnOf(t, f), columnAt(features, k)))
	}
	for _, j := range targets {
		own := binned(t.Columns[j], a.data.cellsAt(t, j, rows))
		scores := make([]float64, len(candidates))
		for k := range scores {
			scores[k] = block.Dependence(own, bins[k], len(candidates))
		}
		rankings = append(rankings, byScore(scores))
	}
	return rankings
}

// cellsAt gives a column's cells in some rows, and a gap for a negative row.
func (d *data) cellsAt(t *Table, j int, rows []int) []string {
	cells := make([]string, len(rows))
	for k, row := range rows {
		if row >= 0 {
			cells[k] = d.tables[t.Index].cells[row][j]
		}
	}
	return cells
}
