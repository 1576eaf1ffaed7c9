package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

type imputeCommand struct {
	*app
	fitting   fitFlags
	tables    tableFlags
	modelName string
	estimate  string
	mark      bool
	report    imputeReport
}

func (a *app) imputeCommand() *cobra.Command {
	c := &imputeCommand{app: a}
	command := &cobra.Command{
		Use:   "impute DATA",
		Short: "Fill the gaps in a table, and change nothing else",
		Example: `  impugen impute data.csv -o filled.csv
  impugen impute new.csv --model model.impugen -o filled.csv`,
		Args: oneArgument("DATA"),
		RunE: c.run,
	}
	ownFlags.add(command, func(flags *pflag.FlagSet) {
		flags.StringVar(&c.modelName, "model", "", "use this model `file` (default: fit on DATA first)")
		flags.StringVar(&c.estimate, "estimate", "", "the `kind` of fill: "+choices(func(m impugen.Method) []string { return m.Estimates }))
		flags.BoolVar(&c.mark, "mark", false, "add a was-filled column for each column with gaps")
		c.report.add(flags)
	})
	c.fitting.add(command)
	c.tables.addReading(command)
	c.tables.addWriting(command)
	return command
}

func (c *imputeCommand) run(command *cobra.Command, args []string) error {
	ctx := command.Context()
	if c.estimate == "draw" {
		c.pickSeed()
	}
	c.fitting.Estimate, c.fitting.OwnGapsOnly = c.estimate, true
	origin, err := c.chooseModel(command, c.modelName, &c.fitting, c.tables)
	if err != nil {
		return err
	}
	if err := c.report.start(c.app, args[0], c.tables.output, c.modelName, c.fitting.columns.SchemaName); err != nil {
		return err
	}
	defer c.report.abort()
	c.tables.Twice, c.tables.Highlight = origin.model == nil || c.mark, c.mark
	sink, err := c.createTable(ctx, c.tables)
	if err != nil {
		return err
	}
	defer sink.Abort()
	in, err := c.openTable(ctx, args[0], c.tables.Options)
	if err != nil {
		return err
	}
	defer in.Close()
	summary, err := c.impute(ctx, sink, in, origin)
	if err != nil {
		return in.blame(err)
	}
	in.Close()
	if err := c.commitTable(sink); err != nil {
		return err
	}
	c.tellImputed(summary)
	return reportFailed(c.writeReport(ctx, origin, summary))
}

func (c *imputeCommand) impute(ctx context.Context, sink table.Writer, in *input, origin modelOrigin) (_ *impugen.Summary, err error) {
	model := origin.model
	if model == nil {
		if model, err = c.fit(ctx, in, origin.fitOptions); err != nil {
			return nil, err
		}
		if err := in.Rewind(); err != nil {
			return nil, err
		}
	}
	options := impugen.ImputeOptions{Estimate: c.estimate, Seed: c.seed, Threads: c.threads}
	if c.mark {
		if options.Mark, err = model.GapColumns(ctx, in); err != nil {
			return nil, err
		}
		if err := in.Rewind(); err != nil {
			return nil, err
		}
	}
	in.meter = c.newOutputMeter("filling", c.tables)
	return model.Impute(ctx, c.report.watchOutput(model, sink), c.report.watchInput(in), options)
}
