package ensemble

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/impugen/impugen/internal/encoded"
)

// A gaussian is a multivariate normal over a row's scores. Its conditional means stand in for a regression's unknown inputs.
type gaussian struct {
	mean, covariance []float32
}

// leastVariance, added to each score's, lets the indicators of one column be inverted.
const leastVariance = 1e-3

// fitGaussian runs the EM algorithm. Gap flags stay independent of the rest, since a flag says nothing of the value that it hides.
func fitGaussian(vs *variables, rows [][]float32) gaussian {
	const rounds, maxRows = 8, 3000
	size, all := vs.scores, make([]int, vs.scores)
	rows = rows[:min(len(rows), maxRows)]
	g := gaussian{make([]float32, size), make([]float32, size*size)}
	isFlag := make([]bool, size)
	for _, v := range vs.list {
		for k := v.first; k < v.first+v.scores(); k++ {
			all[k], isFlag[k] = k, v.Role == encoded.GapFlag
			g.mean[k], g.covariance[k*size+k] = momentsOf(rows, k)
		}
	}
	for range rounds {
		c, ok := g.over(all)
		if !ok {
			break
		}
		g.maximise(c, rows, isFlag)
	}
	return g
}

// momentsOf adds one row of variance 1, so a column with no known value has that.
func momentsOf(rows [][]float32, k int) (mean, variance float32) {
	var count, sum, squares float64
	for _, row := range rows {
		if x := float64(row[k]); !isUnknown(row[k]) {
			count++
			sum += x
			squares += x * x
		}
	}
	m := sum / max(count, 1)
	return float32(m), float32((squares - count*m*m + 1) / (count + 1))
}

// maximise sets the moments to their expectations under c, shrunk by one row of independent scores.
func (g gaussian) maximise(c *conditioner, rows [][]float32, isFlag []bool) {
	size, n := len(g.mean), float64(len(rows))
	filled, squares := mat.NewDense(len(rows), size, nil), mat.NewSymDense(size, nil)
	shift := make([]float64, size)
	var s conditioning
	for i, row := range rows {
		x := filled.RawRowView(i)
		for k := range x {
			x[k] = float64(row[k] - g.mean[k])
		}
		c.fill(&s, x)
		s.addCovariance(squares)
		floats.AddScaled(shift, 1/n, x)
	}
	squares.SymRankK(squares, 1, filled.T())
	for a := range size {
		g.mean[a] += float32(shift[a])
		for b := range size {
			covariance := squares.At(a, b)/n - shift[a]*shift[b]
			switch {
			case a == b:
			case isFlag[a] || isFlag[b]:
				covariance = 0
			default:
				covariance *= n / (n + 1)
			}
			g.covariance[a*size+b] = float32(covariance)
		}
	}
}

// A conditioner holds the precision matrix P of some scores.
type conditioner struct{ precision *mat.SymDense }

// over fails only for a covariance from a damaged file.
func (g gaussian) over(scores []int) (c *conditioner, ok bool) {
	covariance := mat.NewSymDense(len(scores), nil)
	for a, p := range scores {
		for b, q := range scores[:a+1] {
			covariance.SetSym(a, b, float64(g.covariance[p*len(g.mean)+q]))
		}
		covariance.SetSym(a, a, covariance.At(a, a)+leastVariance)
	}
	factor, ok := lapack64.Potrf(covariance.RawSymmetric())
	if ok {
		_, ok = lapack64.Potri(factor)
	}
	return &conditioner{covariance}, ok
}

// conditioning is the work of one fill.
type conditioning struct {
	hidden []int
	factor blas64.Triangular // U, where UᵀU = P_hh
	right  []float64
}

// fill replaces the NaN among centred scores by their conditional means:
//
//	x_h = −P_hh⁻¹ P_hk x_k,  with covariance P_hh⁻¹
func (c *conditioner) fill(s *conditioning, x []float64) {
	s.hidden = s.hidden[:0]
	for k, value := range x {
		if value != value {
			s.hidden, x[k] = append(s.hidden, k), 0
		}
	}
	h := len(s.hidden)
	if h == 0 {
		return
	}
	block, p := s.factor.Data[:0], c.precision.RawSymmetric()
	s.right = s.right[:0]
	for _, a := range s.hidden {
		for _, b := range s.hidden {
			block = append(block, p.Data[a*p.Stride+b])
		}
		sum := floats.Dot(p.Data[a*p.Stride+a:a*p.Stride+p.N], x[a:])
		for b, value := range x[:a] { // only the upper half is stored
			sum += p.Data[b*p.Stride+a] * value
		}
		s.right = append(s.right, -sum)
	}
	s.factor, _ = lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: h, Stride: h, Data: block})
	right := blas64.Vector{N: h, Inc: 1, Data: s.right}
	blas64.Trsv(blas.Trans, s.factor, right)
	blas64.Trsv(blas.NoTrans, s.factor, right)
	for k, a := range s.hidden {
		x[a] = s.right[k]
	}
}

// covariance is that of the hidden scores, of which there is at least one. It uses up the factor.
func (s *conditioning) covariance() blas64.Symmetric {
	inverse, _ := lapack64.Potri(s.factor)
	return inverse
}

func (s *conditioning) addCovariance(sum *mat.SymDense) {
	if len(s.hidden) == 0 {
		return
	}
	inverse := s.covariance()
	for k, a := range s.hidden {
		for l := k; l < len(s.hidden); l++ {
			sum.SetSym(a, s.hidden[l], sum.At(a, s.hidden[l])+inverse.Data[k*inverse.Stride+l])
		}
	}
}
