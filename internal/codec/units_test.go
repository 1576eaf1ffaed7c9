package codec

import (
	"fmt"
	"strings"
	"testing"

	"github.com/impugen/impugen/table"
)

func TestAnotherCurrencyIsNotTakenForTheModels(t *testing.T) {
	c, _ := fit(t, rowsOf("price", "€1.50", "€9.25"), "")
	for cell, want := range map[string]string{"$2.50": "€3.00", "2.50 EUR": "3.00 EUR"} {
		got, tally := impute(c, rowsOf("price", cell, ""), 3)
		if got != cell+" / "+want || (tally[0].Unreadable == 1) != (cell == "$2.50") {
			t.Errorf("got %s, %+v", got, tally)
		}
	}
}

func TestPercentagesAndFractionsAreNotMixed(t *testing.T) {
	percentages := build("share", 40, func(i int) string { return fmt.Sprintf("%d.5%%", i) })
	fractions := typed(build("share", 40, func(i int) string { return fmt.Sprintf("0.%02d5", i) }), table.Float)
	bare := typed(build("share", 40, func(i int) string { return fmt.Sprintf("%d.5", i) }), table.Float)
	for _, pair := range [][2]*table.Table{{percentages, fractions}, {fractions, percentages}, {percentages, bare}, {bare, percentages}} {
		c, _ := fit(t, pair[0], "")
		_, err := c.Bind(pair[1])
		refused := err != nil && strings.Contains(err.Error(), "fractions")
		if refused != (pair[0] == fractions || pair[1] == fractions) {
			t.Errorf("%s, then %s: %v", pair[0].Rows[1], pair[1].Rows[1], err)
		}
	}
}

func TestATypedFormatIsToldTheUnit(t *testing.T) {
	c, _ := fit(t, rowsOf("price|share", "$1.50|7.5%", "$9.25|2.5%"), "")
	if columns := c.Generator(0, false).Columns(); columns[0].Prefix != "$" || columns[1].Suffix != "%" {
		t.Errorf("the columns are %+v", columns)
	}
}
