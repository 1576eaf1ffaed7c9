package unit

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/schema"
)

// A Clock reads and writes the times of rows. A time counts the smallest steps that its columns can spell.
type Clock struct {
	major, minor *timeColumn // minor may be nil
}

// Clock takes the terms of the rows that it will get. It is nil without an order.
func (l *Layout) Clock(terms []codec.Term) *Clock {
	if !l.Ordered() {
		return nil
	}
	c := &Clock{major: newTimeColumn(&terms[l.Order[0]])}
	if len(l.Order) > 1 {
		c.minor = newTimeColumn(&terms[l.Order[1]])
	}
	return c
}

// Check reports whether a Layout from a file is safe to use with the terms.
func (l *Layout) Check(terms []codec.Term) error {
	isUsable := within(len(terms), slices.Concat(l.Group, l.Order, l.Constants, l.Scattered, l.Counters)...) && l.Count > 0 && len(l.Order) <= 2
	for k, j := range l.Order {
		isUsable = isUsable && CanOrder(&terms[j]) && (k == 0 || terms[j].Range != nil) && l.Step > 0 && l.First <= l.Last
	}
	if !isUsable || l.Group != nil && len(l.Group) == 0 || l.Order != nil && len(l.Order) == 0 {
		return errMismatch
	}
	return nil
}

// CanOrder reports whether a column's cells can be times: numbers, dates or levels.
func CanOrder(t *codec.Term) bool {
	return t.Range != nil || t.Style != nil && t.Kind == schema.Identifier
}

// Read is NaN for a row without a time.
func (c *Clock) Read(row []string) float64 {
	time := c.major.read(row)
	if c.minor == nil {
		return time
	}
	return time*c.minor.count() + c.minor.read(row) - c.minor.low
}

// Spell visits the cells of a time. It reports false if the columns have none for it.
func (c *Clock) Spell(time float64, visit func(t *codec.Term, cell string)) bool {
	if c.minor == nil {
		return c.major.spell(time, visit)
	}
	major := math.Floor(time / c.minor.count())
	return c.major.spell(major, visit) && c.minor.spell(time-major*c.minor.count()+c.minor.low, visit)
}

// Periods lists the lengths of the calendar's cycles, the shortest first.
func (c *Clock) Periods() (periods []float64) {
	const day = 24 * 60 * 60
	perTick := 1.0
	if c.minor != nil {
		perTick = c.minor.count()
		periods = append(periods, perTick)
	}
	if t := c.major.Term; t.Kind.IsMoment() {
		const fourYears = 1461 * day
		start := t.Range.Hull().Low
		ticks := perTick * (t.Ticks(start+fourYears) - t.Ticks(start))
		periods = append(periods, ticks/1461, 7*ticks/1461, ticks/4)
	}
	return slices.Compact(periods)
}

// A timeColumn has numbers or dates, levels in an order, or the numbers of a counter that is not learned.
type timeColumn struct {
	*codec.Term
	ranks     []float64 // by level
	sorted    []string
	low, high float64
}

func newTimeColumn(t *codec.Term) *timeColumn {
	c := &timeColumn{Term: t}
	switch {
	case t.Levels != nil:
		c.rankLevels()
		c.high = float64(len(t.Levels) - 1)
	case t.Range != nil:
		c.low, c.high = t.Ticks(t.Range.Hull().Low), t.Ticks(t.Range.Hull().High)
	}
	return c
}

func (c *timeColumn) count() float64 { return c.high - c.low + 1 }

var digits = regexp.MustCompile(`\d+`)

// rankLevels goes by what the levels stand for, or else by their text, in which week 9 comes before week 10.
func (c *timeColumn) rankLevels() {
	quantities := c.Quantities()
	padded, order := make([]string, len(c.Levels)), make([]int, len(c.Levels))
	for level, name := range c.Levels {
		padded[level] = digits.ReplaceAllStringFunc(name, func(number string) string { return fmt.Sprintf("%020s", number) })
		order[level] = level
	}
	slices.SortFunc(order, func(a, b int) int {
		if quantities != nil {
			return cmp.Compare(quantities[a], quantities[b])
		}
		return cmp.Compare(padded[a], padded[b])
	})
	c.ranks = make([]float64, len(order))
	for rank, level := range order {
		c.ranks[level] = float64(rank)
		c.sorted = append(c.sorted, c.Levels[level])
	}
}

func (c *timeColumn) read(row []string) float64 {
	if c.At < 0 || c.IsGap(row[c.At]) {
		return math.NaN()
	}
	if c.Range == nil {
		if x, ok := c.Style.Parse(strings.TrimSpace(row[c.At])); ok && !math.IsInf(x, 0) {
			return x
		}
	}
	x := c.Read(row[c.At])
	switch {
	case math.IsNaN(x):
		return x
	case c.Levels != nil:
		return c.ranks[int(x)]
	}
	return c.Ticks(x)
}

func (c *timeColumn) spell(time float64, visit func(*codec.Term, string)) bool {
	switch {
	case c.Range == nil:
		visit(c.Term, c.Padded(c.Style.Format(time)))
	case c.Levels == nil && c.Bounds.Has(c.AtTicks(time)):
		visit(c.Term, c.Spell(c.AtTicks(time)))
	case c.Levels != nil && time >= 0 && time <= c.high:
		visit(c.Term, c.sorted[int(math.Round(time))])
	default:
		return false
	}
	return true
}
