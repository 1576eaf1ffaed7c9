// Package rank puts a column of numbers in order, several times as fast as comparisons do.
package rank

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"slices"
)

// Order lists the rows that are not NaN, from the least value. Equal values keep the order of their rows.
// It is a radix sort of the leading bytes that differ, which leaves few rows for comparisons to settle.
func Order(xs []float64) []int {
	keys, rows := make([]uint64, len(xs)), make([]int, 0, len(xs))
	someSet, allSet := uint64(0), uint64(math.MaxUint64)
	for i, x := range xs {
		if !math.IsNaN(x) {
			keys[i], rows = keyOf(x), append(rows, i)
			someSet |= keys[i]
			allSet &= keys[i]
		}
	}
	var shifts []int
	for shift := 56; shift >= 0; shift -= 8 {
		if uint8((someSet&^allSet)>>shift) != 0 { // whole numbers differ in few bytes
			shifts = append(shifts, shift)
		}
	}
	leading := shifts[:min(len(shifts), 3+bits.Len(uint(len(rows)))/12)]
	sorted := make([]int, len(rows))
	for _, shift := range slices.Backward(leading) {
		sortByByte(sorted, rows, keys, shift)
		rows, sorted = sorted, rows
	}
	if len(leading) < len(shifts) {
		settle(rows, keys, leading[len(leading)-1])
	}
	return rows
}

// settle sorts each run of rows whose keys differ only below a bit.
func settle(rows []int, keys []uint64, bit int) {
	for start, end := 0, 0; start < len(rows); start = end {
		first, differing := keys[rows[start]], uint64(0)
		for end++; end < len(rows) && keys[rows[end]]>>bit == first>>bit; end++ {
			differing |= keys[rows[end]] ^ first
		}
		if differing != 0 {
			slices.SortFunc(rows[start:end], func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
		}
	}
}

// keyOf rises with x. The bits of a negative number are negated, and not flipped, so that its trailing zeros stay and −0 is 0.
func keyOf(x float64) uint64 {
	const sign = 1 << 63
	raw := math.Float64bits(x)
	if raw >= sign {
		return -raw
	}
	return raw + sign
}

func sortByByte(sorted, rows []int, keys []uint64, shift int) {
	var places [256]int
	for _, i := range rows {
		places[uint8(keys[i]>>shift)]++
	}
	below := 0
	for b := range places {
		places[b], below = below, below+places[b]
	}
	for _, i := range rows {
		place := &places[uint8(keys[i]>>shift)]
		sorted[*place] = i
		*place++
	}
}

// Sorted returns the values that are not NaN, from the least.
func Sorted(xs []float64) []float64 {
	const few = 128 // for which the passes cost more than comparisons
	if len(xs) < few {
		sorted := slices.DeleteFunc(slices.Clone(xs), math.IsNaN)
		slices.Sort(sorted)
		return sorted
	}
	order := Order(xs)
	sorted := make([]float64, len(order))
	for k, i := range order {
		sorted[k] = xs[i]
	}
	return sorted
}

// Ties takes the [Order] of some values. For each distinct value it yields how many are less, and its rows.
func Ties(xs []float64, order []int) iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		for start, end := 0, 0; start < len(order); start = end {
			for end < len(order) && xs[order[end]] == xs[order[start]] {
				end++
			}
			if !yield(start, order[start:end]) {
				return
			}
		}
	}
}
