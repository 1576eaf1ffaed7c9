package evaluate

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/report"
)

func (r *DatabaseResult) page(notes []string) report.Page {
	page := report.Page{
		Title:   "Synthetic database report",
		Subject: fmt.Sprintf("%s with %s, against the real ones.", english.Plural(len(r.Tables), "table", ""), english.Plural(len(r.Links), "foreign key", "")),
		Names:   [2]string{"Real", "Synthetic"},
		Scores:  []report.Table{r.tablesTable()},
		Notes:   notes,
	}
	if len(r.Links) > 0 {
		page.Scores = append(page.Scores, r.linksTable())
	}
	broken := r.brokenTable()
	if broken.Rows != nil {
		page.Scores = append(page.Scores, broken)
	}
	valid, families, privacy := r.validityFindings(), r.familyFindings(), r.privacyFindings()
	page.Findings = slices.Concat(valid, families, privacy)
	page.Grade = findings(page.Findings).worst()
	switch {
	case privacy.worst() == report.Poor:
		page.Verdict = "Do not share: some tables hold real people or real rows."
	case valid.worst() == report.Poor:
		page.Verdict = "It would not load under the real database's keys and constraints."
	case families.worst() == report.Poor:
		page.Verdict = "Its keys hold, but it is unlike the real database."
	case page.Grade == report.Caution:
		page.Verdict = "Its keys hold, and it is broadly like the real database."
	default:
		page.Verdict = "Its keys hold, and it is much like the real database."
	}
	return page
}

func gradeChildren(score *float64) report.Grade {
	if score == nil {
		return ""
	}
	return gradeExcess(*score, 0.05, 0.15)
}

func gradeKept(score *float64) report.Grade {
	if score == nil {
		return ""
	}
	return gradeExcess(1-*score, 0.4, 0.7)
}

func (r *DatabaseResult) validityFindings() (f findings) {
	if r.Orphans > 0 {
		f.add(report.Poor, "Rows that refer to a missing parent: %s.", humanize.Comma(int64(r.Orphans)))
	}
	if r.BrokenConstraints > 0 {
		f.add(report.Poor, "Rows that break a constraint: %s.", humanize.Comma(int64(r.BrokenConstraints)))
	}
	if f == nil {
		f.add(report.Good, "No row is an orphan or breaks a constraint, beyond what the real rows do.")
	}
	for _, t := range r.Tables {
		for _, b := range t.Broken {
			if b.IsRule {
				f.add(report.Caution, "In %s, the real rows keep %s, and %s of the synthetic ones do not.", t.Name, b.Text, humanize.Comma(int64(b.Rows)))
			}
		}
		if t.Rows == 0 && t.RealRows > 0 {
			f.add(report.Caution, "%s has no rows.", t.Name)
		}
	}
	return f
}

func (r *DatabaseResult) familyFindings() (f findings) {
	if r.Children != nil {
		f.add(gradeChildren(r.Children), "The counts of children a parent differ from the real ones by %.3f beyond chance.", *r.Children)
	}
	if r.Ties != nil {
		f.add(gradeKept(r.Ties), "%s of the dependence between children and their parents is kept.", report.Percent(max(*r.Ties, 0)))
	}
	if r.Siblings != nil {
		f.add(gradeKept(r.Siblings), "%s of the likeness among siblings is kept.", report.Percent(max(*r.Siblings, 0)))
	}
	var unlike []string
	for _, t := range r.Tables {
		if t.result != nil && t.result.fidelity == report.Poor {
			unlike = append(unlike, t.Name)
		}
	}
	if unlike != nil {
		f.add(report.Caution, "Taken alone, these tables are easily told from the real ones: %s.", strings.Join(unlike, ", "))
	}
	return f
}

func (r *DatabaseResult) privacyFindings() (f findings) {
	var copied []string
	for _, t := range r.Tables {
		if t.Copied {
			copied = append(copied, t.Name)
		}
		for k := 0; t.result != nil && k < len(t.result.privacy); k++ {
			own := t.result.privacy[k]
			if own.Grade == report.Poor {
				f.add(own.Grade, "In %s: %s", t.Name, own.Text)
			}
		}
	}
	if f == nil {
		f.add(report.Good, "No table that was scored has more real people or copied rows than chance gives.")
	}
	if copied != nil {
		f.add(report.Good, "These are lookup tables, whose rows may be the real ones: %s.", strings.Join(copied, ", "))
	}
	return f
}

func (r *DatabaseResult) tablesTable() report.Table {
	table := report.Table{Title: "Tables", Header: []string{"Table", "Real rows", "Rows", "shape", "trend", "detector_auc", "exact_copies"}}
	for _, t := range r.Tables {
		row, scores := report.Row{Name: t.Name}, Scores{}
		switch {
		case t.result != nil:
			scores, row.Grade = *t.Scores, t.result.fidelity
		case t.Copied:
			row.Remark = "lookup"
		}
		row.Figures = []string{
			humanize.Comma(int64(t.RealRows)), humanize.Comma(int64(t.Rows)), figure(scores.Shape), figure(scores.Trend), figure(scores.DetectorAUC), figure(scores.ExactCopies),
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (l LinkResult) grade() report.Grade {
	var f findings
	for _, grade := range []report.Grade{gradeChildren(l.Children), gradeKept(l.Ties), gradeKept(l.Siblings)} {
		f.add(grade, "")
	}
	if l.Orphans > 0 && l.RealOrphans == 0 {
		return report.Poor
	}
	return f.worst()
}

func (r *DatabaseResult) linksTable() report.Table {
	table := report.Table{
		Title:  "Links",
		Note:   "children is the distance between the counts of children a parent, where 0 is best. ties and siblings are the shares of dependence kept, where 1 is best.",
		Header: []string{"Foreign key", "Orphans", "Real mean", "Mean", "children", "ties", "siblings"},
	}
	mean := func(counts []float64) string {
		if len(counts) == 0 {
			return "0.00"
		}
		return fmt.Sprintf("%.2f", stat.Mean(counts, nil))
	}
	for _, l := range r.Links {
		figures := []string{humanize.Comma(int64(l.Orphans)), mean(l.counts[0]), mean(l.counts[1]), figure(l.Children), figure(l.Ties), figure(l.Siblings)}
		table.Rows = append(table.Rows, report.Row{Name: l.name, Figures: figures, Grade: l.grade()})
	}
	return table
}

func (r *DatabaseResult) brokenTable() report.Table {
	table := report.Table{Title: "Broken constraints and rules", Header: []string{"Constraint or rule", "Real rows", "Rows"}}
	for _, t := range r.Tables {
		for _, b := range t.Broken {
			row := report.Row{Name: t.Name + ": " + b.Text, Figures: []string{humanize.Comma(int64(b.RealRows)), humanize.Comma(int64(b.Rows))}, Grade: report.Poor}
			if b.IsRule {
				row.Grade = report.Caution
			}
			table.Rows = append(table.Rows, row)
		}
	}
	return table
}

// WriteReport writes one HTML file that needs no script and no network.
func (r *DatabaseResult) WriteReport(w io.Writer, options ReportOptions) error {
	return r.drawings().WriteHTML(w, new(options.extend(r.Summary.page)))
}

func (r *DatabaseResult) drawings() *report.Database {
	d := new(report.Database)
	place := func(name string) int {
		return slices.IndexFunc(r.Tables, func(t TableResult) bool { return t.Name == name })
	}
	for _, t := range r.Tables {
		remark := english.Plural(t.Rows, "row", "")
		if t.Copied {
			remark += ", lookup"
		} else if t.people {
			remark += ", people"
		}
		d.Tables = append(d.Tables, report.Box{Name: t.Name, Remark: remark})
	}
	for _, l := range r.Links {
		d.Links = append(d.Links, report.Arrow{Name: l.name, Child: place(l.Child), Parent: place(l.Parent), Grade: l.grade(), Closes: l.closes, Children: l.counts})
	}
	return d
}
