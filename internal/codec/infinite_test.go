package codec

import (
	"strings"
	"testing"

	"github.com/impugen/impugen/table"
)

func TestInfiniteDatesStayAndAreNotLearnedFrom(t *testing.T) {
	for _, last := range []string{"2024-03-01", "2024-03-09"} {
		data := typed(rowsOf("until", "infinity", "2024-03-01", "-infinity", last, "", "infinity"), table.Date)
		c, _ := fit(t, data, "")
		for value, fill := range map[float64]string{-1e9: "2024-03-01", 1e9: last} {
			rows, tally := impute(c, data.Clone(), value)
			want := []string{"infinity", "2024-03-01", "-infinity", last, fill, "infinity"}
			if rows != strings.Join(want, " / ") || tally[0].Unreadable > 0 {
				t.Errorf("got %s, with %+v", rows, tally[0])
			}
		}
	}
}
