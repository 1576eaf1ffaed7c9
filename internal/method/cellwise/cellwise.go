// Package cellwise is the default method. Each cell of a row is visible, noised
// or unknown, and one network predicts a distribution for every cell that is
// not visible. A noised cell's own value is folded in exactly, by Bayes' rule,
// so the network is a denoiser at finite noise and a conditional model at σ = ∞.
//
// A training step goes through masks.go, inputs.go, network.go, head.go and loss.go, in that order, and
// band.go splits its rows among threads.
// The default samplers stay at σ = ∞, and are in sampler.go and reveal.go. New rows share their first passes,
// through order.go, prefix.go and memo.go. Finite σ is in noise.go and flow.go.
package cellwise

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/impugen/impugen/internal/dmr"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/train"
)

// Method is the cellwise method.
var Method = method.Method{
	Name:       "cellwise",
	Estimates:  []string{"median", "mean", "zero-start", "draw"},
	Generators: []string{"reveal", "edm", "dmr"},
	Fit:        fit,
	Load:       load,
}

// config is all of a model but its weights.
type config struct {
	Settings settings   `json:"settings"`
	Columns  []column   `json:"columns"`
	DMR      dmr.Choice `json:"dmr"`
	Stretch  float64    `json:"stretch"` // of intervals
}

type model struct {
	config
	params  *nn.Params
	network *network
}

var (
	_ method.Predictive = (*model)(nil)
	_ method.Tunable    = (*model)(nil)
)

func fit(ctx context.Context, data encoded.Data, options method.Options) (method.Model, method.Training, error) {
	s := automatic(data, options)
	if err := method.Apply(options.Settings, &s); err != nil {
		return nil, method.Training{}, err
	}
	if err := s.check(); err != nil {
		return nil, method.Training{}, err
	}
	m := &model{config: config{Settings: s, Columns: describe(data, s, options.Threads), Stretch: 1}, params: nn.Fresh(random.Key(options.Seed))}
	m.network = newNetwork(m.params, m.Columns, s)
	m.network.startAtMarginals()

	var searchErr error
	if options.Mixed != nil {
		s.Validated = func(held []int, _ int) { options.Mixed(m, held) }
	} else if options.Sampler == "dmr" {
		s.Validated = func(held []int, _ int) { m.DMR, searchErr = m.passes().Search(ctx, data.Select(held), options) }
	}
	reveals := options.Mixed == nil && (options.Sampler == "" || options.Sampler == "reveal")
	if reveals {
		options.Time -= time.Duration(tiltShare * float64(options.Time))
	}
	training, held, err := train.Fit(ctx, m.params, newTask(m.network, data, options.Threads), data, s.Plan, options)
	if err = cmp.Or(err, searchErr); err != nil {
		return nil, training, err
	}
	m.Stretch = m.network.findStretch(data.Cells.Select(held), options)
	if reveals {
		err = m.network.calibrate(ctx, data, training.Spent, options)
	}
	return m, training, err
}

func load(specs []encoded.Column, state method.State) (method.Model, error) {
	m := new(model)
	err := method.Restore(state, &m.config, func(params *nn.Params) (err error) {
		if err := m.check(specs); err != nil {
			return err
		}
		m.params = params
		m.network = newNetwork(params, m.Columns, m.Settings)
		m.network.copula, err = loadCopula(state.Tensors["copula"], len(m.network.sizes.inCopula))
		return err
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// check gives a config from a file its columns, and reports whether it is safe to use with them.
func (c *config) check(specs []encoded.Column) error {
	if len(c.Columns) != len(specs) {
		return fmt.Errorf("the network has %d columns, and the schema %d", len(c.Columns), len(specs))
	}
	err := cmp.Or(c.Settings.check(), method.Within("stretch", c.Stretch, 1, mostStretch))
	for j, spec := range specs {
		c.Columns[j].Column = spec
		err = cmp.Or(err, c.Columns[j].check(len(specs)), c.Columns[j].checkTilt())
	}
	return err
}

func (m *model) State() method.State {
	state := method.Save(m.config, m.params)
	if m.network.copula.size > 0 {
		state.Tensors["copula"] = m.network.copula.tensor()
	}
	return state
}

func (m *model) Predictor() method.Predictor { return newPredictor(m.network, m.Stretch) }

func (m *model) Sampler(name string) method.Sampler {
	switch name {
	case "median":
		return method.Median(m.Predictor())
	case "mean":
		return method.Mean(m.Predictor())
	case "zero-start":
		return newZeroStart(m.network)
	case "reveal":
		return newGenerator(m.network)
	case "edm":
		return newFlowSampler(m.network)
	case "dmr":
		return m.passes().Sampler(m.DMR)
	}
	return newDrawer(m.network)
}

func (m *model) passes() dmr.Passes {
	pass := func() method.Sampler { return newFlowSampler(m.network) }
	return dmr.Passes{Half: pass, Single: pass}
}

func (m *model) Advice(sampler string) string {
	if sampler == "dmr" {
		return m.DMR.Advice()
	}
	return ""
}
