package calendar

import (
	"fmt"
	"testing"
)

func TestTwoDigitYearsGetTheLikeliestCentury(t *testing.T) {
	for _, test := range []struct {
		first, last int
		past        bool
	}{
		{1945, 1994, false}, {1940, 2002, false}, {1927, 2026, false}, {1950, 1955, false}, {1995, 2030, false},
		{2019, 2024, false}, {2027, 2036, false}, {2026, 2056, false}, {1928, 1945, true},
	} {
		var cells []string
		for year := test.first; year <= test.last; year++ {
			cells = append(cells, fmt.Sprintf("07/13/%02d", year%100))
		}
		layout, _ := Learn(cells, MonthFirst)
		layout.GuessCentury(cells, 2026, test.past)
		for i, cell := range cells {
			if got, ok := layout.Parse(cell); !ok || got.Year() != test.first+i || layout.Format(got) != cell {
				t.Fatalf("%+v: %s is %v", test, cell, got)
			}
		}
	}
}

func TestALeapDayMustExistInItsCentury(t *testing.T) {
	for first, want := range map[int]bool{1900: false, 1950: true} {
		layout := Layout{Patterns: []string{"01/02/06"}, FirstYear: first}
		if _, ok := layout.Parse("02/29/00"); ok != want {
			t.Errorf("from %d: read is %v", first, ok)
		}
	}
}
