package unit

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/random"
)

// A Schedule gives a new group its times. It counts places: those of its Grid if it has one, and otherwise the clock's ticks.
type Schedule struct {
	// Grid has the times that groups share. A lone series goes through them again after a Lap.
	Grid []float64 `json:"grid,omitempty"`
	Lap  float64   `json:"lap,omitempty"`
	// Steps has quantiles of the step after a group's first row, after its second, and so on. The last serves for all later rows.
	Steps [][]float64 `json:"steps"`
	// Irregular says that a group's steps are stretched to fill a span that was drawn with it.
	Irregular bool `json:"irregular,omitempty"`
	// Start is a group's usual first place. Times stay between the places First and Last, unless a series is too long for that.
	Start float64 `json:"start"`
	First float64 `json:"first"`
	Last  float64 `json:"last"`
}

// NewSchedule learns from an ordered sample. A time that fewer than s.Least groups reach is not stored.
func NewSchedule(s *Sample) *Schedule {
	const positions, quantiles, regularShare, tiedShare = 4, 200, 0.8, 0.01
	p := new(Schedule)
	steps := stepsOf(s.Units)
	switch {
	case s.Group != nil:
		p.Grid = SharedTimes(s.Units, min(s.Least, s.Count))
	case isRegular(steps) && slices.Min(steps) < slices.Max(steps):
		p.Grid = SharedTimes(s.Units, 1)
	}
	if p.Grid != nil {
		p.Lap = lapOf(p.Grid, s)
	}
	byPosition := make([][]float64, positions)
	var starts, ends []float64
	for _, u := range s.Units {
		start, span := p.Extent(u)
		starts, ends = append(starts, start), append(ends, start+span)
		for k := 1; k < len(u.Times); k++ {
			position := min(k-1, positions-1)
			if s.Count < s.Least {
				position = 0
			}
			byPosition[position] = append(byPosition[position], p.place(u.Times[k])-p.place(u.Times[k-1]))
		}
	}
	all := slices.Concat(byPosition...)
	usual := median(all, 1)
	isTied := float64(floats.Count(func(step float64) bool { return step == 0 }, steps)) > tiedShare*float64(len(steps))
	p.Irregular = s.Group != nil && float64(floats.Count(func(step float64) bool { return step == usual }, all)) < regularShare*float64(len(all))
	for _, steps := range byPosition {
		if len(steps) >= s.Least {
			p.Steps = append(p.Steps, quantilesOf(steps, min(quantiles, len(steps)/s.Least), float64(oneIf(!isTied))))
		}
	}
	if p.Steps == nil {
		p.Steps = [][]float64{{max(usual, 1)}}
	}
	p.Start = median(starts, 0)
	slices.Sort(ends)
	hidden := min(s.Least-1, len(starts)/2) * oneIf(p.Grid == nil && s.Least > 2)
	p.First, p.Last = starts[hidden], ends[len(ends)-1-hidden]
	return p
}

// lapOf keeps the days of the week in their places.
func lapOf(grid []float64, s *Sample) float64 {
	lap, cycle := grid[len(grid)-1]-grid[0]+s.Step, s.Step
	for _, period := range s.Periods {
		if period == math.Round(period) && period > s.Step && 8*period < lap {
			cycle = period
		}
	}
	return math.Ceil(lap/cycle) * cycle
}

func quantilesOf(values []float64, count int, least float64) (quantiles []float64) {
	slices.Sort(values)
	for k := range count {
		quantiles = append(quantiles, max(math.Round(stat.Quantile((float64(k)+0.5)/float64(count), stat.Empirical, values, nil)), least))
	}
	if quantiles[0] == quantiles[count-1] {
		return []float64{max(quantiles[0], 1)}
	}
	return quantiles
}

// Check reports whether a Schedule from a file is safe to use.
func (p *Schedule) Check() error {
	isStuck := func(steps []float64) bool { return len(steps) == 0 || slices.Min(steps) < 0 || slices.Max(steps) < 1 }
	if p == nil || len(p.Steps) == 0 || slices.ContainsFunc(p.Steps, isStuck) || p.Grid != nil && (len(p.Grid) == 0 || p.First < 0 || p.Lap <= 0) {
		return errMismatch
	}
	return nil
}

func (p *Schedule) place(time float64) float64 {
	if p.Grid == nil {
		return time
	}
	k, _ := slices.BinarySearch(p.Grid, time)
	return float64(min(k, len(p.Grid)-1))
}

func (p *Schedule) time(place float64) float64 {
	if p.Grid == nil {
		return place
	}
	laps := math.Floor(place / float64(len(p.Grid)))
	return p.Grid[int(math.Mod(place, float64(len(p.Grid))))] + laps*p.Lap
}

// Extent returns a unit's first place, and how far its last lies after that.
func (p *Schedule) Extent(u Unit) (start, span float64) {
	start = p.place(u.Times[0])
	return start, p.place(u.Times[len(u.Times)-1]) - start
}

func (p *Schedule) step(position int, key uint64) float64 {
	steps := p.Steps[min(position, len(p.Steps)-1)]
	return steps[random.Key(key, uint64(position))%uint64(len(steps))]
}

// Endless yields the times of a lone series.
func (p *Schedule) Endless(key uint64) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		place := p.Start
		for position := 0; yield(p.time(place)); position++ {
			place += p.step(position, key)
		}
	}
}

// Times returns those of a group of so many rows. Its start and span are NaN if nothing is known of them.
func (p *Schedule) Times(rows int, start, span float64, key uint64) []float64 {
	places, least := make([]float64, rows), make([]float64, rows)
	for k := 1; k < rows; k++ {
		step := p.step(k-1, key)
		places[k], least[k] = places[k-1]+step, least[k-1]+min(step, 1)
	}
	drawn, shortest := places[rows-1], least[rows-1]
	if math.IsNaN(span) || !p.Irregular {
		span = drawn
	}
	if math.IsNaN(start) {
		start = p.Start
	}
	span = max(min(span, p.Last-p.First), shortest)
	start = math.Round(max(min(start, p.Last-span), p.First))
	stretch := (span - shortest) / max(drawn-shortest, 1)
	for k := range places {
		places[k] = p.time(start + least[k] + math.Round((places[k]-least[k])*stretch))
	}
	return places
}
