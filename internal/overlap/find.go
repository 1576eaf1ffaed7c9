package overlap

import (
	"maps"
	"math"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/impugen/impugen/internal/encoded"
)

// A Sample is the rows to search.
type Sample struct {
	Cells encoded.Cells
	// Axes are the columns in which a region may lie.
	Axes []Axis
	// Targets are the table's columns to find a region for, and IsGap tests their cells.
	Targets []int
	IsGap   func(row, column int) bool
	// People numbers each row's person, and is nil if each row is one. One person's gaps
	// count once, and no part of a region holds under MinPeople.
	People    []int
	MinPeople int
}

// An Axis is the table's column By, whose values are at Feature in the cells.
type Axis struct {
	By, Feature int
	// Ends says to try the ranges at both ends. Values is how many single values to try, which are those below it if Levels is set.
	Ends, Levels bool
	Values       int
}

// Find returns, by column, the largest region in which a target has only gaps, if chance does not explain that.
// It follows all targets at once, as bits, so its time hardly grows with their number.
func Find(s Sample) map[int]Region {
	if len(s.Targets) == 0 {
		return nil
	}
	f := newFinder(s)
	regions := map[int]Region{}
	for _, axis := range s.Axes {
		for target, region := range f.search(axis) {
			column := s.Targets[target]
			if region.Rows > regions[column].Rows {
				regions[column] = *region
			}
		}
	}
	return regions
}

type finder struct {
	Sample
	byRow    []*bitset.BitSet // the targets with a gap in each row
	byTarget []*bitset.BitSet // the rows with a gap in each target
	logLevel float64          // of one test, by Bonferroni's correction

	// These are of the axis in hand.
	axis    Axis
	points  []point
	known   *bitset.BitSet
	needed  []float64 // the people that a part must hold, by target; 0 until asked for
	regions map[uint]*Region
}

// A point is a row with a known value.
type point struct {
	row   int
	value float64
}

func newFinder(s Sample) *finder {
	rows, targets := s.Cells.Len(), len(s.Targets)
	f := &finder{Sample: s, known: bitset.New(uint(rows)), needed: make([]float64, targets)}
	for range targets {
		f.byTarget = append(f.byTarget, bitset.New(uint(rows)))
	}
	for i := range rows {
		gaps := bitset.New(uint(targets))
		for target, column := range s.Targets {
			if s.IsGap(i, column) {
				gaps.Set(uint(target))
				f.byTarget[target].Set(uint(i))
			}
		}
		f.byRow = append(f.byRow, gaps)
	}
	tests := 0
	for _, axis := range s.Axes {
		tests += targets * (2 + axis.Values)
	}
	f.logLevel = math.Log(falseAlarms / float64(tests))
	return f
}

// search returns each target's region on one axis.
func (f *finder) search(axis Axis) map[uint]*Region {
	f.axis, f.points, f.regions = axis, f.points[:0], map[uint]*Region{}
	f.known.ClearAll()
	clear(f.needed)
	for i := range f.byRow {
		x := f.Cells.Row(i)[axis.Feature]
		if !math.IsNaN(x) {
			f.points = append(f.points, point{i, x})
			f.known.Set(uint(i))
		}
	}
	if axis.Ends {
		f.searchEnd(1, func(r *Region, bound float64) { r.Below = &bound })
		f.searchEnd(-1, func(r *Region, bound float64) { r.Above = &bound })
	}
	if axis.Values > 0 {
		f.searchValues()
	}
	return f.regions
}

// searchEnd walks inwards from the low end, or with a sign of −1 from the high one, until every target has been observed.
func (f *finder) searchEnd(sign float64, setBound func(r *Region, bound float64)) {
	queue := newQueue(f.points, sign)
	unobserved, people := f.everyTarget(), map[int]bool{}
	var passed, beyond extent // up to the point in hand, and short of its value
	last := math.NaN()
	for queue.Len() > 0 && unobserved.Any() {
		p := queue.next()
		if p.value != last {
			beyond, last = passed, p.value
		}
		for target := range unobserved.Difference(f.byRow[p.row]).EachSet() {
			if f.isUnlikely(target, beyond.people) {
				setBound(f.extend(target, beyond.rows), p.value)
			}
		}
		unobserved.InPlaceIntersection(f.byRow[p.row])
		people[f.personOf(p.row)] = true
		passed = extent{passed.rows + 1, len(people)}
	}
}

type extent struct{ rows, people int }

// searchValues adds the single values that no range holds already.
func (f *finder) searchValues() {
	rowsWith := map[float64][]int{}
	for _, p := range f.points {
		if !f.axis.Levels || p.value < float64(f.axis.Values) {
			rowsWith[p.value] = append(rowsWith[p.value], p.row)
		}
	}
	for _, value := range slices.Sorted(maps.Keys(rowsWith)) {
		rows := rowsWith[value]
		unobserved, people := f.unobservedIn(rows)
		for target := range unobserved.EachSet() {
			region := f.regions[target]
			isNew := region == nil || !region.Has(encoded.Column{}, value)
			if isNew && f.isUnlikely(target, people) {
				region = f.extend(target, len(rows))
				region.Values = append(region.Values, value)
			}
		}
	}
}

// unobservedIn returns the targets that have a gap in all of the rows and, if there are any, the people in those.
func (f *finder) unobservedIn(rows []int) (*bitset.BitSet, int) {
	unobserved, people := f.everyTarget(), map[int]bool{}
	for _, row := range rows {
		unobserved.InPlaceIntersection(f.byRow[row])
		if unobserved.None() {
			break
		}
		people[f.personOf(row)] = true
	}
	return unobserved, len(people)
}

func (f *finder) everyTarget() *bitset.BitSet { return bitset.New(uint(len(f.Targets))).SetAll() }

func (f *finder) personOf(row int) int {
	if f.People == nil {
		return row
	}
	return f.People[row]
}

// isUnlikely goes by the rows in which the axis is known, since two columns often have their gaps together.
func (f *finder) isUnlikely(target uint, people int) bool {
	if people < f.MinPeople {
		return false
	}
	if f.needed[target] == 0 {
		gaps := f.byTarget[target].IntersectionCardinality(f.known)
		f.needed[target] = beyondChance(int(gaps), len(f.points), f.logLevel)
	}
	return float64(people) >= f.needed[target]
}

// extend returns a target's region, with so many more rows.
func (f *finder) extend(target uint, rows int) *Region {
	if f.regions[target] == nil {
		f.regions[target] = &Region{By: f.axis.By}
	}
	f.regions[target].Rows += rows
	return f.regions[target]
}
