package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/fault"
)

// columnFlags override what is inferred about columns.
type columnFlags struct{ impugen.ColumnOptions }

func (f *columnFlags) add(command *cobra.Command) {
	columnGroup.add(command, func(flags *pflag.FlagSet) {
		flags.StringSliceVar(&f.Categorical, "categorical", nil, "read these `columns` (a,b) as categories")
		flags.StringSliceVar(&f.Numeric, "numeric", nil, "read these `columns` as numbers")
		flags.StringSliceVar(&f.Ignore, "ignore", nil, "neither learn from nor fill these `columns`")
		flags.StringSliceVar(&f.Personal, "personal", nil, "never learn or store these `columns`, and generate fakes")
		flags.StringVar(&f.Person, "person", "", "the `column` that says whose row it is (default: found)")
		flags.StringSliceVar(&f.Public, "public", nil, "these `columns` name no one, and need no fakes")
		flags.StringSliceVar(&f.Group, "group", nil, "the `columns` in which a group's rows agree (default: found)")
		flags.StringVar(&f.Order, "order", "", "the `column` of times (default: found)")
		flags.BoolVar(&f.Independent, "independent", false, "look for no group or order, and take each row alone")
		flags.StringArrayVar(&f.NA, "na", nil, "a `token` that means a gap (repeatable)")
		flags.StringVar(&f.SchemaName, "schema", "", "a YAML `file` as inspect --schema-out writes it")
	})
}

// addWithRules is for the commands that rules matter to.
func (f *columnFlags) addWithRules(command *cobra.Command) {
	f.add(command)
	columnGroup.add(command, func(flags *pflag.FlagSet) {
		flags.StringArrayVar(&f.Rules, "rule", nil, "an `expression` that new values must keep, as 'start <= end' (repeatable)")
		flags.StringArrayVar(&f.DropRules, "drop-rule", nil, "turn off a found `rule`, or all (repeatable)")
	})
}

// options loads the schema. It also tells the tables what a gap is, so call it before any is opened.
func (f *columnFlags) options(tables *tableFlags) (options impugen.ColumnOptions, err error) {
	options = f.ColumnOptions
	if inMemory(f.SchemaName) { // Python's dict, whose text follows the mark
		options.Schema, options.SchemaName = []byte(f.SchemaName[1:]), "schema="
	} else if f.SchemaName != "" {
		err = options.LoadSchema(f.SchemaName)
	}
	tables.NA, tables.Schema = options.NA, options.Schema
	return options, err
}

// fitFlags are those of every command that can fit.
type fitFlags struct {
	impugen.FitOptions
	columns  columnFlags
	settings []string
	device   string
}

func (f *fitFlags) add(command *cobra.Command) {
	fitGroup.add(command, func(flags *pflag.FlagSet) {
		flags.StringVar(&f.Method, "method", "", "the model's `name`: "+choices(func(m impugen.Method) []string { return []string{m.Name} }))
		flags.StringVar(&f.Effort, "effort", "", "the `level` of work: fast, default or best")
		flags.DurationVar(&f.Time, "time", 0, "end the fit within about this long, such as 90s or 2m")
		flags.IntVar(&f.Steps, "steps", 0, "train for at most `N` steps")
		flags.StringArrayVar(&f.settings, "set", nil, "a method's own setting, as `NAME=VALUE` (repeatable)")
		flags.StringVar(&f.device, "device", "", "the `device` to train on: cpu")
	})
	f.addPrivacy(command)
	f.columns.addWithRules(command)
}

// choices lists some names of every method once, for the help.
func choices(of func(impugen.Method) []string) string {
	var names []string
	for _, m := range impugen.Methods() {
		for _, name := range of(m) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	names[0] += " (default)"
	return strings.Join(names, ", ")
}

// fitOptions checks the flags, and gathers them.
func (a *app) fitOptions(command *cobra.Command, f *fitFlags, tables *tableFlags) (options impugen.FitOptions, err error) {
	options = f.FitOptions
	options.Columns = f.columns.ColumnOptions
	options.Seed, options.Threads, options.Settings = a.seed, a.threads, map[string]string{}
	for _, setting := range f.settings {
		name, value, found := strings.Cut(setting, "=")
		if !found {
			return options, fault.Usagef("%v takes %v, not %q", fault.Settings, fault.Text{Command: "NAME=VALUE", Python: "a dict", R: "a named list"}, setting)
		}
		options.Settings[name] = value
	}
	given := command.Flags().Changed
	switch {
	case given("steps") && f.Steps < 1:
		return options, fault.Usagef("%v must be at least 1", fault.Steps)
	case given("time") && f.Time <= 0:
		return options, fault.Usagef("%v must be positive", fault.Flag("time"))
	}
	if err := cmp.Or(f.checkPrivacy(command), options.Check(), checkDevice(f.device)); err != nil {
		return options, err
	}
	tables.Literal = options.Epsilon != 0
	options.Columns, err = f.columns.options(tables)
	return options, err
}

func checkDevice(device string) error {
	switch device {
	case "", "cpu":
		return nil
	case "cuda":
		return fault.WithHint(errors.New("this version has no CUDA support"), "leave out %v, to run on the CPU", fault.Flag("device"))
	}
	return fault.Usagef("there is no device %q; the only one is cpu", device)
}

// refuseFitFlags is for a command that was given --model.
func refuseFitFlags(command *cobra.Command) error {
	because := fmt.Sprintf("with %v, since that model is already fitted", fault.Flag("model"))
	if err := cmp.Or(fitGroup.refuse(command, because), columnGroup.refuse(command, because)); err != nil {
		return fault.WithHint(err, "give %v, or leave out %v", fault.Text{Command: "the flag to impugen fit", R: "it to impugen::fit()"}, fault.Flag("model"))
	}
	return nil
}
