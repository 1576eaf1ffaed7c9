package graphical

import (
	"math"
	"slices"
)

// cells counts the combinations of some columns' levels. It is a float, as a set that is only tried can have very many.
func cells(sizes, columns []int) float64 {
	product := 1.0
	for _, j := range columns {
		product *= float64(sizes[j])
	}
	return product
}

// Sets of columns are sorted.

func contains(set, subset []int) bool {
	return !slices.ContainsFunc(subset, func(j int) bool { return !slices.Contains(set, j) })
}

func intersection(a, b []int) []int {
	return slices.DeleteFunc(slices.Clone(a), func(j int) bool { return !slices.Contains(b, j) })
}

func union(a, b []int) []int {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// maximalCliques triangulates the graph in which each set is joined up. It always eliminates the column with the smallest clique.
func maximalCliques(sizes []int, sets [][]int) (cliques [][]int) {
	around := make([][]int, len(sizes)) // each column and its neighbours
	for _, set := range sets {
		for _, j := range set {
			around[j] = union(around[j], set)
		}
	}
	cost := make([]float64, len(sizes))
	for j := range cost {
		cost[j] = cells(sizes, around[j])
	}
	for range sizes {
		gone := slices.Index(cost, slices.Min(cost))
		clique := around[gone]
		for _, j := range clique {
			around[j] = slices.DeleteFunc(union(around[j], clique), func(k int) bool { return k == gone })
			cost[j] = min(cells(sizes, around[j]), math.MaxFloat64)
		}
		cost[gone] = math.Inf(1)
		holds := func(other []int) bool { return slices.Contains(other, gone) && contains(other, clique) }
		if !slices.ContainsFunc(cliques, holds) {
			cliques = append(cliques, clique)
		}
	}
	return cliques
}

// A table has a number for each combination of its columns' levels. The last column varies fastest.
type table struct {
	columns []int
	values  []float64
}

func newTable(sizes, columns []int) *table {
	return &table{columns, make([]float64, int(cells(sizes, columns)))}
}

// A projection gives, for each cell of a table, its cell in a table of fewer columns.
type projection []int32

func project(sizes, from, to []int) projection {
	p := projection{0}
	for _, j := range from {
		stride := 0
		if place := slices.Index(to, j); place >= 0 {
			stride = int(cells(sizes, to[place+1:]))
		}
		longer := make(projection, 0, len(p)*sizes[j])
		for _, cell := range p {
			for level := range sizes[j] {
				longer = append(longer, cell+int32(level*stride))
			}
		}
		p = longer
	}
	return p
}

func (p projection) sum(small, large []float64) {
	clear(small)
	for i, x := range large[:len(p)] {
		small[p[i]] += x
	}
}

func (p projection) add(large, small []float64) {
	for i := range large[:len(p)] {
		large[i] += small[p[i]]
	}
}

func (p projection) multiply(large, small []float64) {
	for i := range large[:len(p)] {
		large[i] *= small[p[i]]
	}
}

// An edge of the junction tree joins two cliques through the columns that they share.
type edge struct {
	ends        [2]*table // the parent, then the child
	projections [2]projection
	// separator is the last message over the edge, and ratio is room for the next.
	separator, ratio []float64
}

// junctionTree grows the spanning tree that shares the most columns. A parent's edge comes before its children's.
func junctionTree(sizes []int, cliques []*table) (edges []*edge) {
	left := slices.Clone(cliques[1:])
	parents := map[*table]*table{}
	shared := map[*table][]int{}
	for newest := cliques[0]; len(left) > 0; {
		for _, c := range left {
			common := intersection(c.columns, newest.columns)
			if len(common) >= len(shared[c]) {
				parents[c], shared[c] = newest, common
			}
		}
		newest = slices.MaxFunc(left, func(a, b *table) int { return len(shared[a]) - len(shared[b]) })
		left = slices.DeleteFunc(left, func(c *table) bool { return c == newest })
		size := int(cells(sizes, shared[newest]))
		e := &edge{ends: [2]*table{parents[newest], newest}, separator: make([]float64, size), ratio: make([]float64, size)}
		for side, end := range e.ends {
			e.projections[side] = project(sizes, end.columns, shared[newest])
		}
		edges = append(edges, e)
	}
	return edges
}

// collect adds the child's log Σ exp to the parent's logarithms, and takes the child out of logarithms.
// Each cell of the separator has its own scale, so that none underflows.
func (e *edge) collect() {
	child, cellOf, top := e.ends[1].values, e.projections[1], e.ratio
	for i := range top {
		top[i] = math.Inf(-1)
	}
	for i, x := range child {
		if x > top[cellOf[i]] {
			top[cellOf[i]] = x
		}
	}
	clear(e.separator)
	for i, x := range child {
		child[i] = 0
		x -= top[cellOf[i]]
		if x > negligible {
			child[i] = math.Exp(x)
			e.separator[cellOf[i]] += child[i]
		}
	}
	for i, sum := range e.separator {
		top[i] += math.Log(sum)
	}
	e.projections[0].add(e.ends[0].values, top)
}

// negligible is the logarithm of a chance that no sample would show.
const negligible = -25

// pass sends a message from one end, as Hugin does: the other end is multiplied by the new separator over the old.
func (e *edge) pass(from int) {
	e.projections[from].sum(e.ratio, e.ends[from].values)
	for i, old := range e.separator {
		e.separator[i] = e.ratio[i]
		if old > 0 {
			e.ratio[i] /= old
		}
	}
	e.projections[1-from].multiply(e.ends[1-from].values, e.ratio)
}
