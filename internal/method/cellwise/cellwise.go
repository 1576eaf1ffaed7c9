// Package cellwise is the default method. Each cell of a row is visible, noised
// or unknown, and one network predicts a distribution for every cell that is
// not visible. A noised cell's own value is folded in exactly, by Bayes' rule,
// so the network is a denoiser at finite noise and a conditional model at σ = ∞.
package cellwise

import (
	"cmp"
	"context"
	"encoding/json"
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

func fit(ctx context.Context, specs []encoded.Column, cells encoded.Cells, options method.Options) (method.Model, method.Training, error) {
	s := automatic(specs, cells, options)
	if err := method.Apply(options.Settings, &s); err != nil {
		return nil, method.Training{}, err
	}
	if err := s.check(); err != nil {
		return nil, method.Training{}, err
	}
	m := &model{config: config{Settings: s, Columns: describe(specs, cells, s)}, params: nn.Fresh(random.Key(options.Seed))}
	m.network = newNetwork(m.params, m.Columns, s)
	m.network.startAtMarginals()

	reveals := options.Sampler == "" || options.Sampler == "reveal"
	if reveals {
		options.Time -= time.Duration(tiltShare * float64(options.Time))
	}
	training, held, err := train.Fit(ctx, m.params, newTask(m.network, cells, options.Threads), cells.Len(), s.Plan, options)
	if err != nil {
		return nil, training, err
	}
	if m.Stretch = m.network.findStretch(cells.Select(held), options.Seed); reveals {
		err = m.network.calibrate(ctx, cells, training.Spent, options)
	} else if options.Sampler == "dmr" {
		m.DMR, err = m.passes().Search(ctx, specs, cells.Select(held), options)
	}
	return m, training, err
}

func load(specs []encoded.Column, state method.State) (method.Model, error) {
	m := &model{params: nn.Saved(state.Tensors)}
	if err := json.Unmarshal(state.Config, &m.config); err != nil {
		return nil, err
	}
	if len(m.Columns) != len(specs) {
		return nil, fmt.Errorf("the network has %d columns, and the schema %d", len(m.Columns), len(specs))
	}
	err := cmp.Or(m.Settings.check(), method.Within("stretch", m.Stretch, 1, mostStretch))
	for j, spec := range specs {
		m.Columns[j].spec = spec
		err = cmp.Or(err, m.Columns[j].check(len(specs)), m.Columns[j].checkTilt())
	}
	if err != nil {
		return nil, fmt.Errorf("%v", err) // a fault of the file, not of usage
	}
	m.network = newNetwork(m.params, m.Columns, m.Settings)
	m.network.copula, err = loadCopula(state.Tensors["copula"], len(m.network.sizes.guided))
	if err := cmp.Or(m.params.Err(), err); err != nil {
		return nil, err
	}
	m.params.Freeze()
	return m, nil
}

func (m *model) State() method.State {
	config, err := json.Marshal(m.config)
	if err != nil {
		panic(err) // every number in it is finite
	}
	tensors := m.params.Tensors()
	if m.network.copula.size > 0 {
		tensors["copula"] = m.network.copula.tensor()
	}
	return method.State{Config: config, Tensors: tensors}
}

func (m *model) Sampler(name string) method.Sampler {
	switch name {
	case "median":
		return newPointSampler(m.network, (*head).medians)
	case "mean":
		return newPointSampler(m.network, (*head).means)
	case "zero-start":
		return newZeroStart(m.network)
	case "reveal":
		return newGenerator(m.network)
	case "edm":
		return newFlowSampler(m.network)
	case "dmr":
		return m.passes().Sampler(m.DMR)
	}
	return newRevealer(m.network)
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
