package ensemble

import (
	"math"

	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
)

// A mixture is the distribution of one cell.
type mixture struct {
	gaussians []component // over the normal score, if the column has a Scale
	// points are the chances of its levels, or of its atoms and then the network's other spikes.
	points []float32
	spikes []float32 // the normal scores of those, if it has a Scale
}

type component struct{ weight, mean, variance float32 }

// start sets the mixture to a share of the network's case i.
func (m *mixture) start(d *method.Distribution, i int, share float32) {
	m.gaussians, m.points, m.spikes = m.gaussians[:0], m.points[:0], m.spikes[:0]
	for k := range d.Weights.Rows {
		weight := share * d.Weight(k, i)
		switch {
		case d.Scale == nil:
			m.points = append(m.points, weight)
		case k < d.Gaussians:
			m.gaussians = append(m.gaussians, component{weight, d.Mean.At(k, i), d.Variance.At(k, i)})
		default:
			m.points, m.spikes = append(m.points, weight), append(m.spikes, d.Mean.At(k, i))
		}
	}
}

// mix sets the whole distribution of case i, in which the regression has a share.
func (r *regression) mix(m *mixture, d *method.Distribution, i int, share float32, e *estimate, s *scratch) {
	if r.target.ordered() {
		m.start(d, i, 1-share)
		r.addMembers(m, share, e, s)
		return
	}
	// Levels with no order are pooled geometrically, p ∝ p_regression^share · p_network^(1 − share), so that either can rule one out.
	const floor = 1e-6
	m.start(d, i, 0)
	r.addMembers(m, 1, e, s)
	for level, chance := range m.points {
		m.points[level] = exp(share*log(max(chance, floor)) + (1-share)*log(max(d.Weight(level, i), floor)))
	}
	m.normalise()
}

func (r *regression) addMembers(m *mixture, share float32, e *estimate, s *scratch) {
	if r.Normal == nil {
		r.addFlexible(m, share, e, s)
		return
	}
	r.addFlexible(m, share*(1-r.Normal.Weight), e, s)
	s.features = r.normalTerms(s.features, e)
	m.addGaussian(r.target, r.Normal.component(share*r.Normal.Weight, s.features, e.deviation))
}

// addFlexible adds all but the normal.
func (r *regression) addFlexible(m *mixture, share float32, e *estimate, s *scratch) {
	for member, weight := range r.weights {
		r.addMember(m, member, share*weight, e, s)
	}
}

// The members of a mixture are the forest, and then the blend: as one softmax, or as Gaussians of several widths.
const (
	forestMember = iota
	evenMember   // its width does not follow the forest of spreads
	rawMember    // it is a Gaussian over the raw value, and not over the normal score
)

func (r *regression) memberCount() int { return 1 + max(len(r.widths), 1) }

func (r *regression) addMember(m *mixture, member int, weight float32, e *estimate, s *scratch) {
	switch {
	case member == forestMember:
		for bin, mean := range r.binMeans {
			m.gaussians = append(m.gaussians, component{weight * e.classes[bin], mean, r.binVariances[bin]})
		}
		addScaled(m.points, weight, e.classes[len(r.binMeans):])
	case member == rawMember:
		m.addRawGaussian(r.target, weight, r.target.rawOfScore(r.location(e)), r.widths[member-1]*e.deviation)
	case r.target.ordered():
		deviation := r.widths[member-1] * e.deviation
		if member != evenMember {
			deviation *= max(e.spread, 0.01)
		}
		m.addGaussian(r.target, component{weight, r.location(e), deviation * deviation})
	default:
		s.features = nn.Resized(s.features, len(m.points))
		r.chances(s.features, e)
		addScaled(m.points, weight, s.features)
	}
}

func addScaled(sum []float32, weight float32, x []float32) {
	for k, value := range x {
		sum[k] += weight * value
	}
}

func (m *mixture) addGaussian(v *variable, c component) {
	if v.Scale == nil {
		m.addToLevels(c, v.edges)
	} else {
		m.gaussians = append(m.gaussians, c)
	}
}

// addToLevels gives each ordered level the part of a Gaussian between its edges.
func (m *mixture) addToLevels(c component, edges []float64) {
	below := 0.0
	for level, edge := range edges {
		next := c.below(edge)
		m.points[level] += c.weight * float32(next-below)
		below = next
	}
	m.points[len(edges)] += c.weight * float32(1-below)
}

// These cut a standard normal into slices.
var (
	sliceEdges   = []float32{-3, -1.6, -0.75, 0, 0.75, 1.6, 3}
	sliceMeans   = []float32{-1.95, -1.08, -0.35, 0.35, 1.08, 1.95}
	sliceChances = []float32{0.0548, 0.1718, 0.2734, 0.2734, 0.1718, 0.0548}
)

// addRawGaussian cuts a Gaussian over the raw z-score into slices, and gives each a narrow Gaussian over the normal score.
func (m *mixture) addRawGaussian(v *variable, weight, mean, deviation float32) {
	if v.Scale == nil {
		m.addToLevels(component{weight, mean, deviation * deviation}, v.rawEdges)
		return
	}
	low := v.scoreOfRaw(mean + deviation*sliceEdges[0])
	for k, chance := range sliceChances {
		high := v.scoreOfRaw(mean + deviation*sliceEdges[k+1])
		middle := v.scoreOfRaw(mean + deviation*sliceMeans[k])
		m.gaussians = append(m.gaussians, component{weight * chance, middle, (high-low)*(high-low)/10 + 1e-5})
		low = high
	}
}

func (c component) below(z float64) float64 {
	const far = 6 // deviations
	distance := z - float64(c.mean)
	if distance*distance > far*far*float64(c.variance) {
		return max(math.Copysign(1, distance), 0)
	}
	return marginal.Phi(distance / math.Sqrt(float64(c.variance)))
}

// likelihood returns the chance of a value, and that which its column gives it. It leaves out spikes that are no atoms.
func (m *mixture) likelihood(v *variable, value float64) (chance, inColumn float64) {
	if point := v.pointOf(value); point >= 0 {
		chance = float64(m.points[point])
	}
	if v.Scale == nil {
		return chance, 1
	}
	scores := v.Scores(interval.Interval{Low: value, High: value})
	for _, c := range m.gaussians {
		if c.weight > 0 {
			chance += float64(c.weight) * (c.below(scores.High) - c.below(scores.Low))
		}
	}
	return chance, marginal.Phi(scores.High) - marginal.Phi(scores.Low)
}

// store writes the mixture as case i of d, which has the network's spikes.
func (m *mixture) store(d, network *method.Distribution, i int) {
	for k, c := range m.gaussians {
		d.Weights.Row(k)[i], d.Mean.Row(k)[i], d.Variance.Row(k)[i] = c.weight, c.mean, c.variance
	}
	for k, chance := range m.points {
		row := len(m.gaussians) + k
		d.Weights.Row(row)[i] = chance
		if d.Scale != nil {
			d.Mean.Row(row)[i], d.Variance.Row(row)[i] = network.Mean.At(network.Gaussians+k, i), network.Variance.At(network.Gaussians+k, i)
		}
	}
}
