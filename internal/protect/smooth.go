package protect

import (
	"math"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/microaggregate"
	"github.com/impugen/impugen/internal/random"
)

// Ends spells the least and the greatest value that may be told of a learned column of numbers or dates.
// An end that few people have moves inwards, to a value that many have or no one does, if there is one near.
func (s *Study) Ends(column int) (ends [2]string) {
	f := s.fields[column]
	values := f.values()
	all, safe := s.people.runs(values), inner(s.people.ranges(values))[0]
	first, last := all.search(safe.Low), all.search(safe.High)
	const tries = 32
	for side, end := range [2]int{first, last} {
		ends[side] = f.Nearest(all[end].value)
		for try := 0; try < tries && all.rareNear(f.Read(ends[side]), 0); try++ {
			reach := min(1+try/4, (last-first)/4+1, last-first)
			towards := all[end+reach*(1-2*side)].value
			along := random.Uniform(random.Key(s.Plan.Key, blurStream, uint64(column), uint64(side), uint64(try)))
			ends[side] = f.Nearest(all[end].value*(1-along) + towards*along)
		}
	}
	if f.Read(ends[0]) > f.Read(ends[1]) {
		ends[0], ends[1] = ends[1], ends[0]
	}
	return ends
}

// smooth replaces each number that few people have by a draw from the group of people around it.
// A method stores quantiles of what it learns, and these are then no one's values.
func (s *Study) smooth(c *codec.Codec, cells encoded.Cells) {
	terms, columns := c.Terms(), c.Columns()
	shared := make([]runs, len(terms))
	for j := range terms {
		t := &terms[j]
		if t.Feature < 0 || t.Levels != nil {
			continue
		}
		shared[j] = s.smoothFeature(s.fields[j], cells, t.Feature, columns[t.Feature], t.Relative, random.Key(s.Plan.Key, blurStream, uint64(j)))
		for _, phase := range t.Phases {
			s.smoothFeature(s.fields[j], cells, phase, columns[phase], false, random.Key(s.Plan.Key, blurStream, uint64(j), uint64(phase)))
		}
	}
	c.Coarsen(cells, func(column int, x float64) bool { return !shared[column].rareNear(x, 0) })
}

// smoothFeature returns the values that the feature had.
func (s *Study) smoothFeature(f *field, cells encoded.Cells, feature int, column encoded.Column, relative bool, key uint64) runs {
	values := cells.Column(feature)
	if relative { // a span of time has extremes of its own
		s.forgetExtremes(values)
	}
	all := f.people.runs(values)
	f.people.smooth(values, all, column.Step, key)
	for i, x := range values {
		if column.Levels > 0 {
			x = math.Round(x)
		}
		cells.Row(i)[feature] = x
	}
	return all
}

func (s *Study) forgetExtremes(values []float64) {
	least, greatest := s.people.ranges(values)
	if len(least) < MinPeople {
		return
	}
	kept := inner(least, greatest)
	for i, x := range values {
		if !kept.Has(x) {
			values[i] = math.NaN()
		}
	}
}

// smooth prefers draws that are over a step from every rare value, so that not even rounding gives one back.
func (p *partition) smooth(values []float64, all runs, step float64, key uint64) {
	const tries = 16
	low, high := all[0].value, all[len(all)-1].value
	for _, part := range microaggregate.Partition(p.points(values), 1, microaggregate.Size{People: MinPeople}) {
		group := microaggregate.Summarise(part)
		for _, point := range part {
			if !all.rareNear(point.At[0], 0) {
				continue
			}
			x := math.NaN()
			for try := uint64(0); try < tries && (math.IsNaN(x) || all.rareNear(x, step)); try++ {
				if drawn := group.Draw(0, random.Key(key, uint64(point.Row), try)); drawn > low && drawn < high {
					x = drawn
				}
			}
			if math.IsNaN(x) {
				x = group.Centre[0]
			}
			values[point.Row] = x
		}
	}
}
