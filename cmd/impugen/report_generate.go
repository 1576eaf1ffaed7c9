package main

import (
	"context"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/store"
)

type generateReport struct {
	outputReport
	real *table.Table
}

var errReportNeedsData = fault.WithHint(
	fault.Usagef("--report compares with real rows, which a model does not hold"),
	"generate without it, then run impugen evaluate synthetic FILE --real DATA --report FILE.html")

// fitSource keeps the source's rows if there is to be a report.
func (c *generateCommand) fitSource(ctx context.Context, name string, options impugen.FitOptions) (_ *impugen.Model, err error) {
	if !c.report.wanted() {
		return c.fitOn(ctx, name, c.tables, options)
	}
	if c.report.real, err = c.readTable(ctx, name, c.tables.Options); err != nil {
		return nil, err
	}
	in := input{name: store.Display(name)}
	model, err := c.fit(ctx, c.report.real.Reader(), options)
	return model, in.blame(err)
}

func (c *generateCommand) writeReport(ctx context.Context, fitting impugen.FitOptions) error {
	if !c.report.wanted() {
		return nil
	}
	columns, err := c.report.columnsOf(c.report.real)
	if err != nil {
		return err
	}
	options := evaluate.SyntheticOptions{Options: c.evaluateOptions(columns)}
	fitting.Columns = columns
	if options.Trial, err = c.trial(ctx, fitting, options.Options); err != nil {
		return err
	}
	result, err := evaluate.Synthetic(ctx, &c.report.output.Table, c.report.real, options)
	if err != nil {
		return err
	}
	note := "The scores that need a holdout are those of a second model, fitted in the same way without a tenth of the people."
	if options.Trial == nil {
		note = "The source has under 100 rows, which is too few to hold any out."
	}
	return c.report.finish(c.app, result, result.Verdict, c.tables.output, note)
}

// trial generates from a second model, since the first has seen every row. It is nil for a short table.
func (c *generateCommand) trial(ctx context.Context, fitting impugen.FitOptions, options evaluate.Options) (*evaluate.Trial, error) {
	kept, holdout, err := evaluate.HoldOut(c.report.real, options)
	if err != nil || holdout == nil {
		return nil, err
	}
	c.notef("fitting again without %s, to measure privacy for the report", english.Plural(len(holdout.Rows), "row", ""))
	meter := c.newMeter("fitting")
	fitting.Progress = meter.showFit
	model, err := impugen.Fit(ctx, kept.Reader(), fitting)
	meter.clear()
	if err != nil {
		return nil, err
	}
	trial := &evaluate.Trial{Synthetic: new(table.Table), Real: kept, Holdout: holdout}
	generating := c.options
	generating.Rows = len(c.report.output.Rows)
	_, err = model.Generate(ctx, trial.Synthetic, generating)
	return trial, err
}
