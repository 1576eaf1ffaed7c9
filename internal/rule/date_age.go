package rule

import (
	"math"
	"time"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/interval"
)

// dated is an expression whose value is a date on a column's clock.
type dated struct {
	expression
	*codec.Term
}

// dated takes the clock of the first column that an operand names, or UTC.
func (c *compiler) dated(o operand) dated {
	if o.columns == nil {
		return dated{o.expression, new(codec.Term)}
	}
	return dated{o.expression, &c.terms[o.columns[0]]}
}

// age is the number of birthdays from one date up to another.
type age struct{ born, on dated }

func birthdays(born, on time.Time) float64 {
	years := on.Year() - born.Year()
	if on.Before(birthday(born, years)) {
		years--
	}
	return float64(years)
}

// birthday is the start of the day on which someone reaches an age. That of 29 February is 1 March in most years.
func birthday(born time.Time, years int) time.Time {
	return time.Date(born.Year()+years, born.Month(), born.Day(), 0, 0, 0, 0, time.UTC)
}

// tooYoung is the first birth date of those who have not reached an age on a date.
func tooYoung(on time.Time, years int) time.Time {
	same := birthday(on, -years)
	if same.Day() != on.Day() { // 29 February became 1 March
		return same
	}
	return same.Add(dayLength)
}

func (a age) count(column int) int { return a.born.count(column) + a.on.count(column) }

func (a age) evaluate(row []value) value {
	born, on := a.born.evaluate(row), a.on.evaluate(row)
	if born.isGap() || on.isGap() {
		return gap
	}
	v := value{anything.Interval, born.mayBeGap || on.mayBeGap}
	if !math.IsInf(born.High-born.Low+on.High-on.Low, 0) {
		v.Low, v.High = birthdays(a.born.Wall(born.High), a.on.Wall(on.Low)), birthdays(a.born.Wall(born.Low), a.on.Wall(on.High))
	}
	return v
}

func (a age) invert(column int, row []value, target interval.Set) interval.Set {
	const oldest = 10_000
	solved, other := a.born, a.on
	if a.on.count(column) > 0 {
		solved, other = other, solved
	}
	v := other.evaluate(row)
	if v.isGap() || math.IsInf(v.High-v.Low, 0) {
		return interval.All
	}
	first, last := other.Wall(v.Low), other.Wall(v.High)
	return solved.invert(column, row, target.Intersect(interval.Between(-oldest, oldest)).Map(func(ages interval.Interval) interval.Interval {
		least, beyond := int(math.Ceil(ages.Low)), int(math.Floor(ages.High))+1
		start, end := tooYoung(first, beyond), tooYoung(last, least)
		if a.on.count(column) > 0 {
			start, end = birthday(first, least), birthday(last, beyond)
		}
		return interval.Interval{Low: solved.AtWall(start), High: math.Nextafter(solved.AtWall(end), math.Inf(-1))}
	}))
}
