package arrow

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

// leastSize returns a number of bytes that the cell at row i has at least, when spelled. It stops counting
// past most. A few bytes of a file can stand for millions of values, so this comes before the spelling.
func leastSize(column arrow.Array, i, most int) (size int) {
	if column.IsNull(i) {
		return 0
	}
	switch a := column.(type) {
	case array.ExtensionArray:
		return leastSize(a.Storage(), i, most)
	case *array.Dictionary:
		return leastSize(a.Dictionary(), a.GetValueIndex(i), most)
	case *array.RunEndEncoded:
		return leastSize(a.Values(), a.GetPhysicalIndex(i), most)
	case *array.Struct:
		for k := range a.NumField() {
			size += leastSize(a.Field(k), i, most-size)
		}
	case array.ListLike:
		start, end := a.ValueOffsets(i)
		for k := start; k < end && size <= most; k++ {
			size += 1 + leastSize(a.ListValues(), int(k), most-size)
		}
	case interface{ Value(int) string }:
		return len(a.Value(i))
	case interface{ Value(int) []byte }:
		return len(a.Value(i))
	}
	return size
}
