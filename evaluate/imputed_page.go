package evaluate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/metric"
	"github.com/impugen/impugen/internal/report"
)

// fewCells is the number of scored cells below which a column gets no grade.
const fewCells = 10

func (r *imputedRun) page(pairs []metric.Pair) report.Page {
	page := report.Page{
		Title:   "Imputation report",
		Subject: fmt.Sprintf("%s in %s and %s.", counted(r.Gaps, "gap"), counted(r.filled.rows(), "row"), counted(len(r.compared), "column")),
		Names:   [2]string{"Observed", "Filled"}, Columns: r.reportColumns(r.incomplete.cells, r.fills),
		SideNames: [2]string{"Before filling", "After filling"}, Sides: [2]method.Cells{r.incomplete.cells, r.filled.cells},
		Pairs: pairs,
		Notes: append(r.notes, "Filled values may rightly differ from observed ones: best guesses are narrower, and gaps need not fall at random."),
	}
	scored := cmp.Or(r.trial, r.ImputedResult)
	if scored.ScoredCells > 0 {
		page.Scores = append(page.Scores, scored.errorTable())
	}
	if r.trial != nil && len(page.Scores) > 0 {
		page.Scores[0].Title = "Error on held-out cells"
	}
	page.Scores = append(page.Scores, r.cellTable())
	page.Findings = slices.Concat(r.cellFindings(), scored.errorFindings())
	page.Grade = findings(page.Findings).worst()
	page.Verdict = r.verdict(scored)
	return page
}

func (r *imputedRun) verdict(scored *ImputedResult) string {
	good, weak, poor := len(scored.graded(report.Good)), len(scored.graded(report.Caution)), len(scored.graded(report.Poor))
	switch {
	case r.ChangedCells > 0:
		return "Do not use: observed cells were changed."
	case r.Gaps == 0:
		return "There were no gaps to fill."
	case r.GapsLeft > 0:
		return "Some gaps are left."
	case good+weak+poor == 0:
		return "Every gap is filled, but how well is not known."
	case weak+poor == 0:
		return "The fills beat a median fill in every column scored."
	}
	return fmt.Sprintf("The fills beat a median fill in %d of %s scored.", good, counted(good+weak+poor, "column"))
}

func (r *imputedRun) cellFindings() (f findings) {
	where := func(count func(Counts) int) string {
		var names []string
		for _, c := range r.Columns {
			if count(c.Counts) > 0 {
				names = append(names, c.Name)
			}
		}
		return report.List(names)
	}
	switch {
	case r.ChangedCells > 0:
		f.add(report.Poor, "%s changed, in %s.", counted(r.ChangedCells, "observed cell"), where(func(n Counts) int { return n.ChangedCells }))
	case r.RespelledCells > 0:
		f.add(report.Good, "Every observed cell keeps its value; %s changed spelling.", counted(r.RespelledCells, "cell"))
	default:
		f.add(report.Good, "Every observed cell is as it was.")
	}
	switch left := where(func(n Counts) int { return n.GapsLeft }); {
	case r.GapsLeft > 0:
		f.add(report.Caution, "%s left, in %s.", counted(r.GapsLeft, "gap"), left)
	case left != "":
		f.add(report.Good, "Gaps remain only in columns that cannot be filled: %s.", left)
	}
	return f
}

func (r *ImputedResult) errorFindings() (f findings) {
	for _, kind := range []struct {
		grade report.Grade
		text  string
	}{
		{report.Good, "Better than a median fill: %s."},
		{report.Caution, "About the same as a median fill, so these fills say little about their rows: %s."},
		{report.Poor, "Worse than a median fill, as random draws often are: %s."},
	} {
		if names := r.graded(kind.grade); names != nil {
			f.add(kind.grade, kind.text, report.List(names))
		}
	}
	switch {
	case r.ScoredCells == 0 && r.Gaps > 0:
		f.add(report.Caution, "No filled cell has a known truth, so the error was not measured.")
	case r.ScoredCells > 0 && f == nil:
		f.add(report.Caution, "No column has the %d scored cells that a grade needs.", fewCells)
	}
	if r.ExtremeCells > 0 {
		f.add(report.Good, "Left out of the error: %s at %d deviations or more from the mean.", counted(r.ExtremeCells, "cell"), extremeZ)
	}
	return f
}

func (r *ImputedResult) graded(grade report.Grade) (names []string) {
	for _, c := range r.Columns {
		if c.grade() == grade {
			names = append(names, c.Name)
		}
	}
	return names
}

// grade is good for a tenth less error than a constant fill has, and poor for a tenth more.
func (c ImputedColumn) grade() report.Grade {
	if c.ScoredCells < fewCells {
		return ""
	}
	ours, constant := c.loss(), c.Reference.loss()
	// With few cells, a fill that is as good as the constant can lose by chance.
	noise := 1 / math.Sqrt(float64(c.ScoredCells))
	return gradeExcess(ours-constant, -0.1*constant, max(0.1*constant, noise))
}

func (e Errors) loss() float64 {
	if e.Accuracy != nil {
		return 1 - *e.Accuracy
	}
	return *e.MAE
}

func (r *ImputedResult) errorTable() report.Table {
	row := func(name string, cells int, ours, constant Errors) report.Row {
		return report.Row{Name: name, Figures: []string{
			fmt.Sprint(cells), figure(ours.MAE), figure(constant.MAE), figure(ours.RMSE), figure(constant.RMSE), figure(ours.Accuracy), figure(constant.Accuracy),
		}}
	}
	table := report.Table{
		Title:  "Error",
		Note:   "MAE and RMSE are in standard deviations, so lower is better. Beside each score is that of filling with the column’s median, or its commonest level (the mode).",
		Header: []string{"Column", "Cells", "MAE", "Median’s", "RMSE", "Median’s", "Accuracy", "Mode’s"},
		Rows:   []report.Row{row("(all columns)", r.ScoredCells, r.Errors, r.Reference)},
	}
	for _, c := range r.Columns {
		if c.ScoredCells > 0 {
			line := row(c.Name, c.ScoredCells, c.Errors, c.Reference)
			line.Grade = c.grade()
			table.Rows = append(table.Rows, line)
		}
	}
	return table
}

func (r *imputedRun) cellTable() report.Table {
	row := func(name string, n Counts, shape *float64) report.Row {
		return report.Row{Name: name, Figures: []string{fmt.Sprint(n.Gaps), fmt.Sprint(n.GapsLeft), fmt.Sprint(n.ChangedCells), figure(shape)}}
	}
	table := report.Table{
		Title:  "Cells",
		Note:   "Shape compares a column’s filled values with its observed ones, where 1 is alike.",
		Header: []string{"Column", "Gaps", "Left", "Changed", "Shape"},
		Rows:   []report.Row{row("(all compared)", r.Counts, r.Shape)},
	}
	for _, c := range r.Columns {
		if c.Gaps+c.ChangedCells > 0 {
			table.Rows = append(table.Rows, row(c.Name, c.Counts, c.Shape))
		}
	}
	return table
}
