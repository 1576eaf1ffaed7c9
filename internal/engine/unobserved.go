package engine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/overlap"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/schema"
)

// Unobserved is that of the root package, which documents it.
type Unobserved struct {
	By, Where string
	Rows      int
}

// fewValues is the most that a column of numbers or dates may have for each to be tried like a level.
const fewValues = 20

// findUnobserved searches the values that the method learns from, so a shareable model gets no real rare one as a bound.
func (p *preparation) findUnobserved() map[int]overlap.Region {
	terms, columns := p.codec.Terms(), p.codec.Columns()
	s := overlap.Sample{
		Cells: p.values, People: p.people, MinPeople: protect.MinPeople,
		IsGap: func(row, column int) bool { return terms[column].IsGap(p.sample.Rows[row][column]) },
	}
	for j := range terms {
		t := &terms[j]
		if t.Fills() && t.Gaps >= protect.MinPeople {
			s.Targets = append(s.Targets, j)
		}
		if t.Feature >= 0 && !t.Relative {
			s.Axes = append(s.Axes, axisOf(t, columns[t.Feature]))
		}
	}
	return overlap.Find(s)
}

func axisOf(t *codec.Term, column encoded.Column) overlap.Axis {
	axis := overlap.Axis{By: t.At, Feature: t.Feature, Ends: column.HasOrder(), Levels: column.Levels > 0}
	switch {
	case axis.Levels && len(t.Pool()) > 0: // the last level stands for many
		axis.Values = column.Levels - 1
	case axis.Levels:
		axis.Values = column.Levels
	case t.Distinct <= fewValues:
		axis.Values = t.Distinct
	}
	return axis
}

// checkUnobserved refuses regions that a damaged file has put on no column.
func (m *Model) checkUnobserved() error {
	for j, r := range m.source.Unobserved {
		if min(j, r.By) < 0 || max(j, r.By) >= len(m.terms) || m.terms[r.By].Feature < 0 {
			return errors.New("its unobserved regions do not match the schema")
		}
	}
	return nil
}

// describeUnobserved words the regions, by column. The terms say which values to leave unnamed.
func describeUnobserved(regions map[int]overlap.Region, c *codec.Codec, terms []codec.Term) map[int]Unobserved {
	described := map[int]Unobserved{}
	for j, r := range regions {
		by := &terms[r.By]
		values := strings.Join(spellRegion(r, c, by), " or ")
		described[j] = Unobserved{by.Name, fmt.Sprintf("%s is %s", fault.Quote(by.Name), values), r.Rows}
	}
	return described
}

func spellRegion(r overlap.Region, c *codec.Codec, by *codec.Term) (parts []string) {
	spell := func(lead string, x float64, withheld string) string {
		cell := c.Label(r.By, x)
		switch {
		case by.Hidden.Has(by.Read(cell)):
			return withheld
		case by.Levels != nil:
			return lead + fault.Quote(cell)
		}
		return lead + cell
	}
	below, above := "below ", "above "
	if by.Kind.IsMoment() {
		below, above = "before ", "after "
	}
	if r.Below != nil {
		parts = append(parts, spell(below, *r.Below, below+"a withheld value"))
	}
	if r.Above != nil {
		parts = append(parts, spell(above, *r.Above, above+"a withheld value"))
	}
	const shown = 4
	for _, x := range r.Values[:min(len(r.Values), shown)] {
		parts = append(parts, spell("", x, "a withheld value"))
	}
	if len(r.Values) > shown {
		parts = append(parts, english.Plural(len(r.Values)-shown, "other value", ""))
	}
	return parts
}

// findExtrapolated lists the column of each fill that lies in its unobserved region, given the chunk's values before filling.
func (im *imputation) findExtrapolated(c *chunk, unfilled encoded.Cells) (columns []int) {
	m := im.model
	for _, f := range c.fills {
		r, ok := m.source.Unobserved[im.binding.Source(f.column)]
		if !ok {
			continue
		}
		feature := m.terms[r.By].Feature
		if r.Has(m.columns[feature], unfilled.Row(f.row - c.start)[feature]) {
			columns = append(columns, f.column)
		}
	}
	return columns
}

// extrapolationNotes has one note for each region, on all the columns that were filled in it.
func extrapolationNotes(columns []ColumnSummary) (notes []schema.Note) {
	fills := map[string]int{}
	for _, c := range columns {
		fills[c.Unobserved] += c.Extrapolated
	}
	for _, c := range columns {
		if c.Extrapolated > 0 {
			text := fmt.Sprintf("never observed where %s, so no data support the %s there", c.Unobserved, english.Plural(fills[c.Unobserved], "fill", ""))
			notes = schema.AddNote(notes, c.Name, text, "if impute should leave a column's gaps, set fill: false for it in a %v file", fault.Schema)
		}
	}
	return notes
}
