package rule

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// sums looks for a column that is the sum of others.
type sums struct {
	*fitter
	values   [][]float64 // the subsample, by column
	isResult []bool
}

func (f *fitter) findSums(subsample *sample) {
	s := sums{f, make([][]float64, len(f.terms)), make([]bool, len(f.terms))}
	columns := f.choose(func(j int) bool { return f.terms[j].Kind.IsNumber() })
	for _, j := range columns {
		s.values[j] = subsample.column(j)
	}
	for _, r := range f.rules {
		s.isResult[r.columns[0]] = s.isResult[r.columns[0]] || r.defines && r.computed
	}
	for total, a := range nearPairs(columns) {
		if total > a {
			s.try([]int{total}, []int{a})
		}
	}
	s.findTriples(columns)
	// A narrow window has complete rows where gaps are many, and a wide one finds long sums.
	for _, window := range []struct{ width, stride, rows int }{{6, 1, 64}, {48, 24, subsampleRows}} {
		for start := 0; start == 0 || start+window.width-window.stride < len(columns); start += window.stride {
			s.eliminate(columns[start:min(start+window.width, len(columns))], window.rows)
		}
	}
}

// findTriples tries total = a + b, which needs just three cells of a row.
func (s sums) findTriples(columns []int) {
	const maxTriples = 1 << 19
	reach := int(math.Sqrt(maxTriples / float64(2*len(columns)+1)))
	for k, total := range columns {
		near := columns[max(k-reach, 0):min(k+reach+1, len(columns))]
		rows := nonzeroRows(s.values[total], 48)
		for n, a := range near {
			for _, b := range near[:n] {
				if a != total && b != total && addsUp(s.values[total], s.values[a], s.values[b], rows) {
					s.try([]int{total}, []int{b, a})
				}
			}
		}
	}
}

func nonzeroRows(values []float64, most int) (rows []int) {
	for i, x := range values {
		if math.Abs(x) > 0 && len(rows) < most {
			rows = append(rows, i)
		}
	}
	return rows
}

// tolerance is relative, and loose enough for single precision. A trial is exact.
const tolerance = 1e-6

// addsUp reports whether |total − a − b| ≤ tolerance · (|a| + |b|) in all the complete rows, of which there must be one.
func addsUp(total, a, b []float64, rows []int) (seen bool) {
	for _, i := range rows {
		miss := math.Abs(total[i] - a[i] - b[i])
		if miss > tolerance*(math.Abs(a[i])+math.Abs(b[i])) {
			return false
		}
		seen = seen || !math.IsNaN(miss)
	}
	return seen
}

// eliminate runs Gram–Schmidt on complete rows. A column that vanishes is a
// combination of the earlier ones, and is tried if each weight is 1, 0 or −1.
func (s sums) eliminate(window []int, mostRows int) {
	columns, rows := s.completeBlock(window)
	rows = rows[:min(len(rows), mostRows)]
	var basis [][]float64 // each holds the rows' values, then its weight on each column
	for k, j := range columns {
		v := make([]float64, len(rows)+len(columns))
		for n, i := range rows {
			v[n] = s.values[j][i]
		}
		values, weights := v[:len(rows)], v[len(rows):]
		size := floats.Norm(values, 2)
		weights[k] = 1
		for _, u := range basis {
			floats.AddScaled(v, -floats.Dot(values, u[:len(rows)]), u)
		}
		rest := floats.Norm(values, 2)
		if rest > tolerance*size {
			floats.Scale(1/rest, v)
			basis = append(basis, v)
		} else {
			s.tryWeights(columns, weights)
		}
	}
}

// completeBlock takes columns, those with the fewest gaps first, while enough rows have them all.
func (s sums) completeBlock(window []int) (columns, rows []int) {
	for _, j := range slices.SortedStableFunc(slices.Values(window), func(a, b int) int { return cmp.Compare(s.terms[a].Gaps, s.terms[b].Gaps) }) {
		if columns == nil {
			for i := range s.values[j] {
				rows = append(rows, i)
			}
		}
		left := slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return math.IsNaN(s.values[j][i]) })
		if len(left) < len(columns)+minEvidence/2 {
			break
		}
		columns = append(columns, j)
		rows = left
	}
	return columns, rows
}

func (s sums) tryWeights(columns []int, weights []float64) {
	sides := map[float64][]int{}
	for k, weight := range weights {
		whole := math.Round(weight)
		if math.Abs(whole) > 1 || !(math.Abs(weight-whole) < 0.01) {
			return
		}
		sides[whole] = append(sides[whole], columns[k])
	}
	left, right := slices.Sorted(slices.Values(sides[1])), slices.Sorted(slices.Values(sides[-1]))
	if len(right) < len(left) {
		left, right = right, left
	}
	if len(left) > 0 {
		s.try(left, right)
	}
}

// try proposes that two sums are equal, solved for the last column on the left.
func (s sums) try(left, right []int) {
	result := left[len(left)-1]
	if s.isResult[result] || !s.balances(left, right) {
		return
	}
	var added []string
	for _, j := range right {
		added = append(added, s.name(j))
	}
	text := s.name(result) + " == " + strings.Join(added, " + ")
	for _, j := range left[:len(left)-1] {
		text += " - " + s.name(j)
	}
	s.isResult[result] = s.propose(text, 0, slices.Concat(left, right)...)
}

// balances reports whether the subsample bears a sum out, with every column playing a part.
func (s sums) balances(left, right []int) bool {
	const minNonzero = 3
	columns := slices.Concat(left, right)
	nonzero, evidence := make([]int, len(columns)), 0
	for i := range s.values[left[0]] {
		miss, size := 0.0, 0.0
		for k, j := range columns {
			x := s.values[j][i]
			size += math.Abs(x)
			if k < len(left) {
				x = -x
			}
			miss += x
		}
		if math.Abs(miss) > tolerance*size {
			return false
		}
		if size > 0 {
			evidence++
			for k, j := range columns {
				if s.values[j][i] != 0 {
					nonzero[k]++
				}
			}
		}
	}
	return evidence >= minEvidence && slices.Min(nonzero) >= minNonzero
}
