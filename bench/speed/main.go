// Speed times a fit of a table, then filling and generating with the saved model, from file to file.
//
//	go run ./bench/speed ./impugen adult.csv
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/table"
)

const filledRows, generatedRows = 1_000_000, 200_000

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: speed BINARY TABLE.csv")
	}
	folder := must(os.MkdirTemp("", "impugen-speed"))
	defer os.RemoveAll(folder)
	model, gaps, out := filepath.Join(folder, "model"), filepath.Join(folder, "gaps.csv"), filepath.Join(folder, "out.csv")
	seconds := func(args ...string) float64 {
		command, start := exec.Command(os.Args[1], append(args, "--quiet")...), time.Now()
		command.Stderr = os.Stderr
		check(command.Run())
		return time.Since(start).Seconds()
	}
	data := must(table.ReadCSVFile(os.Args[2]))
	masked := must(evaluate.Mask(data, evaluate.MaskOptions{Mechanism: evaluate.MCAR, Rate: 0.3})).Table
	long := &table.Table{Columns: masked.Columns, Rows: slices.Repeat(masked.Rows, filledRows/len(masked.Rows)+1)[:filledRows]}
	check(table.WriteCSVFile(gaps, long))

	fit := seconds("fit", os.Args[2], "-o", model)
	fmt.Printf("fit: %.1f s\n", fit)
	fmt.Printf("fill, 30%% gaps: %.0f rows/s\n", filledRows/seconds("impute", gaps, "--model", model, "-o", out))
	fmt.Printf("generate: %.0f rows/s\n", generatedRows/seconds("generate", "--model", model, "-n", strconv.Itoa(generatedRows), "-o", out))
	fmt.Printf("one row through the Go API: %.3f ms\n", oneRow(must(impugen.Load(model)), masked))

	seconds("generate", "--model", model, "-o", out)
	fmt.Printf("evaluate synthetic: %.1f s\n", seconds("evaluate", "synthetic", out, "--real", os.Args[2], "--holdout", os.Args[2],
		"--target", "#"+strconv.Itoa(len(data.Columns)), "--json"))
	check(table.WriteCSVFile(gaps, &table.Table{Columns: data.Columns, Rows: data.Rows[:min(len(data.Rows), 1000)]}))
	fmt.Printf("fit of 1,000 rows: %.1f s\n", seconds("fit", gaps, "-o", model))
	check(table.WriteCSVFile(gaps, &table.Table{Columns: data.Columns, Rows: masked.Rows[:min(len(data.Rows), 2000)]}))
	once := seconds("fit", gaps, "-o", model)
	fmt.Printf("20 draws of 2,000 rows: %.1f times one fit\n", seconds("impute", gaps, "--draws", "20", "-o", out)/once)
}

// oneRow returns the mean milliseconds of a call.
func oneRow(model *impugen.Model, gaps *table.Table) float64 {
	calls, start := min(len(gaps.Rows), 2000), time.Now()
	for i := range calls {
		row := table.Table{Columns: gaps.Columns, Rows: gaps.Rows[i : i+1]}
		must(model.Impute(context.Background(), new(table.Table), row.Reader(), impugen.ImputeOptions{}))
	}
	return 1000 * time.Since(start).Seconds() / float64(calls)
}
