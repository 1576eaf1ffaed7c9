package main

import (
	"github.com/spf13/cobra"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table/store"
)

const tuningLabel = "tuning replicas"

// replicateCommand returns a model with replicas, for a caller that then draws a table in parts.
func (a *app) replicateCommand() *cobra.Command {
	var options impugen.ImputeOptions
	command := &cobra.Command{Use: "replicate MODEL DATA", Args: cobra.ExactArgs(2), RunE: func(command *cobra.Command, args []string) error {
		model, err := a.loadModel(args[0])
		if err != nil {
			return err
		}
		in, err := a.openTable(command.Context(), args[1], store.Options{})
		if err != nil {
			return err
		}
		defer in.Close()
		tuning := a.newMeter(tuningLabel)
		defer tuning.clear()
		options.Seed, options.Threads, options.Progress = a.seed, a.threads, tuning.followTraining
		tuned, err := model.WithReplicas(command.Context(), in, options)
		if err != nil {
			return in.blame(err)
		}
		return tuned.Write(a.stdout)
	}}
	command.Flags().IntVar(&options.Draws, "draws", 0, "the number of replicas")
	return command
}
