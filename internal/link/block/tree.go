package block

import (
	"cmp"
	"math"
	"slices"
)

// A Tree sorts the rows of one side into classes. Its root comes first.
type Tree []Node

// A Node is a leaf if it has no Bins. Otherwise a row whose Trait is in one of them goes to the node Next, and any other to the node after that.
type Node struct {
	Trait int     `json:"trait,omitempty"`
	Bins  []uint8 `json:"bins,omitempty"`
	Next  int     `json:"next,omitempty"`
	Class int     `json:"class,omitempty"`
}

// Class takes a function that gives a row's bin of each trait.
func (t Tree) Class(bin func(trait int) uint8) int {
	n := &t[0]
	for n.Bins != nil {
		if slices.Contains(n.Bins, bin(n.Trait)) {
			n = &t[n.Next]
		} else {
			n = &t[n.Next+1]
		}
	}
	return n.Class
}

func (t Tree) classes() int { return (len(t) + 1) / 2 }

const (
	maxClasses = 64
	// minPairs keeps a class from describing a few rows.
	minPairs = 20
)

// A leaf is some pairs, and the best way to split them.
type leaf struct {
	node  int
	pairs []int32
	split Node
	gain  float64
}

// grow splits one side, best first, while a split says something about a trait of the other.
func grow(side, other []Trait, pairs int) Tree {
	all := make([]int32, pairs)
	for i := range all {
		all[i] = int32(i)
	}
	tree, leaves := Tree{{}}, []*leaf{newLeaf(0, all, side, other)}
	for len(leaves) < maxClasses {
		best := slices.MaxFunc(leaves, func(a, b *leaf) int { return cmp.Compare(a.gain, b.gain) })
		if best.gain <= 0 {
			break
		}
		var inside, outside []int32
		for _, i := range best.pairs {
			if slices.Contains(best.split.Bins, side[best.split.Trait].Bins[i]) {
				inside = append(inside, i)
			} else {
				outside = append(outside, i)
			}
		}
		best.split.Next = len(tree)
		tree[best.node] = best.split
		*best = *newLeaf(len(tree), inside, side, other)
		leaves = append(leaves, newLeaf(len(tree)+1, outside, side, other))
		tree = append(tree, Node{}, Node{})
	}
	for class, l := range leaves {
		tree[l.node].Class = class
	}
	return tree
}

func newLeaf(node int, pairs []int32, side, other []Trait) *leaf {
	l := &leaf{node: node, pairs: pairs}
	for f, trait := range side {
		for _, target := range other {
			c := count(trait.Bins, target.Bins, pairs)
			freedom := 1
			order := c.filledRows()
			if !trait.Ordered {
				c.sortByAxis(order)
				freedom = len(order) - 1
			}
			cut, g := c.bestCut(order)
			gain := g - chance(freedom+filled(c.columns)-2, len(side)*len(other))
			if gain > l.gain {
				l.gain, l.split = gain, Node{Trait: f, Bins: binsBefore(order, cut, trait.Ordered)}
			}
		}
	}
	return l
}

// binsBefore lists the first bins of an order. Of an ordered trait it also lists those between them that no pair had.
func binsBefore(order []int, cut int, ordered bool) (bins []uint8) {
	for bin := range slices.Max(order) + 1 {
		if ordered && bin < order[cut] || slices.Contains(order[:cut], bin) {
			bins = append(bins, uint8(bin))
		}
	}
	return bins
}

// bestCut finds how many rows of an order to set against the rest, for the greatest G.
func (c contingency) bestCut(order []int) (cut int, best float64) {
	before, size := make([]float64, len(c.columns)), 0.0
	for k, row := range order {
		if size >= minPairs && c.total-size >= minPairs {
			half := xLogX(c.total) - xLogX(size) - xLogX(c.total-size)
			for j, all := range c.columns {
				half += xLogX(before[j]) + xLogX(all-before[j]) - xLogX(all)
			}
			if 2*half > best {
				cut, best = k, 2*half
			}
		}
		for j, n := range c.cells[row] {
			before[j] += n
		}
		size += c.rows[row]
	}
	return cut, best
}

// sortByAxis orders rows along the first axis of a correspondence analysis, found by reciprocal averaging.
func (c contingency) sortByAxis(order []int) {
	const rounds = 12
	scores := make([]float64, len(c.rows))
	for k, i := range order {
		scores[i] = math.Sin(float64(k + 1))
	}
	for range rounds {
		means := make([]float64, len(c.columns))
		for _, i := range order {
			for j, n := range c.cells[i] {
				means[j] += n * scores[i] / max(c.columns[j], 1)
			}
		}
		centre, size := 0.0, 1e-300
		for _, i := range order {
			scores[i] = 0
			for j, n := range c.cells[i] {
				scores[i] += n * means[j] / c.rows[i]
			}
			centre += scores[i] * c.rows[i] / c.total
			size = max(size, math.Abs(scores[i]))
		}
		for _, i := range order {
			scores[i] = (scores[i] - centre) / size
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[a], scores[b]) })
}
