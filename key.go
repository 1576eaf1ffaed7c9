package impugen

import (
	"fmt"
	"hash/fnv"
	"math"

	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// findKey finds the column that ImputeOptions.Key names.
func (im *imputation) findKey() (err error) {
	if im.Key == "" {
		return nil
	}
	if im.keyColumn, err = schema.Find(schema.Names(im.input), im.Key); err != nil {
		return fmt.Errorf("the key: %w", err)
	}
	return nil
}

// keyDraws keys the rows of a chunk by their key cells, or else by their numbers, and by their
// values. Without those, rows that are filled one call at a time would all share one stream.
func (im *imputation) keyDraws(w *worker, batch *table.Table, firstRow, start int) {
	for i := range w.keys {
		number := uint64(firstRow + start + i)
		if im.Key != "" {
			number = hashText(batch.Rows[start+i][im.keyColumn])
		}
		w.keys[i] = random.Key(im.Seed, uint64(im.Draw), number)
		if im.model.source.KeysByValues {
			w.keys[i] = withValues(w.keys[i], w.cells.Row(i))
		}
	}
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

// withGiven does the same for the given cells of a generated row.
func (m *Model) withGiven(key uint64, given []string) uint64 {
	for j, cell := range given {
		if cell != "" && m.source.KeysByValues {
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
