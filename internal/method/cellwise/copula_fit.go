package cellwise

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/parallel"
)

const (
	// EM takes its first rounds on few rows, since they only have to get near.
	roughRows, roughRounds   = 1024, 15
	copulaRows, copulaRounds = 4096, 5
	// copulaParts share a round among threads. Their count is fixed, so that the sums are.
	copulaParts = 8
)

// copulaFit is EM on a table of encoded cells.
type copulaFit struct {
	table   []cell
	width   int
	columns []int
	threads int

	centre     []float64
	covariance *mat.SymDense
	filled     kernel.Matrix // each row's scores less the centre, with a gap at its conditional mean
	parts      [copulaParts]expectation
}

func fitCopula(table []cell, width int, columns []int, threads int) copula {
	size := len(columns)
	if size == 0 {
		return newCopula(nil, nil)
	}
	f := &copulaFit{table: table, width: width, columns: columns, threads: threads, centre: make([]float64, size), covariance: mat.NewSymDense(size, nil)}
	for a := range size {
		f.covariance.SetSym(a, a, 1)
	}
	rounds := []int{copulaRows}
	if slices.ContainsFunc(table, func(x cell) bool { return x.level < 0 }) {
		rounds = append(slices.Repeat([]int{roughRows}, roughRounds), slices.Repeat(rounds, copulaRounds)...)
	}
	for _, rows := range rounds {
		f.improve(rows)
	}
	covariance, centre := make([]float32, size*size), make([]float32, size)
	for a := range size {
		centre[a] = float32(f.centre[a])
		for b := range size {
			covariance[a*size+b] = float32(f.covariance.At(a, b))
		}
	}
	return newCopula(covariance, centre)
}

// improve is one round, on at most so many evenly spaced rows. One imagined row of independent columns is added,
// so that a table with few rows has a copula too. With each row's conditional mean m and covariance C, it has
//
//	centre = Σ m/n,  covariance = (Σ (C + (m − centre)(m − centre)ᵀ) + I)/(n + 1) + ridge·I
func (f *copulaFit) improve(mostRows int) {
	var factor mat.Cholesky
	var inverse mat.SymDense
	if !factor.Factorize(f.covariance) || factor.InverseTo(&inverse) != nil {
		panic("cellwise: the copula is singular in spite of its ridge")
	}
	size, rows := len(f.columns), len(f.table)/f.width
	used := min(rows, mostRows)
	precision := mat.DenseCopyOf(&inverse)
	f.filled.Resize(used, size)
	parallel.For(f.threads, copulaParts, func(part int) {
		e := &f.parts[part]
		e.sums = nn.Resized(e.sums, size*size)
		clear(e.sums)
		for i := part * used / copulaParts; i < (part+1)*used/copulaParts; i++ {
			e.read(f.table[i*rows/used*f.width:], f.columns, f.centre)
			e.add(precision, f.filled.Row(i))
		}
	})

	d, shift, products := kernel.NewDevice(1), make([]float32, size), kernel.NewMatrix(size, size)
	d.SumRows(shift, f.filled)
	for a := range shift {
		shift[a] /= float32(used)
		f.centre[a] += float64(shift[a])
	}
	d.Combine(f.filled, 1, f.filled, -1, kernel.Matrix{Rows: used, Cols: size, Data: shift})
	d.MatMul(products, f.filled, f.filled, kernel.TransposeA|kernel.Exact|kernel.Symmetric)
	sums := f.parts[0].sums
	for _, e := range f.parts[1:] {
		floats.Add(sums, e.sums)
	}
	for a := range size {
		for b := range a + 1 {
			f.covariance.SetSym(a, b, (sums[a*size+b]+float64(products.At(a, b)))/float64(used+1))
		}
		f.covariance.SetSym(a, a, f.covariance.At(a, a)+ridge+1/float64(used+1))
	}
}

// An expectation is EM's first half, for one row at a time.
type expectation struct {
	scores []float64 // less the centre, and 0 at a gap
	gaps   []int
	system []float64
	sums   []float64 // of the rows' conditional covariances, in the lower triangle
}

func (e *expectation) read(cells []cell, columns []int, centre []float64) {
	e.scores, e.gaps = nn.Resized(e.scores, len(columns)), e.gaps[:0]
	for place, j := range columns {
		e.scores[place] = float64(cells[j].z) - centre[place]
		if cells[j].level < 0 {
			e.scores[place], e.gaps = 0, append(e.gaps, place)
		}
	}
}

// add works from the precision P, so that its cost depends on the gaps G and hardly on the rest:
//
//	C = P(G, G)⁻¹,  m(G) = −C·P(G, ·)·scores
func (e *expectation) add(precision *mat.Dense, filled []float32) {
	count := len(e.gaps)
	side := count + 1
	e.system = nn.Resized(e.system, side*side+side)
	for a, place := range e.gaps {
		row := precision.RawRowView(place)
		for b, other := range e.gaps[:a+1] {
			e.system[a*side+b] = row[other]
		}
		e.system[count*side+a] = floats.Dot(row, e.scores)
	}
	sweep(e.system[:side*side], e.system[side*side:], count)
	for a, score := range e.scores {
		filled[a] = float32(score)
	}
	for a, place := range e.gaps {
		filled[place] = float32(-e.system[count*side+a])
		for b, other := range e.gaps[:a+1] {
			e.sums[place*len(filled)+other] -= e.system[a*side+b]
		}
	}
}

// sweep applies the sweep operator to the first places of a symmetric matrix, which is held in its lower triangle.
// It turns [A ·; B ·] into [−A⁻¹ ·; B·A⁻¹ ·]. The buffer is as long as a row.
func sweep(matrix, buffer []float64, places int) {
	side := len(buffer)
	for k := range places {
		for a := range buffer {
			buffer[a] = matrix[max(a, k)*side+min(a, k)]
		}
		inverse := 1 / buffer[k]
		for a, x := range buffer {
			row, scaled := matrix[a*side:][:a+1], x*inverse
			for b, y := range buffer[:len(row)] {
				row[b] -= scaled * y
			}
		}
		for a, x := range buffer {
			matrix[max(a, k)*side+min(a, k)] = x * inverse
		}
		matrix[k*side+k] = -inverse
	}
}
