package codec

import (
	"testing"

	"github.com/impugen/impugen/internal/native"
	"github.com/impugen/impugen/table"
)

func TestAColumnOfMixedCellsGetsATypeAndOneStoredAsTextDoesNot(t *testing.T) {
	sample := rowsOf("mixed|text", "1.5|1.5", "n/a|n/a", "2|2")
	sample.Columns[0].Native, sample.Columns[1].Native = native.Mixed+"cells", "string"
	c, _ := fit(t, sample, "")
	for _, columns := range [][]table.Column{must(c.Bind(sample)).Columns(), c.Generator(0, false).Columns()} {
		if columns[0].Type != table.Float || must(columns[0].Canonical("n/a")) != "" || columns[1].Type != table.Text {
			t.Errorf("the columns are %+v", columns)
		}
	}
}
