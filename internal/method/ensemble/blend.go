package ensemble

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The blend is a weighted sum of the members' predictions, with the weights that best predict unseen rows.

const (
	locationMembers = 5
	logitMembers    = 5
)

// locations are the members' predictions of an ordered target's normal score.
func (r *regression) locations(e *estimate) [locationMembers]float32 {
	forest := e.linear[0]
	if len(r.classes) > 0 {
		forest = 0
		for class, chance := range e.classes {
			forest += chance * r.classScore(class)
		}
	}
	return [...]float32{e.linear[0], e.raw, e.kernel[0], e.linear[0] + e.residual, forest}
}

func (r *regression) location(e *estimate) float32 {
	members := r.locations(e)
	return dot(members[:], r.blend)
}

// learnLocation minimises the squared error over weights that sum to 1, by moving weight between pairs of members.
// A little of the error is added for each weight's square, so that members which do equally well share equally.
func (l *learner) learnLocation() {
	var gram [locationMembers][locationMembers]float64
	for i := range l.estimates {
		members := l.locations(&l.estimates[i])
		for a, p := range members {
			for b, q := range members {
				gram[a][b] += float64((p - l.scored[i]) * (q - l.scored[i]))
			}
		}
	}
	const priorRows = 4
	least := math.Inf(1)
	for a := range gram {
		least = min(least, gram[a][a])
	}
	weights := make([]float64, locationMembers)
	for a := range gram {
		gram[a][a] += priorRows*least/float64(len(l.rows)) + 1e-9
		weights[a] = 1.0 / locationMembers
	}
	for range 100 {
		for a := range gram {
			for b := range a {
				slope := floats.Dot(gram[a][:], weights) - floats.Dot(gram[b][:], weights)
				moved := min(max(slope/(gram[a][a]+gram[b][b]-2*gram[a][b]), -weights[b]), weights[a])
				weights[a] -= moved
				weights[b] += moved
			}
		}
	}
	l.blend = convert[float32](weights)
}

// dropUnused frees the costly members that got no weight.
func (l *learner) dropUnused() {
	const kernelMember, residualMember = 2, 3
	if l.blend[kernelMember] == 0 {
		l.kernel, l.centres, l.scales = nil, nil, nil
	}
	if l.blend[residualMember] == 0 {
		l.residuals = nil
	}
}

// logits are what the members say of one level of a target with no order.
func (r *regression) logits(e *estimate, level int) [logitMembers]float32 {
	const floor = 0.02
	coefficients := r.discriminant[level*(1+len(e.linear)):]
	discriminant := coefficients[0] + dot(e.linear, coefficients[1:])
	return [...]float32{discriminant, e.linear[level], e.kernel[level], log(e.classes[level] + floor), log(float32(r.target.Counts[level]) + 0.5)}
}

func log(x float32) float32 { return float32(math.Log(float64(x))) }

// chances sets softmax(blend · logits).
func (r *regression) chances(chances []float32, e *estimate) {
	for level := range chances {
		members := r.logits(e, level)
		chances[level] = dot(members[:], r.blend)
	}
	softmax(chances)
}

func softmax(x []float32) {
	top, sum := x[0], float32(0)
	for _, logit := range x {
		top = max(top, logit)
	}
	for k := range x {
		x[k] = exp(x[k] - top)
		sum += x[k]
	}
	for k := range x {
		x[k] /= sum
	}
}

// learnDiscriminant runs a linear discriminant analysis on the fitted indicators. A regression on
// indicators alone never favours a level that lies between two others. With m a level's mean, and W the covariance within levels,
//
//	logit = mᵀW⁻¹ŷ − mᵀW⁻¹m/2
func (l *learner) learnDiscriminant() {
	const leastWithin = 0.003
	levels, n := l.outputs(), float64(len(l.rows))
	fitted := denseOf(l.each(func(e *estimate) []float32 {
		predictions := make([]float32, levels)
		apply(predictions, l.linear, e.x)
		return predictions
	}))
	indicators := l.targets()
	var means, within, centred, slopes mat.Dense
	means.Mul(indicators.T(), fitted)
	for level := range levels {
		floats.Scale(1/max(mat.Sum(indicators.ColView(level)), 1), means.RawRowView(level))
	}
	centred.Mul(indicators, &means)
	centred.Sub(fitted, &centred)
	within.Mul(centred.T(), &centred)
	for level := range levels {
		within.Set(level, level, within.At(level, level)+leastWithin*n)
	}
	_ = slopes.Solve(&within, means.T()) // its diagonal keeps it well conditioned
	slopes.Scale(n, &slopes)
	for level := range levels {
		slope := mat.Col(nil, level, &slopes)
		l.discriminant = append(l.discriminant, float32(-floats.Dot(slope, means.RawRowView(level))/2))
		l.discriminant = append(l.discriminant, convert[float32](slope)...)
	}
}

// learnLogits maximises the likelihood by Newton's method, with a normal prior about a fair blend.
func (l *learner) learnLogits() {
	const rounds, precision, longestStep = 10, 0.3, 2
	l.learnDiscriminant()
	prior := []float32{0.5, 0, 1, 0.3, 0.3}
	l.blend = append([]float32(nil), prior...)
	chances := make([]float32, l.outputs())
	for range rounds {
		gradient, hessian := mat.NewVecDense(logitMembers, nil), mat.NewSymDense(logitMembers, nil)
		for a := range logitMembers {
			gradient.SetVec(a, precision*float64(prior[a]-l.blend[a]))
			hessian.SetSym(a, a, precision)
		}
		for i := range l.estimates {
			l.chances(chances, &l.estimates[i])
			l.addLogitTerms(gradient.RawVector().Data, hessian.RawSymmetric().Data, chances, i)
		}
		var step mat.VecDense
		_ = step.SolveVec(hessian, gradient) // the prior keeps it well conditioned
		shorten := longestStep / max(step.Norm(2), longestStep)
		for a := range l.blend {
			l.blend[a] += float32(shorten * step.AtVec(a))
		}
	}
}

// addLogitTerms adds one row's part. With f the logits, and E the mean under the chances,
//
//	gradient = f(true level) − E f,  hessian = E (f − E f)(f − E f)ᵀ
func (l *learner) addLogitTerms(gradient, hessian []float64, chances []float32, i int) {
	e := &l.estimates[i]
	var mean [logitMembers]float64
	for level, chance := range chances {
		members := l.logits(e, level)
		for a, p := range members {
			mean[a] += float64(chance * p)
			for b, q := range members {
				hessian[a*logitMembers+b] += float64(chance) * float64(p) * float64(q)
			}
		}
	}
	for a, p := range l.logits(e, l.target.NearestLevel(l.values[i])) {
		gradient[a] += float64(p) - mean[a]
		for b := range mean {
			hessian[a*logitMembers+b] -= mean[a] * mean[b]
		}
	}
}
