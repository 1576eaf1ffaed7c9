package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/internal/report"
	"github.com/impugen/impugen/table"
)

type maskCommand struct {
	*app
	columns   columnFlags
	tables    tableFlags
	mechanism string
	options   evaluate.MaskOptions
}

func (a *app) maskCommand() *cobra.Command {
	c := &maskCommand{app: a}
	command := &cobra.Command{
		Use:     "mask DATA",
		Short:   "Hide some cells, to test a way of filling them",
		Example: "  impugen mask data.csv --mechanism mar --rate 0.3 --keep label -o gaps.csv",
		Args:    oneArgument("DATA"),
		RunE:    c.run,
	}
	ownFlags.add(command, func(flags *pflag.FlagSet) {
		flags.StringVar(&c.mechanism, "mechanism", "mcar", "the `name` of the way that gaps fall: mcar, mar or mnar")
		flags.Float64Var(&c.options.Rate, "rate", 0.3, "the `share` of cells to hide")
		flags.IntVar(&c.options.Runs, "runs", 0, "hide runs of `N` successive rows, as an outage does")
		flags.BoolVar(&c.options.WholeRows, "whole-rows", false, "hide a row's cells together, but for its group and order")
		flags.StringSliceVar(&c.options.Keep, "keep", nil, "hide nothing in these `columns` (a,b)")
	})
	c.columns.add(command)
	c.tables.addReading(command)
	c.tables.addWriting(command)
	return command
}

func (c *maskCommand) run(command *cobra.Command, args []string) error {
	c.options.Mechanism = evaluate.Mechanism(strings.ToLower(c.mechanism))
	if err := cmp.Or(c.options.Check(), c.tables.check(args[0]), refuseToReplace(c.tables.output, c.columns.SchemaName)); err != nil {
		return err
	}
	c.tables.Input, c.tables.SameRows = args[0], true
	sink, err := c.createTable(command.Context(), c.tables)
	if err != nil {
		return err
	}
	defer sink.Abort()
	masked, err := c.mask(command.Context(), sink, args[0])
	if err != nil {
		return err
	}
	if err := c.commitTable(sink); err != nil {
		return err
	}
	c.notef("hid %s of %s (%s)", commas(masked.Hidden), english.Plural(masked.Cells, "cell", ""), report.Percent(float64(masked.Hidden)/float64(masked.Cells)))
	if masked.Drivers != nil {
		c.notef("the gaps depend on %s", report.List(masked.Drivers))
	}
	return nil
}

func (c *maskCommand) mask(ctx context.Context, sink table.Writer, name string) (*evaluate.Masked, error) {
	columns, err := c.columns.options(&c.tables)
	if err != nil {
		return nil, err
	}
	source, in, err := c.openSource(ctx, name, c.tables.Options)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	in.meter = c.newOutputMeter("masking", c.tables)
	c.pickSeed()
	c.options.Options = c.evaluateOptions(columns)
	return evaluate.MaskTo(ctx, sink, source, c.options)
}
