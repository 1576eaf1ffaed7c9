package impugen

import (
	"fmt"
	"hash/fnv"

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

// keyDraws keys the rows of a chunk by their key cells, or else by their numbers.
func (im *imputation) keyDraws(w *worker, batch *table.Table, firstRow, start int) {
	if im.Key == "" {
		w.keyRows(im.Seed, im.Draw, firstRow+start)
		return
	}
	for i := range w.keys {
		hash := fnv.New64a()
		hash.Write([]byte(batch.Rows[start+i][im.keyColumn]))
		w.keys[i] = random.Key(im.Seed, uint64(im.Draw), hash.Sum64())
	}
}
