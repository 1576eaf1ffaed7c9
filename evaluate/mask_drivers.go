package evaluate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/metric"
	"github.com/impugen/impugen/internal/random"
)

func driverShare(rate float64) float64 {
	if rate <= 0.3 {
		return 0.3
	}
	return 0.1
}

// A driver is a column that decides where gaps fall. Its mean and deviation are the sample's.
type driver struct {
	c, levels       int
	mean, deviation float64
}

// A gapModel gives a cell's chance of being hidden: σ(Σ w·x + bias), over z-scored numbers and one-hot levels.
type gapModel struct {
	drivers []driver
	weights [][]float64 // by driver, then level
	bias    float64
}

// useDrivers picks the drivers, and makes the chance of every other column depend on them.
func (m *masker) useDrivers(sample *frame) error {
	stream := random.New(random.Key(m.options.Seed))
	rate, q := m.options.Rate, driverShare(m.options.Rate)
	picked := m.pickDrivers(stream, max(int(q*float64(len(m.columns))), 1))
	if len(picked) == 0 || len(m.columns) < 2 {
		return fault.WithHint(fmt.Errorf("%s needs two columns to mask, one of them of numbers, dates or categories that vary", m.options.Mechanism), "use mcar")
	}
	if m.options.Mechanism == MAR {
		rate /= 1 - q
	}
	var drivers []driver
	for _, j := range picked {
		c, _ := m.comparedIndex(j)
		mean, deviation := metric.Standard(sample.cells.Known(c))
		drivers = append(drivers, driver{c, m.suite.Columns[c].Levels, mean, deviation})
		m.result.Drivers = append(m.result.Drivers, m.sources[j].Name)
	}
	for k, column := range m.columns {
		switch {
		case !slices.Contains(picked, column.j):
			m.columns[k].chance = newGapModel(stream, drivers, sample, rate).chance
		case m.options.Mechanism == MAR:
			m.columns[k].chance = always(0)
		}
	}
	return nil
}

func (m *masker) pickDrivers(stream *random.Stream, count int) (picked []int) {
	for _, column := range m.columns {
		if m.sources[column.j].Modelled {
			picked = append(picked, column.j)
		}
	}
	stream.Shuffle(len(picked), func(a, b int) { picked[a], picked[b] = picked[b], picked[a] })
	return slices.Sorted(slices.Values(picked[:min(count, len(picked))]))
}

// newGapModel draws Gaussian weights. On the sample, its score has deviation 1 and its mean chance is rate.
func newGapModel(stream *random.Stream, drivers []driver, sample *frame, rate float64) *gapModel {
	g := &gapModel{drivers: drivers}
	for _, d := range drivers {
		weights := make([]float64, max(d.levels, 1))
		for k := range weights {
			weights[k] = stream.NormFloat64()
		}
		g.weights = append(g.weights, weights)
	}
	scores := make([]float64, sample.rows())
	for i := range scores {
		scores[i] = g.score(sample.cells.Row(i))
	}
	_, deviation := metric.Standard(scores)
	for _, weights := range g.weights {
		floats.Scale(1/deviation, weights)
	}
	floats.Scale(1/deviation, scores)
	g.bias = findBias(scores, rate)
	return g
}

// score takes nothing from a gap.
func (g *gapModel) score(row []float64) (sum float64) {
	for k, d := range g.drivers {
		x := row[d.c]
		switch {
		case math.IsNaN(x):
		case d.levels > 0:
			sum += g.weights[k][int(x)]
		default:
			sum += g.weights[k][0] * (x - d.mean) / d.deviation
		}
	}
	return sum
}

func (g *gapModel) chance(row []float64) float64 { return logistic(g.score(row) + g.bias) }

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// findBias bisects for the b at which the mean of σ(score + b) is rate.
func findBias(scores []float64, rate float64) float64 {
	low, high := -floats.Max(scores)-40, -floats.Min(scores)+40
	for range 32 {
		b, sum := (low+high)/2, 0.0
		for _, score := range scores {
			sum += logistic(score + b)
		}
		if sum < rate*float64(len(scores)) {
			low = b
		} else {
			high = b
		}
	}
	return low
}
