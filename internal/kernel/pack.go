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
	f := newFactor(b, mode&TransposeB == 0)
	depth, width := f.size()
	return &Packed{newDevice(set, 1).pack(f, set.rounds(mode)), depth, width, mode}
}

func (set *instructionSet) rounds(mode Mode) bool {
	return set.fold != nil && mode&Exact == 0
}

// pack lays a right factor out in scratch space, in the order that the product reads it.
func (d *Device) pack(b factor, rounded bool) panels {
	if rounded {
		b = d.fold(b)
	}
	depth, width := b.size()
	panelWidth := d.set.panelWidth
	d.panels.Resize(ceilDiv(width, panelWidth)*depth, panelWidth)
	for panel := range ceilDiv(width, panelWidth) {
		start, end := panel*panelWidth, min((panel+1)*panelWidth, width)
		dst := d.panels.Slice(panel*depth, (panel+1)*depth).Columns(0, end-start)
		src := b.across(start, end)
		if src.deepRows {
			d.call.over(0, dst, src.Matrix).run(d.set.duplicate)
		} else {
			d.transpose(dst, src.Matrix)
		}
	}
	return panels{d.panels, depth * panelWidth}
}

// rowMajor returns a left factor with its summed index along the columns.
func (d *Device) rowMajor(a factor, rounded bool) Matrix {
	if rounded {
		a = d.fold(a)
	}
	if !a.deepRows {
		return a.Matrix
	}
	// The padding keeps rows from competing for one cache set when the depth is a power of two.
	d.left.Resize(a.Cols, roundUp(a.Rows, 2*lineFloats)+lineFloats)
	dst := d.left.Columns(0, a.Rows)
	d.transpose(dst, a.Matrix)
	return dst
}

// fold halves a factor's depth: each 32-bit word holds elements k and k+⌊depth/2⌋ as bfloat16.
// An odd last element is paired with zero.
func (d *Device) fold(f factor) factor {
	depth, width := f.size()
	half := depth / 2
	if f.deepRows {
		d.folded.Resize(depth-half, width)
	} else {
		d.folded.Resize(width, depth-half)
	}
	folded := factor{d.folded, f.deepRows}
	d.foldPairs(folded.along(0, half), f.along(0, half), f.along(half, 2*half), 0xffff0000)
	odd := f.along(2*half, depth)
	d.foldPairs(folded.along(half, depth-half), odd, odd, 0)
	return folded
}

func (d *Device) foldPairs(dst, low, high Matrix, highMask uint32) {
	o := d.call.over(0, dst, low, high)
	o.highMask = highMask
	o.run(d.set.fold)
}
