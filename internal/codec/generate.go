package codec

import (
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// Generator turns sampled cells into rows. It is safe for concurrent use.
//
// Start each row, fill the cells that WantFlags marks, then those that
// WantValues marks, then Decode.
type Generator struct {
	codec    *Codec
	terms    []Term
	seed     uint64
	complete bool
	required map[int]requirement // by gap group, from 1
	skipped  []bool              // by column
}

// requirement says whether a group's cells are gaps, as was asked of one of its columns.
type requirement struct {
	column int
	gap    bool
}

// Generator makes identifiers from seed, and leaves no gaps if complete is set.
func (c *Codec) Generator(seed uint64, complete bool) *Generator {
	return &Generator{c, c.Terms(), seed, complete, map[int]requirement{}, make([]bool, len(c.data.Fields))}
}

// Skip leaves a column undrawn, for the caller to write. Its cells are Withheld where they are not gaps.
func (g *Generator) Skip(column int) { g.skipped[column] = true }

// Require makes a column always a gap, or never, before any row is started. That fails
// if the opposite is required of another column, whose gaps are in the same rows.
func (g *Generator) Require(column int, gap bool) (other int, ok bool) {
	group := g.codec.data.Fields[column].Group
	earlier, known := g.required[group]
	if known {
		return earlier.column, earlier.gap == gap
	}
	if group > 0 {
		g.required[group] = requirement{column, gap}
	}
	return column, true
}

// DrawsFlags reports whether a method draws any of a row's gaps.
func (g *Generator) DrawsFlags() bool {
	return !g.complete && slices.ContainsFunc(g.codec.data.Groups, func(group gapGroup) bool { return group.Flagged })
}

// Start sets a row's cells to its required flags and its known plain values, which are NaN where there are none.
func (g *Generator) Start(row, known []float64) {
	copy(row, known)
	if g.codec.viewDiffers() {
		g.codec.toView(row, make([]bool, len(row)))
	}
	for number, required := range g.required {
		group := &g.codec.data.Groups[number-1]
		if group.Flagged && !g.complete {
			row[group.feature] = 0
			if required.gap {
				row[group.feature] = 1
			}
		}
	}
}

// Columns are those of the source, with what a typed format needs to write them.
func (g *Generator) Columns() []table.Column {
	var columns []table.Column
	for j, described := range g.codec.data.Schema.Columns {
		f := &g.codec.data.Fields[j]
		column := table.Column{Name: described.Name, Type: described.Type, Native: described.Native}
		column.Needs.Growth = f.Identifier != nil && column.Type == table.Integer
		if described.Kind == schema.Ordered && f.Levels != nil {
			column.Levels = slices.Clone(f.Levels.Names)
		}
		gaps := schema.NewGaps(described.Missing, described.Style)
		column = typedColumn(column, f, f.coder, gaps.Has)
		column.Needs.Infinity = false // none is generated
		columns = append(columns, column)
	}
	return columns
}

// WantFlags marks the gap flags and nothing else, in rows of a width, and reports whether there are any to fill.
func (g *Generator) WantFlags(wanted []bool, width int) (some bool) {
	columns := g.codec.columns
	for i := range wanted {
		wanted[i] = i%width < len(columns) && columns[i%width].Role == encoded.GapFlag && !g.complete
		some = some || wanted[i]
	}
	return some
}

// WantValues marks the cells that are present, given each row's flags and key.
func (g *Generator) WantValues(cells encoded.Cells, keys []uint64, wanted []bool) {
	clear(wanted)
	for i, key := range keys {
		row := cells.Row(i)
		for j := range g.codec.data.Fields {
			f := &g.codec.data.Fields[j]
			if f.feature >= 0 && !g.skipped[j] {
				wanted[i*cells.Width+f.feature] = !g.isGap(f, row, key)
			}
		}
		g.codec.wantParts(row, wanted[i*cells.Width:])
	}
}

// isGap reports whether a generated row leaves a field out.
func (g *Generator) isGap(f *field, row []float64, key uint64) bool {
	if f.Group == 0 || g.complete {
		return false
	}
	if required, ok := g.required[f.Group]; ok {
		return required.gap
	}
	group := &g.codec.data.Groups[f.Group-1]
	if group.Flagged {
		return row[group.feature] == 1
	}
	return random.Uniform(random.Key(key, gapStream, uint64(f.Group))) < group.Rate
}

// Decode spells the filled cells of the row with this number, from 0. Known is what Start was given.
func (g *Generator) Decode(cells, known []float64, key uint64, number int) []string {
	fields, values := g.codec.data.Fields, cells
	if g.codec.viewDiffers() {
		values = slices.Clone(known)
		g.codec.fromView(cells, values, generating)
	}
	row := make([]string, len(fields))
	for j := range fields {
		f := &fields[j]
		switch {
		case f.coder == nil && f.Identifier == nil && !g.skipped[j], g.isGap(f, values, key):
			row[j] = f.Gap
		case g.codec.data.Schema.Columns[j].Context: // the caller has its cell
		case g.skipped[j] || f.coder == nil:
			row[j] = Withheld
		default:
			row[j] = f.around(generateCell(f.coder, valueAt(values, f.feature), choiceOf(key, j)))
		}
	}
	for j, cell := range row {
		if cell == Withheld && !g.skipped[j] {
			row[j] = g.identifier(j, row, number)
		}
	}
	return row
}

// identifier makes a column's fresh identifier for the row with this number, whose other cells are written.
func (g *Generator) identifier(column int, row []string, number int) string {
	f, seed := &g.codec.data.Fields[column], random.Key(g.seed, identifierStream, uint64(column))
	code := f.Identifier.fresh(seed, uint64(number))
	if f.Identifier.Label != nil {
		code = f.Identifier.Label.insert(code, row, g.terms)
	}
	if f.Identifier.Stamp != nil {
		code = f.Identifier.Stamp.Insert(code, row, g.terms, random.Key(seed, uint64(number)))
	}
	return f.around(code)
}
