package codec

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/impugen/impugen/internal/encoded"
)

const (
	numberBins = 10
	// unknownBin holds the unknown cells. The rarer levels share the bin before it.
	unknownBin = 31
	// falseAlarm is the probability that a table with only random gaps gets any flag.
	falseAlarm = 0.01
	// screenBudget is about the number of cells that the screen visits.
	screenBudget = 2e8
)

// contingency counts the rows without and with a gap, by the bin of another column.
type contingency [2][unknownBin + 1]int32

// dependentGaps reports, for each set of gaps, whether it depends on a column's
// values or on another set. Each pair gets a likelihood-ratio chi-square test,
// with Bonferroni's correction, on equal quotas of rows with and without a gap.
func dependentGaps(columns []encoded.Column, cells encoded.Cells, sets []rowSet, rows int) []bool {
	if len(sets) == 0 {
		return nil
	}
	width := len(columns) + len(sets)
	bins := binCells(columns, cells, sets, rows)
	quota := min(max(screenBudget/2/(len(sets)*width), 100), 10000)
	test := newIndependenceTest(falseAlarm/float64(len(sets)*width), 2*quota)
	depends := make([]bool, len(sets))
	counts := make([]contingency, width)
	for g, set := range sets {
		clear(counts)
		for side, chosen := range pickRows(set, rows, quota) {
			for _, i := range chosen {
				for j, bin := range bins[i*width : (i+1)*width] {
					counts[j][side][bin]++
				}
			}
		}
		for j := range counts {
			other := j - len(columns)
			if other == g || !test.rejects(&counts[j]) {
				continue
			}
			depends[g] = true
			if other >= 0 {
				depends[other] = true
			}
		}
	}
	return depends
}

// pickRows returns up to a quota of evenly spaced rows outside the set, and inside it.
func pickRows(set rowSet, rows, quota int) (picked [2][]int) {
	inside := set.size()
	totals, progress := [2]int{rows - inside, inside}, [2]int{}
	for i := range rows {
		side := 0
		if set.has(i) {
			side = 1
		}
		progress[side] += quota
		if progress[side] >= totals[side] {
			progress[side] %= totals[side]
			picked[side] = append(picked[side], i)
		}
	}
	return picked
}

// binCells returns, row by row, each cell's bin and then each set's bit.
func binCells(columns []encoded.Column, cells encoded.Cells, sets []rowSet, rows int) []uint8 {
	edges := make([][]float64, len(columns))
	for j, column := range columns {
		if column.Levels == 0 {
			edges[j] = binEdges(cells.Known(j))
		}
	}
	bins := make([]uint8, 0, rows*(len(columns)+len(sets)))
	for i := range rows {
		for j, x := range cells.Row(i) {
			bin := unknownBin
			if !math.IsNaN(x) && columns[j].Levels > 0 {
				bin = min(int(x), unknownBin-1)
			} else if !math.IsNaN(x) {
				bin, _ = slices.BinarySearch(edges[j], x)
			}
			bins = append(bins, uint8(bin))
		}
		for _, set := range sets {
			bins = append(bins, set[i/8]>>(i%8)&1)
		}
	}
	return bins
}

// binEdges are the upper ends of bins of equal counts. The least value has its
// own, since a zero often explains a gap, and so does whatever exceeds them all.
func binEdges(values []float64) []float64 {
	slices.Sort(values)
	bins := min(numberBins, max(len(values)/10, 2))
	edges := make([]float64, bins)
	for b := range edges {
		edges[b] = values[b*len(values)/bins]
	}
	return slices.Compact(edges)
}

// independenceTest is the G-test at one level.
type independenceTest struct {
	critical [unknownBin]float64 // by degrees of freedom
	xLogX    []float64
}

func newIndependenceTest(level float64, rows int) *independenceTest {
	t := &independenceTest{xLogX: make([]float64, rows+1)}
	t.critical[0] = math.Inf(1)
	for freedom := 1; freedom < unknownBin; freedom++ {
		t.critical[freedom] = distuv.ChiSquared{K: float64(freedom)}.Quantile(1 - level)
	}
	for n := 1; n <= rows; n++ {
		t.xLogX[n] = float64(n) * math.Log(float64(n))
	}
	return t
}

// rejects compares G = 2 Σ O ln(O/E) over the known bins with its critical value.
func (t *independenceTest) rejects(counts *contingency) bool {
	var half float64
	var present, absent int32
	bins := 0
	for bin := range unknownBin {
		a, b := counts[0][bin], counts[1][bin]
		if a+b > 0 {
			half += t.xLogX[a] + t.xLogX[b] - t.xLogX[a+b]
			present = present + a
			absent = absent + b
			bins = bins + 1
		}
	}
	half += t.xLogX[present+absent] - t.xLogX[present] - t.xLogX[absent]
	return 2*half > t.critical[max(bins-1, 0)]
}
