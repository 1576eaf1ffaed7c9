package arrow

import (
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

func numbers(kind table.Type, cells ...string) *table.Table {
	data := &table.Table{Columns: []table.Column{{Name: "x", Type: kind}}}
	for _, cell := range cells {
		data.Rows = append(data.Rows, []string{cell})
	}
	return data
}

func TestAFloatStoresOnlyWhatItKeeps(t *testing.T) {
	for cells, want := range map[string]string{
		"999999999999.999 1e300 Inf":                   "float64",
		"0.30000000000000004 0.10000000000000001":      "float64",
		"1.000000000000000056e-01":                     "float64",
		"900000000000000.01 1.5":                       "decimal(38, 2)",
		"-9007199254740993 2.5e-3":                     "decimal(38, 4)",
		"1234567890123456789012345678901234567890.125": "utf8",
	} {
		for _, kind := range []table.Type{table.Float, table.Decimal} {
			if got := encode(t, numbers(kind, strings.Fields(cells)...)).Column(0).DataType().String(); got != want {
				t.Errorf("%s is stored as %s, want %s", cells, got, want)
			}
		}
	}
}

func TestALaterValueIsKeptOrRefused(t *testing.T) {
	for _, c := range []struct {
		kind         table.Type
		first, later string
		needs        table.Needs
	}{
		{table.Decimal, "1.5", "900000000000000.01", table.Needs{Digits: 17, Places: 2}},
		{table.Decimal, "1.5", "1234567890123456789012345678901234567890.125", table.Needs{Digits: 43, Places: 3}},
		{table.Integer, "1", "18446744073709551615", table.Needs{Digits: 20}},
		{table.Date, "2024-01-05", "infinity", table.Needs{Infinity: true}},
		{table.Timestamp, "", "2024-01-05T10:00:00Z", table.Needs{Offset: true}},
		{table.Time, "10:00:00", "10:00:00.000000001", table.Needs{Nanoseconds: true}},
	} {
		data := numbers(c.kind, append(slices.Repeat([]string{c.first}, 5000), c.later)...)
		_, err := formats["parquet"].write(data)
		ft.WantError(t, err, `row 5001, column "x": "`+c.later+`" cannot be stored as`)

		data.Columns[0].Needs = c.needs
		back, err := formats["parquet"].through(data)
		ft.OK(t, err)
		if got := back.Rows[5000][0]; got != c.later {
			t.Errorf("%s came back as %s", c.later, got)
		}
	}
}
