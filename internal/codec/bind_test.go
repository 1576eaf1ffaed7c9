package codec

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/impugen/impugen/table"
)

func TestColumnsAreMatchedByName(t *testing.T) {
	c, _ := fit(t, rowsOf("a|x|x|gone", "1.5|10|red|1", "2.5|20|blue|2", "2.0|30|red|3"), "")
	input := rowsOf("x|extra|A |x", "|||", "15|NA|1.10|green")
	if notes := fmt.Sprint(must(c.Bind(input)).Notes()); !strings.Contains(notes, `"extra": not in the model`) || !strings.Contains(notes, `"gone": in the model`) {
		t.Errorf("notes %s", notes)
	}
	got, tally := impute(c, input, 0)
	if got != "10||1.5|red / 15|NA|1.10|green" || tally[3] != (Count{Gaps: 1, Unseen: 1, Example: "green", ExampleRow: 2}) {
		t.Errorf("got %s, %+v", got, tally)
	}
	if _, err := c.Bind(rowsOf("p|q", "1|2")); err == nil {
		t.Error("a table with none of the columns was accepted")
	}
}

func TestWhichGapsAreFilled(t *testing.T) {
	sample := build("id|note|void|five|yes|kept|n", 40, func(i int) string {
		return fmt.Sprintf("%d|note number %d||5|true|%d|%d", i, i, i%3, i%7)
	})
	c, _ := fit(t, sample, "columns: {kept: {fill: false}}")
	got, tally := impute(c, rowsOf("id|note|void|five|yes|kept|n", "||||||", "1|a|b|NULL| |2|#N/A", "1|a|b|5|true|2|six"), 3)
	if got != "|||5|true||3 / 1|a|b|5|true|2|3 / 1|a|b|5|true|2|six" || tally[6] != (Count{Gaps: 2, Unreadable: 1, Example: "six", ExampleRow: 3}) {
		t.Errorf("got %s, %+v", got, tally)
	}
}

const header = "price|day|seen|paid|grade|five"

func asText() *table.Table {
	return rowsOf(header, "0,50 €|30.03.2024|30.03.2024 10:00|Yes|1|5,5", "1.234,25 €|02.04.2024|30.03.2024 10:45|No|2|5,5", "7,00 €|31.03.2024|30.03.2024 10:30|Yes|1|5,5", "|||||")
}

func asTyped() *table.Table {
	return typed(rowsOf(header, "0.5|2024-03-30|2024-03-30T10:00:00|true|1|5.5", "1234.25|2024-04-02|2024-03-30T10:45:00|false|2|5.5", "7|2024-03-31|2024-03-30T10:30:00|true|1|5.5", "|||||"),
		table.Float, table.Date, table.Timestamp, table.Boolean, table.Integer, table.Float)
}

func TestAModelServesTheSameDataInAnotherFormat(t *testing.T) {
	for _, source := range []func() *table.Table{asText, asTyped} {
		c, _ := fit(t, source(), "columns: {grade: {kind: category}}")
		text, _ := must(c.Bind(asText())).Values(asText())
		if values, _ := must(c.Bind(asTyped())).Values(asTyped()); fmt.Sprint(values) != fmt.Sprint(text) {
			t.Errorf("typed values are %v, and text ones %v", values, text)
		}
		for want, input := range map[string]*table.Table{
			"1,00 €|31.03.2024|30.03.2024 10:01|No|2|5,5":  asText(),
			"1|2024-03-31|2024-03-30T10:01:00|false|2|5.5": asTyped(),
		} {
			if got, tally := impute(c, input, 1); !strings.HasSuffix(got, " / "+want) || tally[5].Unseen > 0 {
				t.Errorf("got %s, want it to end in %s; %+v", got, want, tally)
			}
		}
	}
}

func TestFillsSuitATypedColumnOrTheReasonIsGiven(t *testing.T) {
	c, _ := fit(t, rowsOf("x|colour", "0.125|red", "9.875|blue"), "")
	for want, input := range map[string]*table.Table{
		"3 / 9":       typed(rowsOf("x", "3", ""), table.Integer),
		"3.50 / 9.87": typed(rowsOf("x", "3.50", ""), table.Decimal),
	} {
		if got, _ := impute(c, input, 100); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, err := c.Bind(typed(rowsOf("colour", "1"), table.Integer)); err == nil || !strings.Contains(err.Error(), `"colour" holds integer values here`) {
		t.Errorf("got %v", err)
	}
}

func TestTextIsRespelledForTypedFormats(t *testing.T) {
	sample := rowsOf(header+"|zip|big|colour",
		"1.234,50 €|31.03.2024|2024-03-31 01:30+01:00|Yes|1|5,5|00417|9007199254740993|NULL", "NA|01.04.2024|2024-03-31 03:30+02:00|No|2|5,5|08820|12|red")
	sample.Rows = append(sample.Rows, sample.Rows[1], sample.Rows[0])
	c, _ := fit(t, sample, "")
	want := "float 1234.5, date 2024-03-31, timestamp 2024-03-31T01:30:00+01:00, boolean true, integer 1, float 5.5,  00417, integer 9007199254740993,  "
	for _, columns := range [][]table.Column{must(c.Bind(sample)).Columns(), c.Generator(0, false).Columns()} {
		var got []string
		for j, column := range columns {
			got = append(got, string(column.Type)+" "+must(column.Canonical(sample.Rows[0][j])))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q", got)
		}
		if _, err := columns[4].Canonical("1,5"); err == nil {
			t.Error("a fraction passed as an integer")
		}
	}
}

func TestValuesTellGapsFromUnseenLevels(t *testing.T) {
	c, _ := fit(t, rowsOf("colour|n|five", "red|1|5", "blue|2|5", "red|3|5"), "")
	other := rowsOf("n|colour", "3.0|green", "|blue")
	values, gaps := must(c.Bind(other)).Values(other)
	if fmt.Sprint(values.Values, gaps) != "[2 3 NaN 1 NaN NaN] [false false true false true true]" {
		t.Errorf("%v %v", values.Values, gaps)
	}
	if c.Label(0, 2) != "(unseen)" || c.Label(2, math.NaN()) != "5" || c.Sources()[2].Modelled {
		t.Errorf("labels %s and %s", c.Label(0, 2), c.Label(2, 0))
	}
}

func TestTalliesMergeInAnyOrder(t *testing.T) {
	early, late := Count{Gaps: 1, Unseen: 1, Example: "a", ExampleRow: 3}, Count{Unseen: 2, Example: "b", ExampleRow: 9}
	for _, pair := range [][2]Tally{{{early}, {late}}, {{late}, {early}}} {
		if pair[0].Add(pair[1]); pair[0][0] != (Count{Gaps: 1, Unseen: 3, Example: "a", ExampleRow: 3}) {
			t.Errorf("got %+v", pair[0])
		}
	}
}
