//go:build unix

// Command scale measures how an impugen binary's time and memory grow with a table.
//
//	go build -o impugen ./cmd/impugen && go run ./bench/scale ./impugen
package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

const (
	longColumns = 12
	growth      = 10
)

type bench struct {
	binary, folder string
	fitFlags       []string
}

func main() {
	rows := flag.Int("rows", 1_000_000, "rows of the shorter long table; the longer has ten times as many")
	wideColumns := flag.Int("wide-columns", 500, "columns of the wide table")
	wideRows := flag.Int("wide-rows", 10_000, "rows of the wide table")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: scale [flags] BINARY [FLAGS FOR impugen fit]")
	}
	folder, err := os.MkdirTemp("", "impugen-scale-")
	if err != nil {
		log.Fatal(err)
	}
	err = bench{flag.Arg(0), folder, flag.Args()[1:]}.run(*rows, *wideRows, *wideColumns)
	if err = cmp.Or(err, os.RemoveAll(folder)); err != nil {
		log.Fatal(err)
	}
}

func (b bench) run(rows, wideRows, wideColumns int) error {
	fmt.Printf("%-9s %10s %8s %9s %8s\n", "command", "rows", "columns", "seconds", "peak MB")
	short, err := b.measureTable(rows, longColumns, "short.impugen", "short.impugen")
	if err != nil {
		return err
	}
	// Both lengths run on one model, so that their times differ by the rows alone.
	long, err := b.measureTable(growth*rows, longColumns, "long.impugen", "short.impugen")
	if err != nil {
		return err
	}
	if _, err := b.measureTable(wideRows, wideColumns, "wide.impugen", "wide.impugen"); err != nil {
		return err
	}
	fmt.Printf("\nwith %d times the rows:\n", growth)
	for i, c := range long {
		fmt.Printf("%-9s %5.1f times the time, %4.1f times the memory\n", c.command, c.seconds/short[i].seconds, c.megabytes/short[i].megabytes)
	}
	return nil
}

// measureTable fits one model on a new table, and imputes and generates with another, which may be the same.
func (b bench) measureTable(rows, columns int, fitted, used string) ([]cost, error) {
	data, model := filepath.Join(b.folder, "data.csv"), filepath.Join(b.folder, used)
	if err := writeTable(data, rows, columns); err != nil {
		return nil, err
	}
	var costs []cost
	for _, args := range [][]string{
		append([]string{"fit", data, "-o", filepath.Join(b.folder, fitted)}, b.fitFlags...),
		{"impute", data, "--model", model},
		{"generate", "--model", model, "-n", strconv.Itoa(rows), "--seed", "1"},
	} {
		c, lines, err := b.measure(args)
		if err != nil {
			return nil, err
		}
		if c.command != "fit" && lines != rows+1 {
			return nil, fmt.Errorf("%s wrote %d lines for %d rows", c.command, lines, rows)
		}
		fmt.Printf("%-9s %10d %8d %9.1f %8.0f\n", c.command, rows, columns, c.seconds, c.megabytes)
		costs = append(costs, c)
	}
	return costs, nil
}

type cost struct {
	command            string
	seconds, megabytes float64
}

// measure runs one command, and counts the lines of its output.
func (b bench) measure(args []string) (cost, int, error) {
	var lines lineCounter
	command := exec.Command(b.binary, append(args, "--quiet")...)
	command.Stdout, command.Stderr = &lines, os.Stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		return cost{}, 0, fmt.Errorf("%s: %w", args[0], err)
	}
	peak := float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" { // which alone counts in bytes
		peak *= 1024
	}
	return cost{args[0], time.Since(start).Seconds(), peak / 1e6}, int(lines), nil
}

type lineCounter int

func (n *lineCounter) Write(p []byte) (int, error) {
	*n += lineCounter(bytes.Count(p, []byte("\n")))
	return len(p), nil
}
