package link

import (
	"maps"
	"slices"
)

// growForest links a table to itself level by level, so that no row is its own ancestor.
// The rows that drew the least depths are the roots, and each level has as many rows as the one above has places.
func (m *matcher) growForest() map[int]string {
	l, left := m.link, map[int]string{}
	order := ranked(m.own.cells, m.child.hidden(depth, depthName(l)), m.stream.Uint64())
	counts := m.places(l)
	roots := min(max(m.size(m.child, l.Nulls), 1), len(order))
	level, rest := order[:roots], order[roots:]
	for _, row := range level {
		if !m.try(row, noParent) {
			left[row] = m.cause(row)
		}
	}
	for len(rest) > 0 {
		if sum(pick(counts, level)) == 0 { // the tree would end here, so this level takes the children of a later row
			later := rest[max(slices.IndexFunc(rest, func(row int) bool { return counts[row] > 0 }), 0)]
			counts[level[0]], counts[later] = max(counts[later], 1), 0
		}
		next := min(sum(pick(counts, level)), len(rest))
		maps.Copy(left, m.match(rest[:next], level, pick(counts, level)))
		level, rest = rest[:next], rest[next:]
	}
	return left
}
