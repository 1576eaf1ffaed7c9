package rule

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/schema"
)

// breaks is the form of a time of day that is never in some hours between busy ones, as over lunch.
// A column that also has dates keeps its closed hours by itself.
func breaks(f *fitter, _ *sample) (found []derivation) {
	for _, j := range f.choose(func(j int) bool { return f.terms[j].Kind == schema.Time }) {
		times := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(f.column(j)), math.IsNaN)))
		rowsIn := func(low, high float64) int {
			first, _ := slices.BinarySearch(times, low)
			end, _ := slices.BinarySearch(times, high)
			return end - first
		}
		hour, t := secondsIn["hours"], &f.terms[j]
		for k := 1; k < len(times); k++ {
			start, end := hour*(math.Floor(times[k-1]/hour)+1), hour*math.Floor(times[k]/hour)
			if start < end && t.Read(t.Spell(start)) == start && min(rowsIn(start-hour, start), rowsIn(end, end+hour)) >= minEvidence {
				text := fmt.Sprintf("%[1]s < %[2]q or %[1]s >= %[3]q", f.name(j), strings.TrimSpace(t.Spell(start)), strings.TrimSpace(t.Spell(end)))
				found = append(found, derivation{text: text, columns: []int{j}})
			}
		}
	}
	return found
}
