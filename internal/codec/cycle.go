package codec

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/interval"
)

// period is the length of a cycle.
type period string

const (
	yearly period = "year"
	weekly period = "week"
	daily  period = "day"
)

// periods go from the longest down, so that a move within one keeps the phases before it.
var periods = []period{yearly, weekly, daily}

// cycle is a period that a column of dates follows. It cuts time into slots, which are months,
// days or hours, and a slot's phase is its place in the period.
type cycle struct {
	Period period `json:"period"`
	// Closed lists the phases that the source never has.
	Closed []int `json:"closed,omitempty"`
	// Learned says that a method sees the phase beside the date. Of a day it sees the exact time.
	Learned bool `json:"learned,omitempty"`

	phases  int
	size    int64   // of a slot: in months for a year, and otherwise in seconds
	unit    int64   // the seconds in which a time of day is counted
	ticks   float64 // about how many a period has
	feature int
}

// prepare fails if the column's resolution does not divide the period.
func (c *cycle) prepare(m *moment) error {
	c.unit = max(m.Tick.Seconds, 1)
	withinDay := m.Tick.Months == 0 && secondsInDay%c.unit == 0
	length := float64(secondsInDay)
	c.phases = 0
	switch {
	case c.Period == yearly && 12%max(m.Tick.Months, 1) == 0 && m.Tick.Seconds <= 7*secondsInDay:
		c.size, length = max(m.Tick.Months, 1), secondsInYear
		c.phases = int(12 / c.size)
	case c.Period == weekly && withinDay:
		c.size, c.phases, length = secondsInDay, 7, 7*secondsInDay
	case c.Period == daily && withinDay:
		c.size = 3600 / gcd(3600, c.unit) * c.unit
		c.phases = int(secondsInDay / c.size)
	}
	if c.phases < 2 || !m.layout.HasDate() {
		return errors.New("its cycle does not suit its resolution")
	}
	start := time.Unix(0, 0)
	c.ticks = m.Tick.count(start, time.Unix(int64(length), 0))
	return nil
}

func floorDiv(a, b int64) int64 { return (a - (a%b+b)%b) / b }

// slot numbers the slots along the local clock, from a January, a Monday or a midnight.
func (c *cycle) slot(t time.Time) int64 {
	if c.Period == yearly {
		return (monthNumber(wallClock(t)) - 1) / c.size
	}
	const thursday = 3 * secondsInDay // 1970-01-01
	return floorDiv(wallClock(t).Unix()+thursday, c.size)
}

func (c *cycle) phase(slot int64) int {
	return int(slot - floorDiv(slot, int64(c.phases))*int64(c.phases))
}

// shift moves t by some slots, and keeps its place within one.
func (c *cycle) shift(t time.Time, slots int) time.Time {
	if c.Period != yearly {
		return addToClock(t, int64(slots)*c.size)
	}
	moved := t.AddDate(0, slots*int(c.size), 0)
	if moved.Day() != t.Day() { // the month is too short
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

func addToClock(t time.Time, seconds int64) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second()+int(seconds), t.Nanosecond(), t.Location())
}

func (c *cycle) column() encoded.Column {
	if c.Period == daily {
		return encoded.Column{Step: 1, Period: float64(secondsInDay / c.unit)}
	}
	return encoded.Column{Levels: c.phases}
}

// encode is what a method sees of a time's phase.
func (c *cycle) encode(t time.Time) float64 {
	if c.Period == daily {
		return float64(int64(3600*t.Hour()+60*t.Minute()+t.Second()) / c.unit)
	}
	return float64(c.phase(c.slot(t)))
}

// moves lists the times near t that have an encoded phase, the best first. A time of day prefers to keep the date.
func (c *cycle) moves(t time.Time, phase float64) []time.Time {
	by := math.Round(phase - c.encode(t))
	if c.Period == daily {
		moved := addToClock(t, int64(by)*c.unit)
		return []time.Time{moved, addToClock(moved, -secondsInDay), addToClock(moved, secondsInDay)}
	}
	by = math.Remainder(by, float64(c.phases))
	return []time.Time{c.shift(t, int(by)), c.shift(t, int(by-math.Copysign(float64(c.phases), by)))}
}

// setPhases writes the phases of a row's plain value, if it has one, for the periods of more than so many ticks.
func (m *moment) setPhases(row []float64, ticks, longerThan float64) {
	if m.Cycles == nil || math.IsNaN(ticks) {
		return
	}
	t := m.at(math.Round(ticks))
	for i := range m.Cycles {
		c := &m.Cycles[i]
		switch {
		case !c.Learned || c.ticks <= longerThan:
		case m.isPlaceholder(ticks):
			row[c.feature] = math.NaN()
		default:
			row[c.feature] = c.encode(t)
		}
	}
}

// settle moves a value that a method gave to the nearest time that has the phases in its row, as far as that is allowed.
// A method cannot place a date to the day among years of them, but it can learn a weekday.
func (m *moment) settle(ticks float64, row []float64, allowed interval.Set) float64 {
	if m.Cycles == nil || math.IsNaN(ticks) {
		return ticks
	}
	ticks = m.nearest(ticks)
	for i := range m.Cycles {
		c := &m.Cycles[i]
		if c.Learned && !math.IsNaN(row[c.feature]) {
			ticks = m.firstAllowed(ticks, c.moves(m.at(ticks), row[c.feature]), allowed, nil)
		}
	}
	return m.open(ticks, allowed)
}

// open moves a value out of the closed phases, to the nearest slot that is allowed, if there is one.
func (m *moment) open(ticks float64, allowed interval.Set) float64 {
	if m.Cycles == nil || math.IsNaN(ticks) {
		return ticks
	}
	ticks = m.nearest(ticks)
	for i := range m.Cycles {
		c, t := &m.Cycles[i], m.at(ticks)
		if !c.closes(t) {
			continue
		}
		var moves []time.Time
		for slots := 1; slots < c.phases; slots++ {
			moves = append(moves, c.shift(t, slots), c.shift(t, -slots))
		}
		ticks = m.firstAllowed(ticks, moves, allowed, m.Cycles[:i+1])
	}
	return ticks
}

func (c cycle) closes(t time.Time) bool { return slices.Contains(c.Closed, c.phase(c.slot(t))) }

// firstAllowed returns the first move that is allowed, and open in some cycles, or else the value. A placeholder stays.
func (m *moment) firstAllowed(ticks float64, moves []time.Time, allowed interval.Set, cycles []cycle) float64 {
	if m.isPlaceholder(ticks) {
		return ticks
	}
	for _, t := range moves {
		moved := math.Round(m.count(t))
		if allowed.Has(moved) && !slices.ContainsFunc(cycles, func(c cycle) bool { return c.closes(m.at(moved)) }) {
			return moved
		}
	}
	return ticks
}

// eachPhase yields the cycles whose phase a method sees.
func (f *field) eachPhase(yield func(*cycle) bool) {
	if f.Moment == nil || f.feature < 0 {
		return
	}
	for i := range f.Moment.Cycles {
		if f.Moment.Cycles[i].Learned && !yield(&f.Moment.Cycles[i]) {
			return
		}
	}
}
