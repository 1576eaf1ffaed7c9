package evaluate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/report"
)

// fewRows is the size below which scores are mostly noise.
const fewRows = 100

func (r *syntheticRun) page() report.Page {
	names := [2]string{"Real", "Synthetic"}
	page := report.Page{
		Title:   "Synthetic data report",
		Subject: r.subject(),
		Scores:  []report.Table{r.scoreTable(fidelityGroup), r.scoreTable(privacyGroup)},
		Names:   names, Columns: r.reportColumns(r.real.cells, r.synthetic.cells),
		SideNames: names, Sides: [2]method.Cells{r.real.cells, r.synthetic.cells},
		Pairs:   r.pairs,
		Details: []report.Table{r.columnTable()},
		Privacy: &report.Privacy{Synthetic: r.distances[0], Holdout: r.distances[1]},
		Notes:   slices.Concat(r.referenceNotes(), r.notes),
	}
	fidelity, privacy := r.fidelityFindings(), r.privacyFindings()
	page.Findings = slices.Concat(fidelity, privacy)
	page.Grade = findings(page.Findings).worst()
	page.Verdict = r.verdict(fidelity.worst(), privacy.worst())
	return page
}

func (r *syntheticRun) subject() string {
	subject := fmt.Sprintf("%s against %s, on %s.", counted(r.synthetic.rows(), "synthetic row"),
		counted(r.real.rows(), "real row"), counted(len(r.compared), "column"))
	if r.holdout != nil {
		subject += fmt.Sprintf(" The holdout has %s.", counted(r.holdout.rows(), "real row"))
	}
	return subject
}

func (r *syntheticRun) verdict(fidelity, privacy report.Grade) string {
	if privacy == report.Poor {
		return "Do not share: it copies real rows."
	}
	if min(r.real.rows(), r.synthetic.rows()) < fewRows && fidelity != report.Poor {
		return "Too few rows for a firm verdict."
	}
	likeness := map[report.Grade]string{
		report.Good:    "Close to the real data",
		report.Caution: "Like the real data in part",
		report.Poor:    "Unlike the real data",
	}[fidelity]
	switch {
	case r.holdout == nil:
		return likeness + "; privacy is only partly checked."
	case privacy == report.Caution:
		return likeness + "; privacy needs a closer look."
	}
	return likeness + ", with no sign of copying."
}

// graded lists the keys of a group's scores that have a grade.
func (r *syntheticRun) graded(group string, grade report.Grade) []string {
	var keys []string
	for _, info := range scoreInfos {
		if info.group == group && r.gradeOf(info) == grade {
			keys = append(keys, info.key)
		}
	}
	return keys
}

func (r *syntheticRun) fidelityFindings() (f findings) {
	grade := r.gradeDetector(*r.DetectorAUC, 0)
	ease := map[report.Grade]string{report.Good: "can barely", report.Caution: "can often", report.Poor: "can easily"}[grade]
	f.add(grade, "A trained detector %s tell its rows from real ones (AUC %.2f, where 0.5 is a guess).", ease, *r.DetectorAUC)
	for _, grade := range []report.Grade{report.Poor, report.Caution} {
		keys := slices.DeleteFunc(r.graded(fidelityGroup, grade), func(key string) bool { return key == "detector_auc" })
		if len(keys) > 0 {
			f.add(grade, "It scores %s below real rows on %s.", map[report.Grade]string{report.Poor: "far", report.Caution: "somewhat"}[grade], report.List(keys))
		}
	}
	if len(f) == 1 && r.Reference.Shape != nil {
		f.add(report.Good, "Its columns, and pairs of columns, match about as well as real rows do.")
	}
	if names := r.columnsWhere(r.gapsDiffer); names != nil {
		f.add(report.Caution, "Gaps are not as common as in the real table, in %s.", report.List(names))
	}
	if rows := min(r.real.rows(), r.synthetic.rows()); rows < fewRows {
		f.add(report.Caution, "With %s, these checks can miss even large faults.", counted(rows, "row"))
	}
	return f
}

func (r *syntheticRun) gapsDiffer(c SyntheticColumn) bool {
	rate := (c.RealGaps + c.SyntheticGaps) / 2
	return c.Shape != nil && math.Abs(c.RealGaps-c.SyntheticGaps) > max(0.02, r.noise(rate*(1-rate), r.real))
}

func (r *syntheticRun) columnsWhere(holds func(SyntheticColumn) bool) (names []string) {
	for _, c := range r.Columns {
		if holds(c) {
			names = append(names, c.Name)
		}
	}
	return names
}

func (r *syntheticRun) privacyFindings() (f findings) {
	if copies := *r.ExactCopies; copies == 0 {
		f.add(report.Good, "No row equals a real row.")
	} else {
		f.add(r.gradeCopies(copies, *r.Reference.ExactCopies), "%s of its rows equal a real row; among real rows, %s do.",
			report.Percent(copies), report.Percent(*r.Reference.ExactCopies))
	}
	grade, keys := report.Poor, r.graded(privacyGroup, report.Poor)
	if keys == nil {
		grade, keys = report.Caution, r.graded(privacyGroup, report.Caution)
	}
	switch keys = slices.DeleteFunc(keys, func(key string) bool { return key == "exact_copies" }); {
	case r.holdout == nil:
		f.add(report.Caution, "Without a holdout, near copies and membership were not measured.")
	case len(keys) > 0:
		f.add(grade, "Its rows lie closer to the real ones than the holdout’s do (%s).", report.List(keys))
	case r.holdout.rows() < fewRows:
		f.add(report.Caution, "A holdout of %s can reveal only gross copying.", counted(r.holdout.rows(), "row"))
	case f.worst() == report.Good:
		f.add(report.Good, "Its rows lie no closer to the real ones than the holdout’s do.")
	}
	if r.detectorInverted() {
		f.add(report.Caution, "The detector does worse than a guess, which is a sign of near copies.")
	}
	if names := r.columnsWhere(func(c SyntheticColumn) bool { return c.Repeated > 0 }); names != nil {
		f.add(report.Caution, "Real identifiers or free text appear word for word in %s.", report.List(names))
	}
	return f
}

func (r *syntheticRun) scoreTable(group string) report.Table {
	table := report.Table{Title: group, Header: []string{"Score", "Synthetic", "Real holdout"}}
	if r.holdout == nil {
		table.Header[2] = "Real rows"
	}
	for _, info := range scoreInfos {
		if info.group == group {
			table.Rows = append(table.Rows, report.Row{
				Name: info.key, Figures: []string{figure(info.of(r.Scores)), figure(info.of(r.Reference))},
				Grade: r.gradeOf(info), Remark: cmp.Or(r.Reasons[info.key], info.meaning),
			})
		}
	}
	return table
}

func (r *syntheticRun) referenceNotes() []string {
	notes := []string{fmt.Sprintf("The reference is %s.", r.ReferenceMethod)}
	if r.holdout == nil || 2*r.holdout.rows() <= r.synthetic.rows() {
		notes[0] += " Fewer rows score a little worse by chance, so a synthetic table can beat it."
	}
	if u := r.Utility; u != nil {
		notes = append(notes, fmt.Sprintf("Predicting %s, the %s is %.4g after training on synthetic rows, and %.4g on real rows.",
			u.Target, strings.ToUpper(u.Metric), u.Synthetic, u.Real))
	}
	for _, key := range []string{"ml_efficiency", "dpi_mia"} {
		if reason := r.Reasons[key]; reason != "" {
			notes = append(notes, fmt.Sprintf("%s: %s.", key, reason))
		}
	}
	return notes
}

func (r *syntheticRun) columnTable() report.Table {
	table := report.Table{
		Title:  "Figures and validity for every column",
		Header: []string{"Column", "Kind", "Shape", "Real gaps", "Synthetic gaps", "Out of range", "Not whole", "Unseen level", "Unreadable"},
	}
	for _, c := range r.Columns {
		table.Rows = append(table.Rows, report.Row{Name: c.Name, Figures: []string{
			c.Kind, figure(c.Shape), report.Percent(c.RealGaps), report.Percent(c.SyntheticGaps),
			fmt.Sprint(c.OutOfRange), fmt.Sprint(c.NotWhole), fmt.Sprint(c.UnseenLevels), fmt.Sprint(c.Unreadable),
		}})
	}
	return table
}
