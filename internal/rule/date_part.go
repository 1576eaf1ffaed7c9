package rule

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/schema"
)

// A calendarUnit cuts the local clock into stretches of so many months or seconds.
type calendarUnit struct {
	months  int
	seconds time.Duration
}

const dayLength = 24 * time.Hour

var calendarUnits = map[string]calendarUnit{
	"year": {months: 12}, "quarter": {months: 3}, "month": {months: 1},
	"week": {seconds: 7 * dayLength}, "day": {seconds: dayLength}, "hour": {seconds: time.Hour}, "minute": {seconds: time.Minute},
}

// start returns the start of the nth stretch after that of t. Go's first day, and so each week, is a Monday.
func (u calendarUnit) start(t time.Time, n int) time.Time {
	if u.months == 0 {
		return t.Truncate(u.seconds).Add(time.Duration(n) * u.seconds)
	}
	return time.Date(t.Year(), time.Month((int(t.Month()-1)/u.months+n)*u.months+1), 1, 0, 0, 0, 0, time.UTC)
}

// A part is a number that stays the same through each stretch of a unit.
type part struct {
	unit string
	of   func(time.Time) int
	// values are those of a part that recurs. One that only rises has none.
	values interval.Interval
}

func recurring(unit string, low, high float64, of func(time.Time) int) part {
	return part{unit, of, interval.Interval{Low: low, High: high}}
}

var parts = map[string]part{
	"year":    {unit: "year", of: time.Time.Year},
	"quarter": recurring("quarter", 1, 4, func(t time.Time) int { return int(t.Month()+2) / 3 }),
	"month":   recurring("month", 1, 12, func(t time.Time) int { return int(t.Month()) }),
	"week": recurring("week", 1, 53, func(t time.Time) int {
		_, week := t.ISOWeek()
		return week
	}),
	"day":         recurring("day", 1, 31, time.Time.Day),
	"day_of_year": recurring("day", 1, 366, time.Time.YearDay),
	"weekday":     recurring("day", 1, 7, func(t time.Time) int { return int(t.Weekday()+6)%7 + 1 }),
	"hour":        recurring("hour", 0, 23, time.Time.Hour),
	"minute":      recurring("minute", 0, 59, time.Time.Minute),
}

// startOf is the part that gives a stretch's first moment, as a date without a zone would.
func startOf(unit string) part {
	return part{unit: unit, of: func(t time.Time) int { return int(calendarUnits[unit].start(t, 0).Unix()) }}
}

// datePart is a part of one column's date or time.
type datePart struct {
	part
	variable
	term *codec.Term
}

func (d datePart) at(x float64) float64 { return float64(d.of(d.term.Wall(x))) }

func (d datePart) evaluate(row []value) value {
	v := row[d.column]
	switch {
	case v.isGap():
	case v.Low != v.High && d.values.High > 0:
		v.Interval = d.values
	case math.IsInf(v.High-v.Low, 0):
		v.Interval = anything.Interval
	default:
		v.Interval = interval.Interval{Low: d.at(v.Low), High: d.at(v.High)}
	}
	return v
}

// maxStretches is how many on each side of a date are tried. Days then cover three years.
const maxStretches = 550

// invert tries each stretch of the column's range. If they are too many, it tries those around the row's date, or none.
func (d datePart) invert(_ int, row []value, target interval.Set) interval.Set {
	if d.term.Range == nil {
		return interval.All
	}
	unit, own := calendarUnits[d.unit], row[d.column]
	var found []interval.Interval
	for _, within := range d.term.Range {
		first, last := unit.start(d.term.Wall(within.Low), 0), d.term.Wall(within.High)
		if unit.start(first, 2*maxStretches).Before(last) {
			centre := min(max(own.Low, within.Low), within.High)
			switch {
			case d.values.High == 0 && len(target) == 1 && target[0].High-target[0].Low < 1: // one start is asked for
				centre = target[0].Low
			case !own.isKnown():
				return interval.All
			}
			first, last = unit.start(d.term.Wall(centre), -maxStretches), unit.start(d.term.Wall(centre), maxStretches)
		}
		for t := first; !t.After(last); t = unit.start(t, 1) {
			if target.Has(float64(d.of(t))) {
				found = append(found, interval.Interval{Low: d.term.AtWall(t), High: d.term.AtWall(unit.start(t, 1))})
			}
		}
	}
	return interval.Merge(found).Map(func(stretches interval.Interval) interval.Interval {
		return interval.Interval{Low: stretches.Low, High: math.Nextafter(stretches.High, stretches.Low)}
	})
}

// dateCall compiles a function of dates, given the constant 0 at its place, and reports whether it is one.
func (c *compiler) dateCall(zero operand, name string, arguments []ast.Node) (operand, bool) {
	o := zero
	switch {
	case parts[name].of != nil && len(arguments) == 1:
		o = c.partOf(parts[name], arguments[0])
	case name == "start_of" && len(arguments) == 2:
		unit := c.operand(arguments[1]).text
		if _, known := calendarUnits[unit]; !known {
			c.fail(arguments[1], "the units are "+strings.Join(slices.Sorted(maps.Keys(calendarUnits)), ", "), "start_of() takes a date, and then a unit in quotes")
		}
		o = c.partOf(startOf(unit), arguments[0])
		o.kind, zero.kind = moment, duration
	case name == "age" && len(arguments) == 2:
		born, on := c.date(arguments[0]), c.date(arguments[1])
		o.expression, o.columns = age{c.dated(born), c.dated(on)}, union(born.columns, on.columns)
	case name == "days_in" && (len(arguments) == 1 || len(arguments) == 2):
		o = c.daysIn(zero, arguments)
	default:
		return zero, false
	}
	return c.combine(zero.node, "+", o, zero), true // as arithmetic, which makes an equation a formula
}

func (c *compiler) partOf(p part, argument ast.Node) operand {
	o := c.date(argument)
	if o.column < 0 {
		c.fail(argument, "", "a column of dates or times is needed here")
		return o
	}
	t := &c.terms[o.column]
	ofClock := p.unit == "hour" || p.unit == "minute"
	if t.Layout != nil && (ofClock && !t.Layout.HasClock() || !ofClock && !t.Layout.HasDate()) {
		c.fail(argument, "", "column %q is a %s, which has no such part", t.Name, t.Kind)
	}
	return operand{expression: datePart{p, variable{column: o.column}, t}, node: argument, kind: number, column: -1, columns: o.columns}
}

// date compiles a column of dates or times, or a date in quotes.
func (c *compiler) date(node ast.Node) operand {
	o := c.operand(node)
	if o.kind == text {
		t, err := time.Parse(time.DateOnly, o.text)
		if err == nil {
			o.expression, o.kind = constant(t.Unix()), moment
		}
	}
	if o.kind != moment {
		c.fail(node, timeHint, "a date or time is needed here, and this is %s", o.kind)
	}
	return o
}

const datedName = "dated"

// datedCode compiles dated(code, date), which states that an identifier repeats a part of a date.
func (c *compiler) datedCode(node ast.Node, arguments []ast.Node) predicate {
	if len(arguments) == 2 {
		name, _ := c.nameOf(arguments[0])
		j, err := schema.Find(namesOf(c.terms), name)
		if err == nil && c.terms[j].Stamp != nil {
			start := c.partOf(startOf(c.terms[j].Stamp.Unit()), arguments[1])
			c.prefer(j)
			c.rule.defines = true
			return comparison{left: variable{column: j}, right: start.expression, equal: true, columns: union([]int{j}, start.columns)}
		}
	}
	c.fail(node, "", "%s() takes an identifier that repeats a part of a date, and then the date", datedName)
	return boolean(true)
}

// daysIn is the length of a month, in a year if that is given.
type daysIn struct{ month, year expression }

func (c *compiler) daysIn(o operand, arguments []ast.Node) operand {
	const leapYear = 2000
	month, year := c.operand(arguments[0]), operand{expression: constant(leapYear), kind: number}
	if month.kind == level && monthNumbers(&c.terms[month.column]) != nil {
		month.expression, month.kind = variable{month.column, monthNumbers(&c.terms[month.column])}, number
	}
	if len(arguments) == 2 {
		year = c.numeric(c.operand(arguments[1]))
	}
	o.expression, o.columns = daysIn{c.numeric(month).expression, year.expression}, union(month.columns, year.columns)
	return o
}

// monthNumbers reads a column's levels as months, by number or by English name, or returns nil.
func monthNumbers(t *codec.Term) (numbers []float64) {
	for _, name := range t.Levels {
		name = strings.TrimSpace(name)
		n, _ := strconv.Atoi(name)
		if at, err := time.Parse("Jan", name[:min(len(name), 3)]); err == nil {
			n = int(at.Month())
		}
		if n < 1 || n > 12 {
			return nil
		}
		numbers = append(numbers, float64(n))
	}
	return numbers
}

func (d daysIn) count(column int) int { return d.month.count(column) + d.year.count(column) }

// lengths are those that a month can have in some years.
func lengths(month float64, years value) interval.Interval {
	in := func(year float64) float64 {
		return float64(time.Date(int(year), time.Month(month)+1, 0, 0, 0, 0, 0, time.UTC).Day())
	}
	if years.isKnown() {
		return interval.Interval{Low: in(years.Low), High: in(years.Low)}
	}
	return interval.Interval{Low: in(2001), High: in(2000)}
}

func (d daysIn) evaluate(row []value) value {
	month := d.month.evaluate(row)
	switch {
	case month.isGap():
	case month.Low == month.High:
		month.Interval = lengths(month.Low, d.year.evaluate(row))
	default:
		month.Interval = interval.Interval{Low: 28, High: 31}
	}
	return month
}

func (d daysIn) invert(column int, row []value, target interval.Set) interval.Set {
	suits := func(month float64, years value) bool {
		return len(target.Intersect(interval.Set{lengths(month, years)})) > 0
	}
	if d.month.count(column) > 0 {
		years := d.year.evaluate(row)
		return d.month.invert(column, row, interval.Indices(13, func(month int) bool { return suits(float64(month), years) }))
	}
	month := d.month.evaluate(row)
	if !month.isKnown() {
		return interval.All
	}
	const lastYear = 2200
	return d.year.invert(column, row, interval.Indices(lastYear, func(year int) bool { return suits(month.Low, exactly(float64(year))) }))
}
