// Package report presents an evaluation: as one HTML file that needs no script
// and no network, or in brief as plain text.
package report

import (
	"embed"
	"html/template"
	"io"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/metric"
)

// Grade is a judgement. The zero value is none.
type Grade string

// The grades, from best to worst.
const (
	Good    Grade = "good"
	Caution Grade = "caution"
	Poor    Grade = "poor"
)

// Page is everything that a report shows.
type Page struct {
	Title    string
	Subject  string // what was compared with what
	Warning  string // about the report itself
	Grade    Grade
	Verdict  string
	Findings []Finding
	// Scores come first, and are all that the text form shows of the tables.
	Scores []Table

	// Names label the two sides of each comparison, such as real and synthetic.
	Names   [2]string
	Columns []Column
	// Sides hold the tables whose associations and gaps are compared.
	Sides     [2]encoded.Cells
	SideNames [2]string
	Pairs     []metric.Pair
	Details   []Table // shown below the columns

	Series  []Series
	Curve   []method.Checkpoint
	Privacy *Privacy
	Notes   []string
}

// Finding is one sentence that supports the verdict.
type Finding struct {
	Grade Grade
	Text  string
}

// Table is a titled list of figures.
type Table struct {
	Title, Note string
	Header      []string // for Name, then each of Figures
	Rows        []Row
}

// Row is one line of a Table.
type Row struct {
	Name    string
	Figures []string
	Grade   Grade
	Remark  string
}

// Column is one column's known values on both sides.
type Column struct {
	Name   string
	Values [2][]float64
	Shape  float64
	// A category has Levels, and a number has Format.
	Levels []string
	Format func(float64) string
	// Clipped says that numbers beyond the low or the high one of Ends were moved to it.
	Clipped [2]bool
	Ends    [2]float64
}

// Privacy holds distances to the closest training row. They are nil without a holdout.
type Privacy struct {
	Synthetic, Holdout []float64
}

//go:embed page.html style.css
var files embed.FS

var pageTemplate = template.Must(template.ParseFS(files, "page.html", "style.css"))

// view is a page with its figures drawn.
type view struct {
	*Page
	Charts       []chart
	Associations associations
	GapRates     *figure
	GapPatterns  Table
	Lines        []*figure
	Training     *figure
	Distances    *figure
}

// WriteHTML writes the whole report.
func (p *Page) WriteHTML(w io.Writer) error {
	return pageTemplate.Execute(w, view{
		Page:         p,
		Charts:       p.charts(),
		Associations: p.associations(),
		GapRates:     p.gapRates(),
		GapPatterns:  p.gapPatterns(),
		Lines:        p.seriesFigures(),
		Training:     trainingCurve(p.Curve),
		Distances:    p.Privacy.distances(),
	})
}
