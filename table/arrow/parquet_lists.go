package arrow

import (
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/limit"
	"github.com/impugen/impugen/table/internal/typed"
)

// scanValues is how many values a scan of a column holds at a time.
const scanValues = 4096

// checkLists refuses a row group in which a cell has more values than a cell may have bytes.
// The library would unpack all of them first. Offset counts the rows before the group.
func checkLists(group *file.RowGroupReader, offset int) error {
	for k := range group.NumColumns() {
		described, err := group.MetaData().ColumnChunk(k)
		if err != nil {
			return err
		}
		if described.NumValues()-group.NumRows() < limit.CellBytes {
			continue
		}
		chunk, err := group.Column(k)
		if err != nil {
			return err
		}
		if row := firstLongList(chunk); row >= 0 {
			place := &table.Table{Columns: []table.Column{{Name: described.PathInSchema()[0]}}, Offset: offset}
			return typed.At(place, row, 0, limit.ErrCell)
		}
	}
	return nil
}

// firstLongList returns a row, or -1. It stops at damage, which the library meets again and reports.
func firstLongList(chunk file.ColumnChunkReader) int {
	next := repetitionsOf(chunk)
	row, length := -1, 0
	for levels := next(); len(levels) > 0; levels = next() {
		for _, level := range levels {
			if level == 0 { // starts a row
				row, length = row+1, 0
			}
			length++
			if length > limit.CellBytes {
				return row
			}
		}
	}
	return -1
}

// repetitionsOf returns a function that gives a chunk's next repetition levels.
func repetitionsOf(chunk file.ColumnChunkReader) func() []int16 {
	switch c := chunk.(type) {
	case *file.BooleanColumnChunkReader:
		return repetitions(c.ReadBatchInPage)
	case *file.Int32ColumnChunkReader:
		return repetitions(c.ReadBatchInPage)
	case *file.Int64ColumnChunkReader:
		return repetitions(c.ReadBatchInPage)
	case *file.Float32ColumnChunkReader:
		return repetitions(c.ReadBatchInPage)
	case *file.Float64ColumnChunkReader:
		return repetitions(c.ReadBatchInPage)
	case *file.ByteArrayColumnChunkReader:
		return repetitions(c.ReadBatchInPage)
	}
	// plainFooter has made INT96 one of these.
	return repetitions(chunk.(*file.FixedLenByteArrayColumnChunkReader).ReadBatchInPage)
}

func repetitions[T any](read func(size int64, values []T, definitions, repetitions []int16) (int64, int, error)) func() []int16 {
	values, definitions, levels := make([]T, scanValues), make([]int16, scanValues), make([]int16, scanValues)
	return func() []int16 {
		n, _, err := read(scanValues, values, definitions, levels)
		if err != nil {
			return nil
		}
		return levels[:n]
	}
}
