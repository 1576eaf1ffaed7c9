package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Series is one column of one group, in the order of time.
type Series struct {
	Title string
	// These are by row, and NaN where there is none. New values are fills, or generated.
	Times, Observed, New, Lower, Upper []float64
	// Time and Value spell the ends of the axes. Both are nil for a group that may be someone's.
	Time  func(row int) string
	Value func(float64) string
}

func (p *Page) seriesFigures() (figures []*figure) {
	for _, s := range p.Series {
		figures = append(figures, s.draw())
	}
	return figures
}

// draw joins all values by a line, and marks each fill with a dot and a bar for its interval.
func (s Series) draw() *figure {
	const width, height, left, top, base = 420, 150, 52, 6, 130
	f := &figure{Title: s.Title, Width: width, Height: height}
	all := slices.DeleteFunc(slices.Concat(s.Observed, s.New, s.Lower, s.Upper), math.IsNaN)
	low, high, last := slices.Min(all), slices.Max(all), len(s.Times)-1
	x := func(row int) float64 {
		return left + 4 + (width-left-8)*(s.Times[row]-s.Times[0])/cmp.Or(s.Times[last]-s.Times[0], 1)
	}
	y := func(value float64) float64 { return base - 3 - (base-3-top)*(value-low)/cmp.Or(high-low, 1) }
	var line []string
	var dots, bars strings.Builder
	isGenerated := s.Observed == nil
	for row, value := range s.New {
		if !isGenerated && !math.IsNaN(s.Observed[row]) {
			value = s.Observed[row]
		} else if !isGenerated && !math.IsNaN(value) {
			fmt.Fprintf(&dots, "M%.4g %.4gh0", x(row), y(value))
		}
		if !math.IsNaN(value) {
			line = append(line, fmt.Sprintf("%.4g %.4g", x(row), y(value)))
		}
		if s.Lower != nil && s.Lower[row] <= s.Upper[row] {
			fmt.Fprintf(&bars, "M%.4g %.4gV%.4g", x(row), y(s.Lower[row]), y(s.Upper[row]))
		}
	}
	side := "first"
	if isGenerated {
		side = "second"
	}
	f.draw("axis", fmt.Sprintf("M%d %dV%dH%d", left, top, base, width))
	f.draw("interval second", bars.String())
	f.draw("line thin "+side, "M"+strings.Join(line, "L")+"h0")
	f.draw("line dots second", dots.String())
	if s.Time != nil {
		f.write("end", shorten(s.Value(high), 8), left-4, top+6)
		f.write("end", shorten(s.Value(low), 8), left-4, base)
		f.write("start", s.Time(0), left, height-4)
		f.write("end", s.Time(last), width, height-4)
	}
	return f
}
