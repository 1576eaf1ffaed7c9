package codec

import (
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// label is the part of an identifier that repeats a category of its row, as the site does in INV-LON-0042.
type label struct {
	Column int `json:"column"`
	// Offset counts the bytes before it, in a code without its Stamp.
	Offset int `json:"offset"`
}

// findLabel takes each row's code, or "" for a gap. It returns nil unless nearly all have one column's level at one place.
func findLabel(codes []string, sample *table.Table, columns []schema.Column) *label {
	first := slices.IndexFunc(codes, func(code string) bool { return code != "" })
	for j, column := range columns {
		if !column.Kind.HasLevels() || first < 0 {
			continue
		}
		l := &label{Column: j, Offset: strings.Index(codes[first], trim(sample.Rows[first][j]))}
		if l.Offset < 0 {
			continue
		}
		agreement := newAgreement(len(codes))
		for i := 0; i < len(codes) && agreement.possible(); i++ {
			level := trim(sample.Rows[i][j])
			if codes[i] != "" && level != "" {
				agreement.add(level, l.cut(codes[i], level) != codes[i])
			}
		}
		if agreement.holds() {
			return l
		}
	}
	return nil
}

// cut takes the level out of a code, if it is in its place and is not all of it.
func (l *label) cut(code, level string) string {
	if len(code) <= l.Offset+len(level) || !strings.HasPrefix(code[l.Offset:], level) {
		return code
	}
	return code[:l.Offset] + code[l.Offset+len(level):]
}

func (l *label) insert(rest string, row []string, terms []Term) string {
	if terms[l.Column].IsGap(row[l.Column]) || row[l.Column] == Withheld {
		return rest
	}
	at := min(l.Offset, len(rest))
	return rest[:at] + trim(row[l.Column]) + rest[at:]
}

// Relabel writes again the identifiers that repeat a category, once protection has had its way with that. Own marks the user's cells, or is nil.
func (g *Generator) Relabel(row []string, own []bool, number int) {
	for j := range row {
		id := g.codec.data.Fields[j].Identifier
		if id != nil && id.Label != nil && !g.skipped[j] && (own == nil || !own[j]) && !g.terms[j].IsGap(row[j]) {
			row[j] = g.identifier(j, row, number)
		}
	}
}

// agreement counts the rows whose code has some part of another cell.
type agreement struct {
	counts      map[string]int // by that part
	rows, slips int
}

func newAgreement(rows int) *agreement { return &agreement{counts: map[string]int{}, rows: rows} }

func (a *agreement) add(part string, agrees bool) {
	if agrees {
		a.counts[part]++
	} else {
		a.slips++
	}
}

// possible allows for a slip in one row of 50.
func (a *agreement) possible() bool { return 50*a.slips <= a.rows }

// holds needs enough rows that differ from the commonest part, which could be any constant.
func (a *agreement) holds() bool {
	const leastOthers = 5
	others := -a.counts[commonest(a.counts)]
	for _, count := range a.counts {
		others += count
	}
	return a.possible() && others >= leastOthers+4*a.slips
}
