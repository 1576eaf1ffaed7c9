package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// sideClasses style the two sides of a comparison.
var sideClasses = [2]string{"first", "second"}

// figure is an SVG drawing as data, so that the template escapes all its text.
type figure struct {
	Title         string
	Width, Height float64
	Paths         []path
	Labels        []label
}

type path struct{ Class, Fill, D string }

type label struct {
	Class, Text string
	X, Y        float64
	Upright     bool
}

func (f *figure) draw(class, d string) { f.Paths = append(f.Paths, path{Class: class, D: d}) }

// write places text, whose class is start, middle or end.
func (f *figure) write(class, text string, x, y float64) {
	f.Labels = append(f.Labels, label{Class: class, Text: text, X: math.Round(x), Y: math.Round(y)})
}

func rectangle(x, y, width, height float64) string {
	return fmt.Sprintf("M%.4g %.4gh%.4gv%.4gh%.4gz", x, y, width, height, -width)
}

// shares divides counts by their sum.
func shares(counts []float64, sum int) []float64 {
	for k := range counts {
		counts[k] /= float64(max(sum, 1))
	}
	return counts
}

// pairedBars draws two shares for each name.
func pairedBars(title string, names []string, values [2][]float64, width float64) *figure {
	const letterWidth, figureWidth = 6.5, 40
	// Few names get thick bars, so that they fill a chart as a histogram does.
	rowHeight := min(max(math.Floor(chartHeight/float64(len(names))), 19), 44)
	f := &figure{Title: title, Width: width, Height: rowHeight * float64(len(names))}
	letters := min(longest(names), int(0.36*width/letterWidth))
	left, thickness := letterWidth*float64(letters)+10, math.Round(0.33*rowHeight)
	scale := (width - left - 2*figureWidth) / cmp.Or(slices.Max(slices.Concat(values[:]...)), 1)
	for k, name := range names {
		middle := rowHeight * (float64(k) + 0.5)
		f.write("end", shorten(name, letters), left-6, middle+3)
		for side, class := range sideClasses {
			f.draw("bar "+class, rectangle(left, middle+(thickness+1)*float64(side-1), scale*values[side][k], thickness))
			f.write("end "+class, Percent(values[side][k]), width-figureWidth*float64(1-side), middle+3)
		}
	}
	return f
}

func longest(names []string) (letters int) {
	for _, name := range names {
		letters = max(letters, utf8.RuneCountInString(name))
	}
	return letters
}

// histograms overlays two samples' shares in equal bins. The end bins take what lies beyond.
func histograms(title string, values [2][]float64, low, high float64, bins int, width, height float64) *figure {
	f := &figure{Title: title, Width: width, Height: height}
	var heights [2][]float64
	for side, sample := range values {
		counts := make([]float64, bins)
		for _, x := range sample {
			counts[int(max(0, min((x-low)/(high-low)*float64(bins), float64(bins-1))))]++
		}
		heights[side] = shares(counts, len(sample))
	}
	base := height - 18
	scale := (base - 4) / cmp.Or(slices.Max(slices.Concat(heights[:]...)), 1)
	for side, class := range sideClasses {
		var d strings.Builder
		fmt.Fprintf(&d, "M1 %g", base)
		for _, share := range heights[side] {
			fmt.Fprintf(&d, "V%.4gh%.4g", base-scale*share, (width-2)/float64(bins))
		}
		f.draw("area "+class, fmt.Sprintf("%sV%g", &d, base))
	}
	return f
}

// writeAxis labels the bottom edge at its ends, and in the middle if there is room.
func (f *figure) writeAxis(low, middle, high string) {
	f.write("start", low, 0, f.Height-4)
	f.write("end", high, f.Width, f.Height-4)
	if 9*len(low+middle+high) < int(f.Width) {
		f.write("middle", middle, f.Width/2, f.Height-4)
	}
}

// greatest picks at most n indexes by their weight, and keeps them in their own order.
func greatest(weights []float64, n int) []int {
	order := make([]int, len(weights))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	return slices.Sorted(slices.Values(order[:min(n, len(order))]))
}
