// Package domain finds privately what a column holds, and turns its cells into a few levels and back.
//
//	shape.go   whether the cells are numbers or dates, and how they are spelled
//	find.go    the frequent values: levels, gaps and spikes such as 0
//	offset.go  whether a date is best measured from an earlier one
//	bins.go    where the other numbers or dates lie
//	levels.go  the levels that aim measures, each of some of those pieces
//	draw.go    cells for levels
//	stored.go  what a model file keeps, so as to draw them
//
// Every query is a histogram in which a row counts at most once, under a key that follows from its own cells and
// from earlier answers. So a unit of k rows moves it by at most k, in L1 and in L2.
package domain

import (
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/schema"
)

// A source says how a column's values are found.
type source int

const (
	nothing  source = iota // the column is not learned
	listed                 // its levels are declared
	frequent               // its levels are paid for
	shaped                 // so are they, and first whether it has numbers or dates
)

// A Column is one column's domain. All of it is public.
type Column struct {
	Name     string
	Declared schema.Declaration
	// Note says what the budget could not buy.
	Note string

	source  source
	missing []string
	scale   *scale // nil unless the column has numbers or dates
	// offset, if set, says that the scale counts steps from another column's date.
	offset *offset
	// values are the frequent cells, and bins hold the other numbers, from low to high.
	values []*piece
	bins   []*piece
	// rest stands for all other cells, if they are many. Fake, if set, is the kind that is invented for it.
	rest *piece
	fake personal.Kind
	// forms are the released cells that the fakes stand in for.
	forms []string
	// levels are what aim sees.
	levels [][]*piece
}

// A piece is one cell, or a range of numbers.
type piece struct {
	cell string
	// above < x ≤ high are its numbers, in steps of the scale. They are equal if it is not of numbers.
	above, high float64
	// count is noisy, with scale sigma.
	count, sigma float64
	// decay, unless 0, is the scale of an exponential fall from above, or if negative from high.
	decay float64
	level int32
}

// New decides how to find a column, from its name and its declaration.
func New(name string, declared schema.Declaration, missing []string) (*Column, error) {
	c := &Column{Name: name, Declared: declared, source: shaped}
	for _, token := range missing {
		c.missing = append(c.missing, strings.TrimSpace(token))
	}
	if declared.Missing != nil {
		c.missing = append(c.missing, *declared.Missing...)
	}
	switch kind := declared.Kind; {
	case kind == schema.Ignored || kind == schema.Empty:
		c.source = nothing
	case declared.Person || kind != "" && !kind.HasLevels() && !kind.IsNumber() && !kind.IsMoment():
		c.source, c.rest = nothing, new(piece)
		c.fake = c.fakeKind(nil)
		c.levels = [][]*piece{{c.rest}}
	case declared.Levels != nil:
		c.source = listed
	case kind.HasLevels(), kind == "" && declared.Min+declared.Max == "" && namesLabels(name):
		c.source = frequent
	}
	return c, declared.CheckBounds(name)
}

// namesLabels reports whether a name says that numbers in the column would be no quantities.
func namesLabels(name string) bool {
	kind := personal.NamedKind(name)
	return schema.NamesCodes(name) || personal.NamesPostcode(name) || kind != "" && kind != personal.Name
}

// IsGap reports whether a cell is blank, or a usual or declared spelling of a gap.
func (c *Column) IsGap(cell string) bool {
	cell = strings.TrimSpace(cell)
	return cell == "" || schema.IsGapToken(cell) || slices.Contains(c.missing, cell)
}

// Varies reports whether the column has several levels, and so is in the model.
func (c *Column) Varies() bool { return len(c.levels) > 1 }

// Invents reports whether the column gets fakes.
func (c *Column) Invents() bool { return c.fake != "" }

// labels lists the frequent values that are no gaps.
func (c *Column) labels() (cells []string) {
	for _, p := range c.values {
		if !c.IsGap(p.cell) {
			cells = append(cells, p.cell)
		}
	}
	return cells
}

// Thresholds bounds the queries with a threshold that the columns will need.
func Thresholds(columns []*Column) int { return count(columns, frequent) + 2*count(columns, shaped) }

func count(columns []*Column, sources ...source) (n int) {
	for _, c := range columns {
		if slices.Contains(sources, c.source) {
			n++
		}
	}
	return n
}
