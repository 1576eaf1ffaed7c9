package schema

import (
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/schema/calendar"
	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// tally is some of a column's distinct trimmed cells, in order of appearance.
type tally struct {
	values []string
	counts []int
	total  int
}

func (t *tally) add(value string, count int) {
	t.values, t.counts, t.total = append(t.values, value), append(t.counts, count), t.total+count
}

// split parts the values for which a test holds from the others.
func (t tally) split(holds func(string) bool) (yes, no tally) {
	if !slices.ContainsFunc(t.values, holds) {
		return tally{}, t // shared, since a column may have a value for every row
	}
	for i, value := range t.values {
		if holds(value) {
			yes.add(value, t.counts[i])
		} else {
			no.add(value, t.counts[i])
		}
	}
	return yes, no
}

// singles counts the values that occur once.
func (t tally) singles() int {
	n := 0
	for _, count := range t.counts {
		if count == 1 {
			n++
		}
	}
	return n
}

// profile is what a column shows by itself.
type profile struct {
	source table.Column
	index  int
	blanks int
	// written is every cell but the blanks: the usual gap tokens, and the plain rest.
	written, tokens, plain tally
	// measured says that the plain cells are numbers, dates or true and false, among which NA is no value.
	measured bool
	marks    numeral.Evidence
	dates    []dateReading // the best ones, if the plain cells are mostly dates or times
}

func newProfile(t *table.Table, index int) *profile {
	p := &profile{source: t.Columns[index], index: index}
	seen := map[string]int{}
	for _, row := range t.Rows {
		cell := strings.TrimSpace(row[index])
		if cell == "" {
			p.blanks++
		} else if i, ok := seen[cell]; ok {
			p.written.counts[i]++
			p.written.total++
		} else {
			seen[cell] = len(seen)
			p.written.add(cell, 1)
		}
	}
	p.tokens, p.plain = p.written.split(IsGapToken)
	probe := p.plain.values[:min(len(p.plain.values), 2000)]
	p.marks, p.dates = numeral.Weigh(p.plain.values), readDates(probe)
	p.measured = p.dates != nil || every(probe, isTrueOrFalse) || mostlyNumbers(probe, p.marks) && !areTickLists(probe)
	return p
}

func mostlyNumbers(cells []string, marks numeral.Evidence) bool {
	mark := "."
	if marks.Comma > marks.Point {
		mark = ","
	}
	style := numeral.Learn(cells, mark)
	return 10*numeral.CountRead(cells, style.Read) >= 9*len(cells)
}

// evidence is what the whole table says about cells that could be read in two ways.
type evidence struct {
	semicolons bool
	marks      map[string]int         // columns that show each decimal mark
	orders     map[calendar.Order]int // columns that show each date order
	gapTokens  map[string]bool        // the tokens found among numbers and dates
	blankGaps  bool
}

// survey profiles every column, and gathers their evidence.
func survey(t *table.Table) ([]*profile, *evidence) {
	e := &evidence{
		semicolons: t.Dialect.Delimiter == ";",
		marks:      map[string]int{}, orders: map[calendar.Order]int{}, gapTokens: map[string]bool{},
	}
	profiles := make([]*profile, len(t.Columns))
	for j := range profiles {
		profiles[j] = newProfile(t, j)
		e.add(profiles[j])
	}
	return profiles, e
}

func (e *evidence) add(p *profile) {
	e.blankGaps = e.blankGaps || p.blanks > 0 && p.written.total > 0
	if !p.measured || p.source.Type != table.Text {
		return
	}
	for _, token := range p.tokens.values {
		e.gapTokens[token] = true
	}
	switch {
	case len(p.dates) == 1:
		e.orders[p.dates[0].order]++
	case p.dates != nil:
	case p.marks.Point > p.marks.Comma:
		e.marks["."]++
	case p.marks.Comma > p.marks.Point:
		e.marks[","]++
	}
}
