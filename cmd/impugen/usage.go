package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/impugen/impugen/internal/fault"
)

// A flagGroup is a heading in the help.
type flagGroup string

const (
	ownFlags    flagGroup = "Flags"
	fitGroup    flagGroup = "Fitting"
	columnGroup flagGroup = "Columns"
	readGroup   flagGroup = "Reading"
	writeGroup  flagGroup = "Writing"
	groupKey              = "group"
)

// add gives a command the flags that define defines, under this heading.
func (g flagGroup) add(command *cobra.Command, define func(*pflag.FlagSet)) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags, command.Flags().SortFlags = false, false
	define(flags)
	flags.VisitAll(func(f *pflag.Flag) { f.Annotations = map[string][]string{groupKey: {string(g)}} })
	command.Flags().AddFlagSet(flags)
}

func groupOf(f *pflag.Flag) flagGroup {
	if group, ok := f.Annotations[groupKey]; ok {
		return flagGroup(group[0])
	}
	return ownFlags
}

// refuse reports the first flag of this group that was given, since it would do nothing.
func (g flagGroup) refuse(command *cobra.Command, because string) (err error) {
	command.Flags().Visit(func(f *pflag.Flag) {
		if err == nil && groupOf(f) == g {
			err = fault.Usagef("%v has no effect %s", fault.Flag(f.Name), because)
		}
	})
	return err
}

func printUsage(command *cobra.Command) error {
	var text strings.Builder
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&text, "%s:\n%s\n\n", title, strings.TrimRight(body, "\n"))
		}
	}
	if command.HasAvailableSubCommands() {
		section("Usage", "  "+command.CommandPath()+" COMMAND [flags]")
	} else {
		section("Usage", "  "+command.UseLine())
	}
	section("Examples", command.Example)
	section("Commands", commandList(command))
	for _, g := range []flagGroup{ownFlags, fitGroup, columnGroup, readGroup, writeGroup} {
		section(string(g), g.usages(command))
	}
	section("Everywhere", command.InheritedFlags().FlagUsagesWrapped(lineWidth))
	_, err := fmt.Fprint(command.OutOrStderr(), strings.TrimSuffix(text.String(), "\n"))
	return err
}

func commandList(parent *cobra.Command) string {
	var rows [][]string
	for _, command := range parent.Commands() {
		if command.IsAvailableCommand() {
			rows = append(rows, []string{"", command.Name(), command.Short})
		}
	}
	return grid(rows)
}

func (g flagGroup) usages(command *cobra.Command) string {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if groupOf(f) == g {
			flags.AddFlag(f)
		}
	})
	return flags.FlagUsagesWrapped(lineWidth)
}

// oneArgument checks that a command has exactly the argument that its help calls name.
func oneArgument(name string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) == 0 || args[0] == "":
			return fmt.Errorf("%s needs %s", command.Name(), name)
		case len(args) > 1:
			return fmt.Errorf("%s takes one argument, but has %d", command.Name(), len(args))
		}
		return nil
	}
}

// usageHint suggests a command like a mistyped one, or else the help.
func usageHint(command *cobra.Command, args []string) string {
	if !command.HasParent() && len(args) > 0 && args[0] != "" {
		command.SuggestionsMinimumDistance = 2
		similar := command.SuggestionsFor(args[0])
		if len(similar) > 0 {
			return "did you mean " + strings.Join(similar, " or ") + "?"
		}
	}
	function := command
	for function.HasParent() && function.Parent().HasParent() {
		function = function.Parent()
	}
	return fault.Text{
		Command: "see " + command.CommandPath() + " --help",
		Python:  "see help(impugen." + function.Name() + ")",
		R:       "see ?impugen::" + function.Name() + " and ?impugen::arguments",
	}.String()
}

// wordFlagError gives the flag parser's errors a wording for Python and R.
func wordFlagError(_ *cobra.Command, err error) error {
	text := fault.Text{Command: err.Error()}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if errors.Is(err, errRepeated) {
			return fault.Usagef("%v %v", fault.Flag(invalid.GetFlag().Name), errRepeated)
		}
		keyword := fault.Flag(invalid.GetFlag().Name).Python
		if keyword == "rows=" {
			keyword = "n="
		}
		text.Python = fmt.Sprintf("%s cannot be %q", keyword, invalid.GetValue())
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		text.Python = fault.Flag(unknown.GetSpecifiedName()).Python + " does not apply to this call"
	}
	return fault.Usagef("%v", text)
}
