package schema

import (
	"fmt"
	"strings"
	"testing"
)

// cycled is a column of 200 cells: those given first, once each, and then the others in turn.
func cycled(name, once, others string) string {
	first, rest := strings.Fields(once), strings.Fields(others)
	lines := append([]string{name}, first...)
	for i := range 200 - len(first) {
		lines = append(lines, rest[i%len(rest)])
	}
	return strings.Join(lines, "\n")
}

func TestLabelsThatLookLikeNumbers(t *testing.T) {
	const diagnoses = "401.9 414.01 486 584.9 276.1 995.92 305.1 780.6 518.81 272.4 244.9 530.81"
	for text, want := range map[string]Kind{
		cycled("dx", "", diagnoses+" 250.00"):                  Code,
		cycled("dx", "", diagnoses+" 428.0"):                   Code,
		cycled("dx", "V45.81 E849.0", diagnoses):               Code,
		cycled("industry_code", "", "47.30 1.11 62.01"):        Code,
		cycled("version", "", "3.9 3.10 3.11"):                 Code,
		cycled("ticked", "1,3,4 1,2,4", "1 2 1,3 2,4 3"):       Category,
		cycled("ticked", "", "1 2 1,2 1,3 1,4 2,3 2,4 3,4"):    Category,
		cycled("ticked", "1;3 2;4", "1 2 3 4"):                 Category,
		cycled("mass", "", diagnoses):                          Number,
		cycled("price", "", "199.90 250 349.50 129.99"):        Number,
		cycled("mass", "", "428.0 414.01 401.9 250.25"):        Number,
		cycled("height", "", "170.10 170.2 170.3 171.1 171.2"): Number,
		cycled("grade", "", "1 1,3 1,7 2 2,3 2,7 3 3,3 3,7 4"): Number,
		cycled("hours", "", "1,25 1,5 2,25 2,5 3,25 3,5 4"):    Number,
	} {
		c := infer(t, parse(text), Overrides{}).Columns[0]
		if c.Kind != want || (c.Style == nil) != (want != Number) {
			t.Errorf("%.80q is %s (%s) with the style %v, want %s", text, c.Kind, c.Why, c.Style, want)
		}
	}
}

func TestAForeignKeyIsNoQuantity(t *testing.T) {
	sample := parse("shop\n3\n40\n3\n17")
	sample.Columns[0].ForeignKey = true
	if c := infer(t, sample, Overrides{}).Columns[0]; c.Kind != Category || c.Why != "a foreign key, with 3 levels" {
		t.Errorf("got %+v", c)
	}
}

func TestDeclaredLevelsKeepTheirZeros(t *testing.T) {
	if c := infer(t, parse("a\n1.1\n1.10"), Overrides{Categorical: []string{"a"}}).Columns[0]; c.Style != nil {
		t.Errorf("1.1 and 1.10 are taken for numbers")
	}
}

func TestWhichColumnsAreAnnotatedNumbers(t *testing.T) {
	for forms, want := range map[string]string{
		"%d.5|<0.5":                     "numbers with 1 decimal, limits",
		"%d,5 mg/L|< 0,5 mg/L|>99 mg/L": "numbers with 1 decimal, in mg/L, decimal commas, limits",
		"%d.5|<LOD|ND":                  "numbers with 1 decimal, limits",
		"%d.5|%d.5 e|%d.5 bp|:":         "numbers with 1 decimal, flags",
		"%d.5|%d.5 p|%d.5 p":            "numbers with 1 decimal, flags",
		"%d.5%|%d.5%*|%d.5% (r)":        "numbers with 1 decimal, in %, flags",
		"%d d":                          "whole numbers, in d",
		"%d m|%d s":                     "100 different values in 100 cells",
		"%d|%d lb|%d in":                "100 different values in 100 cells",
		"1|2|3|>3":                      "4 levels",
	} {
		cells := strings.Split(forms, "|")
		sample := build("a", 100, func(i int) string { return strings.Replace(cells[i%len(cells)], "%d", fmt.Sprint(i), 1) })
		if c := infer(t, sample, Overrides{}).Columns[0]; c.Why != want {
			t.Errorf("%s: %s, want %s", forms, c.Why, want)
		}
	}
}
