package evaluate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/report"
	"github.com/impugen/impugen/table"
)

// calibration compares what one column's intervals or probabilities promised with what they gave.
type calibration struct {
	name             string
	cells            int
	stated, measured float64
	width            *float64 // the mean, in standard deviations
}

// measureCalibration scores the columns that impute --interval appends to the filled table.
func (r *imputedRun) measureCalibration(filled input, level float64) error {
	lower, err := r.read(r.withAppended(filled, "_lower"))
	if err != nil {
		return err
	}
	upper, err := r.read(r.withAppended(filled, "_upper"))
	if err != nil {
		return err
	}
	for c, j := range r.compared {
		result, chances := calibration{name: r.name(c)}, r.appended(filled, j, "_probability")
		bounded := r.appended(filled, j, "_lower") >= 0 && r.suite.Columns[c].Levels == 0
		var stated, hits, widths []float64
		for i := range r.sample.fills.Len() {
			fill, truth, low, high := r.sample.fills.Row(i)[c], r.sample.truth.Row(i)[c], lower.cells.Row(i)[c], upper.cells.Row(i)[c]
			switch {
			case math.IsNaN(fill + truth):
			case bounded:
				stated, hits, widths = append(stated, level), append(hits, oneIf(low <= truth && truth <= high)), append(widths, high-low)
			case chances >= 0:
				chance, _ := strconv.ParseFloat(strings.Replace(filled.Rows[i][chances], ",", ".", 1), 64)
				stated, hits = append(stated, chance), append(hits, oneIf(fill == truth))
			}
		}
		if result.cells = len(hits); result.cells == 0 {
			continue
		}
		if result.stated, result.measured = stat.Mean(stated, nil), stat.Mean(hits, nil); bounded {
			result.width, r.Columns[j].Coverage = new(stat.Mean(widths, nil)/r.truths[c].deviation()), new(result.measured)
		}
		r.calibrations = append(r.calibrations, result)
	}
	return nil
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// appended finds the column that was added for column j, or -1.
func (r *imputedRun) appended(filled input, j int, suffix string) int {
	name := strings.TrimSpace(r.sources[j].Name) + suffix
	position := slices.IndexFunc(filled.Columns, func(c table.Column) bool { return c.Name == name })
	if slices.Contains(r.filled.positions, position) {
		return -1
	}
	return position
}

// withAppended is the filled table with each column's appended cells in place of its own.
func (r *imputedRun) withAppended(filled input, suffix string) input {
	positions := slices.Clone(r.filled.positions)
	for j := range positions {
		if position := r.appended(filled, j, suffix); position >= 0 {
			positions[j] = position
		}
	}
	return input{r.rearrange(filled.Table, positions), filled.name}
}

// grade allows for chance, and for values that repeat, whose intervals hold more than they state.
func (c calibration) grade() report.Grade {
	shortfall := c.stated - c.measured - 2*math.Sqrt(c.stated*(1-c.stated)/float64(c.cells))
	switch {
	case c.cells < fewCells:
		return ""
	case shortfall > 0.1:
		return report.Poor
	case shortfall > 0.02:
		return report.Caution
	}
	return report.Good
}

func (r *ImputedResult) calibrationTables() []report.Table {
	if r.calibrations == nil {
		return nil
	}
	t := report.Table{
		Title: "Coverage of intervals",
		Note: "For a number: how often its interval held the true value, and its mean width in standard deviations. " +
			"For a category: the mean probability of the fill, and how often the fill was right. Values that repeat make intervals hold more than they state.",
		Header: []string{"Column", "Cells", "Stated", "Measured", "Width"},
	}
	for _, c := range r.calibrations {
		figures := []string{fmt.Sprint(c.cells), report.Percent(c.stated), report.Percent(c.measured), figure(c.width)}
		t.Rows = append(t.Rows, report.Row{Name: c.name, Figures: figures, Grade: c.grade()})
	}
	return []report.Table{t}
}

func (r *ImputedResult) calibrationFindings() (f findings) {
	var sure []string
	for _, c := range r.calibrations {
		if c.grade() == report.Caution || c.grade() == report.Poor {
			sure = append(sure, c.name)
		}
	}
	if sure != nil {
		f.add(report.Caution, "Intervals or probabilities promise more than they gave in: %s.", report.List(sure))
	}
	return f
}
