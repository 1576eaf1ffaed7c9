package schema

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/fault"
)

const awkward = `|x|x|null|a: b|#1|when|size|size |2024
1|1,5|NA|a|true|007|01/02/2024|low|NULL|
2|NA|EU|b|false|012|03/04/2024|high|-|
3|2,5||a|true|007|03/04/2024|low|s|`

func inferWith(text, file string) (*Schema, error) {
	f, err := Parse("s.yaml", []byte(file))
	if err != nil {
		return nil, err
	}
	return Infer(parse(text), Overrides{File: f})
}

func TestAnUneditedFileChangesNothing(t *testing.T) {
	first := infer(t, parse(awkward), Overrides{})
	file, err := first.Marshal(Rules{})
	if err != nil {
		t.Fatal(err)
	}
	if second, err := inferWith(awkward, string(file)); err != nil || !reflect.DeepEqual(first, second) {
		t.Errorf("%v\n%s\n%+v\n%+v", err, file, first, second)
	}
}

func TestAPartialFileOverridesEachGuess(t *testing.T) {
	s, err := inferWith(awkward, `columns:
  "": {kind: integer, min: 2, max: 9}
  "#3": {missing: NA, fill: false}
  when: {date_order: mdy, max: 2024-02-01}
  size: {levels: [low, medium, high]}
  "size ": {missing: []}
  "#1": {kind: number}`)
	if err != nil {
		t.Fatal(err)
	}
	c := s.Columns
	if c[0].Kind != Integer || c[0].Min != "2" || c[2].Gaps != 2 || c[2].WhyUnfilled() == "" || c[5].Kind != Number || c[8].Gaps != 0 ||
		c[6].Layout.String() != "MM/DD/YYYY" || says(s, "ambiguous") || c[7].Kind != Ordered || !slices.Equal(c[7].Levels, []string{"low", "medium", "high"}) {
		t.Errorf("%+v", s)
	}
}

func TestValuesAreTakenAsPeopleTypeThem(t *testing.T) {
	for bound, want := range map[string]string{"1 Feb 2024": "2024-02-01", "2024/02/01": "2024-02-01", "13.02.2024": "2024-02-13", "01/02/2024": "", "10:00": ""} {
		s, err := inferWith("a\n2024-01-05\n2024-03-05", "columns:\n  a:\n    kind: Date\n    date_order:\n    min: "+bound)
		if (err != nil) != (want == "") {
			t.Errorf("%s: %v", bound, err)
		} else if err == nil {
			if got, _ := s.Columns[0].MomentBound(bound); got.Format("2006-01-02") != want {
				t.Errorf("%s is read as %v", bound, got)
			}
		}
	}
}

func TestEveryKindCanBeForced(t *testing.T) {
	cells := map[Kind]string{Boolean: "1\n0", Date: "20240101\n20240102", Time: "10:00\n11:00", Timestamp: "2024-01-01 10:00", Constant: "7\n7", Empty: "", "personal_date": "2024-01-01"}
	for _, kind := range Kinds {
		text, ok := cells[kind]
		if !ok {
			text = "10\n9\n10"
		}
		notation := definitions[kind].notation
		if notation != nil {
			text = notation.Format(10) + "\n" + notation.Format(9)
		}
		if s, err := inferWith("a\n"+text, "columns: {a: {kind: "+string(kind)+"}}"); err != nil || s.Columns[0].Kind != kind {
			t.Errorf("%s: %v, %+v", kind, err, s)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for file, want := range map[string]string{
		"cols:\n  a: {}":                                      `s.yaml: line 1: unknown key "cols"`,
		"columns:\n  when:\n    kinds: date":                  `s.yaml: line 3: column "when": unknown key "kinds"`,
		"columns:\n  when:\n    kind: day":                    `s.yaml: line 3: column "when": unknown kind "day"`,
		"columns:\n  when: date":                              "s.yaml: line 2: expected settings",
		"columns:\n  then: {kind: date}":                      `s.yaml: line 2: no column is named "then"`,
		"columns:\n  x: {kind: text}":                         `s.yaml: line 2: "x" names the columns at positions 2 and 3`,
		"columns:\n  when: {}\n  when: {}":                    `s.yaml: line 3: column "when" is already described at line 2`,
		"columns:\n  when: {fill: maybe}":                     "fill must be true or false",
		"columns:\n  when:\n    min: 1\n    min: 2":           "s.yaml: line 4: min is set twice",
		"columns:\n  when: {min: soon}":                       `the bound "soon" does not suit the kind date`,
		"columns:\n  size: {kind: ordered}":                   "declared ordered, but not in which order",
		"columns:\n  size: {kind: number, levels: [low]}":     "the kind number has no levels",
		"columns:\n  size: {levels: [low, high, low]}":        `levels lists "low" twice`,
		"columns:\n  size:\n\tkind: text\n    missing: [a, b": "s.yaml: line 3",
	} {
		if _, err := inferWith(awkward, file); !fault.IsUsage(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestCellsThatBreakADeclarationAreNamed(t *testing.T) {
	for file, want := range map[string]string{
		"size: {levels: [low]}":  `row 2, column "size": "high" is not among the declared levels`,
		"size: {kind: number}":   `row 1, column "size": "low" is not a number`,
		"size: {kind: date}":     `"low" is not a date`,
		"size: {kind: boolean}":  `"low" is not a boolean`,
		"size: {kind: constant}": `"high" is a second value`,
		"'#2': {kind: integer}":  `"1,5" is not whole`,
		"when: {kind: time}":     "is a date, but the column is declared a time",
	} {
		if _, err := inferWith(awkward, "columns:\n  "+file); err == nil || !strings.Contains(err.Error(), want) || fault.Hint(err) == "" {
			t.Errorf("%s: got %v, want %s", file, err, want)
		}
	}
}

func FuzzSchemaFile(f *testing.F) {
	f.Add("columns:\n  size: &a {levels: [low, high], fill: no}\n  when: {min: 2024-01-01, date_order: dmy}\n  '#2': {decimal: '.', missing: ['1,5']}")
	f.Fuzz(func(t *testing.T, file string) {
		s, err := inferWith(awkward, file)
		if err != nil {
			return
		}
		for _, c := range s.Columns {
			if err := c.Validate(); err != nil {
				t.Fatal(err)
			}
		}
	})
}
