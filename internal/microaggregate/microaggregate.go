// Package microaggregate divides values or positions into small groups of neighbours that several
// people share, so that a draw from a group can stand in for any one of them.
package microaggregate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/random"
)

// A Vector is a position, or a single value and a zero.
type Vector [2]float64

// A Point is the value of one row. A negative Person is not known, and counts as no one.
type Point struct {
	At          Vector
	Row, Person int
}

// Size is the least that a group holds.
type Size struct{ People, Points int }

// Partition reorders the points, and cuts them in two again and again while both sides keep the size.
func Partition(points []Point, axes int, least Size) [][]Point {
	var groups [][]Point
	for open := [][]Point{points}; len(open) > 0; {
		part := open[len(open)-1]
		open = open[:len(open)-1]
		if at := cut(part, axes, least); at > 0 {
			open = append(open, part[at:], part[:at])
		} else if len(part) > 0 {
			groups = append(groups, part)
		}
	}
	return groups
}

// cut sorts the points along the axis of the best cut, and returns its place, or 0 if there is none.
// A wide gap keeps two towns apart, and an even cut keeps the work short, so the best has the greatest
//
//	gap · min(points on the left, points on the right)
func cut(points []Point, axes int, least Size) (at int) {
	best, bestAxis := 0.0, 0
	for axis := range axes {
		sortAlong(points, axis)
		first := reach(slices.All(points), least)
		last := len(points) - reach(slices.Backward(points), least)
		for i := first; i <= last; i++ {
			gap := points[i].At[axis] - points[i-1].At[axis]
			if score := gap * float64(min(i, len(points)-i)); score > best {
				best, bestAxis, at = score, axis, i
			}
		}
	}
	sortAlong(points, bestAxis)
	return at
}

func sortAlong(points []Point, axis int) {
	slices.SortFunc(points, func(p, q Point) int { return cmp.Or(cmp.Compare(p.At[axis], q.At[axis]), p.Row-q.Row) })
}

// reach counts the points that it takes to make up a size. It is past them all if they do not.
func reach(points func(func(int, Point) bool), least Size) (count int) {
	var people []int
	for _, p := range points {
		count++
		if len(people) < least.People && p.Person >= 0 && !slices.Contains(people, p.Person) {
			people = append(people, p.Person)
		}
		if len(people) == least.People && count >= least.Points {
			return count
		}
	}
	return count + 1
}

// A Group is what may be told of some points.
type Group struct {
	Centre Vector `json:"centre"`
	// Spread is the standard deviation along each axis.
	Spread Vector `json:"spread"`
	Points int    `json:"points"`
}

// Summarise gives each person one vote, and none to those far from the rest.
func Summarise(points []Point) Group {
	voters := withoutOutliers(onePerPerson(points))
	g := Group{Points: len(points)}
	for axis := range g.Centre {
		values := along(voters, axis)
		size := max(-values[0], values[len(values)-1], math.SmallestNonzeroFloat64) // squares must stay finite
		for i := range values {
			values[i] /= size
		}
		mean, deviation := stat.PopMeanStdDev(values, nil)
		g.Centre[axis], g.Spread[axis] = size*mean, size*deviation
	}
	return g
}

// onePerPerson keeps the point of each person's first row.
func onePerPerson(points []Point) []Point {
	sorted := slices.SortedFunc(slices.Values(points), func(p, q Point) int { return cmp.Or(p.Person-q.Person, p.Row-q.Row) })
	return slices.CompactFunc(sorted, func(p, q Point) bool { return p.Person == q.Person })
}

// along returns the points' sorted values on an axis.
func along(points []Point, axis int) []float64 {
	values := make([]float64, len(points))
	for i, p := range points {
		values[i] = p.At[axis]
	}
	slices.Sort(values)
	return values
}

// withoutOutliers drops the points that lie many times the usual distance from the median.
func withoutOutliers(points []Point) []Point {
	const farOut = 6
	var median Vector
	for axis := range median {
		median[axis] = along(points, axis)[len(points)/2]
	}
	var distances []float64
	for _, p := range points {
		if d := Distance(p.At, median); d > 0 {
			distances = append(distances, d)
		}
	}
	if distances == nil {
		return points
	}
	slices.Sort(distances)
	usual := distances[(len(distances)-1)/2]
	return slices.DeleteFunc(points, func(p Point) bool { return Distance(p.At, median) > farOut*usual })
}

// Distance leaves out an axis on which either is NaN.
func Distance(a, b Vector) (distance float64) {
	for axis := range a {
		if difference := a[axis] - b[axis]; !math.IsNaN(difference) {
			distance = math.Hypot(distance, difference)
		}
	}
	return distance
}

// Draw is uniform with the group's mean and deviation: centre + √3 · spread · U(−1, 1).
func (g Group) Draw(axis int, key uint64) float64 {
	return g.Centre[axis] + math.Sqrt(3)*g.Spread[axis]*(2*random.Uniform(random.Key(key, uint64(axis)))-1)
}
