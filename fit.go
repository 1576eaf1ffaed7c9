package impugen

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/table"
)

// Fit trains a model on a table, which may have gaps. It reads data once, and
// learns from a sample if there are over 500,000 rows, 10 million cells or 128 MiB.
func Fit(ctx context.Context, data table.Reader, options FitOptions) (_ *Model, err error) {
	defer fault.Recover(&err)
	plan, err := options.plan()
	if err := cmp.Or(err, kernel.Check()); err != nil {
		return nil, err
	}
	if options.Epsilon != 0 {
		return wrap(engine.FitPrivately(ctx, data, plan, options.privacy()))
	}
	return wrap(engine.Fit(ctx, data, plan))
}

// FitOptions steer [Fit].
type FitOptions struct {
	Columns ColumnOptions
	// Method is a name from [Methods].
	Method string
	// Effort is "fast", "default" or "best".
	Effort string
	// Steps, if positive, is the most training steps to plan for.
	Steps int
	// Time, if positive, is how long the fit may take, apart from any replicas. It alone makes a fit vary
	// between runs; [Training.Budget] gives the Steps that repeat it.
	Time time.Duration
	// Settings are the method's own, for experiments. Their names may change.
	Settings map[string]string

	// By names a column, such as a trial's arm, each of whose values gets a model of its own.
	By string
	// Formula is a regression in R's notation, such as "y ~ trt * x" or "Surv(time, dead) ~ age". Drawn fills and generated rows keep its coefficients.
	Formula string
	// Weights names a column of survey weights. Drawn fills and generated rows keep the weighted means, and the Formula is then a weighted one.
	Weights string

	// Sampler prepares the model for generating with that sampler, as "dmr" needs.
	Sampler string
	// Generate, if set, is checked before training starts, so that a condition that cannot hold fails at once.
	Generate *GenerateOptions
	// GenerateOnly says that the model will only generate with those options, and will not be saved. A private fit may then need no training.
	GenerateOnly bool
	// Impute, if set, is likewise checked against the table, so that a wrong Shift or Key fails at once.
	Impute *ImputeOptions
	// Estimate says that the model will only impute, with that estimate.
	// It then does not learn how gaps depend on other columns.
	Estimate string
	// OwnGapsOnly says that the model will only impute the very table that it
	// is fitted on. If that has no gap to fill, nothing is trained. The model cannot generate.
	OwnGapsOnly bool
	// Draws, if 2 or more, also fits a replica of the network to a bootstrap resample
	// for each of so many draws, up to 100. Draws then carry the model's own uncertainty.
	Draws int
	// Shareable keeps every value that fewer than five people have, and the fingerprints of rows, out
	// of the model, which then cannot impute with them either. It is not differential privacy.
	Shareable bool

	// Epsilon, if not 0, makes the model and all that it generates differentially private, for each row or, with
	// [ColumnOptions.Person], for each person. Read the table with the option Literal. Such a fit is shareable, and never repeats.
	// Delta defaults to 10⁻⁶. [Description.Privacy] is the ledger.
	Epsilon, Delta float64
	// RowsPerPerson caps the rows that a private fit uses of each person. If it is 0, some of the budget pays for a cap.
	RowsPerPerson int
	// Measuring, if set, is told what share of the privacy budget is spent, before training starts.
	Measuring func(spent float64)

	Seed uint64
	// Threads defaults to all cores.
	Threads int
	// Described, if set, is told what the columns were taken for, before training starts.
	Described func(*Description)
	// Progress, if set, is called as training goes on, from one goroutine at a time.
	Progress func(Progress)
}

// Progress is a moment in a fit. Steps may change as validation decides when to stop.
type Progress struct {
	Step, Steps int
	Loss        float64
}

// reportTo returns nil for nil.
func reportTo(progress func(Progress)) func(method.Progress) {
	if progress == nil {
		return nil
	}
	return func(p method.Progress) { progress(Progress(p)) }
}

// Check reports the options that are wrong whatever the table.
func (o FitOptions) Check() error {
	_, err := o.plan()
	return err
}

func (o FitOptions) design() engine.Design {
	return engine.Design{By: o.By, Formula: o.Formula, Weights: o.Weights}
}

var efforts = map[string]method.Effort{"": method.Default, "fast": method.Fast, "default": method.Default, "best": method.Best}

func (o FitOptions) plan() (plan engine.Plan, err error) {
	effort, known := efforts[o.Effort]
	plan = engine.Plan{
		Columns: engine.ColumnOptions(o.Columns),
		Design:  o.design(),
		Training: method.Options{
			Seed: o.Seed, Threads: engine.ThreadCount(o.Threads), Progress: reportTo(o.Progress),
			Effort: effort, Steps: o.Steps, Time: o.Time, Began: time.Now(), Settings: o.Settings, Replicated: o.Draws > 0,
		},
		ImputeOnly:   o.Estimate != "" || o.OwnGapsOnly,
		OwnGapsOnly:  o.OwnGapsOnly,
		GenerateOnly: o.GenerateOnly && o.Generate != nil,
		Shareable:    o.Shareable,
		Draws:        o.Draws,
		Generate:     (*engine.GenerateOptions)(o.Generate),
	}
	if o.Impute != nil {
		plan.Impute = new(o.Impute.forEngine())
	}
	if o.Described != nil {
		plan.Profiled = func(p *engine.Profile) { o.Described(describe(p)) }
	}
	plan.Method, err = engine.FindMethod(o.Method)
	switch {
	case err != nil:
	case !known:
		err = fault.Usagef("there is no effort %q; choose from fast, default, best", o.Effort)
	case o.Steps < 0 || o.Time < 0:
		err = fault.Usagef("steps and time cannot be negative")
	case o.Steps > 0 && o.Time > 0:
		err = fault.Usagef("give steps or a time, not both")
	case plan.ImputeOnly && o.Sampler != "":
		err = fault.Usagef("a model that only imputes takes no sampler")
	case o.OwnGapsOnly && o.Shareable:
		err = fault.Usagef("a model that only fills its own table cannot be shareable")
	case plan.ImputeOnly:
		plan.Training.Sampler, err = engine.FindEstimate(plan.Method, o.Estimate)
	case o.Sampler != "":
		plan.Training.Sampler, err = engine.FindSampler(plan.Method, o.Sampler)
	}
	if err == nil && o.Generate != nil {
		err = o.Generate.Check()
	}
	if err == nil && o.Impute != nil {
		err = o.Impute.Check()
	}
	return plan, cmp.Or(err, o.checkPrivacy(), checkDraws(o.Draws), plan.Columns.CheckGroups(), rule.CheckSyntax(rule.Declared, o.Columns.Rules))
}

// Method names a way to model a table, and its samplers.
type Method struct {
	Name string
	// Estimates are for imputation and Samplers for generation. The first of each is the default.
	Estimates, Samplers []string
}

// Methods lists the methods, the default first.
func Methods() (list []Method) {
	for _, m := range engine.Methods {
		list = append(list, Method{m.Name, slices.Clone(m.Estimates), slices.Clone(m.Generators)})
	}
	return list
}
