package main

import (
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/fault"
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
