package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/fault"
)

type inspectCommand struct {
	*app
	columns   columnFlags
	tables    tableFlags
	schemaOut string
	json      bool
}

func (a *app) inspectCommand() *cobra.Command {
	c := &inspectCommand{app: a}
	command := &cobra.Command{
		Use:   "inspect DATA|MODEL",
		Short: "Show what each column is taken for, and where its gaps are",
		Example: `  impugen inspect data.csv
  impugen inspect data.csv --schema-out schema.yaml`,
		Args: oneArgument("DATA or a MODEL"),
		RunE: c.run,
	}
	ownFlags.add(command, func(flags *pflag.FlagSet) {
		flags.StringVar(&c.schemaOut, "schema-out", "", "write a YAML `file` to edit and pass to --schema")
		flags.BoolVar(&c.json, "json", false, "print JSON")
	})
	c.columns.addWithRules(command)
	c.tables.addReading(command)
	return a.alsoDatabases(command, &c.tables, &c.columns, c.runDatabase)
}

func (c *inspectCommand) run(command *cobra.Command, args []string) error {
	if c.schemaOut == "-" && c.json {
		return fault.Usagef("--json and --schema-out - would share standard output")
	}
	d, err := c.describe(command, args[0])
	if err != nil {
		return err
	}
	if c.schemaOut != "" {
		err := c.writeSchema(d.Schema, args[0])
		if err != nil || c.schemaOut == "-" {
			return err
		}
	}
	if c.json {
		return writeJSON(c.stdout, d)
	}
	_, err = io.WriteString(c.stdout, formatDescription(d))
	return err
}

func (c *inspectCommand) describe(command *cobra.Command, name string) (*impugen.Description, error) {
	if isModel(name) {
		const because = "on a model"
		if err := cmp.Or(columnGroup.refuse(command, because), readGroup.refuse(command, because)); err != nil {
			return nil, err
		}
		model, err := c.loadModel(name)
		if err != nil {
			return nil, err
		}
		return model.Describe(), nil
	}
	columns, err := c.columns.options(&c.tables)
	err = cmp.Or(c.tables.check(name), err)
	if err != nil {
		return nil, err
	}
	in, err := c.openTable(command.Context(), name, c.tables.Options)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	d, err := impugen.Inspect(command.Context(), in, impugen.InspectOptions{Columns: columns, Seed: c.seed})
	return d, in.blame(err)
}

func (c *inspectCommand) writeSchema(marshal func() ([]byte, error), input string) error {
	text, err := marshal()
	if err != nil {
		return err
	}
	if c.schemaOut == "-" {
		_, err := c.stdout.Write(text)
		return err
	}
	file, err := c.createFile(c.schemaOut, input)
	if err != nil {
		return err
	}
	defer file.Abort()
	if _, err := file.Write(text); err != nil {
		return err
	}
	return file.Commit()
}

func formatDescription(d *impugen.Description) string {
	heading := english.Plural(d.Rows, "row", "") + ", " + english.Plural(len(d.Columns), "column", "") + "\n"
	t := d.Training
	if t != nil {
		extras := ""
		if t.Regressions > 0 {
			extras = ", and mixed with " + english.Plural(t.Regressions, "regression", "")
		}
		if t.Replicas > 0 {
			extras += fmt.Sprintf(", with replicas for %d draws", t.Replicas)
		}
		article := "a"
		if strings.IndexAny(t.Method, "aeiou") == 0 {
			article = "an"
		}
		heading = fmt.Sprintf("%s %s model with %s, trained for %s%s\nits source had ", article, t.Method, english.Plural(t.Parameters, "parameter", ""), english.Plural(t.Steps, "step", ""), extras) + heading
	}
	rows := [][]string{{"column", "kind", "gaps", "why"}}
	for j, c := range d.Columns {
		gaps := ""
		if c.Gaps > 0 {
			gaps = share(c.Gaps, d.SampledRows)
		}
		rows = append(rows, []string{displayName(c.Name, j), c.Kind, gaps, c.Why})
	}
	sections := []string{heading, formatLedger(d), grid(rows), formatPatterns(d), formatGroups(d.Groups), formatDesign(d.Design), formatUnobserved(d), formatRules(d.Rules), formatProtection(d.Protection), formatNotes(d.Notes)}
	return strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n")
}

func formatGroups(g *impugen.Groups) string {
	if g == nil {
		return ""
	}
	var rows [][]string
	for k, columns := range [][]string{g.Group, g.Order, g.Constants} {
		if len(columns) > 0 {
			rows = append(rows, []string{[]string{"group", "order", "constant in a group"}[k], strings.Join(columns, ", ")})
		}
	}
	return grid(rows)
}

func formatUnobserved(d *impugen.Description) string {
	rows := [][]string{{"column", "rows", "never observed where"}}
	for j, c := range d.Columns {
		if c.Unobserved != nil {
			rows = append(rows, []string{displayName(c.Name, j), share(c.Unobserved.Rows, d.SampledRows), c.Unobserved.Where})
		}
	}
	if len(rows) == 1 {
		return ""
	}
	return grid(rows)
}

func formatRules(rules []impugen.Rule) string {
	if len(rules) == 0 {
		return ""
	}
	rows := [][]string{{"origin", "holds in", "rule"}}
	for _, r := range rules {
		origin := "declared"
		switch {
		case r.Offered:
			origin = "offered"
		case r.Dropped:
			origin = "dropped"
		case r.GenerateOnly:
			origin = "pattern"
		case r.Found:
			origin = "found"
		}
		rows = append(rows, []string{origin, commas(r.Rows-r.Broken) + " of " + english.Plural(r.Rows, "row", ""), r.Text})
	}
	return grid(rows)
}

func formatPatterns(d *impugen.Description) string {
	if len(d.GapPatterns) == 0 {
		return ""
	}
	const maxNames = 6
	rows := [][]string{{"rows", "have gaps in"}}
	for _, p := range d.GapPatterns {
		names := strings.Join(p.Columns[:min(len(p.Columns), maxNames)], ", ")
		if len(p.Columns) == 0 {
			names = "no column"
		} else if len(p.Columns) > maxNames {
			names += fmt.Sprintf(" and %d more", len(p.Columns)-maxNames)
		}
		rows = append(rows, []string{share(p.Rows, d.SampledRows), names})
	}
	return grid(rows)
}
