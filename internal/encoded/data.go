package encoded

import (
	"math"
	"slices"
)

// Role is the part that a column plays in a model.
type Role uint8

const (
	// Value columns hold the table's own cells.
	Value Role = iota
	// A GapFlag has two levels, and level 1 says that some value cells of the row are missing.
	GapFlag
	// Context columns tell a row about other rows, such as its parent or its neighbours in time.
	// A method reads them where they are known, and never predicts them.
	Context
)

// Column is all that a method knows of a column: a number, or a set of levels.
type Column struct {
	// Levels is 0 for a number. Otherwise a cell is an index below Levels.
	Levels int
	// Ordered says that the levels are listed from low to high.
	Ordered bool
	// Step is a number's precision: its values are multiples of Step. 0 means any.
	Step float64
	// Period, if positive, says that a number wraps around, as degrees do every 360.
	Period float64
	// Pooled, if positive, says that the last level stands for many, of which the commonest has this share.
	Pooled float64
	Role   Role
}

// HasOrder reports whether the column is a number or has ordered levels.
func (c Column) HasOrder() bool { return c.Levels == 0 || c.Ordered }

// Round returns the valid number nearest to x.
func (c Column) Round(x float64) float64 {
	steps := x / c.Step
	if math.Abs(steps) < 1<<52 {
		return math.Round(steps) * c.Step
	}
	return x
}

// Data is a table to learn from.
type Data struct {
	Columns []Column
	Cells   Cells
	// Units numbers each row's unit, from 0. A unit's rows are held out together.
	// It is nil if the rows are independent.
	Units []int
}

// Select copies the listed rows, as independent ones.
func (d Data) Select(rows []int) Data {
	return Data{Columns: d.Columns, Cells: d.Cells.Select(rows)}
}

// Has reports whether any column has the role.
func (d Data) Has(role Role) bool {
	return slices.ContainsFunc(d.Columns, func(c Column) bool { return c.Role == role })
}
