package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

type fitCommand struct {
	*app
	fitting fitFlags
	tables  tableFlags
	output  string
}

func (a *app) fitCommand() *cobra.Command {
	c := &fitCommand{app: a}
	command := &cobra.Command{
		Use:     "fit DATA -o MODEL",
		Short:   "Train a model on a table, and save it",
		Example: "  impugen fit train.csv -o model.impugen",
		Args:    oneArgument("DATA"),
		RunE:    c.run,
	}
	ownFlags.add(command, func(flags *pflag.FlagSet) {
		flags.StringVarP(&c.output, "output", "o", "", "the model `file` to write")
		flags.StringVar(&c.fitting.Sampler, "sampler", "", "prepare the model for the sampler of this `name`, as dmr needs")
		flags.IntVar(&c.fitting.Draws, "draws", 0, "prepare the model for a multiple imputation of `M` draws")
		flags.BoolVar(&c.fitting.Shareable, "shareable", false, "store no value that fewer than five people have")
	})
	c.fitting.add(command)
	c.fitting.addDesign(command)
	c.tables.addReading(command)
	return a.alsoDatabases(command, &c.tables, &c.fitting.columns, c.runDatabase)
}

func (c *fitCommand) run(command *cobra.Command, args []string) error {
	if c.output == "" || c.output == "-" {
		return fault.Usagef("fit needs a file to save the model in, as -o model.impugen")
	}
	options, err := c.fitOptions(command, &c.fitting, &c.tables)
	err = cmp.Or(err, refuseZero(command, "draws"), c.tables.check(args...))
	if err != nil {
		return err
	}
	file, err := c.createModelFile(c.output, args[0], options.Columns.SchemaName)
	if err != nil {
		return err
	}
	defer file.Abort()
	model, err := c.fitOn(command.Context(), args[0], c.tables, options)
	if err != nil {
		return err
	}
	description := model.Describe()
	c.tell(formatProtection(description.Protection))
	c.tell(formatLedger(description))
	return c.saveModel(model, file, c.output)
}

// saveModel says what a file holds, once it is on a disk.
func (a *app) saveModel(model *impugen.Model, file modelFile, name string) error {
	if err := model.Write(file); err != nil {
		return err
	}
	if err := file.Commit(); err != nil {
		return err
	}
	if !inMemory(name) && !model.Describe().Shareable {
		a.tellNotes([]impugen.Note{{Text: name + " holds real values, so guard it as you would the table", Hint: fmt.Sprintf("to hand a model over, fit it with %v", fault.Shareable)}})
	}
	return nil
}

// fitOn fits a model on the table of this name.
func (a *app) fitOn(ctx context.Context, name string, tables tableFlags, options impugen.FitOptions) (*impugen.Model, error) {
	in, err := a.openTable(ctx, name, tables.Options)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	model, err := a.fit(ctx, in, options)
	return model, in.blame(err)
}

// fit fits a model, and shows its guesses and its progress.
func (a *app) fit(ctx context.Context, data table.Reader, options impugen.FitOptions) (*impugen.Model, error) {
	start, meter := time.Now(), a.newMeter("fitting")
	told := map[string]bool{}
	tellNew := func(d *impugen.Description) {
		notes := slices.DeleteFunc(d.Notes, func(n impugen.Note) bool { return told[n.String()] })
		a.tellNotes(notes)
		for _, note := range notes {
			told[note.String()] = true
		}
	}
	options.Described = tellNew
	options.Progress = meter.followTraining
	defer a.followMeasuring(&options)()
	model, err := impugen.Fit(ctx, data, options)
	meter.clear()
	if err != nil {
		return nil, err
	}
	d := model.Describe()
	if d.Shareable {
		tellNew(d)
	}
	if d.Training.Steps == 0 && d.Privacy != nil {
		a.notef("measured about %s of %s in %.1f s", english.Plural(d.Rows, "row", ""), english.Plural(len(d.Columns), "column", ""), time.Since(start).Seconds())
	}
	if d.Training.Steps == 0 {
		return model, nil
	}
	rows := english.Plural(d.SampledRows, "row", "")
	if d.Privacy != nil {
		rows = "about " + english.Plural(d.Rows, "row", "")
	}
	a.notef("fitted on %s of %s in %.1f s (%s)", rows, english.Plural(len(d.Columns), "column", ""),
		time.Since(start).Seconds(), english.Plural(d.Training.Steps, "step", ""))
	if options.Time > 0 && d.Privacy == nil {
		a.notef("to repeat this fit, give %v in place of %v", fault.Steps.With(d.Training.Budget), fault.Flag("time"))
	}
	return model, nil
}

// followTraining leaves the screen to the next meter after the last step.
func (m *meter) followTraining(p impugen.Progress) {
	m.update(p.Step, p.Steps, fmt.Sprintf("loss %.3f", p.Loss))
	if p.Step == p.Steps {
		m.clear()
	}
}

// modelOrigin is where a command gets its model: it has loaded one, or will fit one.
type modelOrigin struct {
	model      *impugen.Model
	fitOptions impugen.FitOptions
}

// chooseModel is for a command that takes --model, and writes a table.
func (a *app) chooseModel(command *cobra.Command, name string, fitting *fitFlags, tables *tableFlags, inputs []string) (origin modelOrigin, err error) {
	if err := cmp.Or(tables.check(inputs...), refuseToReplace(tables.output, name, fitting.columns.SchemaName)); err != nil {
		return origin, err
	}
	if !command.Flags().Changed("model") {
		origin.fitOptions, err = a.fitOptions(command, fitting, tables)
		return origin, err
	}
	if err := cmp.Or(checkDevice(fitting.device), refuseFitFlags(command)); err != nil {
		return origin, err
	}
	origin.model, err = a.loadModel(name)
	return origin, err
}
