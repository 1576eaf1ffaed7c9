package excel

import (
	"testing"

	"github.com/impugen/impugen/table"
)

func TestADecimalThatNoFloatHoldsIsStoredAsText(t *testing.T) {
	for cell, want := range map[string]any{"772106243843769.18": "772106243843769.18", "0.30000000000000004": 0.30000000000000004, "9.50": 9.5} {
		if got, err := storedValue(table.Column{Type: table.Decimal}, general.parse(), cell, calendar{}); got != want || err != nil {
			t.Errorf("%s is stored as %#v, %v", cell, got, err)
		}
	}
}

func TestAUnitGoesIntoTheNumberFormat(t *testing.T) {
	for want, column := range map[numberFormat]table.Column{`"$"General`: {Prefix: "$"}, `General"%"`: {Suffix: "%"}, `General" days"`: {Suffix: " days"}} {
		if got := columnFormat(column); got != want || got.parse().shows != table.Float {
			t.Errorf("got %s, which shows a %s", got, got.parse().shows)
		}
	}
}
