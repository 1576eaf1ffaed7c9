package protect

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/schema"
)

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// Censor returns the notes with "…" in place of each withheld cell that they quote.
func (s *Study) Censor(notes []schema.Note) []schema.Note {
	notes = slices.Clone(notes)
	for i, note := range notes {
		hide := func(quotation string) string {
			text, _ := strconv.Unquote(quotation)
			if slices.ContainsFunc(s.fields[:len(s.terms)], func(f *field) bool { return s.withholdsText(f, text) }) {
				return `"…"`
			}
			return quotation
		}
		censor := func(text string) string { return quoted.ReplaceAllStringFunc(text, hide) }
		notes[i].Text = censor(note.Text)
		notes[i].Hint = note.Hint.Map(censor)
	}
	return notes
}

// withholdsText takes a cell, or the start of a long one and then "…".
func (s *Study) withholdsText(f *field, text string) bool {
	start, isCut := strings.CutSuffix(text, "…")
	var rows []int
	for i, row := range f.rows {
		if cell := strings.TrimSpace(row[f.At]); cell == text || isCut && strings.HasPrefix(cell, start) {
			rows = append(rows, i)
		}
	}
	return rows != nil && !f.IsGap(text) && (f.plan.replaced() || f.plan.withholds(f.Read(text)) || !s.Shared(rows))
}

// Shows reports whether a report may name a cell of a column.
func (s *Study) Shows(column int, cell string) bool {
	f := s.fields[column]
	return f.learned() && !f.plan.replaced() && !f.plan.withholds(f.Read(cell))
}

// ShownEnds gives the range of numbers or dates that a report may draw, if a column has one.
func (s *Study) ShownEnds(column int) (ends [2]string, ok bool) {
	f := s.fields[column]
	least, _ := s.people.ranges(f.values())
	if len(least) < MinPeople || f.plan.Fake != nil || f.Levels != nil {
		return ends, false
	}
	return s.Ends(column), true
}
