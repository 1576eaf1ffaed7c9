package arrow

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// origin is the Origin of a batch that came from Arrow.
type origin struct {
	record arrow.RecordBatch
	// sharedLevels says that every batch of the table has the same dictionaries.
	sharedLevels bool
	// prepended counts the batch's columns before those of the record.
	prepended int
}

func originOf(batch *table.Table) origin {
	o, prepended := typed.OriginOf[origin](batch)
	if o == nil || int(o.record.NumRows()) != len(batch.Rows) || prepended+int(o.record.NumCols()) > len(batch.Columns) {
		return origin{}
	}
	return origin{o.record, o.sharedLevels, prepended}
}

// column returns nil for a column of the batch that the origin lacks.
func (o origin) column(j int) arrow.Array {
	if o.record == nil || j < o.prepended || j >= o.prepended+int(o.record.NumCols()) {
		return nil
	}
	return o.record.Column(j - o.prepended)
}
