package report

import (
	"fmt"
	"math"

	"github.com/impugen/impugen/internal/metric"
)

const (
	maxAssociated = 24
	shades        = 20 // on each side of zero
)

type associations struct {
	Columns int
	Maps    []*figure
}

// associations draws both sides and their difference, for the columns that differ most.
func (p *Page) associations() associations {
	if len(p.Pairs) == 0 {
		return associations{}
	}
	worst := make([]float64, len(p.Columns))
	for _, pair := range p.Pairs {
		change := math.Abs(pair.Real - pair.Other)
		worst[pair.A], worst[pair.B] = max(worst[pair.A], change), max(worst[pair.B], change)
	}
	shown := greatest(worst, maxAssociated)
	return associations{len(shown), []*figure{
		p.heatMap(p.SideNames[0], shown, func(pair metric.Pair) float64 { return pair.Real }),
		p.heatMap(p.SideNames[1], shown, func(pair metric.Pair) float64 { return pair.Other }),
		p.heatMap("Difference", shown, func(pair metric.Pair) float64 { return pair.Other - pair.Real }),
	}}
}

// heatMap has one path for each shade, which keeps the file small.
func (p *Page) heatMap(title string, shown []int, value func(metric.Pair) float64) *figure {
	const margin, side = 86, 228
	f := &figure{Title: title, Width: margin + side, Height: margin + side}
	size := side / float64(len(shown))
	place := map[int]float64{}
	for k, j := range shown {
		place[j] = float64(k) * size
		name, middle := shorten(p.Columns[j].Name, 14), place[j]+size/2+3
		f.write("end small", name, margin-4, middle)
		f.Labels = append(f.Labels, label{"end small", name, -side - 4, math.Round(margin + middle), true})
	}
	f.draw("blank", rectangle(margin, 0, side, side))
	var squares [2*shades + 1]string
	for _, pair := range p.Pairs {
		a, hasA := place[pair.A]
		b, hasB := place[pair.B]
		if hasA && hasB {
			shade := int(math.Round(shades * (1 + max(-1, min(value(pair), 1)))))
			squares[shade] += rectangle(margin+a, b, size-0.5, size-0.5) + rectangle(margin+b, a, size-0.5, size-0.5)
		}
	}
	for shade, d := range squares {
		if d != "" {
			f.Paths = append(f.Paths, path{Fill: colour(float64(shade)/shades - 1), D: d})
		}
	}
	return f
}

// colour runs from red at −1 through white to blue at 1.
func colour(value float64) string {
	full := [3]float64{23, 74, 140}
	if value < 0 {
		full = [3]float64{178, 34, 52}
	}
	mix := func(channel float64) int { return int(255 + math.Abs(value)*(channel-255)) }
	return fmt.Sprintf("#%02x%02x%02x", mix(full[0]), mix(full[1]), mix(full[2]))
}
