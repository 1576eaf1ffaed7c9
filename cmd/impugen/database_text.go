package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen"
)

// qualifyNotes makes a table's notes name it.
func qualifyNotes(table string, notes []impugen.Note) (qualified []impugen.Note) {
	for _, note := range notes {
		columns := note.Columns
		note.Columns = nil
		if len(columns) == 0 {
			note.Text = fmt.Sprintf("table %q: %s", table, note.Text)
		}
		for _, column := range columns {
			note.Columns = append(note.Columns, table+"."+column)
		}
		qualified = append(qualified, note)
	}
	return qualified
}

// merged joins the notes that say the same of different columns.
func merged(notes []impugen.Note) (all []impugen.Note) {
	for _, note := range notes {
		k := slices.IndexFunc(all, func(n impugen.Note) bool { return n.Text == note.Text && n.Hint == note.Hint })
		if k >= 0 {
			all[k].Columns = append(all[k].Columns, note.Columns...)
		} else {
			all = append(all, note)
		}
	}
	return all
}

// joined puts the tables' summaries into one, in which a column is named TABLE.COLUMN.
func joined(s *impugen.DatabaseSummary) *impugen.Summary {
	all := &impugen.Summary{Columns: []impugen.ColumnSummary{}}
	for _, t := range s.Tables {
		all.Rows += t.Rows
		all.Notes = append(all.Notes, qualifyNotes(t.Name, t.Notes)...)
		for j, c := range t.Columns {
			c.Name = t.Name + "." + displayName(c.Name, j)
			all.Columns = append(all.Columns, c)
		}
	}
	all.Notes = merged(all.Notes)
	return all
}

func (c *console) tellDatabaseGenerated(s *impugen.DatabaseSummary) {
	all := joined(s)
	c.tellNotes(all.Notes)
	byAction := map[string][]string{}
	for _, t := range s.Tables {
		byAction[t.Action] = append(byAction[t.Action], withCount(t.Name, t.Rows))
	}
	for _, action := range [][2]string{{"generate", "generated: "}, {"copy", "copied: "}, {"skip", "skipped: "}} {
		tables := byAction[action[0]]
		if tables != nil {
			c.tell(wrapAll(action[1], tables))
		}
	}
	c.tell(formatLeft(all, "left blank", func(name string, _ int) string { return name }))
	c.tell(formatWithheld(all))
	c.tell(formatReplaced(all))
}

func (c *console) tellDatabaseImputed(s *impugen.DatabaseSummary) {
	all := joined(s)
	c.tellNotes(all.Notes)
	var filled, inapplicable []string
	total := 0
	for _, column := range all.Columns {
		total += column.Filled
		if column.Filled > 0 {
			filled = append(filled, withCount(column.Name, column.Filled))
		}
		if column.Inapplicable > 0 {
			inapplicable = append(inapplicable, withCount(column.Name, column.Inapplicable))
		}
	}
	tables := english.Plural(len(s.Tables), "table", "")
	if total == 0 {
		c.notef("no gaps to fill in %s", tables)
	} else {
		c.tell(wrapList(fmt.Sprintf("filled %s in %s: ", english.Plural(total, "gap", ""), tables), filled))
	}
	c.tell(formatExtrapolated(all))
	if inapplicable != nil {
		c.tell(wrapList("left blank where the column does not apply: ", inapplicable))
	}
	c.tell(formatLeft(all, "left unfilled", withCount))
}

// A tableSummary is one table's part of a runSummary.
type tableSummary struct {
	impugen.TableSummary
	Protection *impugen.Protection `json:"protection,omitempty"` // of generate
}

// writeDatabase writes the joined summary, and each table's under "tables". The description is nil for impute.
func (f *summaryFile) writeDatabase(a *app, s *impugen.DatabaseSummary, d *impugen.DatabaseDescription) error {
	for k, t := range s.Tables {
		f.tables = append(f.tables, tableSummary{TableSummary: t})
		if d != nil {
			f.tables[k].Protection = &d.Tables[k].Protection
		}
	}
	return f.write(a, joined(s), nil)
}

func formatDatabase(d *impugen.DatabaseDescription) string {
	tables, links := [][]string{{"table", "rows", "plan", "people", "primary key"}}, [][]string{{"key", "refers to", "origin"}}
	var sections []string
	for _, t := range d.Tables {
		people := t.Owner
		if t.People {
			people = "each row is one"
		}
		tables = append(tables, []string{t.Name, commas(t.Rows), t.Action, people, strings.Join(t.PrimaryKey, ", ")})
		text := formatTable(t)
		if text != "" {
			sections = append(sections, text)
		}
	}
	for _, l := range d.Links {
		origin := "declared"
		if l.Found != "" {
			origin = "found: " + l.Found
		}
		links = append(links, []string{l.Child + "." + strings.Join(l.Columns, "+"), l.Parent + "." + strings.Join(l.To, "+"), origin})
	}
	heading := english.Plural(len(d.Tables), "table", "") + ", " + english.Plural(len(d.Links), "foreign key", "") + "\n"
	if len(d.Links) == 0 {
		links = nil
	}
	sections = slices.Concat([]string{heading, grid(tables), grid(links)}, sections, []string{formatNotes(d.Notes)})
	return strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n")
}

// formatTable gives a table's columns and rules, and leaves the rest to JSON.
func formatTable(t impugen.TableDescription) string {
	if len(t.Columns)+len(t.Rules) == 0 {
		return ""
	}
	rows := [][]string{{t.Name, "kind", "gaps", "when generated"}}
	for j, c := range t.Columns {
		gaps, treatment := "", ""
		if c.Gaps > 0 {
			gaps = share(c.Gaps, t.SampledRows)
		}
		p := t.Protection.Columns[j]
		if p.Fakes != "" {
			treatment = "fakes (" + p.Fakes + ")"
		} else if p.Blurred {
			treatment = "blurred"
		}
		rows = append(rows, []string{"  " + displayName(c.Name, j), c.Kind, gaps, treatment})
	}
	text := grid(rows)
	for line := range strings.Lines(formatRules(t.Rules)) {
		text += "  " + line
	}
	return text + formatNotes(qualifyNotes(t.Name, t.Notes))
}
