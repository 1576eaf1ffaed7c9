package evaluate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/metric"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// Mechanism is how cells come to be missing.
type Mechanism string

// The mechanisms.
const (
	MCAR Mechanism = "mcar" // by pure chance
	MAR  Mechanism = "mar"  // depending on columns that stay complete
	MNAR Mechanism = "mnar" // depending on columns that get gaps too
)

// MaskOptions steer Mask.
type MaskOptions struct {
	Options
	Mechanism Mechanism // MCAR if empty
	Rate      float64   // the share of cells to hide
	// Keep names columns that get no new gaps, and play no part.
	Keep []string
}

// Masked is a table with some cells hidden.
type Masked struct {
	Table  *table.Table
	Hidden int // cells that were not gaps already
	// Drivers name the columns that decided where gaps fell, under MAR and MNAR.
	Drivers []string
}

// Check reports a mechanism or rate that no table allows.
func (o MaskOptions) Check() error {
	switch {
	case !slices.Contains([]Mechanism{"", MCAR, MAR, MNAR}, o.Mechanism):
		return fault.Usagef("unknown mechanism %q: choose mcar, mar or mnar", o.Mechanism)
	case !(o.Rate >= 0 && o.Rate <= 1):
		return fault.Usagef("the rate is a share from 0 to 1, such as 0.3, not %v", o.Rate)
	case o.Mechanism == MAR && o.Rate > 1-driverShare(o.Rate):
		return fault.Usagef("mar keeps a tenth of the columns complete, so its rate is at most 0.9")
	}
	return nil
}

func driverShare(rate float64) float64 {
	if rate <= 0.3 {
		return 0.3
	}
	return 0.1
}

// Mask returns a copy of t in which some cells are blank. Every other cell,
// existing gaps included, is as it was.
func Mask(t *table.Table, options MaskOptions) (_ *Masked, err error) {
	defer fault.Recover(&err)
	if err := options.Check(); err != nil {
		return nil, err
	}
	m := masker{options: options, Stream: random.New(random.Key(options.Seed)), result: &Masked{Table: t.Clone()}}
	if m.reading, m.frame, err = newReading(options.input(t, "the table"), options.Options); err != nil {
		return nil, err
	}
	columns, err := m.maskable()
	if err != nil {
		return nil, err
	}
	if cmp.Or(options.Mechanism, MCAR) == MCAR {
		m.hideAtRandom(columns)
	} else if err := m.hideByDrivers(columns); err != nil {
		return nil, err
	}
	return m.result, nil
}

type masker struct {
	*reading
	*random.Stream
	options MaskOptions
	frame   *frame
	result  *Masked
}

func (m *masker) maskable() (columns []int, err error) {
	kept := make([]bool, len(m.sources))
	for _, name := range m.options.Keep {
		j, err := schema.Find(m.names(), name)
		if err != nil {
			return nil, fmt.Errorf("keep: %w", err)
		}
		kept[j] = true
	}
	for j, source := range m.sources {
		if !kept[j] && source.Kind != schema.Ignored && source.Kind != schema.Empty {
			columns = append(columns, j)
		}
	}
	return columns, nil
}

func (m *masker) hide(j int, probabilities []float64) {
	for i, p := range probabilities {
		if m.Float64() < p && !m.frame.isGap(i, j) {
			m.result.Table.Fill(i, j, "")
			m.result.Hidden++
		}
	}
}

func (m *masker) hideAtRandom(columns []int) {
	for _, j := range columns {
		m.hide(j, slices.Repeat([]float64{m.options.Rate}, m.frame.rows()))
	}
}

func (m *masker) hideByDrivers(columns []int) error {
	rate, q := m.options.Rate, driverShare(m.options.Rate)
	drivers := m.pickDrivers(columns, max(int(q*float64(len(columns))), 1))
	if len(drivers) == 0 || len(columns) < 2 {
		return fault.WithHint(fmt.Errorf("%s needs two columns to mask, one of them of numbers, dates or categories that vary", m.options.Mechanism), "use mcar")
	}
	if m.options.Mechanism == MAR {
		rate /= 1 - q
	}
	for _, j := range columns {
		if slices.Contains(drivers, j) {
			m.result.Drivers = append(m.result.Drivers, m.sources[j].Name)
		} else {
			m.hide(j, logistic(m.randomScore(drivers), rate))
		}
	}
	if m.options.Mechanism == MNAR {
		m.hideAtRandom(drivers)
	}
	return nil
}

func (m *masker) pickDrivers(columns []int, count int) []int {
	drivers := slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return !m.sources[j].Modelled })
	m.Shuffle(len(drivers), func(a, b int) { drivers[a], drivers[b] = drivers[b], drivers[a] })
	return drivers[:min(count, len(drivers))]
}

// randomScore puts Gaussian weights on z-scored numbers and one-hot levels, and
// scales their sum to deviation 1. A gap adds nothing.
func (m *masker) randomScore(drivers []int) []float64 {
	scores := make([]float64, m.frame.rows())
	for _, j := range drivers {
		c, _ := m.comparedIndex(j)
		levels := m.suite.Columns[c].Levels
		weights := make([]float64, max(levels, 1))
		for k := range weights {
			weights[k] = m.NormFloat64()
		}
		mean, deviation := metric.Standard(m.frame.cells.Known(c))
		for i, x := range metric.Column(m.frame.cells, c) {
			switch {
			case math.IsNaN(x):
			case levels > 0:
				scores[i] += weights[int(x)]
			default:
				scores[i] += weights[0] * (x - mean) / deviation
			}
		}
	}
	mean, deviation := metric.Standard(scores)
	floats.AddConst(-mean, scores)
	floats.Scale(1/deviation, scores)
	return scores
}

// logistic returns σ(score + b), with b found by bisection so that the mean is rate.
func logistic(scores []float64, rate float64) []float64 {
	p := make([]float64, len(scores))
	low, high := -floats.Max(scores)-40, -floats.Min(scores)+40
	for high-low > 1e-6 {
		b := (low + high) / 2
		for i, score := range scores {
			p[i] = 1 / (1 + math.Exp(-score-b))
		}
		if floats.Sum(p) < rate*float64(len(p)) {
			low = b
		} else {
			high = b
		}
	}
	return p
}
