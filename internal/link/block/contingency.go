package block

import (
	"math"
	"slices"
)

// A contingency counts pairs by the bins of two traits.
type contingency struct {
	cells         [][]float64
	rows, columns []float64
	total         float64
}

func newContingency(rows, columns int) contingency {
	c := contingency{cells: make([][]float64, rows), rows: make([]float64, rows), columns: make([]float64, columns)}
	block := make([]float64, rows*columns)
	for i := range c.cells {
		c.cells[i] = block[i*columns : (i+1)*columns]
	}
	return c
}

func (c *contingency) add(row, column uint8) {
	c.cells[row][column]++
	c.rows[row]++
	c.columns[column]++
	c.total++
}

func count(a, b []uint8, pairs []int32) contingency {
	var lastRow, lastColumn uint8
	for _, i := range pairs {
		lastRow, lastColumn = max(lastRow, a[i]), max(lastColumn, b[i])
	}
	c := newContingency(int(lastRow)+1, int(lastColumn)+1)
	for _, i := range pairs {
		c.add(a[i], b[i])
	}
	return c
}

func countAll(a, b []uint8) contingency {
	c := newContingency(int(slices.Max(a))+1, int(slices.Max(b))+1)
	for i := range a {
		c.add(a[i], b[i])
	}
	return c
}

func (c contingency) filledRows() (rows []int) {
	for i, n := range c.rows {
		if n > 0 {
			rows = append(rows, i)
		}
	}
	return rows
}

func filled(totals []float64) (count int) {
	for _, n := range totals {
		if n > 0 {
			count++
		}
	}
	return count
}

func xLogX(x float64) float64 {
	if x <= 0 {
		return 0
	}
	return x * math.Log(x)
}

// chance is about the greatest G that so many tests of unrelated traits give.
func chance(freedom, tests int) float64 {
	k, surprise := float64(max(freedom, 1)), math.Log(float64(tests))+2
	return k + 2*math.Sqrt(k*surprise) + 2*surprise
}

// Dependence is how far G = 2 Σ O ln(O/E) of two traits exceeds chance, among so many tests. It is not positive if they look unrelated.
func Dependence(a, b []uint8, tests int) float64 {
	if len(a) == 0 {
		return 0
	}
	c := countAll(a, b)
	half := xLogX(c.total)
	for i, row := range c.cells {
		half -= xLogX(c.rows[i])
		for _, n := range row {
			half += xLogX(n)
		}
	}
	for _, n := range c.columns {
		half -= xLogX(n)
	}
	return 2*half - chance((filled(c.rows)-1)*(filled(c.columns)-1), tests)
}

// Departure gives each cell's share of the pairs, less what independence would give it, and about how that varies
// from sample to sample. Both traits have under size bins.
func Departure(a, b []uint8, size int) (departure, variance []float64) {
	c := newContingency(size, size)
	for i := range a {
		c.add(a[i], b[i])
	}
	total := max(c.total, 1)
	for i, row := range c.cells {
		for j, n := range row {
			p, q := c.rows[i]/total, c.columns[j]/total
			departure, variance = append(departure, n/total-p*q), append(variance, p*(1-p)*q*(1-q)/total)
		}
	}
	return departure, variance
}
