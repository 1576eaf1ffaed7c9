package main

import (
	"errors"
	"fmt"
	"slices"
)

// line is a label or an instruction.
type line struct {
	label     string
	format    string
	arguments []any
	bits      uint32 // if Go's assembler lacks the instruction
	target    string // if it jumps
}

func (l line) String() string {
	if l.label != "" {
		return l.label + ":\n"
	}
	text := fmt.Sprintf(l.format, l.arguments...)
	if l.bits == 0 {
		return "\t" + text + "\n"
	}
	for i, register := range l.arguments {
		l.bits |= uint32(register.(int)) << []int{0, 5, 16}[i]
	}
	return fmt.Sprintf("\tWORD $0x%08x // %s\n", l.bits, text)
}

// assignRegisters replaces every word and vec by a register's number, in one linear scan.
func assignRegisters(lines []line) error {
	const wordRegisters, vectorRegisters = 16, 32 // R16 to R18 belong to the linker and the system
	return errors.Join(assign[word](lines, wordRegisters), assign[vec](lines, vectorRegisters))
}

func assign[R word | vec](lines []line, available int) error {
	spans := lifetimes[R](lines)
	assigned := map[R]int{}
	freeFrom := make([]int, available)
	for position, l := range lines {
		for i, argument := range l.arguments {
			r, ok := argument.(R)
			if !ok {
				continue
			}
			if _, ok := assigned[r]; !ok {
				assigned[r] = slices.IndexFunc(freeFrom, func(from int) bool { return from <= position })
				if assigned[r] < 0 {
					return fmt.Errorf("no register is free at %q", l.format)
				}
				freeFrom[assigned[r]] = spans[r].last + 1
			}
			l.arguments[i] = assigned[r]
		}
	}
	return nil
}

type span struct{ first, last int }

// lifetimes spans each register's uses. One that enters a loop lives to the loop's end.
func lifetimes[R word | vec](lines []line) map[R]*span {
	spans, labels := map[R]*span{}, map[string]int{}
	for position, l := range lines {
		if l.label != "" {
			labels[l.label] = position
		}
		for _, argument := range l.arguments {
			if r, ok := argument.(R); ok {
				if spans[r] == nil {
					spans[r] = &span{first: position}
				}
				spans[r].last = position
			}
		}
		start, backwards := labels[l.target]
		if backwards {
			for _, s := range spans {
				if s.first < start && s.last > start {
					s.last = position
				}
			}
		}
	}
	return spans
}
