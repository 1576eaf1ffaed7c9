package forest

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/random"
)

// A Problem is what trees learn. Splits lower the squared error of a vector that is 0 but for one
// output in each row. So Outputs alone give Gini's impurity, and Values alone the variance.
type Problem struct {
	Rows    [][]float32 // the features
	Outputs []int       // nil for a single one
	Values  []float32   // nil for all 1
	// Leaf appends the values to keep for a leaf's rows. There is at least one.
	Leaf func(values []float32, rows []int32) []float32
	// Units, if set, numbers the rows so that a tree sees all of a unit's rows or none.
	Units []int
	// LeafRows is the fewest rows in a leaf.
	LeafRows int
}

const (
	maxDepth = 40
	// A tree sees this share of the rows, and at most so many.
	seenShare   = 0.7
	maxSeenRows = 2000
	// A split is the best of half the features, and of at most so many.
	maxCandidates = 16
)

// Grown is a Forest, with what only its training knows.
type Grown struct {
	Forest
	// Gains has the fall in error that each feature gave.
	Gains []float64
	seen  [][]bool // by tree, then row
}

// Saw reports whether a tree learned from a row. The others give its out-of-bag prediction.
func (g *Grown) Saw(tree, row int) bool { return g.seen[tree][row] }

type grower struct {
	Problem
	*Grown
	stream      *random.Stream
	columns     [][]float32
	features    []int
	left, total []float64 // sums by output
	present     []int     // the outputs that a node has
}

// Grow grows so many trees on at least one row.
func Grow(p Problem, trees int, key uint64) *Grown {
	g := newGrower(p, key)
	for range trees {
		rows, seen := g.sample(), make([]bool, len(p.Rows))
		for _, row := range rows {
			seen[row] = true
		}
		rows = rows[:min(len(rows), maxSeenRows)]
		g.seen = append(g.seen, seen)
		start := len(g.Forest)
		g.Forest = append(g.Forest, 0)
		g.grow(rows, len(g.features), 0)
		g.Forest[start] = float32(len(g.Forest) - start - 1)
	}
	return g.Grown
}

// sample returns a share of the rows, in a random order.
func (g *grower) sample() (rows []int32) {
	order, key := g.stream.Perm(len(g.Rows)), g.stream.Uint64()
	count := min(int(math.Ceil(seenShare*float64(len(order)))), maxSeenRows)
	for k, row := range order {
		inBag := k < count
		if g.Units != nil {
			inBag = g.Units[row] == g.Units[order[0]] || random.Uniform(random.Key(key, uint64(g.Units[row]))) < seenShare
		}
		if inBag {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

func newGrower(p Problem, key uint64) *grower {
	if p.Outputs == nil {
		p.Outputs = make([]int, len(p.Rows))
	}
	if p.Values == nil {
		p.Values = slices.Repeat([]float32{1}, len(p.Rows))
	}
	width, outputs := len(p.Rows[0]), slices.Max(p.Outputs)+1
	g := &grower{Problem: p, Grown: &Grown{Gains: make([]float64, width)}, stream: random.New(key)}
	g.left, g.total = make([]float64, outputs), make([]float64, outputs)
	for feature := range width {
		column := make([]float32, len(p.Rows))
		for i, row := range p.Rows {
			column[i] = row[feature]
		}
		g.columns, g.features = append(g.columns, column), append(g.features, feature)
	}
	return g
}

type split struct {
	feature   int
	threshold float32
	gain      float64
}

// grow appends a node. Only the first so many of the features can still vary in it.
func (g *grower) grow(rows []int32, varying, depth int) {
	start := len(g.Forest)
	var best split
	if len(rows) >= 2*g.LeafRows && depth < maxDepth {
		best, varying = g.bestSplit(rows, varying)
	}
	const leastGain = 1e-9
	if best.gain < leastGain {
		g.Forest = g.Leaf(append(g.Forest, leafMark, 0), rows)
		g.Forest[start+1] = float32(len(g.Forest) - start - leafSize)
		return
	}
	g.Gains[best.feature] += best.gain
	column, left := g.columns[best.feature], 0
	for k, row := range rows {
		rows[k], rows[left] = rows[left], row
		left += 1 - above(column[row], best.threshold)
	}
	g.Forest = append(g.Forest, float32(best.feature), best.threshold, 0)
	g.grow(rows[:left], varying, depth+1)
	g.Forest[start+2] = float32(len(g.Forest) - start - splitSize)
	g.grow(rows[left:], varying, depth+1)
}

// bestSplit tries one random threshold on each of some features. Those that it finds constant go behind the ones that may vary.
func (g *grower) bestSplit(rows []int32, varying int) (best split, _ int) {
	clear(g.total)
	for _, row := range rows {
		g.total[g.Outputs[row]] += float64(g.Values[row])
	}
	g.present = g.present[:0]
	for output, sum := range g.total {
		if sum != 0 {
			g.present = append(g.present, output)
		}
	}
	wanted := min(len(g.features)/2+1, maxCandidates)
	for k := 0; k < varying && wanted > 0; {
		pick := k + g.stream.IntN(varying-k)
		g.features[k], g.features[pick] = g.features[pick], g.features[k]
		low, high := rangeOf(g.columns[g.features[k]], rows)
		if low == high {
			varying--
			g.features[k], g.features[varying] = g.features[varying], g.features[k]
			continue
		}
		s := split{feature: g.features[k], threshold: low + (high-low)*g.stream.Float32()}
		if g.try(&s, rows) {
			wanted--
		}
		if s.gain > best.gain {
			best = s
		}
		k++
	}
	return best, varying
}

func rangeOf(column []float32, rows []int32) (low, high float32) {
	low, high = column[rows[0]], column[rows[0]]
	for _, row := range rows {
		x := column[row]
		if x < low { // min and max are slower, since they allow for NaN
			low = x
		}
		if x > high {
			high = x
		}
	}
	return low, high
}

// try gives a split of n rows into l and r, whose outputs sum to L and R, the gain
//
//	Σ L²/l + R²/r − (L + R)²/n
func (g *grower) try(s *split, rows []int32) (possible bool) {
	left := g.sumLeft(rows, g.columns[s.feature], s.threshold)
	right := len(rows) - left
	if min(left, right) < g.LeafRows {
		return false
	}
	for _, output := range g.present {
		l, all := g.left[output], g.total[output]
		s.gain += l*l/float64(left) + (all-l)*(all-l)/float64(right) - all*all/float64(len(rows))
	}
	return true
}

// sumLeft sets the sums of the rows that go left, and counts them.
func (g *grower) sumLeft(rows []int32, column []float32, threshold float32) (left int) {
	if len(g.left) == 1 { // a sum in a register is several times as fast
		var sum float32
		for _, row := range rows {
			isLeft := 1 - above(column[row], threshold)
			sum += math.Float32frombits(math.Float32bits(g.Values[row]) & -uint32(isLeft))
			left += isLeft
		}
		g.left[0] = float64(sum)
		return left
	}
	clear(g.left)
	for _, row := range rows {
		isLeft := 1 - above(column[row], threshold)
		g.left[g.Outputs[row]] += float64(isLeft) * float64(g.Values[row])
		left += isLeft
	}
	return left
}
