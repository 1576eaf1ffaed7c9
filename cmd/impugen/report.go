package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/pflag"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/store"
)

// A reportFile is the output of --report.
type reportFile struct{ sideFile }

func (r *reportFile) add(flags *pflag.FlagSet) {
	r.sideFile.add(flags, "report", "also write a report to this HTML `file`")
}

type reportable interface {
	WriteReport(io.Writer, evaluate.ReportOptions) error
}

// write reports on the table of this name, without the folders that lead to it.
func (r *reportFile) write(result reportable, subject string, options evaluate.ReportOptions) error {
	if !r.wanted() {
		return nil
	}
	if subject != "" && subject != "-" {
		options.Name = filepath.Base(store.Display(subject))
	}
	if err := result.WriteReport(r.file, options); err != nil {
		return err
	}
	return r.file.Commit()
}

// reportRows bounds the memory that a report takes, in a command that streams.
const reportRows = 100_000

// firstRows keeps a copy of the first rows that pass.
type firstRows struct {
	table.Table
	seen int
}

func (f *firstRows) keep(batch *table.Table) {
	if f.Columns == nil {
		f.Columns, f.Dialect = slices.Clone(batch.Columns), batch.Dialect
	}
	for _, row := range batch.Rows[:min(len(batch.Rows), reportRows-len(f.Rows))] {
		f.Rows = append(f.Rows, slices.Clone(row))
	}
	f.seen += len(batch.Rows)
}

func (f *firstRows) notes() []string {
	if f.seen == len(f.Rows) {
		return nil
	}
	return []string{fmt.Sprintf("This report covers the first %s of %s.", commas(len(f.Rows)), english.Plural(f.seen, "row", ""))}
}

type keepingReader struct {
	table.Reader
	kept *firstRows
}

func (r keepingReader) Read() (*table.Table, error) {
	batch, err := r.Reader.Read()
	if err == nil {
		r.kept.keep(batch)
	}
	return batch, err
}

type keepingWriter struct {
	table.Writer
	kept *firstRows
}

func (w keepingWriter) Write(batch *table.Table) error {
	w.kept.keep(batch)
	return w.Writer.Write(batch)
}

// outputReport is the --report of a command that makes a table from a model.
type outputReport struct {
	reportFile
	model  *impugen.Model
	output firstRows
}

func (r *outputReport) watchOutput(model *impugen.Model, w table.Writer) table.Writer {
	if !r.wanted() {
		return w
	}
	r.model = model
	return keepingWriter{w, &r.output}
}

// columnsOf reads a table's columns as the model does, if it has all of the model's.
func (r *outputReport) columnsOf(t *table.Table) (columns impugen.ColumnOptions, err error) {
	description := r.model.Describe()
	for _, wanted := range description.Columns {
		if !slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.Name == wanted.Name }) {
			return columns, nil
		}
	}
	columns.SchemaName = "the model's schema"
	columns.Schema, err = description.Schema()
	return columns, err
}

func (r *outputReport) finish(a *app, result reportable, verdict, subject string, notes ...string) error {
	options := evaluate.ReportOptions{Curve: r.model.Describe().Training.Curve, Notes: append(notes, r.output.notes()...)}
	if err := r.write(result, subject, options); err != nil {
		return err
	}
	a.notef("wrote %s: %s", r.name, verdict)
	return nil
}

// reportFailed says that the table, which is written first, is safe.
func reportFailed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the table is written, but not the report: %w", err)
}
