//go:build unix

// Command synthesise makes a private fit with the default settings, and writes two tables from its one measurement:
// the graphical model's own sample, and what generate writes. It prints the CPU seconds after measuring, and after generating.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/privacy"
	"github.com/impugen/impugen/table"
)

func main() {
	epsilon := flag.Float64("epsilon", 1, "the privacy budget")
	rows := flag.Int("rows", 100_000, "the rows of each output")
	flag.Parse()
	if flag.NArg() != 3 {
		log.Fatal("usage: synthesise DATA SCHEMA FOLDER")
	}
	if err := run(context.Background(), flag.Arg(0), flag.Arg(1), flag.Arg(2), *epsilon, *rows); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, data, schema, folder string, epsilon float64, rows int) (err error) {
	plan := engine.Plan{Method: engine.Methods[0], Training: method.Options{Threads: 1, Sampler: engine.Methods[0].Generators[0], Effort: method.Default}}
	plan.Generate, plan.GenerateOnly = &engine.GenerateOptions{Rows: rows, Threads: 1}, true
	plan.Columns.Schema, err = os.ReadFile(schema)
	if err != nil {
		return err
	}
	release, err := measure(ctx, data, plan.Columns, epsilon)
	if err != nil {
		return err
	}
	fmt.Println(cpuSeconds())
	model, err := engine.FitRelease(ctx, release, plan)
	if err != nil {
		return err
	}
	generated := new(table.Table)
	if _, err := model.Generate(ctx, generated, *plan.Generate); err != nil {
		return err
	}
	fmt.Println(cpuSeconds())
	sample, _ := release.Sample(rows, 1)
	if err := table.WriteCSVFile(filepath.Join(folder, "graphical.csv"), sample); err != nil {
		return err
	}
	return table.WriteCSVFile(filepath.Join(folder, "impugen.csv"), generated)
}

func measure(ctx context.Context, name string, columns engine.ColumnOptions, epsilon float64) (*privacy.Release, error) {
	overrides, _, err := columns.Overrides()
	if err != nil {
		return nil, err
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, err := table.NewCSVReader(file, table.CSVOptions{Literal: true})
	if err != nil {
		return nil, err
	}
	return privacy.Measure(ctx, reader, overrides, privacy.Options{Epsilon: epsilon})
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}
