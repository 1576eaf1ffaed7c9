package unit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"github.com/impugen/impugen/internal/random"
)

// A kernelFit descends the loss of guessing hidden cells from their neighbours, by Adam.
type kernelFit struct {
	*trainer
	// parameters has, for each component, ln ℓ and then each track's ln σ and free loadings f. A loading is f/√(1 + |f|²).
	parameters, start []float64
	rank              int

	// These are gradients of the loss.
	gradient     []float64
	ofCovariance []byComponent
	ofRange      byComponent
}

// fitKernel sets the guide's components.
func (t *trainer) fitKernel(ctx context.Context, steps int) error {
	const mostRank, rate, leastBatch, batchPerTrack = 6, 0.12, 32, 8
	g := t.guide
	f := &kernelFit{trainer: t, rank: min(len(g.Tracks), mostRank), ofCovariance: make([]byComponent, len(g.Tracks)*len(g.Tracks))}
	f.begin()
	batch := max(leastBatch, batchPerTrack*len(g.Tracks))
	mean, square := make([]float64, len(f.parameters)), make([]float64, len(f.parameters))
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		clear(f.ofCovariance)
		clear(f.ofRange[:])
		for n := range batch {
			f.addCell(n%len(g.Tracks), 1/float64(batch))
		}
		f.backward()
		size := rate * min(1, 1.5*float64(steps-step)/float64(steps))
		for k, slope := range f.gradient {
			mean[k] += (slope - mean[k]) * max(0.1, 1/float64(step+1))
			square[k] += (slope*slope - square[k]) * max(0.03, 1/float64(step+1))
			f.parameters[k] -= size * mean[k] / (math.Sqrt(square[k]) + 1e-9)
		}
		f.apply()
	}
	return nil
}

// begin gives the quick components the variance of a step, and the slow ones the rest.
func (f *kernelFit) begin() {
	g := f.guide
	g.Components = []component{{Shape: noise}, {Shape: level}}
	if g.layout.Ordered() {
		const longestRough, longestSmooth = 100, 20
		length := float64(len(f.places)) / float64(len(f.series))
		g.Components = append(g.Components, component{Shape: rough, Range: 2}, component{Shape: smooth, Range: 1},
			component{Shape: rough, Range: min(2*length, longestRough)}, component{Shape: smooth, Range: min(1+length/2, longestSmooth)})
	}
	for _, period := range g.Periods {
		steps := period / g.layout.Step
		g.Components = append(g.Components, component{Shape: seasonal, Period: steps, Range: 8 * steps})
	}
	ofStep, total := f.variances()
	for k, c := range g.Components {
		f.parameters = append(f.parameters, math.Log(max(c.Range, 1)))
		stream := random.New(0)
		for j := range g.Tracks {
			variance := ofStep[j] / 3
			if k == levelComponent || c.Shape != seasonal && c.Range > 2 {
				variance = max(total[j]-ofStep[j], ofStep[j]/3) / 3
			}
			f.parameters = append(f.parameters, math.Log(variance+1e-8)/2)
			for range f.rank {
				f.parameters = append(f.parameters, 0.2*stream.NormFloat64())
			}
		}
	}
	f.start, f.gradient = append([]float64(nil), f.parameters...), make([]float64, len(f.parameters))
	f.apply()
}

// of returns one component's part of a vector of parameters: its range, and a function that gives each track's.
func (f *kernelFit) of(vector []float64, component int) (logRange *float64, ofTrack func(track int) (*float64, []float64)) {
	part := vector[component*(1+len(f.guide.Tracks)*(1+f.rank)):]
	return &part[0], func(track int) (*float64, []float64) {
		own := part[1+track*(1+f.rank):][:1+f.rank]
		return &own[0], own[1:]
	}
}

func (f *kernelFit) apply() {
	const leastLog = -9
	g := f.guide
	for k := range g.Components {
		c := &g.Components[k]
		logRange, ofTrack := f.of(f.parameters, k)
		c.Range, c.Deviations, c.Loadings = math.Exp(*logRange), nil, nil
		for j := range g.Tracks {
			logDeviation, free := ofTrack(j)
			*logDeviation = max(*logDeviation, leastLog)
			c.Deviations = append(c.Deviations, math.Exp(*logDeviation))
			c.Loadings = append(c.Loadings, floats.ScaleTo(make([]float64, f.rank), 1/math.Sqrt(1+floats.Dot(free, free)), free))
		}
	}
	g.multiplyOut()
	clear(f.kriging.byLag)
}

// addCell adds the gradient of one random cell's loss. With r its error and v its variance, that is Student's
//
//	½ ln v + (ν + 1)/2 · ln(1 + r²/νv)
//
// or the normal's if the track is not continuous. For the weights w, a = (−w, 1) and α = (K⁻¹z, 0),
//
//	dv = aᵀ dK a,  dr = −aᵀ dK α
func (f *kernelFit) addCell(track int, weight float64) {
	const freedom = 5
	g, k := f.guide, &f.kriging
	s, v := f.drawCell(track)
	if s == nil {
		return
	}
	mean, variance := k.guess(s, v, track)
	residual, robustness := s.lanes[track][v.row].score-mean, 1.0
	if g.Tracks[track].Continuous {
		robustness = (freedom + 1) / (freedom + residual*residual/variance)
	}
	byResidual := weight * robustness * residual / variance
	byVariance := (weight - byResidual*residual) / (2 * variance)
	k.solve(blas.NoTrans, k.coefficients)
	k.solve(blas.NoTrans, k.scores)
	floats.Scale(-1, k.coefficients)
	a, alpha := append(k.coefficients, 1), append(k.scores, 0)
	for m, p := range k.points {
		for n, q := range k.points[:m+1] {
			slope := byVariance*a[m]*a[n] - byResidual*(a[m]*alpha[n]+a[n]*alpha[m])/2
			if m != n {
				slope *= 2
			}
			r, covariance := k.between[p.row*len(k.rows)+q.row], g.covariance(p.track, q.track)
			sums := &f.ofCovariance[p.track*len(g.Tracks)+q.track]
			for c := range g.Components {
				sums[c] += slope * r.value[c]
				f.ofRange[c] += slope * r.slope[c] * covariance[c]
			}
		}
	}
}

// backward takes the gradient from the covariances to the parameters, and adds that of a normal prior about their start.
func (f *kernelFit) backward() {
	const scalePrecision, loadingPrecision = 0.25, 1
	g, tracks := f.guide, len(f.guide.Tracks)
	cells := float64(len(f.places) * tracks)
	floats.SubTo(f.gradient, f.parameters, f.start)
	floats.Scale(scalePrecision/cells, f.gradient)
	ofLoading := make([]float64, f.rank)
	for k, c := range g.Components {
		ofRange, gradientOf := f.of(f.gradient, k)
		_, parametersOf := f.of(f.parameters, k)
		*ofRange += f.ofRange[k]
		for a := range tracks {
			ofDeviation, ofFree := gradientOf(a)
			_, free := parametersOf(a)
			clear(ofLoading)
			for b := range tracks {
				slope := f.ofCovariance[a*tracks+b][k] + f.ofCovariance[b*tracks+a][k]
				*ofDeviation += slope * g.covariance(a, b)[k]
				if a != b {
					floats.AddScaled(ofLoading, slope*c.Deviations[a]*c.Deviations[b], c.Loadings[b])
				}
			}
			floats.AddScaled(ofLoading, -floats.Dot(ofLoading, c.Loadings[a]), c.Loadings[a])
			floats.ScaleTo(ofFree, loadingPrecision/cells, free)
			floats.AddScaled(ofFree, 1/math.Sqrt(1+floats.Dot(free, free)), ofLoading)
		}
	}
}
