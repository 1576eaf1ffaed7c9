package codec

import (
	"fmt"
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

func TestAColumnSaysWhatItsLastRowNeeds(t *testing.T) {
	for _, c := range []struct {
		stored table.Type
		cells  []string
		want   table.Needs
	}{
		{table.Text, []string{"1.5", "2.25", "3.5"}, table.Needs{}},
		{table.Text, []string{"1.5", "2.125", "900000000000000.01"}, table.Needs{Digits: 18, Places: 3}},
		{table.Decimal, []string{"1.5", "2.5", "900000000000000.01"}, table.Needs{Digits: 17, Places: 2}},
		{table.Integer, []string{"7", "7", "9007199254740993"}, table.Needs{}},
		{table.Integer, []string{"7", "7", "18446744073709551615"}, table.Needs{Digits: 20}},
		{table.Date, []string{"2024-01-05", "2024-01-07", "infinity"}, table.Needs{Infinity: true}},
		{table.Timestamp, []string{"", "2024-01-05T10:00:00Z", "2024-01-05T10:00:00.000000001Z"}, table.Needs{Offset: true, Nanoseconds: true}},
	} {
		fitted, _ := fit(t, typed(rowsOf("x", c.cells...), c.stored), "")
		first := typed(rowsOf("x", c.cells[0]), c.stored)
		if got := must(fitted.Bind(first)).Columns()[0].Needs; got != c.want {
			t.Errorf("%v need %+v, want %+v", c.cells, got, c.want)
		}
	}
}

func TestDurationsAreFilledInTheirOwnSpelling(t *testing.T) {
	for _, c := range []struct{ format, last, fill string }{
		{"%d:%02d", "39:15", "25:00"},
		{"%02d:%02d:00", "-00:15:00", "00:30:00"},
		{"%02d:%02d:00", "24:00:00", "00:30:00"},
	} {
		sample := build("took", 90, func(i int) string { return fmt.Sprintf(c.format, i/4, i%4*15) })
		sample.Rows = append(sample.Rows, []string{c.last})
		fitted, _ := fit(t, sample, "")
		if got, _ := impute(fitted, rowsOf("took", "", c.last), 1502); got != c.fill+" / "+c.last {
			t.Errorf("got %s, want the fill %s", got, c.fill)
		}
		if column := must(fitted.Bind(sample)).Columns()[0]; column.Type != table.Text {
			t.Errorf("durations became %+v", column)
		}
	}
}
