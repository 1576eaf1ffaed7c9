package impugen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/impugen/impugen/internal/schema"
)

// A Summary says what a call of [Model.Impute] or [Model.Generate] did.
type Summary struct {
	Rows int `json:"rows"`
	// Columns are in the table's order, without any was-filled columns.
	Columns []ColumnSummary `json:"columns"`
	Notes   []Note          `json:"notes"`
}

// ColumnSummary is one column of a [Summary].
type ColumnSummary struct {
	Name string `json:"name"`
	// Filled counts the gaps that Impute filled.
	Filled int `json:"filled"`
	// Left counts the cells that stayed empty since the model has no values for the column, and Why says why.
	Left int    `json:"left"`
	Why  string `json:"why,omitempty"`
	// Unseen counts levels that the fit never met, and Unreadable cells that are not of
	// the column's kind. Both stay as they are, and count as unknown in filling their rows.
	Unseen     int `json:"unseen"`
	Unreadable int `json:"unreadable"`
	// RareLevels counts the levels that Generate withheld, and Extremes the source's values that it
	// withheld at the ends of the range. MadeUp says that made-up labels stand for the rare levels.
	RareLevels int  `json:"rare_levels,omitempty"`
	Extremes   int  `json:"extremes,omitempty"`
	MadeUp     bool `json:"made_up,omitempty"`
	// Fakes is the kind of fake that Generate wrote in place of every value, and Blurred says
	// that it drew values from groups of people. [Protection] gives the reasons.
	Fakes   string `json:"fakes,omitempty"`
	Blurred bool   `json:"blurred,omitempty"`
}

// A Note is a guess or a finding that the user should hear of.
type Note struct {
	// Columns is empty if the note is about the whole table.
	Columns []string `json:"columns,omitempty"`
	Text    string   `json:"text"`
	Hint    string   `json:"hint,omitempty"`
}

// String names the columns and gives the text, without the hint.
func (n Note) String() string {
	if len(n.Columns) == 0 {
		return n.Text
	}
	return schema.Note(n).String()
}

func publicNotes(notes []schema.Note) []Note {
	public := []Note{}
	for _, note := range notes {
		public = append(public, Note{slices.Clone(note.Columns), note.Text, note.Hint})
	}
	return public
}

func (im *imputation) summary() *Summary {
	s := &Summary{Rows: im.rows, Columns: make([]ColumnSummary, len(im.input)), Notes: publicNotes(im.binding.Notes())}
	for j, count := range im.tally {
		c := &s.Columns[j]
		*c = ColumnSummary{Name: im.input[j].Name, Filled: im.filled[j], Left: count.Gaps - im.filled[j], Unseen: count.Unseen, Unreadable: count.Unreadable}
		if c.Left > 0 {
			c.Why = cmp.Or(im.model.whyUnfilled(im.binding, j), "a rule leaves it empty")
		}
		if im.shifts[j] != nil && c.Filled == 0 {
			s.Notes = append(s.Notes, Note{Columns: []string{c.Name}, Text: "nothing was filled, so nothing was shifted"})
		}
		if c.Unseen+c.Unreadable > 0 {
			s.Notes = append(s.Notes, strangerNote(*c, count.Example, count.ExampleRow))
		}
	}
	s.Notes = append(append(s.Notes, im.rules.notes()...), im.model.advice(im.Estimate)...)
	if im.model.source.Protection.Shareable {
		s.Notes = append(s.Notes, shareableFillsNote)
	}
	return s
}

func strangerNote(c ColumnSummary, example string, row int) Note {
	what, hint := "levels that the fit never met", ""
	if c.Unreadable > 0 {
		what, hint = "cells that are not of the column's kind", "fix them; if they mean a gap, fit with --na"
	}
	text := fmt.Sprintf("%s (%d, such as %.60q in row %d) stay as they are, and count as unknown", what, c.Unseen+c.Unreadable, example, row)
	return Note{[]string{c.Name}, text, hint}
}

func (g *generation) summary() *Summary {
	s := &Summary{Rows: g.started, Notes: append(append(g.model.advice(g.Sampler), g.notes...), publicNotes(g.given.notes)...)}
	columns := g.model.source.Codec.Schema().Columns
	for j, c := range columns {
		column := ColumnSummary{Name: c.Name, Why: c.WhyBlank()}
		if g.given.terms != nil && g.given.terms[j].At >= 0 {
			column.Why = ""
		} else if column.Why != "" {
			column.Left = s.Rows
		}
		s.Columns = append(s.Columns, column)
	}
	if g.model.source.ImputeOnly && !g.Complete && slices.ContainsFunc(columns, hasGapsToFill) {
		s.Notes = append(s.Notes, Note{Text: "the model was fitted only to impute, so gaps fall at random and not in the source's pattern"})
	}
	g.tellWithheld(s)
	return s
}

func (m *Model) advice(sampler string) []Note {
	if m.network == nil || m.network.Advice(sampler) == "" {
		return []Note{}
	}
	return []Note{{Text: m.network.Advice(sampler)}}
}
