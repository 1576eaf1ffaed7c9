// Package unit gathers the rows that belong together, such as a patient's visits or a sensor's hours,
// and tells each row of the others. A method still models one row, and reads the rest as context columns.
//
//	find.go, evidence.go        which columns hold the group and the order: a Layout
//	gather.go, clock.go         each unit's rows, in order
//	track.go, trend.go          each column on a scale of its own, less its trend, season and shared shocks
//	kernel.go, kriging.go       a Gaussian process over what is left, which guesses a cell from its neighbours
//	context.go, training.go     a row's context: a Guide
//	projection.go               the row as a method sees it
//	schedule.go                 the sizes and times of new groups
package unit

import (
	"errors"
	"slices"
)

// A Layout says how the rows of a table are related. Its numbers are source columns.
type Layout struct {
	// Group has the columns in which a group's rows agree, the one with the most values first. A lone series has none.
	Group []int `json:"group,omitempty"`
	// Order has the column of times, and then any that divides those further, as a time of day does a date.
	Order []int `json:"order,omitempty"`
	// Constants keep one value in a group. Scattered are those of them that only some of a group's rows may lack.
	Constants []int `json:"constants,omitempty"`
	Scattered []int `json:"scattered,omitempty"`
	// Counters number the rows of each group from their [FirstCount], beside its Order.
	Counters []int `json:"counters,omitempty"`
	// Count is that of the groups in the sample.
	Count int `json:"count"`
	// Step is the usual time from a row to the next. First and Last are the earliest and the latest of all.
	Step  float64 `json:"step,omitempty"`
	First float64 `json:"first,omitempty"`
	Last  float64 `json:"last,omitempty"`
}

// Ordered reports whether rows have times.
func (l *Layout) Ordered() bool { return l.Order != nil }

// Label is the column that names a group, or -1. Any others of Group are among the Constants.
func (l *Layout) Label() int {
	if l.Group == nil {
		return -1
	}
	return l.Group[0]
}

// Varies reports whether a column holds a row's own values, and not its group's or its time.
func (l *Layout) Varies(column int) bool {
	return column != l.Label() && !slices.Contains(l.Order, column) && !slices.Contains(l.Constants, column)
}

var errMismatch = errors.New("its groups do not match the schema")

// within reports whether every index is below n.
func within(n int, indices ...int) bool {
	return !slices.ContainsFunc(indices, func(i int) bool { return i < 0 || i >= n })
}

// A Unit is the rows of one group, in their order.
type Unit struct {
	Rows  []int
	Times []float64 // nil without an order
}
