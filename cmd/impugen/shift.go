package main

import (
	"context"
	"strconv"
	"strings"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

func parseShifts(flags []string) (map[string]float64, error) {
	shifts := map[string]float64{}
	for _, flag := range flags {
		at := strings.LastIndex(flag, "=") // a name may have one too
		delta, err := strconv.ParseFloat(strings.TrimSpace(flag[at+1:]), 64)
		if at < 0 || err != nil {
			form := fault.Text{Command: "COLUMN=DELTA, such as income=-500", Python: `a dict of numbers, such as {"income": -500}`}
			return nil, fault.Usagef("%v takes %v, not %q", fault.Flag("shift"), form, flag)
		}
		if _, twice := shifts[flag[:at]]; twice {
			return nil, fault.Usagef("column %q is shifted twice", flag[:at])
		}
		shifts[flag[:at]] = delta
	}
	return shifts, nil
}

// tryShifts shifts no rows with a model of one step, so that a wrong --shift fails before the real fit.
func (c *imputeCommand) tryShifts(ctx context.Context, in *input, columns impugen.ColumnOptions) error {
	if len(c.options.Shift) == 0 {
		return nil
	}
	var read firstRows
	sketch, err := impugen.Fit(ctx, keepingReader{in, &read}, impugen.FitOptions{Columns: columns, Steps: 1, OwnGapsOnly: true, Seed: c.seed, Threads: c.threads})
	if err != nil {
		return err
	}
	read.Rows = nil
	if _, err := sketch.Impute(ctx, new(table.Table), read.Reader(), impugen.ImputeOptions{Shift: c.options.Shift}); err != nil {
		return err
	}
	return in.Rewind()
}
