package kernel

// Banded is the product aᵀ·b of two tall matrices that come in bands of rows, as a layer's inputs and output
// gradients do. Each band is laid out while it is still in its own thread's cache, and is then free to be overwritten.
type Banded struct {
	set       *instructionSet
	left      Matrix // aᵀ
	panels    Matrix // of b, one under the other
	cols      int    // of b
	bandDepth int    // the words of each band but the last
}

// NewBanded makes room for matrices of so many rows and columns. The last band may have fewer rows than the others.
func (d *Device) NewBanded(rows, bandRows, aCols, bCols int) *Banded {
	p := &Banded{set: d.set, cols: bCols, bandDepth: d.set.depthOf(bandRows, 0)}
	whole := (rows - 1) / bandRows
	depth := whole*p.bandDepth + d.set.depthOf(rows-whole*bandRows, 0)
	p.left = NewMatrix(aCols, paddedStride(depth)).Columns(0, depth)
	p.panels = NewMatrix(p.Parts()*depth, d.set.panelWidth)
	return p
}

// Parts counts the strips of columns that MatMulBanded cuts the result into.
func (p *Banded) Parts() int { return ceilDiv(p.cols, p.set.panelWidth) }

// PutBand takes one band's rows of a and b. Threads may put different bands at once.
// The bands' bounds affect the result's last bits.
func (d *Device) PutBand(p *Banded, band int, a, b Matrix) {
	start := band * p.bandDepth
	end := start + d.set.depthOf(a.Rows, 0)
	left, rounded := newFactor(a, true), d.set.rounds(0)
	if rounded {
		left = d.fold(left)
	}
	d.transpose(p.left.Columns(start, end), left.Matrix)
	panel := func(i int) Matrix { return p.panel(i).Slice(start, end) }
	d.fillPanels(panel, newFactor(b.shaped(a.Rows, p.cols), true), rounded)
}

func (p *Banded) panel(i int) Matrix { return p.panels.Slice(i*p.left.Cols, (i+1)*p.left.Cols) }

// MatMulBanded sets one part of c = aᵀ·b, on the calling thread.
func (d *Device) MatMulBanded(c Matrix, p *Banded, part int) {
	first := part * d.set.panelWidth
	strip := c.shaped(p.left.Rows, p.cols).Columns(first, min(first+d.set.panelWidth, p.cols))
	step, mode := p.left.Cols, Mode(0)
	if d.set.quantises() { // each band has its own units
		step = p.bandDepth
	}
	for start := 0; start < p.left.Cols; start += step {
		end := min(start+step, p.left.Cols)
		d.multiplyPanels(strip, p.left.Columns(start, end), panels{Matrix: p.panel(part).Slice(start, end)}, mode, d.set.rounds(0))
		mode = Accumulate
	}
}
