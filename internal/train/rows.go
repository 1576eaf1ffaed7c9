package train

import (
	"cmp"
	"slices"

	"github.com/impugen/impugen/internal/random"
)

const (
	// SmallTable is the row count below which held-out rows are missed,
	// so training goes on with every row once they have said when to stop.
	SmallTable = 5000
	mostHeld   = 1024
)

// split holds out a sixth of a small table and a twentieth of a larger one.
// The rows of one unit stay on one side, or a network could pass by memorising them.
func split(rows int, units []int, key uint64) (all, training, held []int) {
	all = random.New(key).Perm(rows)
	count := min(rows/20, mostHeld)
	if rows < SmallTable {
		count = min(rows/6, mostHeld/2)
	}
	if units != nil {
		place := func(row int) uint64 { return random.Key(key, uint64(units[row])) }
		slices.SortStableFunc(all, func(a, b int) int { return cmp.Compare(place(a), place(b)) })
		for count > 0 && count < rows/2 && units[all[count]] == units[all[count-1]] {
			count++
		}
	}
	return all, all[count:], all[:count]
}

// epochs gives batches, each row once before any comes again.
type epochs struct {
	order, batch []int
	used         int // rows of this epoch
	stream       *random.Stream
}

func newEpochs(rows []int, batch int, key uint64) *epochs {
	return &epochs{order: slices.Clone(rows), batch: make([]int, batch), stream: random.New(key)}
}

// next returns the next batch, which is valid until the one after.
func (e *epochs) next() []int {
	for i := range e.batch {
		// One step of a Fisher-Yates shuffle.
		pick := e.used + e.stream.IntN(len(e.order)-e.used)
		e.order[e.used], e.order[pick] = e.order[pick], e.order[e.used]
		e.batch[i] = e.order[e.used]
		e.used = (e.used + 1) % len(e.order)
	}
	return e.batch
}
