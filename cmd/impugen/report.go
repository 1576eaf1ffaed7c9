package main

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/pflag"

	"github.com/impugen/impugen/evaluate"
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
func (r *reportFile) write(result reportable, subject string) error {
	var options evaluate.ReportOptions
	if subject != "" && subject != "-" {
		options.Name = filepath.Base(store.Display(subject))
	}
	if err := result.WriteReport(r.file, options); err != nil {
		return err
	}
	return r.file.Commit()
}

// A judge scores the table that a command made.
type judge func(evaluate.JudgeOptions) (*evaluate.Summary, error)

// writeReport runs after the table is written. Unit names what a second fit is without, and measure what it is for.
func (a *app) writeReport(r *reportFile, subject string, origin modelOrigin, unit, measure string, judge judge) error {
	meter := a.newMeter("fitting")
	options := evaluate.JudgeOptions{Refitting: func(heldOut int) {
		a.notef("fitting again without %s, to measure %s for the report", english.Plural(heldOut, unit, ""), measure)
	}}
	if origin.model == nil {
		options.Fit = &origin.fitOptions
		options.Fit.Progress = meter.followTraining
	}
	result, err := judge(options)
	meter.clear()
	if err == nil {
		err = r.write(result, subject)
	}
	if err != nil {
		return fmt.Errorf("the table is written, but not the report: %w", err)
	}
	if origin.fitOptions.Epsilon != 0 {
		a.notef("wrote %s, which compares with the real rows, and so is not private", r.name)
		return nil
	}
	a.notef("wrote %s: %s", r.name, result.Verdict)
	return nil
}
