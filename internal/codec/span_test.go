package codec

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/impugen/impugen/table"
)

// trips end 5 to 24 minutes after they start, are paid an hour later, and were booked at any time.
func trips() *table.Table {
	r := rand.New(rand.NewPCG(2, 2))
	return build("start|end|paid|booked", 200, func(i int) string {
		start, length := r.IntN(40000), 5+r.IntN(20)
		var row []string
		for _, minute := range []int{start, start + length, start + length + 60, r.IntN(40000)} {
			row = append(row, time.Date(2024, 1, 1, 0, minute, 0, 0, time.UTC).Format("2006-01-02 15:04"))
		}
		if i%10 == 0 {
			row[1] = ""
		}
		return strings.Join(row, "|")
	})
}

func TestATimeThatFollowsAnotherIsModelledAsItsDistance(t *testing.T) {
	sample := trips()
	c, cells := fit(t, sample, "")
	ends, booked := cells.Known(1), cells.Known(3)
	if len(c.data.Spans) != 2 || slices.Max(ends)-slices.Min(ends) != 19 || slices.Max(booked) < 30000 {
		t.Fatalf("spans %+v, distances from %v to %v", c.data.Spans, slices.Min(ends), slices.Max(ends))
	}
	for i, row := range generate(c, cells, len(sample.Rows), true) {
		if i%10 != 0 && !slices.Equal(row, sample.Rows[i]) {
			t.Fatalf("%q came back as %q", sample.Rows[i], row)
		}
	}
}

func TestEitherEndOfASpanIsFilledFromTheOther(t *testing.T) {
	c, cells := fit(t, trips(), "")
	fiveMinutes := slices.Min(cells.Known(1))
	got, _ := impute(c, rowsOf("start|end", "2024-01-10 10:00|", "|2024-01-20 12:00"), fiveMinutes)
	if want := "2024-01-10 10:00|2024-01-10 10:05 / 2024-01-20 11:55|2024-01-20 12:00"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, _ := impute(c, rowsOf("end", ""), 2000); got != c.Label(1, 4000) {
		t.Errorf("without its anchor the end is %s, want %s", got, c.Label(1, 4000))
	}
}

func TestEndsPastTheRangeDoNotPileUpAtIt(t *testing.T) {
	c, cells := fit(t, trips(), "")
	for i := range cells.Len() {
		cells.Row(i)[1] = 50000
	}
	rows := generate(c, cells, cells.Len(), true)
	if ends := countColumn(rows, 1); len(ends) < 180 {
		t.Errorf("%d different ends in %d rows", len(ends), len(rows))
	}
}
