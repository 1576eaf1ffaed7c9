package codec

import (
	"fmt"
	"strings"
	"testing"

	"github.com/impugen/impugen/table"
)

// assays has values from 0.10 to 2.09, two detection limits, and a limit at the top.
func assays() *table.Table {
	return build("lead", 400, func(i int) string {
		if i%2 == 0 {
			return []string{"<0.1", "<0.5", "<0.5", ">3"}[i/2%4]
		}
		return fmt.Sprintf("%.2f", 0.1+float64(i/2)/100)
	})
}

func TestALimitIsTheFirstValuePastIt(t *testing.T) {
	c, _ := fit(t, assays(), "")
	term := c.Terms()[0]
	for cell, want := range map[string]float64{"<0.1": 0.09, "<0.5": 0.49, ">3": 3.01, "≤0.2": 0.2, "<0.255": 0.25, "BDL": 0.09, "1.25": 1.25} {
		if term.Encode(cell) != want || term.Read(cell) != want {
			t.Errorf("%s is %v, want %v", cell, term.Encode(cell), want)
		}
	}
	for value, want := range map[float64]string{-4: "<0.1", 0.1: "0.10", 0.49: "<0.5", 0.5: "0.50", 2.2: "2.09", 2.9: ">3", 9: ">3"} {
		if got, _ := impute(c, rowsOf("lead", "<0.5", "1.25", ""), value); got != "<0.5 / 1.25 / "+want {
			t.Errorf("%v gave %s, want %s", value, got, want)
		}
	}
	if got := term.Spell(0.09); got != "<0.1" {
		t.Errorf("a rule spells the lowest value %s", got)
	}
}

func TestGeneratedRowsHaveTheLimitsAtTheirRates(t *testing.T) {
	c, cells := fit(t, assays(), "")
	counts := countColumn(generate(c, cells, 4000, false), 0)
	if counts["<0.1"] != 500 || counts[">3"] != 500 || counts["<0.5"] < 985 || counts["0.49"] < 3 || counts["<0.5"]+counts["0.49"] != 1010 {
		t.Errorf("got %d, %d, %d and %d", counts["<0.1"], counts[">3"], counts["<0.5"], counts["0.49"])
	}
}

func TestLimitsFollowAnotherTablesSpelling(t *testing.T) {
	c, _ := fit(t, assays(), "")
	if got, _ := impute(c, rowsOf("lead", "1,25", "0,75", ""), 0); !strings.HasSuffix(got, "<0,10") {
		t.Errorf("with decimal commas: %s", got)
	}
	if got, _ := impute(c, typed(rowsOf("lead", "1.25", ""), table.Float), 0); got != "1.25 / 0.09" {
		t.Errorf("among floats: %s", got)
	}
}

func TestOnlyGeneratedCellsGetFlags(t *testing.T) {
	sample := build("rate", 200, func(i int) string {
		switch {
		case i >= 180:
			return fmt.Sprintf("%d.5 H", i)
		case i%4 == 0:
			return fmt.Sprintf("%d.5 e", i)
		}
		return fmt.Sprintf("%d.5", i)
	})
	c, cells := fit(t, sample, "")
	if got, _ := impute(c, rowsOf("rate", "4.5 e", ":"), 190.5); got != "4.5 e / 190.5" {
		t.Errorf("got %s", got)
	}
	estimates := 0
	for i, row := range generate(c, cells, 4000, false) {
		if strings.HasSuffix(row[0], " H") != (i%200 >= 180) {
			t.Fatalf("row %d is %s", i, row[0])
		}
		estimates += strings.Count(row[0], " e")
	}
	if estimates < 800 || estimates > 1000 {
		t.Errorf("%d estimates, of 900 expected", estimates)
	}
}

func TestTypedFormatsGetEveryObservedCellWhole(t *testing.T) {
	for _, test := range []struct {
		cells string
		as    table.Type
		first string
	}{
		{"<0.5|1.25|2.5", table.Text, "<0.5"},
		{"70.0 e|1.2|2.5", table.Text, "70.0 e"},
		{"772106243843769.18|1.5", table.Decimal, "772106243843769.18"},
		{"-1.234,5 €|8.020.264.345,551776271222 €", table.Decimal, "-1234.500000000000"},
		{"7.7210624384376918e14|1.5e0", table.Text, "7.7210624384376918e14"},
		{"772106243843769.18", table.Text, "772106243843769.18"},
		{"0.10000000000000001|0.30000000000000004|1.5", table.Float, "0.1"},
	} {
		cells := strings.Split(test.cells, "|")
		c, _ := fit(t, rowsOf("a", cells...), "")
		if as, got := typedCell(c, cells[0]); as != test.as || got != test.first {
			t.Errorf("%s: a typed format gets the %q %s", test.cells, as, got)
		}
	}
	c, _ := fit(t, rowsOf("a", "1.5", "2.5"), "")
	if column := must(c.Bind(rowsOf("a", "1.5", "<0.5"))).Columns()[0]; column.Type != table.Text {
		t.Errorf("a limit that the model never saw goes into a column of %s", column.Type)
	}
	if _, err := c.Generator(0, false).Columns()[0].Canonical("772106243843769.18"); err == nil {
		t.Error("a late long number was rounded")
	}
}
