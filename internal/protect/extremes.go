package protect

import (
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/random"
)

// middle goes twice as many people further in from each end of a range as lie beyond it.
func middle(least, greatest []float64, safe interval.Interval) *interval.Interval {
	below, _ := slices.BinarySearch(least, safe.Low)
	within, _ := slices.BinarySearch(greatest, safe.High)
	last := len(least) - 1
	above := min(last-within, MinPeople-1)
	return &interval.Interval{
		Low:  max(least[min(3*below, last/2)], safe.Low),
		High: min(greatest[max(last-3*above, last/2)], safe.High),
	}
}

// PullIn moves each extreme number of a generated row to a random place between the end of the safe range and
// the Middle, apart from the cells that fixed marks. A high value thus stays high. To draw it afresh would weaken every effect on it.
func (p *Plan) PullIn(terms []codec.Term, row []string, fixed []bool, key uint64) {
	for j := range p.Columns {
		c, t := &p.Columns[j], &terms[j]
		if c.Middle == nil || fixed != nil && fixed[j] {
			continue
		}
		x, safe := t.Read(row[j]), c.Safe.Hull()
		along := random.Uniform(random.Key(key, extremeStream, uint64(j)))
		switch {
		case x < safe.Low:
			row[j] = t.Nearest(safe.Low*(1-along) + c.Middle.Low*along)
		case x > safe.High:
			row[j] = t.Nearest(safe.High*(1-along) + c.Middle.High*along)
		}
	}
}
