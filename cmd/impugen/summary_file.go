package main

import (
	"github.com/spf13/pflag"

	"github.com/impugen/impugen"
)

// A runSummary is what impute and generate tell the user, for another program to read.
// Its notes are those of the whole command, and so include the guesses of reading and fitting.
type runSummary struct {
	impugen.Summary
	Seed       uint64              `json:"seed"`
	Protection *impugen.Protection `json:"protection,omitempty"` // of generate
	Tables     []tableSummary      `json:"tables,omitempty"`     // of a database
}

// A summaryFile is the output of --summary.
type summaryFile struct {
	sideFile
	tables []tableSummary
}

func (f *summaryFile) add(flags *pflag.FlagSet) {
	f.sideFile.add(flags, "summary", "also write the summary to this JSON `file`")
}

// write is called once every note has been told.
func (f *summaryFile) write(a *app, summary *impugen.Summary, protection *impugen.Protection) error {
	run := &runSummary{*summary, a.seed, protection, f.tables}
	run.Notes = append([]impugen.Note{}, a.notes...)
	if a.served != nil {
		a.served.summary = run
	}
	if !f.wanted() {
		return nil
	}
	if err := writeJSON(f.file, run); err != nil {
		return err
	}
	return f.file.Commit()
}
