package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table/store"
)

// tableFlags say how to read a command's input and where to write its output.
type tableFlags struct {
	store.Options
	output   string
	database bool
	scale    float64
}

func (f *tableFlags) addReading(command *cobra.Command) {
	readGroup.add(command, func(flags *pflag.FlagSet) {
		flags.StringVar(&f.Delimiter, "delimiter", "", "the CSV `character`, or its name (default: guessed)")
		flags.StringVar(&f.Encoding, "encoding", "", "the CSV `charset`, such as windows-1252")
		flags.BoolVar(&f.NoHeader, "no-header", false, "the first row is data")
		flags.StringVar(&f.Sheet, "sheet", "", "the Excel sheet's `name`")
		flags.StringVar(&f.Table, "table", "", "the database table's `name`")
		flags.StringVar(&f.Query, "query", "", "the `SQL` that selects the rows")
	})
}

func (f *tableFlags) addWriting(command *cobra.Command) {
	writeGroup.add(command, func(flags *pflag.FlagSet) {
		flags.StringVarP(&f.output, "output", "o", "", "the `file` or database to write; its name sets the format (default: CSV on standard output)")
		flags.StringVar(&f.OutTable, "out-table", "", "the `name` of the database table to write")
		flags.BoolVar(&f.Replace, "replace", false, "if that table exists, replace its rows and keep its definition; for a whole database, replace its files")
	})
}

// addDatabase adds the flags for a whole database that suit the command.
func (f *tableFlags) addDatabase(command *cobra.Command) {
	readGroup.add(command, func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.database, "database", false, "take a folder, a workbook or a database whole (default: if it has several tables)")
	})
	if command.Flags().Lookup("replace") != nil {
		writeGroup.add(command, func(flags *pflag.FlagSet) {
			flags.StringVar(&f.Format, "format", "", "the `extension` of the files in an output folder (default: as the source's, or csv)")
		})
	}
	if command.Flags().Lookup("rows") != nil {
		ownFlags.add(command, func(flags *pflag.FlagSet) {
			flags.Float64Var(&f.scale, "scale", 0, "give each table of a database `N` times its rows (default 1)")
		})
	}
}

// addTokensOf takes over the spellings of a gap that a model knows, if there is one.
func (f *tableFlags) addTokensOf(model *impugen.Model) {
	if model == nil {
		return
	}
	for _, column := range model.Describe().Columns {
		f.NA = append(f.NA, column.NA...)
	}
}

// check refuses a flag that none of the command's tables would take.
func (f *tableFlags) check(inputs ...string) error { return store.Check(f.Options, inputs, f.output) }

func (f *tableFlags) toStdout() bool { return f.output == "" || f.output == "-" }
