package evaluate

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/report"
)

// Summary is a result in words.
type Summary struct {
	// Grade is good, caution or poor.
	Grade    string   `json:"grade"`
	Verdict  string   `json:"verdict"`
	Findings []string `json:"findings"`
	Notes    []string `json:"notes"`

	page report.Page
}

// ReportOptions add to a report what the tables alone cannot tell.
type ReportOptions struct {
	// Name is what to call the table that was judged, such as its file name.
	Name string
	// Curve is the training curve of the model that made the table.
	Curve []impugen.Checkpoint
	// Notes join the result's own.
	Notes []string
}

func summarise(page report.Page) Summary {
	s := Summary{Grade: string(page.Grade), Verdict: page.Verdict, Notes: append([]string{}, page.Notes...), page: page}
	for _, finding := range page.Findings {
		s.Findings = append(s.Findings, finding.Text)
	}
	return s
}

// Text gives the verdict and the main scores, for a terminal.
func (s *Summary) Text() string { return s.page.String() }

// WriteReport writes one HTML file that needs no script and no network.
func (s *Summary) WriteReport(w io.Writer, options ReportOptions) error {
	page := options.extend(s.page)
	return page.WriteHTML(w)
}

func (o ReportOptions) extend(page report.Page) report.Page {
	if o.Name != "" {
		page.Title += ": " + o.Name
	}
	page.Notes = slices.Concat(o.Notes, page.Notes)
	if o.Curve != nil {
		page.Curve = nil
	}
	for _, point := range o.Curve {
		page.Curve = append(page.Curve, method.Checkpoint(point))
	}
	return page
}

// findings collects the sentences behind a verdict.
type findings []report.Finding

func (f *findings) add(grade report.Grade, format string, args ...any) {
	*f = append(*f, report.Finding{Grade: grade, Text: fmt.Sprintf(format, args...)})
}

func (f findings) worst() report.Grade {
	for _, grade := range []report.Grade{report.Poor, report.Caution} {
		if slices.ContainsFunc(f, func(finding report.Finding) bool { return finding.Grade == grade }) {
			return grade
		}
	}
	return report.Good
}

// gradeExcess judges how far a score is on the wrong side of what it should be.
func gradeExcess(excess, caution, poor float64) report.Grade {
	switch {
	case excess > poor:
		return report.Poor
	case excess > caution:
		return report.Caution
	}
	return report.Good
}

// figure writes a score, or a dash for none.
func figure(score *float64) string {
	if score == nil {
		return "–"
	}
	return strings.Replace(fmt.Sprintf("%.3f", *score), "-0.000", "0.000", 1)
}
