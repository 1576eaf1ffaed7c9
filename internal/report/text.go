package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// String is the verdict, its findings, the scores and the notes, for a terminal.
func (p *Page) String() string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	line := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = printable(cell)
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	line(p.Verdict)
	for _, finding := range p.Findings {
		line("- " + finding.Text)
	}
	for _, table := range p.Scores {
		line()
		line(append(append([]string{table.Title}, table.Header[1:]...), "")...)
		for _, row := range table.Rows {
			line(append(append([]string{"  " + row.Name}, row.Figures...), string(row.Grade))...)
		}
	}
	line()
	for _, note := range p.Notes {
		line("note: " + note)
	}
	_ = w.Flush() // a Builder never fails
	return strings.TrimSpace(trailingSpace.ReplaceAllString(out.String(), ""))
}

var trailingSpace = regexp.MustCompile(`(?m) +$`)

// printable keeps a column's name from steering the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

// Percent writes a share, and never rounds a small one to nothing.
func Percent(share float64) string {
	switch {
	case share == 0:
		return "0%"
	case share > 1-1e-9:
		return "100%"
	case share < 0.001:
		return "<0.1%"
	}
	return strconv.FormatFloat(100*share, 'f', 1, 64) + "%"
}

// List names the first few of many things, and counts the rest.
func List(names []string) string {
	const shown = 5
	var short []string
	for _, name := range names[:min(len(names), shown)] {
		short = append(short, shorten(name, 40))
	}
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(short, ", "), len(names)-shown)
	}
	return strings.Join(short, ", ")
}

func shorten(s string, length int) string {
	if runes := []rune(s); len(runes) > length {
		return string(runes[:length-1]) + "…"
	}
	return s
}
