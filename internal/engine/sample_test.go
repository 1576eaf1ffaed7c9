package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/reservoir"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// numbered has rows that give their own numbers. The odd ones are long.
func numbered(rows int) *table.Table {
	t := &table.Table{Columns: []table.Column{{Name: "n"}, {Name: "text"}}}
	for i := range rows {
		t.Rows = append(t.Rows, []string{strconv.Itoa(i), strings.Repeat("x", 100*(i%2))})
	}
	return t
}

func TestASampleIsBoundedUniformAndInOrder(t *testing.T) {
	const rows, plenty = 20_000, math.MaxInt
	for name, limits := range map[string]reservoir.Limits{
		"rows":  {Rows: 1000, Cells: plenty, Bytes: plenty},
		"cells": {Rows: plenty, Cells: 2000, Bytes: plenty},
		"bytes": {Rows: plenty, Cells: plenty, Bytes: 54_500},
	} {
		s, err := takeSample(t.Context(), numbered(rows).Reader(), 1, limits, nil)
		if err != nil || s.total != rows || s.whole() || len(s.Rows) < 900 || len(s.Rows) > 1100 {
			t.Fatalf("%s: %d of %d rows, %v", name, len(s.Rows), s.total, err)
		}
		if !slices.IsSorted(s.numbers) || s.numbers[0] != 0 || s.numbers[len(s.Rows)-1] != rows-1 {
			t.Errorf("%s: the rows are out of order, or lack an end", name)
		}
		late, long := 0, 0
		for i, n := range s.numbers {
			if s.Rows[i][0] != strconv.Itoa(n) {
				t.Fatalf("%s: row %d is %q", name, n, s.Rows[i][0])
			}
			late, long = late+2*n/rows, long+n%2
		}
		if half := len(s.Rows) / 2; max(late-half, half-late, long-half, half-long) > 60 {
			t.Errorf("%s: of %d rows, %d are late and %d long", name, len(s.Rows), late, long)
		}
	}
}

func TestASampleDependsOnItsSeed(t *testing.T) {
	take := func(seed uint64) []int {
		s, _ := takeSample(t.Context(), numbered(500).Reader(), seed, reservoir.Limits{Rows: 20, Cells: 100, Bytes: 10_000}, nil)
		return s.numbers
	}
	if first := take(1); !slices.Equal(first, take(1)) || slices.Equal(first, take(2)) {
		t.Error("it does not")
	}
}

func TestASmallTableIsKeptWhole(t *testing.T) {
	if s, _ := takeSample(t.Context(), numbered(20).Reader(), 0, reservoir.Limits{Rows: 20, Cells: 40, Bytes: 10_000}, nil); len(s.Rows) != 20 || !s.whole() {
		t.Errorf("kept %d of 20 rows", len(s.Rows))
	}
}

func TestABadCellOfASampleGetsItsRowInTheTable(t *testing.T) {
	s := &sample{numbers: []int{0, 811, 900}}
	err := s.locate(&schema.CellError{Row: 2})
	if cell, _ := errors.AsType[*schema.CellError](err); cell.Row != 812 {
		t.Errorf("got row %d", cell.Row)
	}
}

func TestFreshIdentifiersStartAboveThoseThatASampleMissed(t *testing.T) {
	const rows = 20_000
	all := fitLimits
	fitLimits.Rows = 400
	t.Cleanup(func() { fitLimits = all })
	data := &table.Table{Columns: []table.Column{{Name: "id"}, {Name: "order_id"}}}
	for i := range rows {
		n := (i*7919 + 13) % rows // each number once, with the highest at neither end
		data.Rows = append(data.Rows, []string{strconv.Itoa(n), fmt.Sprintf("A7-%06d", n)})
	}
	data.Rows[5][0] = "999999"
	model, err := Fit(t.Context(), data.Reader(), Plan{Method: Methods[0], Columns: ColumnOptions{NA: []string{"999999"}}})
	if err != nil {
		t.Fatal(err)
	}
	var fresh table.Table
	if _, err := model.Generate(t.Context(), &fresh, GenerateOptions{Rows: 1, Complete: true}); err != nil {
		t.Fatal(err)
	}
	if want := []string{"20000", "A7-020000"}; !slices.Equal(fresh.Rows[0], want) {
		t.Errorf("got %q, want %q", fresh.Rows[0], want)
	}
}
