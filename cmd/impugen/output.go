package main

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/pflag"

	"github.com/impugen/impugen/internal/atomicfile"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/store"
)

// createTable starts the output, so call it before any long work. Defer its Abort, and end with commitTable.
func (a *app) createTable(ctx context.Context, f tableFlags) (store.Sink, error) {
	f.Stdout = a.stdout
	sink, err := store.Create(ctx, f.output, f.Options)
	if err != nil {
		return nil, err
	}
	a.track(sink.Abort)
	return blamelessSink{sink}, nil
}

// An outputError is not the fault of any input.
type outputError struct{ error }

func (e outputError) Unwrap() error { return e.error }

type blamelessSink struct{ store.Sink }

func (s blamelessSink) Write(batch *table.Table) error { return ofOutput(s.Sink.Write(batch)) }
func (s blamelessSink) Check(input *table.Table) error { return ofOutput(s.Sink.Check(input)) }

func ofOutput(err error) error {
	if err != nil {
		return outputError{err}
	}
	return nil
}

func (a *app) commitTable(sink store.Sink) error {
	if err := sink.Commit(); err != nil {
		return err
	}
	a.tellTexts("", sink.Notes())
	return nil
}

// createFile starts an output that is not a table, and so must not replace any of the
// command's other files. Defer its Abort, and end with its Commit.
func (a *app) createFile(name string, others ...string) (*atomicfile.File, error) {
	if err := refuseToReplace(name, others...); err != nil {
		return nil, err
	}
	file, err := atomicfile.Create(name)
	if err == nil {
		a.track(file.Abort)
	}
	return file, err
}

// A sideFile is an output that a flag asks for, besides the command's result.
type sideFile struct {
	flag, name string
	file       *atomicfile.File
}

func (f *sideFile) add(flags *pflag.FlagSet, flag, usage string) {
	f.flag = flag
	flags.StringVar(&f.name, flag, "", usage)
}

func (f *sideFile) wanted() bool { return f.name != "" }

// start fails before any long work if the file could not be written, or would
// replace one of the command's other files. Defer abort.
func (f *sideFile) start(a *app, others ...string) (err error) {
	if f.name == "-" {
		return fault.Usagef("%v needs a file name", fault.Flag(f.flag))
	}
	if f.wanted() {
		f.file, err = a.createFile(f.name, others...)
	}
	return err
}

func (f *sideFile) abort() {
	if f.file != nil {
		f.file.Abort()
	}
}

func refuseToReplace(output string, others ...string) error {
	for _, other := range others {
		if atomicfile.SameFile(output, other) || store.IsTableOf(output, other) {
			return fault.WithHint(fault.Usagef("writing %s would replace a file that this command uses", output), "choose another name")
		}
	}
	return nil
}

// checkRows refuses more rows than the output holds.
func (f *tableFlags) checkRows(rows int) error { return ofOutput(store.CheckRows(f.output, rows)) }

func (f *tableFlags) limitsRows() bool { return f.checkRows(math.MaxInt) != nil }

func (a *app) track(abort func()) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.aborts = append(a.aborts, abort)
}

// abandon discards the outputs of a command that is still running.
func (a *app) abandon() {
	a.mutex.Lock() // for good: no new output may start
	for _, abort := range a.aborts {
		abort()
	}
	if a.drawsBars {
		fmt.Fprintln(a.stderr)
	}
}
