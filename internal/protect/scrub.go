package protect

import (
	"math"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// Scrub takes what the plan withholds out of a sample, and returns its schema
// without that too. Whatever is fitted on the two cannot hold any of it.
// Rows are replaced and not changed, since their cells may be a caller's.
func (p *Plan) Scrub(s schema.Schema, terms []codec.Term, sample *table.Table) *schema.Schema {
	for i, row := range sample.Rows {
		sample.Rows[i] = slices.Clone(row)
	}
	s.Columns = slices.Clone(s.Columns)
	for j, c := range p.Columns {
		switch described := &s.Columns[j]; {
		case c.Blank:
			*described = schema.Column{Name: described.Name, Kind: schema.Ignored, Why: "withheld, as it has under five values", Type: described.Type, Native: described.Native}
		case c.Safe != nil:
			c.scrub(&terms[j], described, sample, p.Key)
		}
	}
	s.Notes = nil // they quote cells
	s.Patterns = slices.DeleteFunc(slices.Clone(s.Patterns), func(p schema.Pattern) bool { return p.Rows < MinRows })
	return &s
}

func (c *Column) scrub(t *codec.Term, described *schema.Column, sample *table.Table, key uint64) {
	j := t.At
	var madeUp *labels
	if c.MadeUp {
		madeUp = newLabels(t, *c, key)
		madeUp.redescribe(described)
	}
	replace := func(cell string) string {
		switch value := t.Read(cell); {
		case t.IsGap(cell) || !c.withholds(value):
			return cell
		case madeUp != nil && !math.IsNaN(value):
			return madeUp.rename(cell)
		}
		return codec.Withheld
	}
	var kept []string
	for _, row := range sample.Rows {
		if row[j] = replace(row[j]); row[j] != codec.Withheld && !t.IsGap(row[j]) {
			kept = append(kept, strings.TrimSpace(row[j]))
		}
	}
	described.Levels = slices.Clone(described.Levels)
	for i, level := range described.Levels {
		described.Levels[i] = replace(level)
	}
	described.Levels = slices.DeleteFunc(described.Levels, func(level string) bool { return level == codec.Withheld })
	if described.Kind == schema.Boolean {
		described.Why = "one of its two values is withheld"
	}
	if described.Style != nil { // the count of digits would give an outlier's size away
		described.Style = new(*described.Style)
		described.Style.Precision = numeral.Learn(kept, described.Style.Mark).Precision
	}
}

func (l *labels) redescribe(described *schema.Column) {
	column := table.Column{Type: described.Type}
	l.retype(&column)
	if described.Type, described.Native = column.Type, column.Native; !l.numeric {
		described.Style, described.Layout, described.Order = nil, nil, ""
	}
}

// Scrubbed returns the plan of a model that is fitted on a scrubbed sample, which the terms read.
// It has Copies until Seal.
func (p *Plan) Scrubbed(terms []codec.Term, sample *table.Table) *Plan {
	scrubbed := &Plan{Columns: slices.Clone(p.Columns), Shareable: true}
	for j := range scrubbed.Columns {
		scrubbed.Columns[j].Safe = nil
	}
	scrubbed.Copies, _ = scrubbed.findCopies(terms, sample, func(int, []float64) {})
	return scrubbed
}

// Seal drops the fingerprints, once they have counted the copies among the model's rows.
func (p *Plan) Seal(t Tally) {
	p.Excess, p.Copies = p.Copies.Excess(t.Rows()-t[Novel], t.Rows()), nil
}
