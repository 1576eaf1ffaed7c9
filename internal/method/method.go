// Package method is the contract between the product and the models that it
// can train. Each model is a subpackage.
package method

import (
	"cmp"
	"context"
	"time"

	"github.com/impugen/impugen/internal/encoded"
)

// Method is one way to model a table.
type Method struct {
	Name string
	// Estimates and Generators name the samplers for imputation and for
	// generation. The first of each is the default. Estimates include "draw".
	Estimates, Generators []string
	// Fit trains on data, in which every column has at least one known value.
	Fit func(ctx context.Context, data encoded.Data, options Options) (Model, Training, error)
	// Load rebuilds a model. The state comes from a file, so it checks every size.
	Load func(columns []encoded.Column, state State) (Model, error)
}

// Effort is how much work a fit is worth.
type Effort int

// The efforts. The zero value is the default.
const (
	Default Effort = iota
	Fast
	Best
)

// Options steer a fit.
type Options struct {
	Seed    uint64
	Threads int // at least 1; never changes the result
	Effort  Effort
	Steps   int           // the most steps to plan for; 0 lets the method choose
	Time    time.Duration // if positive, Steps is chosen so that the fit ends this long after Began
	Began   time.Time     // zero for now
	// FewestSteps and MostSteps, if positive, bound that choice.
	FewestSteps, MostSteps int
	// Settings are the method's own. An unknown name is a usage error.
	Settings map[string]string
	// Named gives the place of each of the table's columns that is learned, for a setting that names one.
	Named map[string]int
	// Sampler names the sampler that the caller means to use, if it knows.
	// A method may prepare for it, as DMR does by searching for its p.
	Sampler string
	// Replicated says that replicas will be made, for multiple imputation.
	Replicated bool
	// OwnGapsOnly says that only the gaps of these rows will be filled, and Shareable that the model must hold no row.
	OwnGapsOnly, Shareable bool
	// People numbers the rows so that one person's have the same number. It is nil if each row is a person.
	People []int
	// Extremes is about how many rows' worth of a generated column will be pulled in from each end of its range.
	Extremes int
	// Mixed is set if the model will be part of a mixture. To weigh it, it is
	// given a model that lasts until it returns, and the rows which that has not seen.
	Mixed func(trial Model, unseen []int)
	// LeftOut, by column, is called by a method that can draw a row's cell as if it had not learned from that row.
	LeftOut  map[int]LeftOut
	Progress func(Progress) // may be nil
}

// EstimatesOnly reports whether the caller means to take medians or means, and to draw nothing.
func (o Options) EstimatesOnly() bool { return o.Sampler == "median" || o.Sampler == "mean" }

// A LeftOut is shown case i of a distribution, which is that of a known cell in a row of the data.
// The weight is greater where rows like this one often lack the cell, and counts the row's copies in a resample.
type LeftOut func(row int, weight float64, d *Distribution, i int)

// Adjusted is a [Predictive] model whose draws come from other distributions than its estimates do.
type Adjusted interface {
	DrawPredictor() Predictor
}

// Deadline is when a timed fit should end.
func (o Options) Deadline() time.Time { return cmp.Or(o.Began, time.Now()).Add(o.Time) }

// Progress is a moment in a fit.
type Progress struct {
	Step, Steps int // Steps may change as validation decides when to stop
	Loss        float64
}

// Training says how a fit went.
type Training struct {
	// Budget is the value of Options.Steps that repeats this fit.
	Budget int `json:"budget"`
	Steps  int `json:"steps"`
	// Spent also counts the steps whose weights were discarded.
	Spent      int `json:"spent,omitempty"`
	Parameters int `json:"parameters"`
	// Regressions counts those that are mixed into the network's predictions.
	Regressions int          `json:"regressions,omitempty"`
	Curve       []Checkpoint `json:"curve,omitempty"`
}

// Checkpoint is one point of a training curve.
type Checkpoint struct {
	Step       int     `json:"step"`
	Loss       float64 `json:"loss"`
	Validation float64 `json:"validation"`
}

// Model is a trained network. It is safe for concurrent use. It may also be [Predictive] or [Tunable].
type Model interface {
	// Sampler returns a new sampler, by a name that the Method lists.
	Sampler(name string) Sampler
	// Advice is what a user of that sampler should be told, or "".
	Advice(sampler string) string
	State() State
}

// Sampler fills cells. It serves one goroutine, runs on that goroutine alone,
// and keeps its buffers between calls.
type Sampler interface {
	// Fill gives a valid value to each unknown cell whose entry in wanted (laid
	// out like cells.Values) is true, and changes no other. Row i's result
	// depends on that row and keys[i] alone. There are at most BatchRows rows.
	Fill(cells encoded.Cells, wanted []bool, keys []uint64)
}
