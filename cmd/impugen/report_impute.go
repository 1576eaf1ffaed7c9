package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/table"
)

// trialRate is the share of observed cells that a report hides, to measure the error.
const trialRate = 0.1

// trialLevel is that of the intervals whose coverage a report on draws measures.
const trialLevel = 0.9

type imputeReport struct {
	outputReport
	input firstRows
	draws []*table.Table // the first rows of each
}

func (r *imputeReport) watchInput(in table.Reader) table.Reader {
	if !r.wanted() {
		return in
	}
	return keepingReader{in, &r.input}
}

// watchDraw keeps the filled table, which of a long form is the first draw.
func (r *imputeReport) watchDraw(model *impugen.Model, w table.Writer, draws int) table.Writer {
	if watched := r.watchOutput(model, w); draws == 0 || !r.wanted() {
		return watched
	}
	return &drawKeeper{Writer: w, report: r, rowsEach: max(reportRows/draws, 100)}
}

// drawKeeper takes a long form apart. Each of its batches is of one draw.
type drawKeeper struct {
	table.Writer
	report   *imputeReport
	rowsEach int
}

func (k *drawKeeper) Write(batch *table.Table) error {
	if len(batch.Rows) > 0 && batch.Rows[0][0] != "0" {
		plain, r := &table.Table{Columns: batch.Columns[2:], Dialect: batch.Dialect}, k.report
		for _, row := range batch.Rows {
			plain.Rows = append(plain.Rows, row[2:])
		}
		if batch.Rows[0][0] == "1" {
			r.output.keep(plain)
		}
		if batch.Rows[0][1] == "1" {
			r.draws = append(r.draws, &table.Table{Columns: plain.Columns, Dialect: plain.Dialect})
		}
		draw := r.draws[len(r.draws)-1]
		for _, row := range plain.Rows[:min(len(plain.Rows), k.rowsEach-len(draw.Rows))] {
			draw.Rows = append(draw.Rows, slices.Clone(row))
		}
	}
	return k.Writer.Write(batch)
}

func (c *imputeCommand) writeReport(ctx context.Context, origin modelOrigin, summary *impugen.Summary) error {
	if !c.report.wanted() {
		return nil
	}
	input := &c.report.input.Table
	columns, err := c.report.columnsOf(input)
	if err != nil {
		return err
	}
	options := evaluate.ImputedOptions{Options: c.evaluateOptions(columns), Draws: c.report.draws}
	var notes []string
	if unfilled := unfilledColumns(summary, input); len(unfilled) < len(input.Columns) {
		if options.Trial, err = c.trial(ctx, origin, evaluate.MaskOptions{Options: options.Options, Rate: trialRate, Keep: unfilled}); err != nil {
			return err
		}
		notes = append(notes, trialNote(origin))
		if c.options.Draws > 0 {
			notes = append(notes, "The charts show the first draw. The error is that of the model’s point fills, and the coverage that of its intervals for single cells.")
		}
	}
	result, err := evaluate.Imputed(ctx, &c.report.output.Table, input, options)
	if err != nil {
		return err
	}
	return c.report.finish(c.app, result, result.Verdict, c.tables.output, notes...)
}

// unfilledColumns names, by position, the columns in which no gap was filled.
func unfilledColumns(summary *impugen.Summary, input *table.Table) (names []string) {
	for j := range input.Columns {
		if summary.Columns[j].Filled == 0 {
			names = append(names, fmt.Sprintf("#%d", j+1))
		}
	}
	return names
}

// trial hides observed cells and fills them. Unless the model was given, a second
// one is fitted without them, as the first has seen them.
func (c *imputeCommand) trial(ctx context.Context, origin modelOrigin, hide evaluate.MaskOptions) (*evaluate.ImputedResult, error) {
	input := &c.report.input.Table
	masked, err := evaluate.Mask(input, hide)
	if err != nil {
		return nil, err
	}
	model := origin.model
	if model == nil {
		c.notef("fitting again without %s, to measure the error for the report", english.Plural(masked.Hidden, "observed cell", ""))
		origin.fitOptions.Columns = hide.Columns
		origin.fitOptions.Draws, origin.fitOptions.Impute = 0, nil
		if model, err = c.fit(ctx, masked.Table.Reader(), origin.fitOptions); err != nil {
			return nil, err
		}
	}
	filled := new(table.Table)
	options := impugen.ImputeOptions{Estimate: c.options.Estimate, Interval: c.options.Interval, Seed: c.seed, Threads: c.threads}
	if c.options.Draws > 0 {
		options.Estimate, options.Interval = "", trialLevel
	}
	if _, err := model.Impute(ctx, filled, masked.Table.Reader(), options); err != nil {
		return nil, err
	}
	return evaluate.Imputed(ctx, filled, masked.Table, evaluate.ImputedOptions{Options: hide.Options, Truth: input, Interval: options.Interval})
}

func trialNote(origin modelOrigin) string {
	how := "filled by a second model that never saw them."
	if origin.model != nil {
		how = "filled by the given model. If it was fitted on these rows, it has seen those cells, and the errors are too low."
	}
	return fmt.Sprintf("To measure the error, %.0f%% of the observed cells in the columns with gaps were hidden at random, and %s"+
		" Gaps that do not fall at random may be harder to fill.", 100*trialRate, how)
}
