package codec

import (
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// Generator turns sampled cells into rows. It is safe for concurrent use.
//
// For a block of unknown cells: fill those that WantFlags marks, then those
// that WantValues marks, then Decode.
type Generator struct {
	codec    *Codec
	seed     uint64
	complete bool
}

// Generator makes identifiers from seed, and leaves no gaps if complete is set.
func (c *Codec) Generator(seed uint64, complete bool) *Generator {
	return &Generator{c, seed, complete}
}

// Columns are those of the source, with what a typed format needs to write them.
func (g *Generator) Columns() []table.Column {
	var columns []table.Column
	for j, described := range g.codec.data.Schema.Columns {
		f := &g.codec.data.Fields[j]
		column := table.Column{Name: described.Name, Type: described.Type, Native: described.Native}
		if f.Identifier != nil && column.Type == table.Integer {
			column.Native = "" // fresh identifiers may outgrow a narrow integer
		}
		if described.Kind.IsPersonal() {
			f.Fakes.retype(&column)
		}
		gaps := schema.NewGaps(described.Missing, described.Style)
		columns = append(columns, typedColumn(column, f, f.coder, gaps.Has))
	}
	return columns
}

// WantFlags marks the gap flags and nothing else, and reports whether there are any to fill.
func (g *Generator) WantFlags(wanted []bool) (some bool) {
	columns := g.codec.columns
	for i := range wanted {
		wanted[i] = columns[i%len(columns)].GapFlag && !g.complete
		some = some || wanted[i]
	}
	return some
}

// WantValues marks the cells that are present, given each row's flags and key.
func (g *Generator) WantValues(cells method.Cells, keys []uint64, wanted []bool) {
	clear(wanted)
	for i, key := range keys {
		row := cells.Row(i)
		for j := range g.codec.data.Fields {
			if f := &g.codec.data.Fields[j]; f.cell >= 0 {
				wanted[i*cells.Width+f.cell] = g.complete || !g.codec.isGap(f, row, key)
			}
		}
		g.codec.wantAnchors(row, wanted[i*cells.Width:])
	}
}

// Decode returns a row of text for each key. First is the number of rows generated before these.
func (g *Generator) Decode(cells method.Cells, keys []uint64, first int) [][]string {
	fields := g.codec.data.Fields
	rows, text := make([][]string, len(keys)), make([]string, len(keys)*len(fields))
	values := make([]float64, cells.Width)
	for i, key := range keys {
		rows[i], text = text[:len(fields):len(fields)], text[len(fields):]
		forget(values)
		g.codec.fromDistances(cells.Row(i), values)
		g.codec.wrapSpans(values)
		for j := range fields {
			switch f := &fields[j]; {
			case f.coder == nil && f.Identifier == nil && f.Fakes == nil, !g.complete && g.codec.isGap(f, values, key):
				rows[i][j] = f.Gap
			case f.Fakes != nil:
				rows[i][j] = f.around(f.Fakes.fresh(g.seed, first+i))
			case f.coder == nil:
				rows[i][j] = f.around(f.Identifier.fresh(random.Key(g.seed, identifierStream, uint64(j)), uint64(first+i)))
			default:
				rows[i][j] = f.around(f.coder.decode(valueAt(values, f.cell), chanceOf(key, j)))
			}
		}
	}
	return rows
}
