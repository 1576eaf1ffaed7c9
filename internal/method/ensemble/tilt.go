package ensemble

import "math"

// A tilt raises the mean of one of a mixture's statistics, and leaves impossible values impossible.

// statisticOf gives a value's statistic k: its raw z-score, or whether it is the kth commonest level.
func (v *variable) statisticOf(k int, value float64) float32 {
	if v.ordered() {
		return winsorised(v.rawScore(value))
	}
	return v.statisticOfLevel(k, v.NearestLevel(value))
}

func (v *variable) statisticOfLevel(k, level int) float32 {
	switch {
	case v.ordered():
		return v.rawLevels[level]
	case v.indicated[k] == level:
		return 1
	}
	return 0
}

// tilt multiplies the chance of each level by exp(amount·statistic).
func (m *mixture) tilt(v *variable, k int, amount float32) {
	const farthest = 4
	amount = min(max(amount, -farthest), farthest)
	if v.Scale != nil {
		m.tiltNumber(amount)
	} else {
		for level := range m.points {
			statistic := v.statisticOfLevel(k, level)
			if statistic != 0 {
				m.points[level] *= exp(amount * statistic)
			}
		}
	}
	m.normalise()
}

// tiltNumber tilts by the normal score, in units of the mixture's deviation d about its mean c. Each component changes so:
//
//	w ← w·exp(amount·(μ − c)/d),  μ ← μ + amount·s²/d
//
// Both are bounded, so that a rare and distant component cannot take over.
func (m *mixture) tiltNumber(amount float32) {
	const reach = 2 // deviations
	centre, deviation := m.scoreMoments()
	factor := func(score float32) float32 { return exp(amount * min(max((score-centre)/deviation, -reach), reach)) }
	for k := range m.gaussians {
		c := &m.gaussians[k]
		c.weight *= factor(c.mean)
		c.mean += amount * min(c.variance/deviation, deviation)
	}
	for k, score := range m.spikes {
		m.points[k] *= factor(score)
	}
}

func boundedWidening(amount float32) float32 { return min(max(amount, -1), 0.5) }

// widen tilts by the squared distance from the mean c, which would multiply a Gaussian's deviation d by exp(amount):
//
//	p ← p·exp(−λ·(z − c)²/2),  λ = (exp(−2·amount) − 1)/d²
//
// A narrow component stays where it is, and only its weight changes. The bounds are as in tiltNumber.
func (m *mixture) widen(amount float32) {
	const reach, mostGrowth = 2.5, 2.5
	centre, deviation := m.scoreMoments()
	lambda := (exp(-2*boundedWidening(amount)) - 1) / (deviation * deviation)
	factor := func(score, growth float32) float32 {
		distance := min(abs(score-centre), reach*deviation)
		return sqrt(growth) * exp(-lambda*growth*distance*distance/2)
	}
	for k := range m.gaussians {
		c := &m.gaussians[k]
		growth := 1 / max(1+lambda*c.variance, 1/mostGrowth)
		c.weight *= factor(c.mean, growth)
		c.mean, c.variance = centre+growth*(c.mean-centre), growth*c.variance
	}
	for k, score := range m.spikes {
		m.points[k] *= factor(score, 1)
	}
	m.normalise()
}

func (m *mixture) scoreMoments() (mean, deviation float32) {
	mean = dot(m.points, m.spikes)
	for _, c := range m.gaussians {
		mean += c.weight * c.mean
	}
	variance := float32(1e-8)
	for _, c := range m.gaussians {
		variance += c.weight * ((c.mean-mean)*(c.mean-mean) + c.variance)
	}
	for k, score := range m.spikes {
		variance += m.points[k] * (score - mean) * (score - mean)
	}
	return mean, sqrt(variance)
}

func (m *mixture) normalise() {
	var sum float32
	for _, c := range m.gaussians {
		sum += c.weight
	}
	for _, chance := range m.points {
		sum += chance
	}
	for k := range m.gaussians {
		m.gaussians[k].weight /= sum
	}
	for k := range m.points {
		m.points[k] /= sum
	}
}

func (m *mixture) set(other *mixture) {
	m.gaussians, m.points, m.spikes = append(m.gaussians[:0], other.gaussians...), append(m.points[:0], other.points...), other.spikes
}

// A curve tabulates a number's statistic over its normal score.
type curve []float32

const curveReach, curveSteps = 4, 64 // for each unit of the score

// newCurve is nil for levels.
func newCurve(v *variable) (c curve) {
	if v.Scale == nil {
		return nil
	}
	for k := range 2*curveReach*curveSteps + 1 {
		c = append(c, v.statisticOf(0, v.Scale.Value(float64(k)/curveSteps-curveReach)))
	}
	return c
}

func (c curve) at(z float32) float32 {
	place := min(max((z+curveReach)*curveSteps, 0), float32(len(c))-1.001)
	k := int(place)
	return c[k] + (place-float32(k))*(c[k+1]-c[k])
}

// hermite has the nodes and weights of the five-point Gauss-Hermite rule for a standard normal.
var hermite = [][2]float32{{-2.85697, 0.011257}, {-1.355626, 0.222076}, {0, 0.533334}, {1.355626, 0.222076}, {2.85697, 0.011257}}

// mean is that of statistic k.
func (m *mixture) mean(v *variable, k int, f curve) (mean float32) {
	for _, c := range m.gaussians {
		if c.weight < 1e-5 {
			continue
		}
		deviation := sqrt(c.variance)
		for _, node := range hermite {
			mean += c.weight * node[1] * f.at(c.mean+deviation*node[0])
		}
	}
	for point, chance := range m.points {
		if f != nil {
			mean += chance * f.at(m.spikes[point])
		} else {
			mean += chance * v.statisticOfLevel(k, point)
		}
	}
	return mean
}

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
