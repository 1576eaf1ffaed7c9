// Package tabgenddpm is the method of "Diffusion Models for Tabular Data
// Imputation and Synthetic Data Generation" (arXiv 2407.02549). A transformer's
// encoder reads a row's visible cells, and its decoder denoises the hidden
// ones: numbers by Gaussian diffusion, and categories by multinomial diffusion.
package tabgenddpm

import (
	"context"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/train"
)

// Method is the tabgenddpm method.
var Method = method.Method{
	Name:       "tabgenddpm",
	Estimates:  []string{"median", "mean", "draw"},
	Generators: []string{"ddpm"},
	Fit:        fit,
	Load:       load,
}

// mostColumns keeps sampling within reach, since attention's cost is quadratic in them.
const mostColumns = 512

// config is all of a model but its weights.
type config struct {
	Settings settings          `json:"settings"`
	Scales   []*marginal.Scale `json:"scales"`
	LabelAt  int               `json:"label_at"` // the column that Settings.Label names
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
	if len(specs) > mostColumns {
		return paper.TooWide(mostColumns, "columns, counting one more for each that has gaps to imitate")
	}
	label := noLabel
	if m.Settings.Label != "" {
		label = m.LabelAt
		if label < 0 || label >= len(specs) {
			return fault.Usagef("setting label must name a column that is learned, and %q is none", m.Settings.Label)
		}
	}
	columns, err := paper.NewColumns(specs, m.Scales, m.Settings.Raw)
	if err == nil {
		m.params, m.network = params, newNetwork(params, columns, label, m.Settings)
	}
	return err
}

func fit(ctx context.Context, data encoded.Data, options method.Options) (method.Model, method.Training, error) {
	m := &model{config: config{Settings: automatic(data, options.Effort), Scales: paper.Scales(data)}}
	if err := method.Apply(options.Settings, &m.Settings); err != nil {
		return nil, method.Training{}, err
	}
	m.LabelAt = noLabel
	if at, ok := options.Named[m.Settings.Label]; ok {
		m.LabelAt = at
	}
	if err := m.build(data.Columns, nn.Fresh(random.Key(options.Seed))); err != nil {
		return nil, method.Training{}, err
	}
	training, _, err := train.Fit(ctx, m.params, newTask(m.network, data), data, m.Settings.Plan, options)
	return m, training, err
}

func load(specs []encoded.Column, state method.State) (method.Model, error) {
	m := new(model)
	err := method.Restore(state, &m.config, func(params *nn.Params) error { return m.build(specs, params) })
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *model) State() method.State { return method.Save(m.config, m.params) }

func (m *model) Sampler(name string) method.Sampler {
	draw := newSampler(m.network)
	switch name {
	case "median":
		return m.network.columns.Median(draw, m.Settings.Draws)
	case "mean":
		return m.network.columns.Mean(draw, m.Settings.Draws)
	}
	return draw
}

func (m *model) Advice(string) string {
	if !m.Settings.Masks {
		return "this model was fitted with masks=false, so it draws whole rows and ignores any cell that it is given but the label"
	}
	return ""
}
