package schema

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

// parse reads a table whose rows end in a line break, and whose cells are parted by |.
func parse(text string) *table.Table {
	lines := strings.Split(text, "\n")
	t := new(table.Table)
	for name := range strings.SplitSeq(lines[0], "|") {
		t.Columns = append(t.Columns, table.Column{Name: name})
	}
	for _, line := range lines[1:] {
		t.Rows = append(t.Rows, strings.Split(line, "|"))
	}
	return t
}

func build(header string, rows int, row func(i int) string) *table.Table {
	lines := []string{header}
	for i := range rows {
		lines = append(lines, row(i))
	}
	return parse(strings.Join(lines, "\n"))
}

func infer(t *testing.T, sample *table.Table, overrides Overrides) *Schema {
	t.Helper()
	s, err := Infer(sample, overrides)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func says(s *Schema, text string) bool {
	return slices.ContainsFunc(s.Notes, func(n Note) bool { return strings.Contains(n.String()+n.Hint.Command, text) })
}

func TestKinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	cycle := func(cells ...string) func(int) string { return func(i int) string { return cells[i%len(cells)] } }
	shuffled := random.Perm(100)
	for _, test := range []struct {
		name string
		cell func(int) string
		want Kind
	}{
		{"month", cycle("1", "2", "11", "12"), Integer},
		{"whole floats", cycle("1.0", "2.0", "NaN"), Integer},
		{"price", cycle("$9.50", "$1,212.25", "N/A", " "), Number},
		{"with infinity", cycle("1.5", "Inf", "1e308", "2"), Number},
		{"weight", func(i int) string { return fmt.Sprint(i%40, " kg") }, Integer},
		{"term", cycle("36 months", "60 months"), Category},
		{"children", cycle("1", "2", "3", "4+"), Category},
		{"paid", cycle("Yes", "no", "NO", ""), Boolean},
		{"flag", cycle("0", "1"), Boolean},
		{"sex", cycle("F", "M"), Category},
		{"postal", cycle("00417", "08820", "10115", ""), Code},
		{"store_id", cycle("7", "12", "40"), Category},
		{"day", cycle("20240331", "20240229"), Date},
		{"count", cycle("20240331", "20240231"), Integer},
		{"at", cycle("18.00.00", "04.00.00"), Time},
		{"seen", cycle("2024-03-31T01:30:00+01:00", "2024-03-31T03:30:00+02:00", "NULL"), Timestamp},
		{"five", cycle("5", ""), Constant},
		{"nothing", cycle("", "NA"), Empty},
		{"ticket", func(i int) string { return fmt.Sprint(70001 + i) }, Identifier},
		{"shuffled", func(i int) string { return fmt.Sprint(shuffled[i]) }, Identifier},
		{"userId", func(i int) string { return fmt.Sprint(977 * i) }, Identifier},
		{"customer", func(i int) string { return fmt.Sprintf("%04d-VH%c", 37*i, 'A'+i%26) }, Identifier},
		{"income", func(int) string { return fmt.Sprint(random.IntN(1e7)) }, Integer},
		{"year", func(i int) string { return fmt.Sprint(1900 + i) }, Integer},
		{"depth", func(i int) string { return fmt.Sprint(5 * i) }, Integer},
		{"person", func(i int) string { return fmt.Sprintf("Smith, Mr. %c%c", 'A'+i%26, 'a'+i/26) }, "name"},
		{"email", func(i int) string { return fmt.Sprintf("u%d@example.org", i) }, "email"},
		{"comment", func(i int) string { return map[int]string{1: "No blood was taken.", 2: "The nest was empty."}[i] }, Text},
		{"part", func(i int) string { return fmt.Sprint("P", i%65) }, Category},
		{"answer", cycle("I agree with it.", "I do not agree."), Category},
	} {
		sample := build(test.name+"|other", 100, func(i int) string { return test.cell(i) + "|" + fmt.Sprint(i%3) })
		if c := infer(t, sample, Overrides{}).Columns[0]; c.Kind != test.want || c.Why == "" {
			t.Errorf("%s is %s (%s), want %s", test.name, c.Kind, c.Why, test.want)
		}
	}
}

func TestACounterThatAnotherColumnFollowsIsAMeasurement(t *testing.T) {
	for header, want := range map[string]Kind{"x|y": Integer, "id|y": Identifier, "|y": Identifier} {
		s := infer(t, build(header, 100, func(i int) string { return fmt.Sprintf("%d|%d", i, 2*i) }), Overrides{})
		if s.Columns[0].Kind != want || s.Columns[1].Kind != Integer {
			t.Errorf("%s: got %s and %s", header, s.Columns[0].Kind, s.Columns[1].Kind)
		}
	}
}

func TestNAIsALevelWhereGapsAreSpelledOtherwise(t *testing.T) {
	for _, test := range []struct {
		table string
		gaps  []int
		note  string
	}{
		{"region|tier\nNA|None\nEU|Gold\n|None", []int{1, 0}, `"NA" is read as a level`},
		{"alley|frontage\nNA|80\nPaved|\nGravel|60", []int{0, 1}, `"NA" is read as a level`},
		{"region|n\nNA|1\nEU|2\nAPAC|3", []int{0, 0}, `"NA" is read as a level`},
		{"sex|mass\nNA|NA\nmale|3\nfemale|", []int{1, 2}, `"NA" is read as a gap`},
		{"job|age\n?|\nclerk|30\nUnknown|40\n|41", []int{2, 1}, `"?" is read as a gap`},
	} {
		s := infer(t, parse(test.table), Overrides{})
		if got := []int{s.Columns[0].Gaps, s.Columns[1].Gaps}; !slices.Equal(got, test.gaps) || !says(s, test.note) {
			t.Errorf("%q: gaps %v, notes %v", test.table, got, s.Notes)
		}
	}
}

func TestASentinelIsHintedAtAndTakenOnlyWhenAsked(t *testing.T) {
	sample := build("co|age", 100, func(i int) string {
		if i%10 == 0 {
			return []string{"-200|999", "-200,0|999"}[i/10%2]
		}
		return fmt.Sprintf("%d,5|%d", i%17, 20+i%50)
	})
	if s := infer(t, sample, Overrides{}); s.Columns[0].Gaps != 0 || !says(s, "--na -200") || !says(s, "--na 999") {
		t.Errorf("unasked: %d gaps, notes %v", s.Columns[0].Gaps, s.Notes)
	}
	if s := infer(t, sample, Overrides{Missing: []string{"-200"}}); s.Columns[0].Gaps != 10 || says(s, "-200") {
		t.Errorf("asked: %d gaps, notes %v", s.Columns[0].Gaps, s.Notes)
	}
}

func TestTheTableSettlesAnAmbiguousMark(t *testing.T) {
	for text, want := range map[string]float64{
		"a|b\n1,234|2.5\n5,678|1.5": 1234,
		"a|b\n1,234|2,5\n5,678|1,5": 1.234,
		"a|b\n1.234|2,5\n5.678|1,5": 1234,
	} {
		sample := parse(text)
		s := infer(t, sample, Overrides{})
		if x, _ := s.Columns[0].Style.Parse(sample.Rows[0][0]); x != want || !says(s, "two ways") {
			t.Errorf("%q: read %v, notes %v", text, x, s.Notes)
		}
	}
}

func TestTheTableSettlesAnAmbiguousDateOrder(t *testing.T) {
	for text, want := range map[string]string{
		"a|b\n01/02/2024|13/02/2024\n03/04/2024|14/02/2024": "day first",
		"a|b\n01/02/2024|02/13/2024\n03/04/2024|02/14/2024": "month first",
		"a|b\n01/02/2024|1,5\n03/04/2024|2,5":               "day first",
		"a|b\n01.02.2024|x\n03.04.2024|y":                   "day first",
		"a|b\n01/02/2024|x\n03/04/2024|y":                   "month first",
	} {
		if s := infer(t, parse(text), Overrides{}); len(s.Notes) != 1 || !says(s, `column "a": the order of day and month is ambiguous; dates are read `+want) {
			t.Errorf("%q: notes %v", text, s.Notes)
		}
	}
}

func TestAStrayWordNamesItsRowAndTheWaysOut(t *testing.T) {
	sample := build("price", 1000, func(i int) string { return fmt.Sprintf("%d,50", i%90) })
	sample.Rows[811][0] = "12,5O"
	_, err := Infer(sample, Overrides{})
	if _, ok := errors.AsType[*CellError](err); !ok || err.Error() != `row 812, column "price": "12,5O" is not a number, though 99.9% of the column is` ||
		fault.Hint(err) != `fix the cell, treat it as a gap with ColumnOptions.NA = "12,5O", or pass ColumnOptions.Categorical = "price"` {
		t.Errorf("got %v, hint %s", err, fault.Hint(err))
	}
	if c := infer(t, sample, Overrides{Missing: []string{"12,5O"}}).Columns[0]; c.Kind != Number || c.Gaps != 1 {
		t.Errorf("with --na: %+v", c)
	}
	if c := infer(t, sample, Overrides{Categorical: []string{"price"}}).Columns[0]; c.Kind != Category {
		t.Errorf("with --categorical: %+v", c)
	}
}

func TestFlagsThatNameNoOneColumnAreUsageErrors(t *testing.T) {
	sample := parse("x|x|dose (mg)\n1|2|3\n4|5|6")
	for want, overrides := range map[string]Overrides{
		`ColumnOptions.Categorical: "x" names the columns at positions 1 and 2`:      {Categorical: []string{"x"}},
		`ColumnOptions.Ignore: no column is named "dose"`:                            {Ignore: []string{"dose"}},
		`column "#3" is in both ColumnOptions.Categorical and ColumnOptions.Numeric`: {Categorical: []string{"dose (mg)"}, Numeric: []string{"#3"}},
	} {
		if _, err := Infer(sample, overrides); !fault.IsUsage(err) || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if s := infer(t, sample, Overrides{Categorical: []string{"#2"}}); s.Columns[0].Kind != Integer || s.Columns[1].Kind != Category {
		t.Errorf("by position: %+v", s.Columns)
	}
}

func TestPatternsCountRowsByTheirGaps(t *testing.T) {
	s := infer(t, parse("a|b|void\n||\n||\n||\n1|2|\n3|4|\n5||"), Overrides{})
	if want := []Pattern{{[]string{"a", "b"}, 3}, {[]string{}, 2}, {[]string{"b"}, 1}}; !reflect.DeepEqual(s.Patterns, want) {
		t.Errorf("got %v", s.Patterns)
	}
}
