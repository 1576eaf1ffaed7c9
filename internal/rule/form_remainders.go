package rule

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	remainderRows = 8192
	// remainderReach is how many columns on each side of a total may be its parts.
	remainderReach = 12
	maxRemainders  = 4
)

// remainders is the form of a total that exceeds its parts by one of a few amounts, as where only some bills have a surcharge.
func remainders(f *fitter, subsample *sample) (found []derivation) {
	const leastValues = 100
	numbers := f.choose(func(j int) bool { return f.terms[j].Kind.IsNumber() })
	larger := f.subsample(remainderRows)
	for k, total := range numbers {
		unit, _ := f.terms[total].Precision()
		if f.terms[total].Distinct < leastValues || unit < 1e-4 {
			continue
		}
		near := slices.Concat(numbers[max(k-remainderReach, 0):k], numbers[k+1:min(k+1+remainderReach, len(numbers))])
		// A part with gaps would switch the rule off in their rows.
		whole := slices.DeleteFunc(slices.Clone(near), func(j int) bool { return 100*f.terms[j].Gaps > len(f.rows) })
		screen := rest{sample: subsample, unit: unit, values: subsample.column(total)[:min(len(subsample.rows), 256)]}
		if !screen.takeBest(whole, 3) {
			continue
		}
		r := rest{sample: larger, unit: unit, values: larger.column(total)}
		for r.takeBest(whole, 1) {
		}
		found = append(found, f.spellRemainder(r, total, near)...)
	}
	return found
}

// A rest is what some parts leave of a total, by row.
type rest struct {
	*sample
	unit   float64 // of the total's last decimal
	parts  []int
	values []float64
}

// counts has the known values, in units.
func (r rest) counts() map[float64]int {
	counts := map[float64]int{}
	for _, x := range r.values {
		if !math.IsNaN(x) {
			counts[math.Round(x/r.unit)]++
		}
	}
	return counts
}

// ties is the chance that two rows have the same remainder.
func (r rest) ties() float64 {
	pairs, rows := 0, 0
	for _, count := range r.counts() {
		pairs += count * count
		rows += count
	}
	return float64(pairs) / float64(max(rows*rows, 1))
}

func (r rest) less(part int) rest {
	r.parts, r.values = append(slices.Clip(r.parts), part), slices.Clone(r.values)
	for i, x := range r.column(part)[:len(r.values)] {
		r.values[i] -= x
	}
	return r
}

// takeBest takes away the column that leaves the most ties, if that multiplies them by more than a gain.
func (r *rest) takeBest(columns []int, gain float64) (took bool) {
	start, most := *r, gain*r.ties()
	for _, j := range columns {
		if slices.Contains(start.parts, j) {
			continue
		}
		next := start.less(j)
		ties := next.ties()
		if ties > most {
			*r, most, took = next, ties, true
		}
	}
	return took
}

// spellRemainder gives the rule, and more if a column that was left out caps the remainder.
func (f *fitter) spellRemainder(r rest, total int, near []int) (found []derivation) {
	counts, rows := r.counts(), 0
	for _, count := range counts {
		rows += count
	}
	slices.Sort(r.parts)
	sum, slips := f.sumOf(r.parts), rows
	var totals []string
	for _, units := range slices.Sorted(maps.Keys(counts)) {
		if counts[units] >= max(minEvidence, rows/100) {
			totals = append(totals, sum+spellOffset(units*r.unit))
			slips -= counts[units]
		}
	}
	if len(r.parts) < 2 || len(totals) < 2 || len(totals) > maxRemainders || slips > fewOf(rows) {
		return nil
	}
	columns := append([]int{total}, r.parts...)
	slips = slips * min(len(f.rows), subsampleRows) / rows
	found = append(found, derivation{text: fmt.Sprintf("%s in [%s]", f.name(total), strings.Join(totals, ", ")), columns: columns, slips: slips})
	for _, j := range near {
		next := r.less(j)
		over := slices.DeleteFunc(slices.Clone(next.values), func(x float64) bool { return !(x > r.unit/2) })
		if !slices.Contains(r.parts, j) && next.ties() > r.ties() && len(over) <= rows/500 {
			text := fmt.Sprintf("%s + %s >= %s", sum, f.name(j), f.name(total))
			found = append(found, derivation{text: text, columns: append([]int{j}, columns...), slips: slips})
			return append(found, f.whoAdds(r, total, j)...)
		}
	}
	return found
}

// whoAdds looks for a category that says whether a total has a surcharge, as where one firm counts it among the other parts.
func (f *fitter) whoAdds(r rest, total, surcharge int) []derivation {
	const mostLevels = 8
	for _, by := range f.choose(func(j int) bool { return f.terms[j].Levels != nil && f.terms[j].Distinct <= mostLevels }) {
		added, left := map[float64]int{}, map[float64]int{}
		for i, level := range r.column(by) {
			switch {
			case !(r.column(surcharge)[i] > 0) || math.IsNaN(level+r.values[i]):
			case r.values[i] > r.unit/2:
				added[level]++
			default:
				left[level]++
			}
		}
		var levels []string
		slips, rows := 0, [2]int{}
		for k := range f.terms[by].Levels {
			level := float64(k)
			slips += min(added[level], left[level])
			if added[level] > left[level] && !f.terms[by].Hidden.Has(level) {
				levels = append(levels, f.literal(by, level))
				rows[0] += added[level]
			} else {
				rows[1] += left[level]
			}
		}
		if slips <= len(r.values)/500 && isEvident(float64(min(rows[0], rows[1])), slips) {
			text := fmt.Sprintf("if %s in [%s] then %s + %s <= %[5]s else %[3]s >= %[5]s", f.name(by), strings.Join(levels, ", "), f.sumOf(r.parts), f.name(surcharge), f.name(total))
			return []derivation{{text: text, columns: append([]int{total, by, surcharge}, r.parts...), slips: fewOf(subsampleRows)}} // after the others
		}
	}
	return nil
}
