package engine

import (
	"fmt"
	"hash/fnv"
	"math"

	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// rowKeys give each row of an imputation the key of its random stream.
type rowKeys struct {
	seed     uint64
	draw     int
	draws    bool // or else every row has one key, for a method whose point fills average draws
	column   int  // whose cell stands for the row's number, or -1
	byValues bool
}

func newRowKeys(options ImputeOptions, input []table.Column, byValues bool) (k rowKeys, err error) {
	k = rowKeys{seed: options.Seed, draw: options.Draw, draws: options.Estimate == DrawEstimate, column: -1, byValues: byValues}
	if options.Key == "" {
		return k, nil
	}
	k.column, err = schema.Find(schema.Names(input), options.Key)
	if err != nil {
		return k, fmt.Errorf("the key: %w", err)
	}
	return k, nil
}

// set keys the rows of an encoded chunk, and returns the keys if the rows are drawn. Without
// their values in the keys, rows that are filled one call at a time would all share one stream.
func (k rowKeys) set(w *worker, c *chunk) []uint64 {
	if !k.draws {
		for i := range w.keys {
			w.keys[i] = random.Key(k.seed)
		}
		return nil
	}
	for i := range w.keys {
		w.keys[i] = k.of(c.number(c.start+i), c.batch.Rows[c.start+i], w.values.Row(i))
	}
	return w.keys
}

// of returns the key of a drawn row.
func (k rowKeys) of(number int, row []string, values []float64) uint64 {
	name := uint64(number)
	if k.column >= 0 {
		name = hashText(row[k.column])
	}
	key := random.Key(k.seed, uint64(k.draw), name)
	if k.byValues {
		return withValues(key, values)
	}
	return key
}

// withValues mixes in a row's known values, which are the same in any spelling and column order.
func withValues(key uint64, values []float64) uint64 {
	for j, x := range values {
		if !math.IsNaN(x) {
			key = random.Key(key, uint64(j), math.Float64bits(x+0)) // adding zero turns −0 into 0
		}
	}
	return key
}

// withCells does the same for the given cells of a generated row.
func withCells(key uint64, given []string) uint64 {
	for j, cell := range given {
		if cell != "" {
			key = random.Key(key, uint64(j), hashText(cell))
		}
	}
	return key
}

func hashText(text string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return hash.Sum64()
}
