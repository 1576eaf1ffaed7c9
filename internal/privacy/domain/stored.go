package domain

import (
	"slices"

	"github.com/impugen/impugen/internal/schema"
)

// Stored is what a column needs to draw its cells, as plain data.
type Stored struct {
	Levels [][]storedPiece `json:"levels"`
	// Scale has the kind, the spelling and the declared bounds of numbers or dates, and Seconds is the step of dates.
	Scale   *schema.Column `json:"scale,omitempty"`
	Seconds float64        `json:"seconds,omitempty"`
	// Base, if set, is the earlier column from whose dates the pieces count.
	Base *int `json:"base,omitempty"`
}

type storedPiece struct {
	Cell  string  `json:"cell,omitempty"`
	Above float64 `json:"above,omitempty"`
	High  float64 `json:"high,omitempty"`
	Count float64 `json:"count"`
	Decay float64 `json:"decay,omitempty"`
}

// Store returns the column as plain data. If a stand-in is given, that takes the place of every value, and only the gaps are kept.
func (c *Column) Store(standIn string, isGap func(cell string) bool) (s Stored) {
	for _, pieces := range c.levels {
		var level []storedPiece
		for _, p := range pieces {
			stored := storedPiece{p.cell, p.above, p.high, p.count, p.decay}
			if standIn != "" && (p == c.rest || p.isNumeric() || !isGap(p.cell)) {
				stored = storedPiece{Cell: standIn, Count: p.count}
			}
			level = append(level, stored)
		}
		s.Levels = append(s.Levels, level)
	}
	if c.scale == nil || standIn != "" {
		return s
	}
	own := c.scale
	if c.offset != nil {
		own, s.Base = c.offset.own, &c.offset.column
	}
	s.Scale, s.Seconds = new(own.column), own.seconds
	s.Scale.Min, s.Scale.Max, s.Scale.Missing = c.Declared.Min, c.Declared.Max, c.missing
	return s
}

// Restore returns columns that can only draw.
func Restore(stored []Stored) (columns []*Column) {
	for _, s := range stored {
		c := &Column{levels: make([][]*piece, len(s.Levels))}
		for level, pieces := range s.Levels {
			for _, p := range pieces {
				c.levels[level] = append(c.levels[level], &piece{cell: p.Cell, above: p.Above, high: p.High, count: p.Count, decay: p.Decay})
			}
		}
		c.values = slices.DeleteFunc(slices.Concat(c.levels...), func(p *piece) bool { return p.cell == "" })
		if s.Scale != nil {
			c.scale = &scale{column: *s.Scale, seconds: s.Seconds}
			c.scale.limit(s.Scale.Min, s.Scale.Max, s.Scale.Missing)
		}
		if s.Base != nil {
			c.offset, c.scale = &offset{*s.Base, columns[*s.Base].scale, c.scale}, offsetScale()
		}
		columns = append(columns, c)
	}
	return columns
}
