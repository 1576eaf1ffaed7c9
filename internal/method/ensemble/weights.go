package ensemble

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
)

// mixtureWeights maximises the likelihood of some rows by the EM algorithm. Each row has every member's,
// and the prior counts as so many rows more for each member.
func mixtureWeights(likelihoods [][]float64, prior []float64) []float64 {
	weights := slices.Clone(prior)
	for range 40 {
		counts := slices.Clone(prior)
		for _, row := range likelihoods {
			total := floats.Dot(row, weights)
			for member, likelihood := range row {
				counts[member] += weights[member] * likelihood / total
			}
		}
		floats.ScaleTo(weights, 1/floats.Sum(counts), counts)
	}
	return weights
}

// bounded keeps one freak row from deciding the weights. It takes a value's chance under a member and under its column.
func bounded(chance, inColumn float64) float64 {
	const floor = 1e-3
	return max(chance/max(inColumn, 1e-300), 0) + floor
}

func (l *learner) emptyMixture(m *mixture) {
	m.gaussians, m.points = m.gaussians[:0], nn.Resized(m.points, l.classCount()-len(l.binMeans))
	clear(m.points)
}

func (l *learner) learnWeights() {
	var m mixture
	likelihoods := make([][]float64, len(l.rows))
	for i, value := range l.values {
		for member := range l.memberCount() {
			l.emptyMixture(&m)
			l.addMember(&m, member, 1, &l.estimates[i], &l.scratch)
			likelihoods[i] = append(likelihoods[i], bounded(m.likelihood(l.target, value)))
		}
	}
	prior := slices.Repeat([]float64{0.5}, l.memberCount())
	if len(l.classes) == 0 || !l.target.ordered() { // the logits have the forest already
		prior[forestMember] = 0
	}
	l.weights = convert[float32](mixtureWeights(likelihoods, prior))
}

// eachCase shows the network the inputs of some of the learner's rows, and visits its prediction of each one's target.
func (l *learner) eachCase(network method.Predictive, s *sample, rows []int, visit func(row int, d *method.Distribution, i int)) {
	shown := encoded.NewCells(len(rows), s.cells.Width)
	wanted := make([]bool, len(shown.Values))
	for k, row := range rows {
		for _, j := range l.columns {
			shown.Row(k)[j] = s.cells.Row(l.rows[row])[j]
		}
		wanted[k*shown.Width+l.Target] = true
	}
	predictor := network.Predictor()
	for b := range method.Batches(shown, wanted, 0, 0, shown.Len()) {
		predictor.Predict(b.Cells, b.Wanted, func(_ int, d *method.Distribution) {
			for i, row := range d.Rows {
				visit(rows[b.Start+row], d, i)
			}
		})
	}
}

// compare has, for each row that a network has not seen, the likelihoods of that network and of the regression.
func (l *learner) compare(network method.Predictive, s *sample, unseen []bool) (likelihoods [][]float64) {
	var rows []int
	for row, number := range l.rows {
		if unseen[number] {
			rows = append(rows, row)
		}
	}
	var m mixture
	l.eachCase(network, s, rows, func(row int, d *method.Distribution, i int) {
		value := l.values[row]
		m.start(d, i, 1)
		chance, inColumn := m.likelihood(l.target, value)
		chance += echoChance(d, i, value)
		l.emptyMixture(&m)
		l.addMembers(&m, 1, &l.estimates[row], &l.scratch)
		likelihoods = append(likelihoods, []float64{bounded(chance, inColumn), bounded(m.likelihood(l.target, value))})
	})
	return likelihoods
}

// echoChance is the weight of the network's spikes at a value, apart from atoms.
func echoChance(d *method.Distribution, i int, value float64) (chance float64) {
	if d.Scale == nil {
		return 0
	}
	for k := d.Gaussians + len(d.Scale.Atoms); k < d.Weights.Rows; k++ {
		if math.Abs(d.Spike(k, i)-value) <= d.Step/2 {
			chance += float64(d.Weight(k, i))
		}
	}
	return chance
}

// weighNetwork gives the network a weight in each column. Few rows are held out, so each is drawn to that of all columns together.
func weighNetwork(learners []*learner, likelihoods [][][]float64) {
	const priorRows = 20
	pooled := mixtureWeights(slices.Concat(likelihoods...), []float64{1, 1})
	floats.Scale(priorRows, pooled)
	for k, l := range learners {
		l.Network = float32(mixtureWeights(likelihoods[k], pooled)[0])
		if l.Normal != nil {
			l.Network *= 1 - l.Normal.Weight*chanceOfSecond(likelihoods[k])
		}
	}
}

// chanceOfSecond is the posterior chance that the second of two models is the true one. It is the simpler, and starts ahead.
func chanceOfSecond(likelihoods [][]float64) float32 {
	logOdds := 2.0
	for _, pair := range likelihoods {
		logOdds += math.Log(pair[1] / pair[0])
	}
	return float32(sigmoid(logOdds))
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
