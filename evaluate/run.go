package evaluate

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

// JudgeOptions steer [Imputation.Judge] and [Generation.Judge].
type JudgeOptions struct {
	// Fit, if set, is how the model was fitted on the table. That model has seen every cell,
	// so a second one is fitted in the same way with some held out, and is scored on those.
	Fit *impugen.FitOptions
	// Refitting, if set, is told how many cells or rows are held out, before that fit.
	Refitting func(heldOut int)
	// Target and Formula are those of [SyntheticOptions], for a generation. The formula defaults to the model's.
	Target, Formula string
}

func (o JudgeOptions) refit(ctx context.Context, data *table.Table, heldOut int, columns impugen.ColumnOptions) (*impugen.Model, error) {
	if o.Refitting != nil {
		o.Refitting(heldOut)
	}
	options := *o.Fit
	options.Columns, options.Draws = columns, 0
	options.Impute, options.Described = nil, nil
	return impugen.Fit(ctx, data.Reader(), options)
}

// A modelRun is what an imputation and a generation both keep.
type modelRun struct {
	model  *impugen.Model
	output firstRows
}

// columnsOf reads a table's columns as the model does, if it has all of the model's.
func (r *modelRun) columnsOf(t *table.Table) impugen.ColumnOptions {
	description := r.model.Describe()
	if description.Privacy != nil { // it has not seen what is rare
		return impugen.ColumnOptions{}
	}
	for _, wanted := range description.Columns {
		if !slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.Name == wanted.Name }) {
			return impugen.ColumnOptions{}
		}
	}
	return impugen.ColumnOptions{Like: description.Reading}
}

// annotate adds the training curve to a result, and notes on how it was reached.
func (r *modelRun) annotate(s *Summary, notes ...string) {
	if r.output.seen > len(r.output.Rows) {
		kept := humanize.Comma(int64(len(r.output.Rows)))
		notes = append(notes, fmt.Sprintf("This report covers the first %s of %s.", kept, english.Plural(r.output.seen, "row", "")))
	}
	description := r.model.Describe()
	notes = append(notes, designNotes(description.Design)...)
	*s = summarise(ReportOptions{Curve: description.Training.Curve, Notes: notes}.extend(s.page))
	if description.Privacy != nil {
		addLedger(s, description.Privacy)
	}
}

// designNotes take a design that may be nil.
func designNotes(d *impugen.Design) (notes []string) {
	if d == nil {
		return nil
	}
	if d.By != "" {
		notes = append(notes, fmt.Sprintf("The model has a part of its own for %s of %s.", english.Plural(len(d.Arms), "arm", ""), d.By))
	}
	if d.Formula != "" {
		notes = append(notes, fmt.Sprintf("The model’s drawn values were calibrated to keep the regression %s.", d.Formula))
	}
	if d.Weights != "" {
		notes = append(notes, fmt.Sprintf("The model’s drawn values were calibrated to keep estimates that are weighted by %s.", d.Weights))
	}
	return notes
}

// keptRows bounds the memory of a run that streams.
const keptRows = 100_000

// firstRows is a copy of the start of a table that passes in batches.
type firstRows struct {
	table.Table
	seen int
}

func (f *firstRows) keep(batch *table.Table, limit int) {
	if f.Columns == nil {
		f.Columns, f.Dialect = slices.Clone(batch.Columns), batch.Dialect
	}
	for _, row := range batch.Rows[:min(len(batch.Rows), limit-len(f.Rows))] {
		f.Rows = append(f.Rows, slices.Clone(row))
	}
	f.seen += len(batch.Rows)
}
