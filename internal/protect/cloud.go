package protect

import (
	"math"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/microaggregate"
	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/random"
)

// A Cloud is a column's values, or a pair's positions, as groups of MinPeople or more.
type Cloud struct {
	Groups []microaggregate.Group `json:"groups"`
	// By is a column of places, from 1, or 0. Levels then has its usual value in each group.
	By     int      `json:"by,omitempty"`
	Levels []string `json:"levels,omitempty"`
}

const (
	maxGroups = 256
	// These keep a group of neighbours, or a family, from pointing to their street. They are about 300 and 1,000 metres.
	leastDegrees, gridDegrees = 0.003, 0.01
)

// cloudOf has no groups if too few people have a value.
func (s *Study) cloudOf(fields []*field) (c Cloud) {
	var values [][]float64
	for _, f := range fields {
		values = append(values, f.values())
	}
	people := fields[0].people
	points := people.points(values...)
	if !people.shared(rowsIn(points)) {
		return c
	}
	parts := microaggregate.Partition(points, len(fields), microaggregate.Size{People: MinPeople, Points: len(points) / maxGroups})
	for _, part := range parts {
		g := microaggregate.Summarise(part)
		for axis, f := range fields {
			if len(fields) > 1 || personal.AxisOf(f.Name) != 0 {
				rounded := math.Round(g.Centre[axis]/gridDegrees) * gridDegrees
				g.Spread[axis] = max(math.Hypot(g.Spread[axis], g.Centre[axis]-rounded), leastDegrees)
				g.Centre[axis] = rounded
			}
		}
		c.Groups = append(c.Groups, g)
	}
	if len(fields) > 1 {
		s.tieToPlaces(&c, parts)
	}
	return c
}

// points has one for each row in which every axis is known.
func (p *partition) points(axes ...[]float64) (points []microaggregate.Point) {
	for row, person := range p.of {
		point := microaggregate.Point{Row: row, Person: int(person)}
		for axis, values := range axes {
			point.At[axis] = values[row]
		}
		if !math.IsNaN(point.At[0] + point.At[1]) {
			points = append(points, point)
		}
	}
	return points
}

func rowsIn(points []microaggregate.Point) []int {
	rows := make([]int, len(points))
	for i, p := range points {
		rows[i] = p.Row
	}
	return rows
}

// tieToPlaces finds the finest released column, such as a town, that nearly all of each group agree on.
func (s *Study) tieToPlaces(c *Cloud, parts [][]microaggregate.Point) {
	most := 1
	for _, f := range s.fields[:len(s.terms)] {
		if f.Levels == nil || !f.isLearnedColumn() {
			continue
		}
		var levels []string
		agreeing, rows := 0, 0
		for _, part := range parts {
			level, count := f.commonestIn(rowsIn(part))
			if f.plan.withholds(f.Read(level)) {
				level = ""
			}
			levels, agreeing, rows = append(levels, level), agreeing+count, rows+len(part)
		}
		places := len(slices.Compact(slices.Sorted(slices.Values(levels))))
		if 10*agreeing >= 8*rows && places > most {
			c.By, c.Levels, most = f.column+1, levels, places
		}
	}
}

// commonestIn also counts the rows that have that cell, or a gap.
func (f *field) commonestIn(rows []int) (commonest string, count int) {
	counts := map[string]int{}
	for _, row := range rows {
		text := f.text(row)
		counts[text]++
		if text != "" && (commonest == "" || counts[text] > counts[commonest]) {
			commonest = text
		}
	}
	if commonest == "" {
		return "", counts[""]
	}
	return commonest, counts[commonest] + counts[""]
}

// candidates are the groups of a row's place, or all if it has none.
func (c *Cloud) candidates(row []string) []microaggregate.Group {
	var groups []microaggregate.Group
	for k, level := range c.Levels {
		if level != "" && level == strings.TrimSpace(row[c.By-1]) {
			groups = append(groups, c.Groups[k])
		}
	}
	if groups == nil {
		return c.Groups
	}
	return groups
}

func (c *Cloud) nearest(at microaggregate.Vector, row []string) (nearest microaggregate.Group) {
	least := math.Inf(1)
	for k, g := range c.candidates(row) {
		if d := microaggregate.Distance(at, g.Centre); d < least || k == 0 {
			nearest, least = g, d
		}
	}
	return nearest
}

// draw picks a group by its share of the rows.
func (c *Cloud) draw(row []string, key uint64) microaggregate.Group {
	groups := c.candidates(row)
	return groups[weighted(groups, func(g microaggregate.Group) int { return g.Points }, key)]
}

// weighted draws the place of an item. Every weight is positive.
func weighted[T any](items []T, weight func(T) int, key uint64) (place int) {
	total := 0.0
	for _, item := range items {
		total += float64(weight(item))
	}
	for left := total * random.Uniform(key); place < len(items)-1; place++ {
		left -= float64(weight(items[place]))
		if left < 0 {
			break
		}
	}
	return place
}

func (c *Cloud) check(columns int) error {
	tied := c.By >= 1 && c.By <= columns && len(c.Levels) == len(c.Groups)
	if len(c.Groups) == 0 || c.Levels != nil && !tied {
		return errMismatch
	}
	return nil
}
