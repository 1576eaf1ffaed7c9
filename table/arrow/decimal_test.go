package arrow

import (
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

func TestALaterNumberIsNotRounded(t *testing.T) {
	var e Encoder
	_, err := e.Encode(numbers(table.Float, "1.5"))
	ft.OK(t, err)
	_, err = e.Encode(numbers(table.Float, "2.5", "900000000000000.01"))
	ft.WantError(t, err, `row 2, column "x": "900000000000000.01" cannot be stored as float64`)
}
