package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table/store"
)

// runDatabase gets a source or a model.
func (c *generateCommand) runDatabase(command *cobra.Command, name string, source store.Database, model *impugen.DatabaseModel) (err error) {
	ctx, meter := command.Context(), &stageMeter{console: c.console}
	c.pickSeed()
	options := impugen.DatabaseGenerateOptions{
		Scale: c.tables.scale, Sampler: c.options.Sampler, NoProtection: c.options.NoProtection, Seed: c.seed, Threads: c.threads, Progress: meter.update,
	}
	if err := cmp.Or(options.Check(), refuseZero(command, "scale")); err != nil {
		return err
	}
	c.fitting.Sampler = cmp.Or(c.options.Sampler, "auto")
	fit, err := c.fitOptions(command, &c.fitting, &c.tables)
	files := []string{name, c.tables.output, c.modelName, c.fitting.columns.SchemaName}
	defer c.report.abort()
	defer c.summary.abort()
	if err := cmp.Or(err, refuseToReplace(c.tables.output, files[2:]...), c.report.start(c.app, files...), c.summary.start(c.app, append(files, c.report.name)...)); err != nil {
		return err
	}
	c.tables.Input = name
	sink, err := c.createDatabase(ctx, c.tables)
	if err != nil {
		return err
	}
	defer sink.Abort()
	check := func(d *impugen.DatabaseDescription) error {
		return cmp.Or(d.CheckScale(c.tables.scale), sink.Check(d.Catalog))
	}
	if model == nil {
		model, err = c.fitDatabase(ctx, source, fit, check)
	} else {
		err = check(model.Describe())
	}
	if err != nil {
		return err
	}
	summary, err := model.Generate(ctx, sink, options)
	meter.clear()
	if err != nil {
		return err
	}
	if err := c.commitDatabase(sink); err != nil {
		return err
	}
	c.tellDatabaseGenerated(summary)
	if err := c.summary.writeDatabase(c.app, summary, model.Describe()); err != nil || !c.report.wanted() {
		return err
	}
	result, err := c.compareDatabases(ctx, c.tables.output, name, c.tables.Options, fit.Columns)
	if err == nil {
		err = c.report.write(result, c.tables.output)
	}
	if err != nil {
		return fmt.Errorf("the database is written, but not the report: %w", err)
	}
	c.notef("wrote %s: %s", c.report.name, result.Verdict)
	return nil
}

func (c *imputeCommand) runDatabase(command *cobra.Command, name string, source store.Database, model *impugen.DatabaseModel) error {
	ctx, meter := command.Context(), &stageMeter{console: c.console}
	if c.report.wanted() {
		return fault.WithHint(fault.Usagef("a report on fills is of one table"), "%v takes one", fault.Table)
	}
	if c.options.Estimate == "draw" {
		c.pickSeed()
	}
	c.fitting.Estimate = c.options.Estimate
	fit, err := c.fitOptions(command, &c.fitting, &c.tables)
	files := []string{name, c.tables.output, c.modelName, c.fitting.columns.SchemaName}
	defer c.summary.abort()
	if err := cmp.Or(err, refuseToReplace(c.tables.output, files[2:]...), c.summary.start(c.app, files...)); err != nil {
		return err
	}
	c.tables.Input, c.tables.SameRows = name, true
	sink, err := c.createDatabase(ctx, c.tables)
	if err != nil {
		return err
	}
	defer sink.Abort()
	var summary *impugen.DatabaseSummary
	options := impugen.DatabaseImputeOptions{Estimate: fit.Estimate, FillInapplicable: c.options.FillInapplicable, Seed: c.seed, Threads: c.threads, Progress: meter.update}
	if model == nil {
		check := func(d *impugen.DatabaseDescription) error { return sink.Check(d.Catalog) }
		summary, err = impugen.ImputeDatabase(ctx, sink, source, c.databaseOptions(source, fit, meter, check), options)
	} else {
		summary, err = model.Impute(ctx, sink, source, options)
	}
	meter.clear()
	if err != nil {
		return err
	}
	if err := c.commitDatabase(sink); err != nil {
		return err
	}
	c.tellDatabaseImputed(summary)
	return c.summary.writeDatabase(c.app, summary, nil)
}

func (c *inspectCommand) runDatabase(command *cobra.Command, name string, source store.Database, model *impugen.DatabaseModel) (err error) {
	var d *impugen.DatabaseDescription
	if model != nil {
		d = model.Describe()
	} else {
		d, err = c.inspectDatabase(command.Context(), source)
	}
	if err != nil {
		return err
	}
	if c.schemaOut != "" {
		if err := c.writeSchema(d.Plan, name); err != nil || c.schemaOut == "-" {
			return err
		}
	}
	if c.json {
		return writeJSON(c.stdout, d)
	}
	_, err = io.WriteString(c.stdout, formatDatabase(d))
	return err
}

func (c *inspectCommand) inspectDatabase(ctx context.Context, source store.Database) (*impugen.DatabaseDescription, error) {
	columns, err := c.columns.options(&c.tables)
	if err != nil {
		return nil, err
	}
	meter := &stageMeter{console: c.console}
	d, err := impugen.InspectDatabase(ctx, source, impugen.DatabaseOptions{Fit: impugen.FitOptions{Columns: columns, Seed: c.seed}, Progress: meter.update})
	meter.clear()
	c.tellTexts("", source.Notes())
	return d, err
}

// compareDatabases opens both by name.
func (a *app) compareDatabases(ctx context.Context, synthetic, real string, options store.Options, columns impugen.ColumnOptions) (*evaluate.DatabaseResult, error) {
	options.Whole = true
	if a.served != nil {
		options.Memory = a.served.memory
	}
	var sides [2]store.Database
	for k, name := range []string{synthetic, real} {
		side, err := store.OpenDatabase(ctx, name, options)
		if err != nil {
			return nil, err
		}
		defer side.Close()
		sides[k] = side
	}
	meter := &stageMeter{console: a.console}
	defer meter.clear()
	return evaluate.Database(ctx, sides[0], sides[1], evaluate.DatabaseOptions{Options: a.evaluateOptions(columns), Progress: meter.update})
}

// evaluateDatabase takes the place of an evaluation of one table, with its flags.
func evaluateDatabase(e *evaluation[*evaluate.SyntheticResult]) *evaluation[*evaluate.DatabaseResult] {
	whole := &evaluation[*evaluate.DatabaseResult]{app: e.app, baseFlag: e.baseFlag, base: e.base, json: e.json, failOn: e.failOn, report: e.report, columns: e.columns}
	whole.judge = func(ctx context.Context, judged string, options evaluate.Options) (*evaluate.DatabaseResult, error) {
		return e.compareDatabases(ctx, judged, e.base, e.tables.Options, options.Columns)
	}
	return whole
}
