// Package impugen is the method of "ImpuGen: Unified Diffusion-Based Tabular
// Imputation and Generation via Task-Aligned Sampling Strategies": one
// conditional EDM denoiser, which imputes by zero-start and generates by DMR.
// Section numbers in comments are that paper's.
package impugen

import (
	"cmp"
	"context"
	"time"

	"github.com/impugen/impugen/internal/dmr"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/train"
)

// Method is the impugen method.
var Method = method.Method{
	Name:       "impugen",
	Estimates:  []string{"zero-start", "median", "mean", "draw"},
	Generators: []string{"dmr", "edm"},
	Fit:        fit,
	Load:       load,
}

// config is all of a model but its weights.
type config struct {
	Settings settings          `json:"settings"`
	Scales   []*marginal.Scale `json:"scales"`
	DMR      dmr.Choice        `json:"dmr"`
}

type model struct {
	config
	params  *nn.Params
	network *network
}

func (m *model) build(specs []encoded.Column, params *nn.Params) error {
	if err := m.Settings.check(); err != nil {
		return err
	}
	columns, err := paper.NewColumns(specs, m.Scales, m.Settings.Raw)
	if err == nil {
		m.params, m.network = params, newNetwork(params, columns, m.Settings)
	}
	return err
}

// searchShare is what the search for p may cost, as a share of the training.
const searchShare = 0.1

func fit(ctx context.Context, data encoded.Data, options method.Options) (method.Model, method.Training, error) {
	m := &model{config: config{Settings: automatic(data, options.Effort), Scales: paper.Scales(data)}}
	if err := method.Apply(options.Settings, &m.Settings); err != nil {
		return nil, method.Training{}, err
	}
	if err := m.build(data.Columns, nn.Fresh(random.Key(options.Seed))); err != nil {
		return nil, method.Training{}, err
	}
	plan := m.Settings.Plan
	var searchErr error
	if options.Sampler == "" || options.Sampler == "dmr" {
		options.Time -= time.Duration(searchShare / (1 + searchShare) * float64(options.Time))
		plan.Validated = func(held []int, steps int) {
			held = held[:min(len(held), m.searchRows(steps))]
			m.DMR, searchErr = m.passes().Search(ctx, data.Select(held), options)
			m.DMR.Searched = true // with no rows to compare, it keeps the single pass
		}
	}
	training, _, err := train.Fit(ctx, m.params, newTask(m.network, data), data, plan, options)
	return m, training, cmp.Or(err, searchErr)
}

// searchRows is how many validation rows the search can afford. Training costs
// about three forward passes a row, and each of ten candidates two a solver step.
func (m *model) searchRows(steps int) int {
	const fewest = 8
	budget := searchShare * 3 * float64(steps) * float64(m.Settings.Batch)
	return max(int(budget)/(10*2*m.Settings.SolverSteps), fewest)
}

func load(specs []encoded.Column, state method.State) (method.Model, error) {
	m := new(model)
	err := method.Restore(state, &m.config, func(params *nn.Params) error {
		if err := method.Within("p", m.DMR.P, 0, 1); err != nil {
			return err
		}
		return m.build(specs, params)
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *model) State() method.State { return method.Save(m.config, m.params) }

func (m *model) Sampler(name string) method.Sampler {
	switch name {
	case "zero-start":
		return newSampler(m.network, m.Settings.SolverSteps, fromZero)
	case "median":
		return m.network.columns.Median(m.singlePass(), m.Settings.Draws)
	case "mean":
		return m.network.columns.Mean(m.singlePass(), m.Settings.Draws)
	case "dmr":
		return m.passes().Sampler(m.DMR)
	}
	return m.singlePass()
}

func (m *model) singlePass() method.Sampler {
	return newSampler(m.network, m.Settings.SolverSteps, fromNoise)
}

// passes are those of algorithm 2: two of half the steps cost as much as a single one.
func (m *model) passes() dmr.Passes {
	half := func() method.Sampler { return newSampler(m.network, m.Settings.SolverSteps/2, fromNoise) }
	return dmr.Passes{Half: half, Single: m.singlePass}
}

func (m *model) Advice(sampler string) string {
	switch {
	case m.Settings.literal():
		return "this model was fitted with loss=literal, which teaches it to copy its input, so its values are for comparison only"
	case sampler == "dmr":
		return m.DMR.Advice()
	}
	return ""
}
