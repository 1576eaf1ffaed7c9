// Package ensemble mixes regressions into a network's predictions. On a small table a network stops early, shrunken and
// nearly linear, and which kind of model does best differs from column to column.
//
// Each column has two regressions. One reads all the other columns, and fills gaps. One, in the chain, reads
// those before it, and generates rows. The files follow a regression from its inputs to a drawn value:
//
//	features.go, inputs.go     a row's features; gaussian.go stands in for the unknown ones
//	regression.go, learn.go    the members: ridge.go, interactions.go, kernel.go and forests.go
//	blend.go                   their weighted sum
//	mixture.go, weights.go     one distribution of the blend, a quantile forest and the network
//	normal.go                  the linear model that takes their place where it is true
//	adjust.go, tilt.go         what keeps effects whole in draws; propensity.go weighs its rows
//	sampler.go                 estimates and draws; left_out.go shows the draws of known cells
package ensemble

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
)

// A Network is what the method that Around takes must fit.
type Network interface {
	method.Predictive
	method.Tunable
}

// Around returns a method that mixes regressions into the median, mean, draw and reveal samplers of another.
// It keeps that method's name, and opens its models.
func Around(inner method.Method) method.Method {
	outer := inner
	outer.Fit = func(ctx context.Context, data encoded.Data, options method.Options) (method.Model, method.Training, error) {
		return fit(ctx, inner, data, options)
	}
	outer.Load = func(columns []encoded.Column, state method.State) (method.Model, error) {
		return load(inner, columns, state)
	}
	return outer
}

// Past these limits the regressions would cost more than the network.
const (
	maxRows    = 12_000
	quickRows  = 2000 // take the place of those at the fast effort, where estimates need only a small network
	maxCells   = 120_000
	maxColumns = 64
	maxScores  = 128
	maxLevels  = 48 // of a target with no order, and of an input's indicators
)

// config is all of a model that is not its network or a tensor.
type config struct {
	// Order lists every column, in the order of a row's draws.
	Order []int `json:"order"`
	// These are by column, and nil where the network predicts alone. A model for filling has no Chain.
	Full  []*regression `json:"full"`
	Chain []*regression `json:"chain,omitempty"`
	// Tensors counts the ensemble's own in a file, since a regression may lack some.
	Tensors int `json:"tensors"`
}

type model struct {
	config
	*variables
	gaussian gaussian
	network  Network
}

var _ Network = (*model)(nil)

// setting turns the regressions on or off, whatever the table's size. It is also their key in a config.
const setting = "ensemble"

func fit(ctx context.Context, inner method.Method, data encoded.Data, options method.Options) (method.Model, method.Training, error) {
	var settings struct {
		Ensemble bool `json:"ensemble"`
	}
	settings.Ensemble = isWorthMixing(data, options)
	value, insisted := options.Settings[setting]
	if insisted {
		if err := method.Apply(map[string]string{setting: value}, &settings); err != nil {
			return nil, method.Training{}, err
		}
		options.Settings = maps.Clone(options.Settings)
		delete(options.Settings, setting)
	}
	if !settings.Ensemble || !isMixed(options.Sampler) || len(data.Columns) > maxScores || data.Cells.Len() < leastRows {
		return inner.Fit(ctx, data, options)
	}
	targets, chained := targetsOf(data, options), []int(nil)
	if options.Sampler == "" || options.Sampler == "reveal" {
		chained = targets
	}
	tiers := tiersOf(data, len(targets), len(chained), options, insisted)
	options, err := leaveTime(ctx, options, tiers, len(targets))
	if err != nil {
		return nil, method.Training{}, err
	}
	if cmp.Or(options.Steps, options.MostSteps, math.MaxInt) < tiers[0].steps {
		return inner.Fit(ctx, data, options)
	}
	progress := &progress{report: options.Progress, regressions: len(targets) + len(chained)}
	f := &fitter{ctx: ctx, model: new(model), options: options, unseen: make([]bool, data.Cells.Len()), done: progress.finishRegression}
	var trialErr error
	options.Progress = progress.ofNetwork
	options.Mixed = func(trial method.Model, held []int) {
		trial, trialErr = inner.Load(data.Columns, trial.State())
		f.trial, _ = trial.(Network)
		for _, row := range held {
			f.unseen[row] = true
		}
	}
	network, training, err := inner.Fit(ctx, data, options)
	if err = cmp.Or(err, trialErr); err != nil {
		return nil, training, err
	}
	f.network = network.(Network)
	f.variables = newVariables(f.network, len(data.Columns))
	f.sample = newSample(f.variables, data.Cells, slices.Repeat([]float64{1}, data.Cells.Len()), paidFor(tiers, training.Budget))
	f.sample.foldByUnit(data.Units)
	f.gaussian = f.sample.gaussian
	forDraws := f.sample.forDraws()
	if options.Sampler == "reveal" {
		f.sample.size = forDraws
	}
	err = f.fitFull(targets)
	if err == nil && chained != nil {
		f.sample.size = forDraws
		err = f.fitChain(chained)
	}
	for _, r := range slices.Concat(f.Full, f.Chain) {
		if r != nil {
			training.Regressions++
		}
	}
	return f.model, training, err
}

func isWorthMixing(data encoded.Data, options method.Options) bool {
	rows, most := data.Cells.Len(), maxRows
	if options.Effort == method.Fast && options.EstimatesOnly() {
		most = quickRows
	}
	return rows <= most && rows*data.Predicted() <= maxCells && len(data.Columns) <= maxColumns
}

// isMixed reports whether a sampler, or "" for any, reads the regressions.
func isMixed(sampler string) bool {
	return slices.Contains([]string{"", "median", "mean", "draw", "reveal"}, sampler)
}

func targetsOf(data encoded.Data, options method.Options) (targets []int) {
	for j, c := range data.Columns {
		neverFilled := options.OwnGapsOnly && len(data.Cells.Known(j)) == data.Cells.Len()
		if c.Role == encoded.Value && !neverFilled {
			targets = append(targets, j)
		}
	}
	return targets
}

func sizeFor(effort method.Effort) size {
	switch effort {
	case method.Fast:
		return size{trees: 16}
	case method.Best:
		return size{trees: 128, centreCount: 256}
	}
	return size{trees: 48, centreCount: 96}
}

// forDraws is smaller, since a draw gains little from a finer estimate, and there may be millions.
func (s size) forDraws() size { return size{trees: s.trees * 3 / 8, centreCount: s.centreCount / 2} }

func (m *model) Predictor() method.Predictor { return m.newPredictor(m.Full, false) }

func (m *model) Sampler(name string) method.Sampler {
	switch name {
	case "median":
		return method.Median(m.Predictor())
	case "mean":
		return method.Mean(m.Predictor())
	case "draw":
		return m.newDrawer(nil)
	case "reveal":
		return m.newDrawer(m.Chain)
	}
	return m.network.Sampler(name)
}

func (m *model) Advice(sampler string) string { return m.network.Advice(sampler) }
