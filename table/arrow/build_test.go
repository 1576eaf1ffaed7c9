package arrow

import (
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/impugen/impugen/table"
)

func TestADictionaryGrowsForEveryKindOfText(t *testing.T) {
	batch := &table.Table{Columns: []table.Column{{Name: "city"}}, Rows: [][]string{{"Oslo"}, {""}, {"Santiago de Compostela"}, {"Oslo"}}}
	for _, text := range []arrow.DataType{arrow.BinaryTypes.String, arrow.BinaryTypes.LargeString, arrow.BinaryTypes.StringView} {
		levels, err := build(batch, 0, []int{2}, text, nil)
		if err != nil {
			t.Fatal(err)
		}
		built, err := build(batch, 0, []int{0, 1, 2, 3}, &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: text}, levels)
		if err != nil {
			t.Fatal(err)
		}
		encoded := built.(*array.Dictionary)
		got := []string{encoded.Indices().String(), encoded.Dictionary().String()}
		if want := []string{"[1 (null) 0 1]", `["Santiago de Compostela" "Oslo"]`}; !slices.Equal(got, want) {
			t.Errorf("%v: got %q", text, got)
		}
	}
}
