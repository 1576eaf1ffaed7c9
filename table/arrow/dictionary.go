package arrow

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/impugen/impugen/table"
)

// dictionaryOf encodes values, and adds those that the levels lack. The library's own builder
// refuses large strings and string views, which pandas and Polars use.
func dictionaryOf(values arrow.Array, t *arrow.DictionaryType, levels arrow.Array) (arrow.Array, error) {
	if levels == nil {
		levels = array.NewSlice(values, 0, 0)
	}
	places, parts, count := map[string]string{}, []arrow.Array{levels}, levels.Len()
	for k := range count {
		if levels.IsValid(k) {
			places[levels.ValueStr(k)] = strconv.Itoa(k)
		}
	}
	indices := array.NewBuilder(heap, t.IndexType)
	for i := range values.Len() {
		if values.IsNull(i) {
			indices.AppendNull()
			continue
		}
		level := values.ValueStr(i)
		if places[level] == "" {
			places[level], parts = strconv.Itoa(count), append(parts, array.NewSlice(values, int64(i), int64(i+1)))
			count++
		}
		if indices.AppendValueFromString(places[level]) != nil {
			return nil, fmt.Errorf("a dictionary has more levels than its %v indices can count", t.IndexType)
		}
	}
	var err error
	if len(parts) > 1 {
		levels, err = array.Concatenate(parts, heap)
	}
	if err != nil {
		return nil, err
	}
	return array.NewDictionaryArray(t, indices.NewArray(), levels), nil
}

func isOrdered(t arrow.DataType) bool {
	dictionary, ok := t.(*arrow.DictionaryType)
	return ok && dictionary.Ordered
}

// orderedLevels spells the levels of an ordered dictionary, and returns nil for any other array.
func orderedLevels(column arrow.Array) (levels []string) {
	if !isOrdered(column.DataType()) {
		return nil
	}
	dictionary := column.(*array.Dictionary).Dictionary()
	spell := speller(dictionary)
	for k := range dictionary.Len() {
		levels = append(levels, spell(k))
	}
	return levels
}

// buildLevels parses a column's Levels.
func buildLevels(column table.Column, t arrow.DataType) (arrow.Array, error) {
	levels := &table.Table{Columns: []table.Column{column}}
	for _, level := range column.Levels {
		levels.Rows = append(levels.Rows, []string{level})
	}
	return build(levels, 0, allRows(levels), valueType(t), nil)
}

// polarsEnumKey is where a field's metadata lists the levels of a Polars Enum, each after its length.
const polarsEnumKey = "_PL_ENUM_VALUES2"

// withEnumLevels replaces the levels of a Polars Enum, if the metadata is of one.
func withEnumLevels(metadata arrow.Metadata, levels []string) arrow.Metadata {
	if metadata.FindKey(polarsEnumKey) < 0 {
		return metadata
	}
	var text strings.Builder
	for _, level := range levels {
		fmt.Fprintf(&text, "%d;%s", len(level), level)
	}
	return with(metadata, polarsEnumKey, text.String())
}
