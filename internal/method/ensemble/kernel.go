package ensemble

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// The kernel member is a Gaussian process on a subset of the rows, its centres, added to a linear model.

// appendKernel appends the similarity of a row to each centre, by the Matérn kernel:
//
//	k = (1 + d)·exp(−d),  where d² = Σ scale·(x − centre)²
func (r *regression) appendKernel(features, scores []float32) []float32 {
	for centre := range slices.Chunk(r.centres, len(scores)) {
		var squares float32
		for k, x := range scores {
			squares += r.scales[k] * (x - centre[k]) * (x - centre[k])
		}
		d := math.Sqrt(float64(squares))
		features = append(features, float32((1+d)*math.Exp(-d)))
	}
	return features
}

// learnKernel gives each score a scale in proportion to its relevance, and keeps the total that has more evidence.
func (l *learner) learnKernel(y *mat.Dense, linearPenalties []float64) {
	count := min(l.centreCount, len(l.estimates)/2)
	for _, row := range l.stream.Perm(len(l.estimates))[:count] {
		l.centres = append(l.centres, l.estimates[row].scores...)
	}
	var best *ridge
	var whitener blas64.Triangular
	var scales []float32
	for _, total := range []float32{0.5, 3} {
		l.scales = make([]float32, l.width())
		for k, relevance := range l.relevance {
			l.scales[k] = total * relevance
		}
		x, factor := l.kernelDesign()
		fit := newDesign(x).fit(y, linearPenalties)
		if best == nil || fit.evidence > best.evidence {
			best, whitener, scales = fit, factor, l.scales
		}
	}
	predictions, _ := best.leaveOneOut()
	for i := range l.estimates {
		l.estimates[i].kernel = predictions[i]
	}
	ofCentres := best.coefficients.Slice(len(linearPenalties), len(best.penalties), 0, l.outputs()).(*mat.Dense)
	blas64.Trsm(blas.Left, blas.NoTrans, 1, whitener, ofCentres.RawMatrix())
	l.kernel, l.scales = best.byOutput(), scales
}

// kernelDesign appends K·U⁻¹ to the linear features, where UᵀU is the centres' own kernel matrix. A ridge penalty is then the process's prior.
func (l *learner) kernelDesign() (x *mat.Dense, factor blas64.Triangular) {
	const jitter = 1e-4
	var own, rows [][]float32
	for centre := range slices.Chunk(l.centres, l.width()) {
		own = append(own, l.appendKernel(nil, centre))
		own[len(own)-1][len(own)-1] += jitter
	}
	factor, _ = lapack64.Potrf(mat.NewSymDense(len(own), denseOf(own).RawMatrix().Data).RawSymmetric())
	for _, e := range l.estimates {
		rows = append(rows, l.appendKernel(slices.Clip(e.x), e.scores))
	}
	x = denseOf(rows)
	similarities := x.Slice(0, len(rows), len(rows[0])-len(own), len(rows[0])).(*mat.Dense)
	blas64.Trsm(blas.Right, blas.NoTrans, 1, factor, similarities.RawMatrix())
	return x, factor
}
