package kernel

// Packed is a right factor laid out once for many products. Devices may share it.
type Packed struct {
	panels       panels
	depth, width int
	mode         Mode
}

// panels is a right factor cut into strips of one tile's width, which lie step floats apart.
type panels struct {
	Matrix
	step int
}

// Pack copies b for MatMulPacked. It honours TransposeB and Exact.
func Pack(b Matrix, mode Mode) *Packed {
	return chosen().packed(b, mode)
}

func (set *instructionSet) packed(b Matrix, mode Mode) *Packed {
	p := new(Packed)
	newDevice(set, 1).Repack(p, b, mode)
	return p
}

// Repack is Pack into storage that is used again.
func (d *Device) Repack(p *Packed, b Matrix, mode Mode) {
	f := newFactor(b, mode&TransposeB == 0)
	p.depth, p.width = f.size()
	p.panels, p.mode = d.pack(&p.panels.Matrix, f, mode), mode
}

func (set *instructionSet) rounds(mode Mode) bool {
	return set.foldedProduct != nil && mode&Exact == 0
}

// depthOf is the words that so many terms of a product take.
func (set *instructionSet) depthOf(terms int, mode Mode) int {
	if set.rounds(mode) {
		return ceilDiv(terms, 2) + set.unitWords()
	}
	return terms
}

// pack lays a right factor out in the order that the product reads it.
func (d *Device) pack(storage *Matrix, b factor, mode Mode) panels {
	terms, width := b.size()
	depth, panelWidth := d.set.depthOf(terms, mode), d.set.panelWidth
	storage.Resize(ceilDiv(width, panelWidth)*depth, panelWidth)
	panel := func(i int) Matrix { return storage.Slice(i*depth, (i+1)*depth) }
	d.fillPanels(panel, b, d.set.rounds(mode))
	return panels{*storage, depth * panelWidth}
}

func (d *Device) fillPanels(panel func(int) Matrix, b factor, rounded bool) {
	_, width := b.size()
	for start := 0; start < width; start += d.set.panelWidth {
		end := min(start+d.set.panelWidth, width)
		dst, src := panel(start/d.set.panelWidth).Columns(0, end-start), b.across(start, end)
		switch {
		case src.deepRows && rounded:
			d.foldInto(&dst, &src)
		case src.deepRows:
			d.call.over(0, dst, src.Matrix).run(d.set.duplicate)
		case rounded:
			d.transpose(dst, d.fold(src).Matrix)
		default:
			d.transpose(dst, src.Matrix)
		}
	}
}

// rowMajor returns a left factor with its summed index along the columns.
func (d *Device) rowMajor(a factor, rounded bool) Matrix {
	if rounded {
		a = d.fold(a)
	}
	if !a.deepRows {
		return a.Matrix
	}
	d.left.Resize(a.Cols, paddedStride(a.Rows))
	dst := d.left.Columns(0, a.Rows)
	d.transpose(dst, a.Matrix)
	return dst
}

// paddedStride keeps rows from competing for one cache set when their length is a power of two.
func paddedStride(length int) int { return roundUp(length, 2*lineFloats) + lineFloats }

// fold halves a factor's depth, by rounding two elements into each 32-bit word.
func (d *Device) fold(f factor) factor {
	depth, width := f.size()
	folded := resizedFactor(&d.folded, d.set.depthOf(depth, 0), width, f.deepRows)
	d.foldInto(&folded.Matrix, &f)
	return folded
}

// foldInto pairs bfloat16 elements k and k+⌊depth/2⌋, and an odd last one with zero.
func (d *Device) foldInto(folded *Matrix, f *factor) {
	if d.set.quantises() {
		d.quantise(folded, f)
		return
	}
	depth, _ := f.size()
	d.foldPairs(folded, f, 0, depth/2, depth/2)
	if depth%2 == 1 {
		d.foldPairs(folded, f, depth-1, 1, 0)
	}
}

// foldPairs pairs count terms, from an even first one on, with those a distance further, or with zero if that is 0.
func (d *Device) foldPairs(folded *Matrix, f *factor, first, count, distance int) {
	o, foldedStep, step := &d.call, 1, 1
	o.rows, o.cols = f.Rows, count
	if f.deepRows {
		o.rows, o.cols = count, f.Cols
		foldedStep, step = folded.Stride, f.Stride
	}
	if o.rows == 0 || o.cols == 0 {
		return
	}
	o.highMask = 0xffff0000
	if distance == 0 {
		o.highMask = 0
	}
	o.place(0, folded, first/2*foldedStep)
	o.place(1, &f.Matrix, first*step)
	o.place(2, &f.Matrix, (first+distance)*step)
	d.set.fold(o)
}
