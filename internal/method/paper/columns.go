// Package paper holds what the two published methods share: their encoding of
// cells, their training masks, and estimates made from repeated draws.
package paper

import (
	"errors"
	"fmt"
	"math"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/method"
)

// Column is a number or a set of levels.
type Column struct {
	marginal.Domain
	// Start and End bound its coordinates in an encoded row: one for a number, or one a level.
	Start, End int

	number numberCoder
}

// Columns is the encoding of a table.
type Columns []Column

// mostCoordinates bounds an encoded row, which both networks hold densely.
const mostCoordinates = 16_384

// Scales fits the quantiles of each number. They are all that a model must save of its Columns.
func Scales(data encoded.Data) []*marginal.Scale {
	quantiles := min(1000, 100_000/len(data.Columns)) // keeps a wide model's file small
	scales := make([]*marginal.Scale, len(data.Columns))
	for j, spec := range data.Columns {
		if spec.Levels == 0 {
			scales[j] = marginal.Fit(marginal.Runs(data.Cells.Known(j)), quantiles, 0)
		}
	}
	return scales
}

// NewColumns lays the columns out. The scales may come from a file, so it checks them.
// raw is the share of the raw z-score in a number's code.
func NewColumns(specs []encoded.Column, scales []*marginal.Scale, raw float64) (Columns, error) {
	if err := method.Within("raw", raw, 0, 0.9); err != nil {
		return nil, err
	}
	if len(scales) != len(specs) || len(specs) == 0 {
		return nil, fmt.Errorf("the network has %d columns, and the schema %d", len(scales), len(specs))
	}
	columns, size := make(Columns, len(specs)), 0
	for j, spec := range specs {
		if (scales[j] == nil) != (spec.Levels > 0) {
			return nil, errors.New("a column's kind does not match the schema")
		}
		if scales[j] != nil {
			if err := scales[j].Check(); err != nil {
				return nil, err
			}
			columns[j].number = newNumberCoder(scales[j], raw)
		}
		if spec.Levels > mostCoordinates-size || size == mostCoordinates {
			return nil, TooWide(mostCoordinates, "numbers and category levels in all")
		}
		columns[j].Domain = marginal.Domain{Column: spec, Scale: scales[j]}
		columns[j].Start, columns[j].End = size, size+max(spec.Levels, 1)
		size = columns[j].End
	}
	return columns, nil
}

// TooWide is the error for a table past one of a method's limits.
func TooWide(limit int, what string) error {
	return fault.WithHint(fmt.Errorf("this method takes at most %d %s", limit, what),
		"use %v, or leave columns out with %v", fault.Method.With("cellwise"), fault.Ignore)
}

// Size is the number of coordinates in an encoded row.
func (c Columns) Size() int { return c[len(c)-1].End }

// Of returns the column's coordinates in an encoded row.
func (c *Column) Of(row []float32) []float32 { return row[c.Start:c.End] }

// code returns what a network sees of a number, or a level's index. A gap stays NaN.
func (c *Column) code(x float64) float32 {
	if c.Scale == nil || math.IsNaN(x) {
		return float32(math.Round(x))
	}
	return float32(c.number.encode(x))
}

// value inverts code.
func (c *Column) value(code float32) float64 {
	if c.Scale == nil {
		return float64(code)
	}
	return c.Valid(c.number.decode(float64(code)))
}
