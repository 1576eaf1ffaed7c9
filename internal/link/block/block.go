// Package block learns which rows a foreign key joins. It is a block model: a tree sorts the children into classes,
// another sorts the parents, and a table counts the real pairs between each two classes.
package block

// A Trait gives each real pair the bin that one of its two rows has in some column.
type Trait struct {
	Bins    []uint8
	Ordered bool
}

// A Model says how often each class of child has each class of parent.
type Model struct {
	Children Tree        `json:"children"`
	Parents  Tree        `json:"parents"`
	Pairs    [][]float64 `json:"pairs"`
}

// Fit learns from so many pairs.
func Fit(children, parents []Trait, pairs int) *Model {
	m := &Model{Children: grow(children, parents, pairs), Parents: grow(parents, children, pairs)}
	c := newContingency(m.Children.classes(), m.Parents.classes())
	for i := range pairs {
		child := m.Children.Class(func(f int) uint8 { return children[f].Bins[i] })
		parent := m.Parents.Class(func(f int) uint8 { return parents[f].Bins[i] })
		c.add(uint8(child), uint8(parent))
	}
	m.Pairs = c.cells
	return m
}

// Quotas scales the real pairs, by Sinkhorn's iteration, until each class has so many children or so many places for them.
func (m *Model) Quotas(children, places []float64) [][]float64 {
	const rounds, unseen = 100, 1e-3
	quotas := newContingency(len(children), len(places)).cells
	for a, row := range m.Pairs {
		for b, n := range row {
			quotas[a][b] = n + unseen
		}
	}
	for range rounds {
		totals := make([]float64, len(places))
		for _, row := range quotas {
			for b, n := range row {
				totals[b] += n
			}
		}
		for a, row := range quotas {
			total := 0.0
			for b := range row {
				row[b] *= places[b] / max(totals[b], 1e-300)
				total += row[b]
			}
			for b := range row {
				row[b] *= children[a] / max(total, 1e-300)
			}
		}
	}
	return quotas
}
