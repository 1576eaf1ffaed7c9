// Package reservoir keeps a uniform sample of a table's rows, in one pass and in bounded memory.
package reservoir

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/random"
)

// Limits bound a sample. Bytes counts the text of its cells.
type Limits struct{ Rows, Cells, Bytes int }

// A Reservoir gives each row a random priority, and keeps those of lowest priority
// that fit its limits. Long rows are as likely to stay as short ones.
type Reservoir struct {
	// Total counts the rows that were added.
	Total int
	// Regroup, if set, is shown every row so far when the first is about to be turned out. Its result, unless nil, keeps rows together.
	Regroup func(rows [][]string) Together

	limits      Limits
	seed        uint64
	together    Together
	kept        rowHeap
	threshold   uint64 // the lowest priority that was ever turned out
	first, last row
}

// Together gives a row a number. Rows with one number are kept or turned out together.
type Together func(number int, cells []string) uint64

type row struct {
	number   int
	priority uint64
	cells    []string
}

func (r row) bytes() (n int) {
	for _, cell := range r.cells {
		n += len(cell)
	}
	return n
}

// New returns an empty reservoir. The seed decides which rows it keeps.
func New(seed uint64, limits Limits) *Reservoir {
	return &Reservoir{limits: limits, seed: seed, threshold: math.MaxUint64}
}

// Add offers the next rows of the table. Those that stay are not copied.
func (r *Reservoir) Add(rows [][]string) {
	for _, cells := range rows {
		r.last = row{r.Total, r.priority(r.Total, cells), cells}
		if r.Total == 0 {
			r.first = r.last
		}
		r.offer(r.last)
		r.Total++
	}
}

func (r *Reservoir) priority(number int, cells []string) uint64 {
	if r.together != nil {
		return random.Key(r.seed, r.together(number, cells))
	}
	return random.Key(r.seed, uint64(number))
}

func (r *Reservoir) regroup() {
	rows := make([][]string, r.kept.Len())
	for _, one := range r.kept.rows {
		rows[one.number] = one.cells
	}
	r.together, r.Regroup = r.Regroup(rows), nil
	for k, one := range r.kept.rows {
		r.kept.rows[k].priority = r.priority(one.number, one.cells)
	}
	heap.Init(&r.kept)
}

func (r *Reservoir) offer(next row) {
	if next.priority > r.threshold {
		return
	}
	heap.Push(&r.kept, next)
	for r.kept.Len() > r.limits.Rows || r.kept.Len()*len(next.cells) > r.limits.Cells || r.kept.bytes > r.limits.Bytes {
		if r.Regroup != nil {
			r.regroup()
		}
		r.threshold = heap.Pop(&r.kept).(row).priority
	}
}

// Sample returns the kept rows in their order, and where each stands in the table, from 0.
// It adds the first and last rows, which hold the extremes of a sorted column.
func (r *Reservoir) Sample() (rows [][]string, numbers []int) {
	if r.Total == 0 {
		return nil, nil
	}
	kept := slices.Concat(r.kept.rows, []row{r.first, r.last})
	slices.SortFunc(kept, func(a, b row) int { return cmp.Compare(a.number, b.number) })
	for _, one := range slices.CompactFunc(kept, func(a, b row) bool { return a.number == b.number }) {
		rows = append(rows, one.cells)
		numbers = append(numbers, one.number)
	}
	return rows, numbers
}

// rowHeap has the row of highest priority on top.
type rowHeap struct {
	rows  []row
	bytes int
}

func (h *rowHeap) Len() int           { return len(h.rows) }
func (h *rowHeap) Less(i, j int) bool { return h.rows[i].priority > h.rows[j].priority }
func (h *rowHeap) Swap(i, j int)      { h.rows[i], h.rows[j] = h.rows[j], h.rows[i] }

func (h *rowHeap) Push(x any) {
	added := x.(row)
	h.rows = append(h.rows, added)
	h.bytes += added.bytes()
}

func (h *rowHeap) Pop() any {
	last := len(h.rows) - 1
	removed := h.rows[last]
	h.rows = slices.Delete(h.rows, last, last+1)
	h.bytes -= removed.bytes()
	return removed
}
