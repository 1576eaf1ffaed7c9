package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/metric"
	"github.com/impugen/impugen/internal/report"
	"github.com/impugen/impugen/table"
)

// ImputedOptions steer Imputed. The zero value is valid.
type ImputedOptions struct {
	Options
	// Truth is the table before its cells were hidden. It may have gaps of its own.
	Truth *table.Table
	// Trial stands in for a Truth in the verdict and the report. It is the result of
	// hiding some observed cells, and filling them in the same way as the real gaps.
	Trial *ImputedResult
	// Interval is the level of the filled table's NAME_lower and NAME_upper columns. With
	// a Truth, their coverage is measured, and so is any NAME_probability.
	Interval float64
	// Draws are the completed tables of a multiple imputation, or the first rows of
	// each. The report shows the spread between them.
	Draws []*table.Table
}

// Errors compare filled cells with the truth. MAE and RMSE are for numbers and
// dates, in standard deviations. Accuracy is for categories. One that does not apply is nil.
type Errors struct {
	MAE      *float64 `json:"mae"`
	RMSE     *float64 `json:"rmse"`
	Accuracy *float64 `json:"accuracy"`
}

// Counts say what became of cells.
type Counts struct {
	Gaps     int `json:"gaps"`
	GapsLeft int `json:"gaps_left"` // still a gap, or not readable
	// Observed cells are changed if their value is, and respelled if only their text is.
	ChangedCells   int `json:"changed_cells"`
	RespelledCells int `json:"respelled_cells"`
	ScoredCells    int `json:"scored_cells"`
	// ExtremeCells were not scored, as their truth is 100 deviations or more from the mean.
	ExtremeCells int `json:"extreme_cells"`
}

// ImputedResult judges a filled table. Its errors are means over columns.
type ImputedResult struct {
	Errors
	// Shape compares filled with observed values, column by column. 1 is alike.
	Shape *float64 `json:"shape"`
	Counts
	// Reasons says why each nil score is nil, by its JSON key.
	Reasons map[string]string `json:"reasons"`
	// Reference is the error of filling with each column's median or commonest level.
	Reference Errors          `json:"reference"`
	Columns   []ImputedColumn `json:"columns"`
	Summary

	calibrations []calibration
}

// ImputedColumn is one column's part of an ImputedResult.
type ImputedColumn struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Errors
	Shape *float64 `json:"shape"`
	// Coverage is the share of true values within their intervals, if that was measured.
	Coverage *float64 `json:"coverage,omitempty"`
	Counts
	Reference Errors `json:"reference"`
}

// imputedRun is one evaluation in progress.
type imputedRun struct {
	*reading
	*ImputedResult
	incomplete, filled, truth *frame // truth may be nil
	trial                     *ImputedResult
	fills                     method.Cells // the filled table, less the observed cells
	spread                    []report.Table
}

// Imputed judges a filled table against the incomplete one that it was made
// from. Columns are matched by name, and rows by position.
func Imputed(ctx context.Context, filled, incomplete *table.Table, options ImputedOptions) (_ *ImputedResult, err error) {
	defer fault.Recover(&err)
	run := &imputedRun{ImputedResult: &ImputedResult{Reasons: map[string]string{}}, trial: options.Trial}
	err = run.readTables(options.input(filled, "the filled table"), options.input(incomplete, "the incomplete table"),
		options.input(options.Truth, "the truth"), options.Options)
	if err != nil {
		return nil, err
	}
	run.findFills()
	for j := range run.sources {
		run.Columns = append(run.Columns, run.judgeColumn(j))
	}
	run.total()
	if options.Interval > 0 && run.truth != nil {
		err = run.measureCalibration(options.input(filled, "the filled table"), options.Interval)
	}
	if err = cmp.Or(err, run.measureSpread(options.Draws, options.Options)); err != nil {
		return nil, err
	}
	_, pairs := run.suite.Trend(ctx, run.incomplete.cells, run.filled.cells)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	run.Summary = summarise(run.page(pairs))
	return run.ImputedResult, nil
}

// readTables learns the columns from the truth if it can, as one may be wholly hidden.
func (r *imputedRun) readTables(filled, incomplete, truth input, options Options) (err error) {
	if truth.Table == nil {
		r.reading, r.incomplete, err = newReading(incomplete, options)
	} else if r.reading, r.truth, err = newReading(truth, options); err == nil {
		r.incomplete, err = r.read(incomplete)
	}
	if err == nil {
		r.filled, err = r.read(filled)
	}
	for _, t := range []input{filled, truth} {
		if err == nil && t.Table != nil && len(t.Rows) != len(incomplete.Rows) {
			err = fault.WithHint(fmt.Errorf("%s has %s, but %s has %d", t.name, english.Plural(len(t.Rows), "row", ""), incomplete.name, len(incomplete.Rows)),
				"the tables must hold the same rows, in the same order")
		}
	}
	return err
}

func (r *imputedRun) findFills() {
	r.fills = method.NewCells(r.filled.rows(), len(r.compared))
	for i := range r.filled.rows() {
		for c, j := range r.compared {
			if r.incomplete.isGap(i, j) {
				r.fills.Row(i)[c] = r.filled.cells.Row(i)[c]
			}
		}
	}
}

func (r *imputedRun) judgeColumn(j int) ImputedColumn {
	column := ImputedColumn{Name: r.sources[j].Name, Kind: string(r.sources[j].Kind), Counts: r.countCells(j)}
	c, ok := r.comparedIndex(j)
	if !ok {
		return column
	}
	observed, fills := r.incomplete.cells.Known(c), r.fills.Known(c)
	if len(observed) > 0 && len(fills) > 0 {
		column.Shape = new(1 - metric.Discrepancy(r.suite.Columns[c], observed, fills))
	}
	if r.truth != nil {
		r.measureErrors(&column, c, observed)
	}
	return column
}

func (r *imputedRun) countCells(j int) (n Counts) {
	if !r.incomplete.has(j) || !r.filled.has(j) {
		return n
	}
	c, compared := r.comparedIndex(j)
	for i := range r.filled.rows() {
		before, after := r.incomplete.text(i, j), r.filled.text(i, j)
		switch {
		case r.incomplete.isGap(i, j):
			n.Gaps++
			if r.filled.isGap(i, j) || compared && math.IsNaN(r.fills.Row(i)[c]) {
				n.GapsLeft++
			}
		case before == after:
		case canonical(before) == canonical(after), compared && sameValue(r.incomplete.cells.Row(i)[c], r.filled.cells.Row(i)[c]):
			n.RespelledCells++
		default:
			n.ChangedCells++
		}
	}
	return n
}

// sameValue allows for a tool that prints a float's last digit differently.
func sameValue(a, b float64) bool { return math.Abs(a-b) <= 1e-14*math.Abs(a) }
