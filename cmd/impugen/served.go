package main

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/link"
)

// modelInMemory is the name that a request gives its model.
const modelInMemory = "\x00model"

// inMemory reports whether a name stands for bytes that cross the pipe.
func inMemory(name string) bool { return strings.HasPrefix(name, "\x00") }

// residentModels are kept by the caller's numbers. Each is parsed when it is first used.
type residentModels map[int]residentModel

// A residentModel is of a table or of a database. The function for a database gives nil if it is not.
type residentModel struct {
	table    func() (*impugen.Model, error)
	database func() (*impugen.DatabaseModel, error)
}

func (m residentModels) update(r *request) {
	for _, number := range r.Forget {
		delete(m, number)
	}
	if data, sent := r.memory[modelInMemory]; sent {
		m[r.Model] = residentModel{
			sync.OnceValues(func() (*impugen.Model, error) { return impugen.Read(bytes.NewReader(data)) }),
			sync.OnceValues(func() (*impugen.DatabaseModel, error) {
				if !link.IsModel(data) {
					return nil, nil
				}
				return impugen.ReadDatabase(bytes.NewReader(data))
			}),
		}
	}
}

// served is what a command has when it runs for "impugen serve".
type served struct {
	memory  map[string][]byte
	model   residentModel
	summary *runSummary // left by impute and generate
}

func (a *app) loadModel(name string) (*impugen.Model, error) {
	if name == modelInMemory {
		return a.served.model.table()
	}
	return impugen.Load(name)
}

// A modelFile is a model's output in progress. Defer its Abort, and end with its Commit.
type modelFile interface {
	io.Writer
	Commit() error
	Abort()
}

type returnedModel struct{ io.Writer }

func (returnedModel) Commit() error { return nil }
func (returnedModel) Abort()        {}

func (a *app) createModelFile(name string, others ...string) (modelFile, error) {
	if inMemory(name) {
		return returnedModel{a.stdout}, nil
	}
	return a.createFile(name, others...)
}

// copyCommand saves a model from memory, or loads one into it.
func (a *app) copyCommand() *cobra.Command {
	return &cobra.Command{Use: "copy MODEL COPY", Args: cobra.ExactArgs(2), RunE: func(_ *cobra.Command, args []string) error {
		var model *impugen.Model
		whole, err := a.loadDatabaseModel(args[0])
		if whole == nil && err == nil {
			model, err = a.loadModel(args[0])
		}
		if err != nil {
			return err
		}
		file, err := a.createModelFile(args[1])
		if err != nil {
			return err
		}
		defer file.Abort()
		if whole != nil {
			return a.saveDatabaseModel(whole, file, args[1])
		}
		return a.saveModel(model, file, args[1])
	}}
}

// addPartFlags is for a caller that fills a table in parts, which must agree as if they were one.
func (c *imputeCommand) addPartFlags(command *cobra.Command) {
	if c.served != nil {
		command.Flags().IntVar(&c.options.Offset, "offset", 0, "the number of rows before this part")
		command.Flags().StringVar(&c.options.Key, "key", "", "the column that tells rows apart, in place of their numbers")
		command.Flags().IntSliceVar(&c.options.IntervalColumns, "gap-columns", nil, "the positions that --mark and --interval cover")
	}
}

func (c *generateCommand) addPartFlags(command *cobra.Command) {
	if c.served != nil {
		command.Flags().IntVar(&c.options.Offset, "offset", 0, "the number of rows before this part")
	}
}
