package cellwise

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// copula is a normal distribution of some columns' normal scores. It gives each
// hidden cell a first prediction, so the network need only learn what is not linear.
// A tight linear relation, under every pattern of gaps, is what it learns slowest.
type copula struct {
	size       int
	covariance []float32 // size × size
	centre     []float32 // not zero where gaps are not at random
	gaussian   *kernel.Gaussian
}

func newCopula(covariance, centre []float32) copula {
	size := len(centre)
	square := kernel.Matrix{Rows: size, Cols: size, Stride: size, Data: covariance}
	return copula{size, covariance, centre, kernel.NewDevice(1).NewGaussian(centre, square)}
}

// ridge is noise added to each score, which keeps float32 accurate when columns are duplicates.
const ridge = 1e-4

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
	return newCopula(tensor.Data[:size*size], tensor.Data[size*size:]), nil
}

// conditional is the copula's distribution of one row's scores, given those observed so far.
type conditional struct {
	copula
	mean, variance []float32
	open           []int32 // the places not yet observed
	given          kernel.Conditional
}

func (g *conditional) reset(c copula) {
	g.copula = c
	g.given.Reset(c.gaussian)
	g.mean, g.variance = g.given.Mean, g.given.Variance
	g.open = nn.Resized(g.open, c.size)
	for a := range g.open {
		g.open[a] = int32(a)
	}
}

// observe conditions every open place on the score z at place v.
func (g *conditional) observe(v int, z float32) {
	last := len(g.open) - 1
	g.open[slices.Index(g.open, int32(v))] = g.open[last]
	g.open = g.open[:last]
	g.given.Observe(v, z, ridge)
}
