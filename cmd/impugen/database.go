package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/link"
	"github.com/impugen/impugen/table/store"
)

// databaseFlags are all that a command takes for a whole database. Any other flag is for one table.
var databaseFlags = strings.Fields(`seed threads quiet output replace format database scale model report summary json schema-out fail-on real
	sampler estimate fill-inapplicable no-protection method effort time steps set device delimiter encoding no-header
	categorical numeric ignore personal person public na schema rule drop-rule`)

// flagForOneTable names a flag that was given and that no database takes, or is "".
func flagForOneTable(command *cobra.Command) (name string) {
	command.Flags().Visit(func(f *pflag.Flag) {
		if name == "" && !slices.Contains(databaseFlags, f.Name) {
			name = f.Name
		}
	})
	return name
}

func refuseTableFlags(command *cobra.Command) error {
	name := flagForOneTable(command)
	if command.Name() == "generate" && command.Flags().Changed("fill-inapplicable") {
		name = "fill-inapplicable"
	}
	switch name {
	case "":
		return nil
	case "rows":
		return fault.WithHint(fault.Usagef("a database has no one count of rows"), "%v gives each table ten times its rows, and %v takes one table", fault.Flag("scale").With(10), fault.Table)
	default:
		return fault.WithHint(fault.Usagef("%v applies only to one table, and this is a database", fault.Flag(name)), "%v takes one of its tables", fault.Table)
	}
}

// openDatabase returns nil if the name and the flags stand for one table. The caller closes it.
func (a *app) openDatabase(command *cobra.Command, name string, tables *tableFlags, columns *columnFlags) (store.Database, error) {
	given := command.Flags().Changed
	forced := wantsDatabase(command, tables)
	if !forced && (given("table") || given("query") || given("sheet") || isModel(name)) {
		return nil, nil
	}
	if _, err := columns.options(tables); err != nil {
		return nil, err
	}
	if !forced && store.IsWorkbook(name) && !suitsDatabase(command, tables) {
		return nil, nil
	}
	options := tables.Options
	options.Whole = forced
	if a.served != nil {
		options.Memory = a.served.memory
	}
	source, err := store.OpenDatabase(command.Context(), name, options)
	if err != nil && (forced || store.HoldsTables(name) && !store.IsWorkbook(name) && !errors.Is(err, store.ErrNotDatabase)) {
		return nil, err
	} else if err != nil {
		return nil, nil
	}
	if !forced && !isWhole(command.Context(), name, source, tables) {
		return nil, source.Close()
	}
	if err := refuseTableFlags(command); err != nil {
		source.Close()
		return nil, err
	}
	return source, nil
}

// suitsDatabase looks at the command line alone, which spares reading every sheet of a workbook.
func suitsDatabase(command *cobra.Command, tables *tableFlags) bool {
	writes := command.Flags().Lookup("replace") != nil
	return flagForOneTable(command) == "" && (!writes || store.HoldsTables(tables.output)) && (tables.Schema == nil || link.IsPlan(tables.Schema))
}

// isWhole decides what no flag does. The only table of a database is one table. So is the first sheet
// of a workbook, unless a plan or keys join its sheets.
func isWhole(ctx context.Context, name string, source store.Database, tables *tableFlags) bool {
	catalog := source.Catalog()
	if !store.IsWorkbook(name) {
		return len(catalog.Tables) > 1 || catalog.System == ""
	}
	if len(catalog.Tables) < 2 || tables.Schema != nil {
		return len(catalog.Tables) > 1
	}
	linked, _ := link.AreLinked(ctx, source, engine.ColumnOptions{NA: tables.NA}) // reading one sheet reports what is wrong
	return linked
}

// loadDatabaseModel returns nil for the model of one table, and for a file that is no model.
func (a *app) loadDatabaseModel(name string) (*impugen.DatabaseModel, error) {
	if name == modelInMemory {
		return a.served.model.database()
	}
	if !isModel(name) || !link.IsModel(startOf(name, link.SniffBytes)) {
		return nil, nil
	}
	return impugen.LoadDatabase(name)
}

// createDatabase starts the output, so call it before any long work. Defer its Abort.
func (a *app) createDatabase(ctx context.Context, f tableFlags) (store.DatabaseSink, error) {
	f.Stdout = a.stdout
	if a.served != nil {
		f.Memory = a.served.memory
	}
	sink, err := store.CreateDatabase(ctx, f.output, f.Options)
	if err == nil {
		a.track(sink.Abort)
	}
	return sink, err
}

func (a *app) commitDatabase(sink store.DatabaseSink) error {
	if err := sink.Commit(); err != nil {
		return err
	}
	a.tellTexts("", sink.Notes())
	return nil
}

// A stageMeter shows a bar for each stage of the work on a database, and for each table that is fitted.
type stageMeter struct {
	*console
	bar *meter
}

func (m *stageMeter) update(p impugen.DatabaseProgress) {
	label, detail := p.Stage, printable(p.Table)
	if p.Stage == "fitting" {
		label, detail = "fitting "+detail, english.Plural(p.Done, "step", "")
	}
	if m.bar == nil || m.bar.label != label {
		m.clear()
		m.bar = m.newMeter(label)
	}
	m.bar.update(p.Done, p.Total, detail)
}

func (m *stageMeter) clear() {
	if m.bar != nil {
		m.bar.clear()
	}
}

// databaseOptions end the source's snapshot as soon as it has been read, tell what was found, and then check the output.
func (a *app) databaseOptions(source store.Database, fit impugen.FitOptions, meter *stageMeter, check func(*impugen.DatabaseDescription) error) impugen.DatabaseOptions {
	return impugen.DatabaseOptions{Fit: fit, Progress: meter.update, Described: func(d *impugen.DatabaseDescription) error {
		meter.clear()
		source.Close()
		a.tellTexts("", source.Notes())
		a.tellNotes(d.Notes)
		return check(d)
	}}
}

func (a *app) fitDatabase(ctx context.Context, source store.Database, fit impugen.FitOptions, check func(*impugen.DatabaseDescription) error) (*impugen.DatabaseModel, error) {
	start, meter := time.Now(), &stageMeter{console: a.console}
	model, err := impugen.FitDatabase(ctx, source, a.databaseOptions(source, fit, meter, check))
	meter.clear()
	if err != nil {
		return nil, err
	}
	d := model.Describe()
	var notes []impugen.Note
	rules := 0
	for _, t := range d.Tables {
		notes = append(notes, qualifyNotes(t.Name, t.Notes)...)
		for _, r := range t.Rules {
			if r.Found && !r.Dropped {
				rules++
			}
		}
	}
	a.tellNotes(merged(notes))
	if rules > 0 {
		a.tellNotes([]impugen.Note{{Text: fmt.Sprintf("new rows will keep %s that the source does", english.Plural(rules, "rule", "")), Hint: fmt.Sprintf("%v lists them", fault.Inspect)}})
	}
	a.notef("fitted %s in %.1f s", english.Plural(len(d.Tables), "table", ""), time.Since(start).Seconds())
	return model, nil
}

func (c *fitCommand) runDatabase(command *cobra.Command, name string, source store.Database, _ *impugen.DatabaseModel) error {
	if c.output == "" || c.output == "-" {
		return c.run(command, []string{name}) // which says what is missing
	}
	options, err := c.fitOptions(command, &c.fitting, &c.tables)
	if err != nil {
		return err
	}
	file, err := c.createModelFile(c.output, name, options.Columns.SchemaName)
	if err != nil {
		return err
	}
	defer file.Abort()
	model, err := c.fitDatabase(command.Context(), source, options, func(*impugen.DatabaseDescription) error { return nil })
	if err != nil {
		return err
	}
	return c.saveDatabaseModel(model, file, c.output)
}

func (a *app) saveDatabaseModel(model *impugen.DatabaseModel, file modelFile, name string) error {
	if err := model.Write(file); err != nil {
		return err
	}
	if err := file.Commit(); err != nil {
		return err
	}
	if !inMemory(name) {
		a.tellNotes([]impugen.Note{{Text: name + " holds real values, so guard it as you would the database"}})
	}
	return nil
}

// A databaseRun is a command's way with a whole database. It gets a source, a model, or both.
type databaseRun func(command *cobra.Command, name string, source store.Database, model *impugen.DatabaseModel) error

// alsoDatabases lets a command take a whole database in place of a table, or the model of one in place of a table's.
func (a *app) alsoDatabases(command *cobra.Command, tables *tableFlags, columns *columnFlags, run databaseRun) *cobra.Command {
	tables.addDatabase(command)
	runTable := command.RunE
	command.RunE = func(_ *cobra.Command, args []string) error {
		name := cmp.Or(args...)
		source, model, err := a.openInputs(command, name, tables, columns)
		switch {
		case err != nil:
			return err
		case source != nil:
			defer source.Close()
		case model == nil:
			return runTable(command, args)
		}
		return run(command, name, source, model)
	}
	return command
}

// openInputs returns neither a source nor a model if the command is about one table.
func (a *app) openInputs(command *cobra.Command, name string, tables *tableFlags, columns *columnFlags) (source store.Database, model *impugen.DatabaseModel, err error) {
	modelName, _ := command.Flags().GetString("model")
	if command.Name() == "inspect" && isModel(name) {
		modelName, name = name, ""
	}
	model, err = a.loadDatabaseModel(modelName)
	switch {
	case err != nil:
	case model != nil:
		tables.database = true
		err = cmp.Or(refuseTableFlags(command), refuseFitFlags(command))
	case modelName != "" && wantsDatabase(command, tables):
		err = fault.Usagef("%v, %v and %v apply only to a database, and this is the model of one table", fault.Flag("scale"), fault.Flag("format"), fault.Flag("database"))
	case modelName != "":
		return nil, nil, nil
	}
	if err == nil && name != "" {
		source, err = a.openDatabase(command, name, tables, columns)
	}
	return source, model, err
}

func wantsDatabase(command *cobra.Command, tables *tableFlags) bool {
	return tables.database || command.Flags().Changed("scale") || command.Flags().Changed("format")
}
