package main

import (
	"cmp"
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table/store"
)

type poolCommand struct {
	*app
	tables  tableFlags
	options evaluate.PoolOptions
}

func (a *app) poolCommand() *cobra.Command {
	c := &poolCommand{app: a}
	command := &cobra.Command{
		Use:     "pool ESTIMATES",
		Short:   "Combine the analyses of several draws by Rubin's rules",
		Example: "  impugen pool estimates.csv --df 197 -o pooled.csv",
		Args:    oneArgument("ESTIMATES"),
		RunE:    c.run,
	}
	ownFlags.add(command, func(flags *pflag.FlagSet) {
		flags.Float64Var(&c.options.DF, "df", 0, "the analysis's `N` residual degrees of freedom (default: a df.residual column, or infinite)")
		flags.Float64Var(&c.options.Level, "level", 0.95, "the confidence intervals' `level`")
	})
	c.tables.addReading(command)
	c.tables.addWriting(command)
	return command
}

func (c *poolCommand) run(command *cobra.Command, args []string) error {
	if err := cmp.Or(refuseZero(command, "df", "level"), c.options.Check(), c.tables.check(args[0])); err != nil {
		return err
	}
	c.tables.Input = args[0]
	sink, err := c.createTable(command.Context(), c.tables)
	if err != nil {
		return err
	}
	defer sink.Abort()
	estimates, err := c.readTable(command.Context(), args[0], c.tables.Options)
	if err != nil {
		return err
	}
	pooled, err := evaluate.Pool(estimates, c.options)
	if err != nil {
		return fmt.Errorf("%s: %w", store.Display(args[0]), err)
	}
	if err := sink.Write(pooled.Table()); err != nil {
		return err
	}
	if err := c.commitTable(sink); err != nil {
		return err
	}
	c.tellTexts("", pooled.Notes)
	c.notef("pooled %s over %s", english.Plural(len(pooled.Terms), "term", ""), english.Plural(pooled.Terms[0].Draws, "draw", ""))
	return nil
}

// refuseZero is for flags whose zero would be taken for their default.
func refuseZero(command *cobra.Command, names ...string) error {
	for _, name := range names {
		flag := command.Flags().Lookup(name)
		if flag.Changed && (flag.Value.String() == "0" || flag.Value.String() == "-0") {
			return fault.Usagef("%v cannot be 0", fault.Flag(name))
		}
	}
	return nil
}
