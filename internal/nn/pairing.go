package nn

import (
	"math"

	"github.com/impugen/impugen/internal/kernel"
)

// Pairing says which keys each query may attend to: those of its own sequence.
//
// A sequence is the cells of one table row, too few to repay a matrix product.
// So neighbouring sequences form a group, which is one product under a mask.
// A masked weight is exactly zero, so the grouping changes no result.
type Pairing struct {
	groups []group
	masks  []float32
}

// group is a range of queries and a range of keys.
type group struct {
	queries, keys span
	at            int // where its mask starts
}

type span struct{ start, end int }

func (s span) size() int { return s.end - s.start }

func (s span) of(m kernel.Matrix) kernel.Matrix { return m.Slice(s.start, s.end) }

// groupSize is the most queries, or keys, in a group of several sequences.
const groupSize = 32

// Set pairs the queries from queries[i] up to queries[i+1] with the keys from
// keys[i] up to keys[i+1]. A sequence that has a query must have a key.
func (p *Pairing) Set(queries, keys []int) {
	p.groups, p.masks = p.groups[:0], p.masks[:0]
	for first, end := 0, 1; end < len(queries); end++ {
		next := end + 1
		if next == len(queries) || max(queries[next]-queries[first], keys[next]-keys[first]) > groupSize {
			p.addGroup(queries[first:next], keys[first:next])
			first = end
		}
	}
}

// addGroup appends a mask of keys × queries, which is 0 within a sequence and −∞ elsewhere.
func (p *Pairing) addGroup(queries, keys []int) {
	last := len(queries) - 1
	g := group{span{queries[0], queries[last]}, span{keys[0], keys[last]}, len(p.masks)}
	p.groups = append(p.groups, g)
	for range g.keys.size() * g.queries.size() {
		p.masks = append(p.masks, float32(math.Inf(-1)))
	}
	mask := g.block(p.masks)
	for i := range last {
		for key := keys[i]; key < keys[i+1]; key++ {
			clear(mask.Row(key - keys[0])[queries[i]-queries[0] : queries[i+1]-queries[0]])
		}
	}
}

// block views the group's keys × queries in a buffer laid out like the masks.
func (g group) block(buffer []float32) kernel.Matrix {
	rows, cols := g.keys.size(), g.queries.size()
	return kernel.Matrix{Rows: rows, Cols: cols, Stride: cols, Data: buffer[g.at : g.at+rows*cols]}
}
