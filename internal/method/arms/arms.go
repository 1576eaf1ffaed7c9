package arms

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
)

// Around returns a method that fits another to each arm.
func (d *Division) Around(inner method.Method) method.Method {
	outer := inner
	outer.Fit = func(ctx context.Context, data encoded.Data, options method.Options) (method.Model, method.Training, error) {
		return d.fit(ctx, inner, data, options)
	}
	outer.Load = func(columns []encoded.Column, state method.State) (method.Model, error) {
		return d.load(inner, columns, state)
	}
	return outer
}

type model struct {
	*Division
	parts []part
}

// A part is the model of one arm, or the pooled one.
type part struct {
	Config   json.RawMessage `json:"config"`
	Training method.Training `json:"training"`

	model method.Model
}

// An exactModel is one whose parts are [method.Predictive] and [method.Tunable], and so is both too.
type exactModel struct{ model }

var (
	_ method.Predictive = (*exactModel)(nil)
	_ method.Tunable    = (*exactModel)(nil)
)

func (d *Division) join(parts []part) method.Model {
	_, isPredictive := parts[0].model.(method.Predictive)
	_, isTunable := parts[0].model.(method.Tunable)
	if isPredictive && isTunable {
		return &exactModel{model{d, parts}}
	}
	return &model{d, parts}
}

// fit shares a time out by the first model, whose steps the others repeat.
func (d *Division) fit(ctx context.Context, inner method.Method, data encoded.Data, options method.Options) (method.Model, method.Training, error) {
	var all method.Training
	parts := make([]part, d.models())
	options.Time /= time.Duration(len(parts))
	for k := range parts {
		own, rows := d.dataOf(k, data)
		fitted, training, err := inner.Fit(ctx, own, d.optionsOf(k, options, rows, data.Cells.Len()))
		if err != nil {
			return nil, all, err
		}
		if options.Time > 0 {
			options.Time, options.Steps = 0, training.Budget
		}
		if training.Steps >= all.Steps {
			all.Steps, all.Spent, all.Curve = training.Steps, training.Spent, training.Curve
		}
		all.Budget = max(all.Budget, training.Budget)
		all.Parameters += training.Parameters
		all.Regressions += training.Regressions
		training.Curve = nil
		parts[k] = part{Training: training, model: fitted}
	}
	return d.join(parts), all, nil
}

// optionsOf are those of model k, which has these rows of so many, or all if they are nil.
func (d *Division) optionsOf(k int, all method.Options, rows []int, total int) method.Options {
	own := all
	own.Seed = random.Key(all.Seed, armStream, uint64(k))
	if all.Progress != nil {
		own.Progress = func(p method.Progress) {
			all.Progress(method.Progress{Step: k*p.Steps + p.Step, Steps: d.models() * p.Steps, Loss: p.Loss})
		}
	}
	if rows == nil {
		return own
	}
	own.Extremes = (all.Extremes*len(rows) + total/2) / total
	if all.People != nil {
		own.People = make([]int, len(rows))
		for i, row := range rows {
			own.People[i] = all.People[row]
		}
	}
	return own
}

const armStream = 0x61726d73 // apart from the small numbers that name a model's own streams

// Replicator resamples each arm by itself, as a trial's rows were drawn. An arm that the data all but lack keeps its model.
func (m *exactModel) Replicator(data encoded.Data, _ method.Training) method.Replicate {
	owns, replicates := make([]encoded.Data, len(m.parts)), make([]method.Replicate, len(m.parts))
	for k, p := range m.parts {
		owns[k], _ = m.dataOf(k, data)
		replicates[k] = p.model.(method.Tunable).Replicator(owns[k], p.Training)
	}
	return func(ctx context.Context, _ []int, options method.Options) (_ method.Model, err error) {
		parts := append([]part(nil), m.parts...)
		for k := range parts {
			if owns[k].Cells.Len() < LeastRows/2 {
				continue
			}
			own := m.optionsOf(k, options, nil, 0)
			parts[k].model, err = replicates[k](ctx, method.Resample(owns[k], own.Seed), own)
			if err != nil {
				return nil, err
			}
		}
		return m.join(parts), nil
	}
}

func (m *model) Advice(sampler string) (advice string) {
	for _, p := range m.parts {
		advice = cmp.Or(advice, p.model.Advice(sampler))
	}
	return advice
}

func prefix(k int) string { return fmt.Sprintf("arm%d.", k+1) }

func (m *model) State() method.State {
	parts, tensors := append([]part(nil), m.parts...), map[string]encoded.Tensor{}
	for k := range parts {
		state := parts[k].model.State()
		parts[k].Config = state.Config
		for name, tensor := range state.Tensors {
			tensors[prefix(k)+name] = tensor
		}
	}
	config, err := json.Marshal(parts)
	if err != nil {
		panic(err) // every number in a config is finite
	}
	return method.State{Config: config, Tensors: tensors}
}

func (d *Division) load(inner method.Method, columns []encoded.Column, state method.State) (_ method.Model, err error) {
	var parts []part
	if json.Unmarshal(state.Config, &parts) != nil || len(parts) != d.models() {
		return nil, errDamaged
	}
	for k := range parts {
		own := method.State{Config: parts[k].Config, Tensors: map[string]encoded.Tensor{}}
		for name, tensor := range state.Tensors {
			if rest, ok := strings.CutPrefix(name, prefix(k)); ok {
				own.Tensors[rest] = tensor
			}
		}
		parts[k].model, err = inner.Load(d.columnsOf(k, columns), own)
		if err != nil {
			return nil, err
		}
	}
	return d.join(parts), nil
}
