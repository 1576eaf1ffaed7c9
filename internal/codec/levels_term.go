package codec

import (
	"math"

	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/method"
)

func (l *levels) extent() (observed, allowed interval.Set) {
	all := interval.Between(0, float64(len(l.Names)-1))
	return all, all
}

func (l *levels) value(cell string) (float64, bool) {
	i, ok := l.index[cell]
	if !ok {
		i, ok = l.find(cell)
	}
	return float64(i), ok
}

func (l *levels) spell(value float64) string { return l.Names[int(value)] }

func (l *levels) snap(part interval.Interval) interval.Interval {
	return interval.Interval{Low: math.Ceil(part.Low), High: math.Floor(part.High)}
}

func (l *levels) limit(values interval.Set) (limit method.Limit) {
	all, _ := l.extent()
	own := float64(l.own())
	limit.Values = values.Intersect(all).Map(func(part interval.Interval) interval.Interval {
		return interval.Interval{Low: min(part.Low, own), High: min(part.High, own)}
	})
	if len(l.Tail) > 0 {
		limit.LastShare = float64(l.tailRows(values.Intersect(l.tail()))) / float64(l.cumulative[len(l.Tail)-1])
	}
	return limit
}

func (l *levels) steps(_, _ float64) float64 { return math.Inf(1) }

// tail holds the pooled levels, if there are any.
func (l *levels) tail() interval.Set {
	if len(l.Tail) == 0 {
		return nil
	}
	return interval.Between(float64(l.own()), float64(len(l.Names)-1))
}

// tailRows counts the source's rows that had these levels of the tail.
func (l *levels) tailRows(pooled interval.Set) (rows uint64) {
	for _, part := range pooled {
		rows += l.cumulative[int(part.High)-l.own()] - l.rowsBefore(part.Low)
	}
	return rows
}

func (l *levels) rowsBefore(pooled float64) uint64 {
	i := int(pooled) - l.own()
	return l.cumulative[i] - uint64(l.Tail[i])
}

// drawPooled draws one of some levels of the tail, by its frequency.
func (l *levels) drawPooled(pooled interval.Set, key uint64) string {
	row := key % l.tailRows(pooled)
	for row >= l.tailRows(pooled[:1]) {
		row -= l.tailRows(pooled[:1])
		pooled = pooled[1:]
	}
	return l.decode(float64(l.own()), choice{l.rowsBefore(pooled[0].Low) + row, true})
}
