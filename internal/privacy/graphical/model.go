// Package graphical estimates a distribution from noisy marginals, as a graphical model (McKenna, Sheldon and Miklau, 2019):
//
//	p(x) ∝ exp Σ θₘ(xₘ), over the measured marginals m
//
// It sees nothing but the noisy counts, and so costs no privacy.
package graphical

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Model is a distribution over rows of levels.
type Model struct {
	sizes []int
	// rows and rowsWeight are the weighted mean of the estimates of the table's length.
	rows, rowsWeight float64
	factors          []*factor // the fewest columns first, and so column j's own at j
	cliques          []*table
	edges            []*edge
	step             float64
}

// A factor is one measured marginal. Its table holds θ on the way to the cliques, and its probabilities on the way back.
type factor struct {
	*table
	theta []float64
	// counts are the weighted mean of its measurements, and weight is their Σ 1/σ².
	counts []float64
	weight float64
	// host is the smallest factor or clique that has its columns.
	host       *table
	projection projection
}

// New returns the uniform model of columns with so many levels, for a table whose length is known to within σ.
func New(sizes []int, rows, sigma float64) *Model {
	m := &Model{sizes: sizes, rows: rows, rowsWeight: 1 / (sigma * sigma)}
	for j := range sizes {
		m.factor([]int{j})
	}
	return m
}

// Rows estimates the length of the measured table.
func (m *Model) Rows() float64 { return max(m.rows, 1) }

// factor finds or adds the factor of a set of columns.
func (m *Model) factor(set []int) *factor {
	place, found := slices.BinarySearchFunc(m.factors, set, func(f *factor, set []int) int {
		if len(f.columns) != len(set) {
			return len(f.columns) - len(set)
		}
		return slices.Compare(f.columns, set)
	})
	if !found {
		t := newTable(m.sizes, set)
		m.factors = slices.Insert(m.factors, place, &factor{table: t, theta: slices.Clone(t.values), counts: slices.Clone(t.values)})
		m.cliques = nil
	}
	return m.factors[place]
}

// Add takes the noisy counts of some columns, of which the last varies fastest. Call Fit before using the model.
func (m *Model) Add(columns []int, counts []float64, sigma float64) {
	f := m.factor(union(columns, nil))
	weight := 1 / (sigma * sigma)
	f.weight += weight
	for i, cell := range project(m.sizes, columns, f.columns) {
		f.counts[cell] += (counts[i] - f.counts[cell]) * weight / f.weight
	}
	weight /= float64(len(counts))
	m.rowsWeight += weight
	m.rows += (floats.Sum(counts) - m.rows) * weight / m.rowsWeight
}

// Sets lists the columns of each factor, single ones included.
func (m *Model) Sets() (sets [][]int) {
	for _, f := range m.factors {
		sets = append(sets, f.columns)
	}
	return sets
}

// SizeWith counts the cells that the cliques would have if some more columns were measured.
func (m *Model) SizeWith(columns []int) float64 { return sizeOf(m.sizes, append(m.Sets(), columns)) }

func sizeOf(sizes []int, sets [][]int) (size float64) {
	for _, clique := range maximalCliques(sizes, sets) {
		size += cells(sizes, clique)
	}
	return size
}

// build makes the junction tree, and gives each factor a host.
func (m *Model) build() {
	for _, clique := range maximalCliques(m.sizes, m.Sets()) {
		m.cliques = append(m.cliques, newTable(m.sizes, clique))
	}
	m.edges = junctionTree(m.sizes, m.cliques)
	hosts := slices.Clone(m.cliques)
	for _, f := range slices.Backward(m.factors) {
		f.host = nil
		for _, host := range hosts {
			if contains(host.columns, f.columns) && (f.host == nil || len(host.values) < len(f.host.values)) {
				f.host = host
			}
		}
		f.projection = project(m.sizes, f.host.columns, f.columns)
		hosts = append(hosts, f.table)
	}
}

// calibrate gives every clique and factor its probabilities under θ. The way in to the root is in logarithms,
// since measurements that disagree drive their θ far apart.
func (m *Model) calibrate() {
	for _, c := range m.cliques {
		clear(c.values)
	}
	for _, f := range m.factors {
		copy(f.values, f.theta)
	}
	for _, f := range m.factors {
		f.projection.add(f.host.values, f.values)
	}
	for _, e := range slices.Backward(m.edges) {
		e.collect()
	}
	root := m.cliques[0].values
	top := floats.Max(root)
	for i, x := range root {
		root[i] = math.Exp(x - top)
	}
	floats.Scale(1/floats.Sum(root), root)
	m.spread(m.cliques[0], nil)
	m.marginalise()
}

// spread passes messages outwards from a clique, other than back along an edge.
func (m *Model) spread(from *table, back *edge) {
	for _, e := range m.edges {
		side := slices.Index(e.ends[:], from)
		if side >= 0 && e != back {
			e.pass(side)
			m.spread(e.ends[1-side], e)
		}
	}
}

func (m *Model) marginalise() {
	for _, f := range slices.Backward(m.factors) {
		f.projection.sum(f.values, f.host.values)
	}
}

// Marginal returns the expected counts of some columns that were measured together.
func (m *Model) Marginal(columns []int) (counts []float64) {
	f := m.factor(union(columns, nil))
	for _, cell := range project(m.sizes, columns, f.columns) {
		counts = append(counts, f.values[cell]*m.Rows())
	}
	return counts
}

// Joints returns the expected counts of a column together with each of the Sets. The column varies slowest.
func (m *Model) Joints(column int) [][]float64 {
	var state, saved [][]float64
	for _, c := range m.cliques {
		state = append(state, c.values)
	}
	for _, e := range m.edges {
		state = append(state, e.separator)
	}
	for _, values := range state {
		saved = append(saved, slices.Clone(values))
	}
	home := m.cliques[slices.IndexFunc(m.cliques, func(c *table) bool { return slices.Contains(c.columns, column) })]
	levels := project(m.sizes, home.columns, []int{column})
	joints := make([][]float64, len(m.factors))
	for level := range m.sizes[column] {
		evidence := make([]float64, m.sizes[column])
		evidence[level] = m.Rows()
		levels.multiply(home.values, evidence)
		m.spread(home, nil)
		m.marginalise()
		for k, f := range m.factors {
			joints[k] = append(joints[k], f.values...)
		}
		for k, values := range state {
			copy(values, saved[k])
		}
	}
	m.marginalise()
	return joints
}
