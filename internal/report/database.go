package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/metric"
)

// A Database is the tables and foreign keys that a page draws, in place of one table's columns.
type Database struct {
	Tables []Box
	Links  []Arrow
}

// A Box is a table.
type Box struct{ Name, Remark string }

// An Arrow goes from a child to its parent, by their places among the tables.
type Arrow struct {
	Name          string
	Child, Parent int
	Grade         Grade
	// Closes says that it closes a cycle, and so may point to the right.
	Closes bool
	// Children has, for each side, how many children each parent has.
	Children [2][]float64
}

//go:embed database.html
var databaseHTML string

var databaseTemplate = template.Must(template.Must(pageTemplate.Clone()).New("database").Parse(databaseHTML))

// WriteHTML writes a page's verdict, scores and notes around the drawings.
func (d *Database) WriteHTML(w io.Writer, p *Page) error {
	return databaseTemplate.Execute(w, struct {
		*Page
		Diagram  *figure
		Families []*figure
	}{p, d.diagram(), d.families()})
}

// levels puts each table to the right of its parents.
func (d *Database) levels() []int {
	levels := make([]int, len(d.Tables))
	for range d.Tables {
		for _, l := range d.Links {
			if !l.Closes {
				levels[l.Child] = max(levels[l.Child], levels[l.Parent]+1)
			}
		}
	}
	return levels
}

const boxWidth, boxHeight, boxGapX, boxGapY = 132, 40, 56, 26

// places gives each box its top left corner. Within a level, a table stands near its parents.
func (d *Database) places() (x, y []float64) {
	levels := d.levels()
	x, y = make([]float64, len(levels)), make([]float64, len(levels))
	for level := range slices.Max(levels) + 1 {
		var tables []int
		wanted := make([]float64, len(levels))
		for table, own := range levels {
			parents := 0.0
			for _, l := range d.Links {
				if l.Child == table && levels[l.Parent] < own {
					parents++
					wanted[table] += (y[l.Parent] - wanted[table]) / parents
				}
			}
			if own == level {
				tables = append(tables, table)
			}
		}
		slices.SortStableFunc(tables, func(a, b int) int { return cmp.Compare(wanted[a], wanted[b]) })
		free := boxGapY + float64(level%2)*(boxHeight+boxGapY)/2 // so that a long arrow passes between the boxes
		for _, table := range tables {
			x[table], y[table] = 1+float64(level)*(boxWidth+boxGapX), max(free, wanted[table]-boxHeight)
			free = y[table] + boxHeight + boxGapY
		}
	}
	return x, y
}

func (d *Database) diagram() *figure {
	x, y := d.places()
	f := &figure{Title: "The tables and their foreign keys", Width: max(slices.Max(x)+boxWidth+boxGapX, 900), Height: slices.Max(y) + boxHeight + 4}
	for _, l := range d.Links {
		fromX, fromY, toX, toY := x[l.Child], y[l.Child]+boxHeight/2, x[l.Parent]+boxWidth, y[l.Parent]+boxHeight/2
		curve := fmt.Sprintf("M%.0f %.0fC%.0f %.0f %.0f %.0f %.0f %.0f", fromX, fromY, fromX-boxGapX/2, fromY, toX+boxGapX/2, toY, toX, toY)
		head := "m7 -4l-7 4l7 4"
		if l.Closes { // from top to top
			fromX, toX = fromX+boxWidth/3, toX-boxWidth/3
			top := min(y[l.Child], y[l.Parent]) - boxGapY
			curve, head = fmt.Sprintf("M%.0f %.0fC%.0[1]f %.0[3]f %.0f %.0[3]f %.0[4]f %.0f", fromX, y[l.Child], top, toX, y[l.Parent]), "m-4 -7l4 7l4 -7"
		}
		f.draw("arrow "+string(l.Grade), curve+head)
	}
	for k, t := range d.Tables {
		f.draw("box", rectangle(x[k], y[k], boxWidth, boxHeight))
		f.write("middle name", shorten(t.Name, 19), x[k]+boxWidth/2, y[k]+17)
		f.write("middle", t.Remark, x[k]+boxWidth/2, y[k]+32)
	}
	return f
}

// families draws the children that each parent has, up to where one real parent in a hundred, or five, has more.
func (d *Database) families() (figures []*figure) {
	const width, mostBins, fewest = 300, 24, 5
	for _, l := range d.Links {
		real := metric.Sorted(l.Children[0])
		if len(real) < 2*fewest {
			continue
		}
		high := max(real[len(real)-max(len(real)/100, fewest)], 1)
		step := math.Ceil((high + 1) / mostBins)
		bins := math.Ceil((high + 1) / step)
		f := histograms(l.Name, l.Children, 0, bins*step, int(bins), width, chartHeight)
		f.writeAxis("0", "", fmt.Sprintf("%.0f or more", (bins-1)*step))
		figures = append(figures, f)
	}
	return figures
}
