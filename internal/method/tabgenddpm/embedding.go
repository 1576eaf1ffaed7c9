package tabgenddpm

import (
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/nn"
)

// embedding is the columnar embedding: a lookup table for each category and a
// linear map for each number. Its rows are one for each coordinate of an encoded
// row, then an offset for each column, then the token that opens a row.
type embedding struct {
	table   *nn.Param
	bins    paper.Bins
	columns paper.Columns
}

func newEmbedding(params *nn.Params, name string, columns paper.Columns, bins, width int, bound float32) embedding {
	return embedding{
		table:   params.Add(name, nn.Edge, columns.Size()+len(columns)+1, width, bound),
		bins:    paper.NewBins(params, name+".bins", columns, bins, width),
		columns: columns,
	}
}

// addCell adds a cell of column j to the open token.
func (e embedding) addCell(t *cellTokens, j int, code, binWeight float32) {
	c := &e.columns[j]
	if c.Levels > 0 {
		t.add(c.Start+int(code), 1)
	} else {
		t.add(c.Start, code)
		t.bins.entries = e.bins.Append(t.bins.entries, j, code, binWeight)
	}
	t.add(e.columns.Size()+j, 1)
}

func (e embedding) addOpening(t *cellTokens) { t.add(e.table.Value.Rows-1, 1) }

func (e embedding) forward(d *kernel.Device, y *kernel.Matrix, t *cellTokens) {
	y.Resize(len(t.terms), e.table.Value.Cols)
	d.SparseMul(*y, t.terms, e.table.Value, 0)
	e.bins.Forward(d, *y, t.bins.terms)
}

func (e embedding) backward(d *kernel.Device, dy kernel.Matrix, t *cellTokens) {
	d.Zero(e.table.Gradient)
	d.SparseMulTransposed(e.table.Gradient, t.terms, dy)
	e.bins.Backward(d, dy, t.bins.terms)
}

// cellTokens lists the same tokens twice: over the embedding's table, and over its bins.
type cellTokens struct {
	tokens
	bins tokens
}

func (t *cellTokens) reset(entries int) {
	t.tokens.reset(entries)
	t.bins.reset(entries)
}

func (t *cellTokens) end() {
	t.tokens.end()
	t.bins.end()
}

// tokens lists each token as a weighted sum of a table's rows.
type tokens struct {
	terms   [][]kernel.Entry
	entries []kernel.Entry
	open    int // the first entry of the token being written
}

// reset empties the list, and makes room for so many entries.
func (t *tokens) reset(entries int) {
	t.terms = nn.Resized(t.terms, entries)[:0]
	t.entries = nn.Resized(t.entries, entries)[:0]
	t.open = 0
}

func (t *tokens) add(index int, weight float32) {
	t.entries = append(t.entries, kernel.Entry{Index: int32(index), Weight: weight})
}

// end closes the open token.
func (t *tokens) end() {
	t.terms = append(t.terms, t.entries[t.open:])
	t.open = len(t.entries)
}
