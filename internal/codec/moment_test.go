package codec

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/impugen/impugen/table"
)

// typedCell returns a cell of the first column as a typed format gets it.
func typedCell(c *Codec, cell string) (table.Type, string) {
	column := c.Generator(0, false).Columns()[0]
	return column.Type, must(column.Canonical(cell))
}

func TestLocalMidnightsStayMidnightsBetweenObservations(t *testing.T) {
	for region, native := range map[string]string{
		"Europe/Berlin":       "",
		"Australia/Sydney":    "",
		"America/Chicago":     "postgres timestamp with time zone",
		"Australia/Lord_Howe": "arrow timestamp[us, tz=Australia/Lord_Howe] AAAA",
	} {
		day := func(i int) string {
			return time.Date(2023, 1, 1+i, 0, 0, 0, 0, must(time.LoadLocation(region))).Format(time.RFC3339)
		}
		c, _ := fit(t, storedAs(native, build("day", 30, func(i int) string { return day(17*i + i/10) })), "")
		term := c.Terms()[0]
		for i := range 490 {
			got := c.Label(0, float64(i))
			if got != day(i) || term.Spell(term.Read(got)) != got || term.Encode(got) != float64(i) {
				t.Fatalf("%s: day %d is %s, want %s", region, i, got, day(i))
			}
		}
	}
}

func TestAnHourThatDaylightSavingSkipsMovesOn(t *testing.T) {
	berlin := must(time.LoadLocation("Europe/Berlin"))
	c, _ := fit(t, build("at", 20, func(i int) string {
		return time.Date(2024, 3, 20+2*i+i%2*3, 2, 30, 0, 0, berlin).Format(time.RFC3339)
	}), "")
	if got := c.Label(0, 11); got != "2024-03-31T03:30:00+02:00" {
		t.Errorf("got %s", got)
	}
}

func TestANewTimeTakesTheZoneNameOfItsSeason(t *testing.T) {
	c, _ := fit(t, rowsOf("at", "2024-01-11 13:04 MST", "2024-01-13 13:04 MST", "2024-07-01 13:04 MDT", "2024-07-09 13:04 MDT"), "")
	if got := c.Label(0, 1) + "|" + c.Label(0, 175); got != "2024-01-12 13:04 MST|2024-07-04 13:04 MDT" {
		t.Errorf("got %s", got)
	}
	if as, got := typedCell(c, "2024-07-01 13:04 MDT"); as != table.Text || got != "2024-07-01 13:04 MDT" {
		t.Errorf("a typed format gets the %q %s", as, got)
	}
	c, _ = fit(t, rowsOf("at", "2024-01-11 13:04 UTC", "2024-01-13 13:04 UTC"), "")
	if as, got := typedCell(c, "2024-01-11 13:04 UTC"); as != table.Timestamp || got != "2024-01-11T13:04:00Z" {
		t.Errorf("a typed format gets the %q %s", as, got)
	}
}

func TestTwoDigitYearsReachATypedFormatInTheirCentury(t *testing.T) {
	sample := build("born", 50, func(i int) string { return fmt.Sprintf("07/13/%d", 45+i) })
	c, _ := fit(t, sample, "")
	if _, got := typedCell(c, "07/13/52"); got != "1952-07-13" || !strings.Contains(fmt.Sprint(c.Schema().Notes), "two digits") {
		t.Errorf("got %s, notes %v", got, c.Schema().Notes)
	}
	c, _ = fit(t, sample, "columns: {born: {first_year: 1800}}")
	if _, got := typedCell(c, "07/13/52"); got != "1852-07-13" {
		t.Errorf("declared: got %s", got)
	}
	c, _ = fit(t, rowsOf("born", "1931-07-13", "1960-07-14"), "")
	if got := must(must(c.Bind(sample)).Columns()[0].Canonical("07/13/52")); got != "1952-07-13" {
		t.Errorf("by a model of whole years: got %s", got)
	}
}

func TestDatesOfDigitsAlone(t *testing.T) {
	for cells, want := range map[string]string{
		"17012019 03022019 19012019":          "18012019",
		"01172019 02032019 01192019":          "01182019",
		"1022019 17022019 3022019":            "2022019",
		"20190117 00000000 20190119 20190120": "20190118",
	} {
		c, _ := fit(t, rowsOf("visit", strings.Fields(cells)...), "")
		if got := c.Label(0, 1); got != want || c.Schema().Columns[0].Kind != "date" {
			t.Errorf("%s: the second day is the %s %s", cells, c.Schema().Columns[0].Kind, got)
		}
	}
}
