package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/impugen/impugen/internal/metric"
)

const (
	maxCharts     = 96
	maxLevels     = 7
	fewValues     = 30 // too few for their outline to mean much
	histogramBins = 24
	chartWidth    = 300
	chartHeight   = 133
)

type chart struct {
	Name, Shape string
	Figure      *figure
}

// charts draws the columns that have values on both sides, or the least alike if there are many.
func (p *Page) charts() []chart {
	var columns []Column
	var errors []float64
	for _, c := range p.Columns {
		if len(c.Values[0]) > 0 && len(c.Values[1]) > 0 {
			columns, errors = append(columns, c), append(errors, 1-c.Shape)
		}
	}
	var charts []chart
	for _, j := range greatest(errors, maxCharts) {
		c := columns[j]
		draw := c.numberFigure
		if c.Levels != nil {
			draw = c.levelFigure
		}
		score := fmt.Sprintf("%.3f", c.Shape)
		if count := len(c.Values[1]); count < fewValues {
			score = fmt.Sprintf("%s (only %d)", score, count)
		}
		charts = append(charts, chart{c.Name, score, draw()})
	}
	return charts
}

// levelFigure shows the commonest levels, and the rest as one.
func (c Column) levelFigure() *figure {
	var all, shown [2][]float64
	weights := make([]float64, len(c.Levels))
	for side, values := range c.Values {
		all[side] = shares(metric.LevelCounts(values, len(c.Levels)), len(values))
		floats.Add(weights, all[side])
	}
	used := floats.Count(func(weight float64) bool { return weight > 0 }, weights)
	count := used
	if used > maxLevels {
		count = maxLevels - 1
	}
	levels := greatest(weights, count)
	slices.SortStableFunc(levels, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	var names []string
	for _, k := range levels {
		names = append(names, c.Levels[k])
		for side := range shown {
			shown[side], all[side][k] = append(shown[side], all[side][k]), 0
		}
	}
	if rest := used - count; rest > 0 {
		names = append(names, fmt.Sprintf("(%d others)", rest))
		for side := range shown {
			shown[side] = append(shown[side], floats.Sum(all[side]))
		}
	}
	return pairedBars(c.Name, names, shown, chartWidth)
}

func (c Column) numberFigure() *figure {
	low, high, clipped := plottedRange(c.Values)
	from, to, bins := low, high, histogramBins
	if high == low || allWhole(c.Values[0]) {
		// Bins hold equally many whole numbers, or the outline would be a comb.
		width := math.Ceil((high - low + 1) / histogramBins)
		bins = int(math.Ceil((high - low + 1) / width))
		from, to = low-0.5, low-0.5+width*float64(bins)
	}
	to = max(to, math.Nextafter(from, math.Inf(1)))
	f := histograms(c.Name, c.Values, from, to, bins, chartWidth, chartHeight)
	var labels [2]string
	for side, end := range [2]float64{low, high} {
		sign := [2]string{"≤ ", "≥ "}[side]
		switch {
		case clipped[side]:
			labels[side] = sign + c.Format(min(max(rounded(end, high-low), c.Ends[0]), c.Ends[1]))
		case c.Clipped[side]:
			labels[side] = sign + c.Format(end)
		default:
			labels[side] = c.Format(end)
		}
	}
	f.writeAxis(labels[0], c.Format(rounded(from/2+to/2, high-low)), labels[1])
	return f
}

// rounded drops the digits of x that are too fine to see on an axis of this length.
func rounded(x, length float64) float64 {
	step := math.Pow(10, math.Floor(math.Log10(length))-2)
	if coarse := math.Round(x/step) * step; !math.IsNaN(coarse - coarse) {
		return coarse
	}
	return x
}

// plottedRange covers both samples, less any long tail of under 1% of each.
func plottedRange(values [2][]float64) (low, high float64, clipped [2]bool) {
	a, b := metric.Sorted(values[0]), metric.Sorted(values[1])
	ends := func(tail int) (float64, float64) {
		i, k := len(a)*tail/100, len(b)*tail/100
		return min(a[i], b[k]), max(a[len(a)-1-i], b[len(b)-1-k])
	}
	low, high = ends(0)
	innerLow, innerHigh := ends(1)
	slack := (innerHigh - innerLow) / 4
	if clipped[0] = slack > 0 && low < innerLow-slack; clipped[0] {
		low = innerLow
	}
	if clipped[1] = slack > 0 && high > innerHigh+slack; clipped[1] {
		high = innerHigh
	}
	return low, high, clipped
}

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return x != math.Trunc(x) })
}
