package cellwise

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
)

// copula is a normal distribution of some columns' normal scores. It gives each
// hidden cell a first prediction, so the network need only learn what is not linear.
// A tight linear relation, under every pattern of gaps, is what it learns slowest.
type copula struct {
	size       int
	covariance []float32 // size × size
	centre     []float32 // not zero where gaps are not at random
}

const (
	copulaRows   = 4096
	copulaRounds = 20
	// ridge is noise added to each score, which keeps float32 accurate when columns are duplicates.
	ridge = 1e-4
)

// fitCopula runs EM on evenly spaced rows of a table of encoded cells. One imagined row
// of independent columns is added, so that a table with few rows has a copula too. With each
// row's conditional mean m and covariance C, a round sets
//
//	centre = Σ m/n,  covariance = (Σ (C + (m − centre)(m − centre)ᵀ) + I)/(n + 1) + ridge·I
func fitCopula(d *kernel.Device, table []cell, width int, columns []int) copula {
	size, rows := len(columns), len(table)/width
	c := copula{size, make([]float32, size*size), make([]float32, size)}
	used := min(rows, copulaRows)
	for a := range size {
		c.covariance[a*size+a] = 1
	}
	var g conditional
	means, sums := kernel.NewMatrix(used, size), kernel.NewMatrix(size, size)
	for range copulaRounds {
		d.Zero(sums)
		for i := range used {
			cells := table[i*rows/used*width:]
			g.reset(c)
			for place, j := range columns {
				if cells[j].level >= 0 {
					g.observe(place, cells[j].z)
				}
			}
			copy(means.Row(i), g.mean)
			g.addCovariance(sums)
		}
		d.SumRows(c.centre, means)
		for a := range c.centre {
			c.centre[a] /= float32(used)
		}
		d.Combine(means, 1, means, -1, kernel.Matrix{Rows: used, Cols: size, Data: c.centre})
		d.MatMul(sums, means, means, kernel.TransposeA|kernel.Exact|kernel.Accumulate)
		for a := range size {
			for b, sum := range sums.Row(a) {
				c.covariance[a*size+b] = sum / float32(used+1)
			}
			c.covariance[a*size+a] += ridge + 1/float32(used+1)
		}
	}
	return c
}

func (c copula) tensor() encoded.Tensor {
	return encoded.Tensor{Shape: []int{c.size + 1, c.size}, Data: slices.Concat(c.covariance, c.centre)}
}

// loadCopula checks a tensor from a file.
func loadCopula(tensor encoded.Tensor, size int) (copula, error) {
	valid := len(tensor.Data) == (size+1)*size && !slices.ContainsFunc(tensor.Data, func(x float32) bool { return !(x*x < 1e4) })
	if valid && size > 0 {
		wide := make([]float64, size*size)
		for i, x := range tensor.Data[:size*size] {
			wide[i] = float64(x)
		}
		valid = new(mat.Cholesky).Factorize(mat.NewSymDense(size, wide))
	}
	if !valid {
		return copula{}, errors.New("the copula is not a covariance of these columns")
	}
	return copula{size, tensor.Data[:size*size], tensor.Data[size*size:]}, nil
}

// conditional is the copula's distribution of one row's scores, given those observed so far.
type conditional struct {
	copula
	mean, variance []float32
	open           []int32   // the places not yet observed
	factor         []float32 // size × size: a Cholesky factor, with a column for each observation
}

func (g *conditional) reset(c copula) {
	g.copula = c
	if len(g.mean) != c.size {
		g.reserve(c.size)
	}
	copy(g.mean, c.centre)
	g.open = g.open[:c.size]
	for a := range g.open {
		g.open[a], g.variance[a] = int32(a), c.covariance[a*c.size+a]
	}
}

func (g *conditional) reserve(size int) {
	g.mean, g.variance = make([]float32, size), make([]float32, size)
	g.open, g.factor = make([]int32, size), make([]float32, size*size)
}

// observe conditions every open place a on the score z at place v:
//
//	l = cov(a, v)/sd(v),  mean(a) += l·(z − mean(v))/sd(v),  var(a) −= l²
func (g *conditional) observe(v int, z float32) {
	seen := g.size - len(g.open)
	last := len(g.open) - 1
	g.open[slices.Index(g.open, int32(v))] = g.open[last]
	g.open = g.open[:last]

	inverse := float32(1 / math.Sqrt(float64(max(g.variance[v], ridge))))
	innovation := (z - g.mean[v]) * inverse
	for _, a := range g.open {
		l := g.between(v, int(a), seen) * inverse
		g.factor[int(a)*g.size+seen] = l
		g.mean[a] += l * innovation
		g.variance[a] -= l * l
	}
	g.mean[v] = z
}

// between is the covariance of two places after so many observations: Σ(a, b) − Σₜ L(a, t)·L(b, t).
func (g *conditional) between(a, b, seen int) float32 {
	sum, other := g.covariance[a*g.size+b], g.factor[b*g.size:][:seen]
	for t, l := range g.factor[a*g.size:][:seen] {
		sum -= l * other[t]
	}
	return sum
}

// addCovariance adds that of the open places to sums.
func (g *conditional) addCovariance(sums kernel.Matrix) {
	for _, a := range g.open {
		for _, b := range g.open {
			sums.Row(int(a))[b] += g.between(int(a), int(b), g.size-len(g.open))
		}
	}
}
