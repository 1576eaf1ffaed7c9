package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/store"
	"github.com/impugen/impugen/table"
)

// A report holds out a tenth of the rows, unless that would be too few to tell anything.
const minHoldout, maxHoldout = 10, 5000

type generateReport struct {
	outputReport
	real, holdout *table.Table
}

var errReportNeedsData = fault.WithHint(
	fault.Usagef("--report compares with real rows, which a model does not hold"),
	"generate without it, then run impugen evaluate synthetic FILE --real DATA --report FILE.html")

// fitSource leaves a holdout out of the fit if there is to be a report, which
// can then judge the very rows that the user gets.
func (c *generateCommand) fitSource(ctx context.Context, name string, options impugen.FitOptions) (*impugen.Model, error) {
	if !c.report.wanted() {
		return c.fitOn(ctx, name, c.tables, options)
	}
	data, err := c.readTable(ctx, name, c.tables.Options)
	if err != nil {
		return nil, err
	}
	in := input{name: store.Display(name)}
	// A bad cell must be found now, while the rows have the file's numbers.
	if _, err := impugen.Inspect(ctx, data.Reader(), impugen.InspectOptions{Columns: options.Columns, Seed: c.seed}); err != nil {
		return nil, in.blame(err)
	}
	c.options.Rows = cmp.Or(c.options.Rows, len(data.Rows))
	if c.report.real, c.report.holdout = holdOut(data, c.seed); c.report.holdout != nil {
		c.notef("holding %s out of the fit, for the report", english.Plural(len(c.report.holdout.Rows), "row", ""))
	}
	model, err := c.fit(ctx, c.report.real.Reader(), options)
	return model, in.blame(err)
}

// holdOut keeps the rows' order on both sides.
func holdOut(data *table.Table, seed uint64) (kept, holdout *table.Table) {
	size := min(len(data.Rows)/10, maxHoldout)
	if size < minHoldout {
		return data, nil
	}
	kept, holdout = &table.Table{Columns: data.Columns, Dialect: data.Dialect}, &table.Table{Columns: data.Columns, Dialect: data.Dialect}
	for i, rank := range random.New(seed).Perm(len(data.Rows)) {
		if rank < size {
			holdout.Rows = append(holdout.Rows, data.Rows[i])
		} else {
			kept.Rows = append(kept.Rows, data.Rows[i])
		}
	}
	return kept, holdout
}

func (c *generateCommand) writeReport(ctx context.Context) error {
	if !c.report.wanted() {
		return nil
	}
	columns, err := c.report.columnsOf(c.report.real)
	if err != nil {
		return err
	}
	options := evaluate.SyntheticOptions{Options: c.evaluateOptions(columns), Holdout: c.report.holdout}
	result, err := evaluate.Synthetic(ctx, &c.report.output.Table, c.report.real, options)
	if err != nil {
		return err
	}
	note := "The holdout is a random part of the source that the model never saw."
	if options.Holdout == nil {
		note = fmt.Sprintf("The source has under %d rows, which is too few to hold any out.", 10*minHoldout)
	}
	return c.report.finish(c.app, result, result.Verdict, c.tables.output, note)
}
