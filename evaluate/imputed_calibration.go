package evaluate

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/report"
)

// calibration compares what one column's intervals or probabilities promised with what they gave.
type calibration struct {
	name             string
	cells            int
	stated, measured float64
	width            *float64 // the mean, in standard deviations
}

// measureCalibration scores the filled table's bounds and probabilities.
func (r *imputedRun) measureCalibration(filled input, options ImputedOptions) error {
	if err := options.checkIntervals(len(filled.Columns)); err != nil {
		return err
	}
	lower, err := r.read(r.withBound(filled, options.Bounds, 0))
	if err != nil {
		return err
	}
	upper, err := r.read(r.withBound(filled, options.Bounds, 1))
	if err != nil {
		return err
	}
	for c, j := range r.compared {
		_, bounded := options.Bounds[r.filled.positions[j]]
		bounded = bounded && r.suite.Columns[c].Levels == 0
		probabilities, hasProbabilities := options.Probabilities[r.filled.positions[j]]
		var stated, hits, widths []float64
		for i := range r.sample.fills.Len() {
			fill, truth := r.sample.fills.Row(i)[c], r.sample.truth.Row(i)[c]
			switch {
			case math.IsNaN(fill + truth):
			case bounded:
				low, high := lower.cells.Row(i)[c], upper.cells.Row(i)[c]
				stated = append(stated, options.Interval)
				hits = append(hits, oneIf(encoded.Covers(low, high, truth)))
				widths = append(widths, high-low+oneIf(low > high)*r.suite.Columns[c].Period)
			case hasProbabilities:
				probability, _ := strconv.ParseFloat(strings.Replace(filled.Rows[i][probabilities], ",", ".", 1), 64)
				stated = append(stated, probability)
				hits = append(hits, oneIf(fill == truth))
			}
		}
		if hits == nil {
			continue
		}
		result := calibration{name: r.name(c), cells: len(hits), stated: stat.Mean(stated, nil), measured: stat.Mean(hits, nil)}
		if bounded {
			result.width = new(stat.Mean(widths, nil) / r.truths[c].deviation())
			r.Columns[j].Coverage = new(result.measured)
		}
		r.calibrations = append(r.calibrations, result)
	}
	return nil
}

func (o ImputedOptions) checkIntervals(columns int) error {
	if o.Bounds == nil && o.Probabilities == nil {
		return fault.Usagef("ImputedOptions.Interval needs Bounds or Probabilities")
	}
	positions := slices.Collect(maps.Values(o.Probabilities))
	for _, lower := range o.Bounds {
		positions = append(positions, lower, lower+1)
	}
	if slices.ContainsFunc(positions, func(at int) bool { return at < 0 || at >= columns }) {
		return fault.Usagef("an interval lies outside the filled table's %d columns", columns)
	}
	return nil
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// withBound is the filled table with each column's lower (0) or upper (1) bounds in place of its cells.
func (r *imputedRun) withBound(filled input, bounds map[int]int, side int) input {
	positions := slices.Clone(r.filled.positions)
	for j, position := range positions {
		if lower, ok := bounds[position]; ok {
			positions[j] = lower + side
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
