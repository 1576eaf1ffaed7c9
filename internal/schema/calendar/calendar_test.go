package calendar

import (
	"strings"
	"testing"
	"time"
)

// Each layout is learned from its cells, writes them back, and writes 9:05:07.25 on 4 March 2021.
var layouts = []struct{ cells, want string }{
	{"2024-03-31", "2021-03-04"},
	{"2024/3/31|2024/12/1", "2021/3/4"},
	{"20240331", "20210304"},
	{"31.03.2024|01.04.2024", "04.03.2021"},
	{"31/3/24|1/12/24", "4/3/21"},
	{"31-Mar-2024|01-May-2024", "04-Mar-2021"},
	{"31MAR2024|01MAY2024", "04MAR2021"},
	{"31mar2024|01may2024", "04mar2021"},
	{"31MAR2024 6:30 pm|01MAY2024 11:00 am", "04MAR2021 9:05 am"},
	{"sunday 31 march 2024 0:30|monday 1 april 2024 13:00", "thursday 4 march 2021 9:05"},
	{"31032024|01042024", "04032021"},
	{"31032024|1042024", "4032021"},
	{"2024-01-11 13:04 MST", "2021-03-04 09:05 MST"},
	{"2024-01-11 13:04 CET|2024-07-11 13:04 CEST", "2021-03-04 09:05 CET"},
	{"May 1, 2024|March 31, 2024", "March 4, 2021"},
	{"Sunday, 31 March 2024|Monday, 1 April 2024", "Thursday, 4 March 2021"},
	{"2024年3月31日|2024年4月1日", "2021年3月4日"},
	{"2024-03|2024-11", "2021-03"},
	{"Mar 2024", "Mar 2021"},
	{"18.00.00|04.00.00", "09.05.07"},
	{"18:30|04:00", "09:05"},
	{"18:30|4:00", "9:05"},
	{"6:30 PM|11:00 AM", "9:05 AM"},
	{"06:30:00pm", "09:05:07am"},
	{"2024-03-31T01:30:00+01:00|2024-03-31T03:30:00+02:00", "2021-03-04T09:05:07Z"},
	{"2024-03-31 01:30:00+00:00", "2021-03-04 09:05:07+00:00"},
	{"2024-03-31 01:30:00+00", "2021-03-04 09:05:07+00"},
	{"2023-10-24T21:40:57.500Z|2023-10-24T21:40:57.793Z", "2021-03-04T09:05:07.250Z"},
	{"2023-10-24T21:40:57.5|2023-10-24T21:40:57", "2021-03-04T09:05:07.25"},
	{"2023-10-24 21:40:57,500", "2021-03-04 09:05:07,250"},
	{"2024-03-31 01:30:00 UTC", "2021-03-04 09:05:07 UTC"},
	{"31/3/2024 0:30|1/4/2024 13:00", "4/3/2021 9:05"},
	{"20240331T013000Z", "20210304T090507Z"},
	{"20240331013000", "20210304090507"},
	{"Sun, 31 Mar 2024 01:30:00 GMT", "Thu, 04 Mar 2021 09:05:07 GMT"},
	{"31/Mar/2024:01:30:00 +0000", "04/Mar/2021:09:05:07 +0000"},
	{"Mon Apr  1 01:30:00 2024", "Thu Mar  4 09:05:07 2021"},
}

func TestLayoutsAreReadAndFollowed(t *testing.T) {
	moment := time.Date(2021, 3, 4, 9, 5, 7, 25e7, time.UTC)
	for _, test := range layouts {
		cells := strings.Split(test.cells, "|")
		layout, read := Learn(cells, DayFirst)
		if read != len(cells) {
			t.Errorf("%s: read %d", test.cells, read)
			continue
		}
		if got := layout.Format(moment); got != test.want {
			t.Errorf("%s: wrote %s, want %s", test.cells, got, test.want)
		}
		for _, cell := range cells {
			if parsed, _ := layout.Parse(cell); layout.Format(parsed) != cell {
				t.Errorf("%s came back as %s", cell, layout.Format(parsed))
			}
		}
	}
}

func TestNoBreakSpacesAreSpaces(t *testing.T) {
	cells := []string{"1 May\u00a02024 6:30\u202fPM", "1 May 2024 6:30\u00a0PM"}
	layout, _ := Learn(cells, DayFirst)
	for _, cell := range cells {
		if got, _ := layout.Parse(cell); !got.Equal(time.Date(2024, 5, 1, 18, 30, 0, 0, time.UTC)) {
			t.Errorf("%q is read as %v", cell, got)
		}
	}
}

func TestMidnightMayBeLeftOut(t *testing.T) {
	layout, read := Learn([]string{"2024-03-29", "2024-03-30", "2024-03-31 10:00:00"}, DayFirst)
	if read != 3 || layout.String() != "YYYY-MM-DD hh:mm:ss" {
		t.Errorf("read %d as %s", read, &layout)
	}
}

func TestOtherTextIsNotADate(t *testing.T) {
	for _, cell := range []string{"2024-02-30", "12.30", "2024.03", "1.2.10", "25:00", "2024", "March", "10-20", "1/2", "12345678", "10.1.1.1", "1-2/2024", "1,2,10", "1234567", "A/5 21171"} {
		for _, order := range Orders {
			if layout, read := Learn([]string{cell}, order); read != 0 {
				t.Errorf("%s was read as %s", cell, &layout)
			}
		}
	}
}

func FuzzLearnedLayoutReadsWhatItWrites(f *testing.F) {
	for _, test := range layouts {
		f.Add(strings.Split(test.cells, "|")[0])
	}
	f.Fuzz(func(t *testing.T, cell string) {
		layout, read := Learn([]string{cell}, MonthFirst)
		if read == 0 {
			return
		}
		first, _ := layout.Parse(cell)
		if second, ok := layout.Parse(layout.Format(first)); !ok || !second.Equal(first) {
			t.Fatalf("%q was written as %q by %q", cell, layout.Format(first), layout.Patterns)
		}
	})
}
