package kernel

const (
	smallFactor = 1024 // floats
	tileRows    = 6
	chunkRows   = 96 // of the left factor at a time: whole tiles, and whole vectors to transpose
)

// factor is one side of a product, with its summed index along the rows or along the columns.
type factor struct {
	Matrix
	deepRows bool
}

func newFactor(m Matrix, deepRows bool) factor {
	m.require(m.Rows, m.Cols)
	return factor{m, deepRows}
}

// size returns the length of the summed index, and of the other.
func (f factor) size() (depth, width int) {
	if f.deepRows {
		return f.Rows, f.Cols
	}
	return f.Cols, f.Rows
}

// across views a range of the index that is not summed.
func (f factor) across(start, end int) factor {
	_, width := f.size()
	if end-start == width && start == 0 {
		return f
	}
	if f.deepRows {
		return factor{f.Columns(start, end), true}
	}
	return factor{f.Slice(start, end), false}
}

func resizedFactor(storage *Matrix, depth, width int, deepRows bool) factor {
	if deepRows {
		storage.Resize(depth, width)
	} else {
		storage.Resize(width, depth)
	}
	return factor{*storage, deepRows}
}

// productJob cuts the result into blocks. Every element is one chain of multiply-adds in order of
// depth, so the cut changes nothing.
type productJob struct {
	c                    Matrix
	a, b                 factor
	packed               *Packed // in place of b
	mode                 Mode
	rounded              bool
	blockRows, blockCols int
}

// MatMul sets c = a·b. It honours every Mode. c must not overlap a or b.
func (d *Device) MatMul(c, a, b Matrix, mode Mode) {
	right := newFactor(b, mode&TransposeB == 0)
	d.product = productJob{b: right, mode: mode, rounded: d.set.rounds(mode)}
	depth, width := right.size()
	d.runProduct(c, a, depth, width)
}

// MatMulPacked sets c = a·b. TransposeB and Exact are settled when b is packed.
func (d *Device) MatMulPacked(c, a Matrix, b *Packed, mode Mode) {
	if mode&Exact > b.mode&Exact {
		panic("kernel: an exact product needs a factor that was packed as exact")
	}
	d.product = productJob{packed: b, mode: mode, rounded: d.set.rounds(b.mode)}
	d.runProduct(c, a, b.depth, b.width)
}

func (d *Device) runProduct(c, a Matrix, depth, width int) {
	job := &d.product
	job.a = newFactor(a, job.mode&TransposeA != 0)
	leftDepth, height := job.a.size()
	job.c = c.shaped(height, width)
	if leftDepth != depth || job.mode&Symmetric != 0 && height != width {
		panic("kernel: the factors of a product do not fit")
	}
	if height*depth*width == 0 {
		if job.mode&Accumulate == 0 {
			d.Zero(c)
		}
		return
	}
	d.Each(job.cut(d, depth), job)
	if job.mode&Symmetric != 0 {
		d.mirror(c)
	}
}

func (job *productJob) Run(task int, serial *Device) {
	down := ceilDiv(job.c.Rows, job.blockRows)
	top, left := task%down*job.blockRows, task/down*job.blockCols
	bottom, right := min(top+job.blockRows, job.c.Rows), min(left+job.blockCols, job.c.Cols)
	step := chunkRows
	if job.mode&Symmetric != 0 {
		top, step = max(top, left), 2*tileRows
	}
	if top >= bottom {
		return
	}
	b := job.rightPanels(serial, left, right)
	for row := top; row < bottom; row += step {
		end, last := min(row+step, bottom), right
		if job.mode&Symmetric != 0 {
			last = min(right, roundUp(end, serial.set.panelWidth))
		}
		a := serial.rowMajor(job.a.across(row, end), job.rounded)
		serial.multiplyPanels(job.c.Slice(row, end).Columns(left, last), a, b, job.mode, job.rounded)
	}
}

// multiplyPanels runs the product's routine on factors that are laid out for it.
func (d *Device) multiplyPanels(c, a Matrix, b panels, mode Mode, rounded bool) {
	o := d.call.over(mode, c).with(a).with(b.Matrix)
	o.depth, o.panelStep = a.Cols, b.step
	if rounded {
		o.depth -= d.set.unitWords()
		o.run(d.set.foldedProduct)
	} else {
		o.run(d.set.product)
	}
}

func (job *productJob) rightPanels(serial *Device, left, right int) panels {
	width := serial.set.panelWidth
	if job.packed != nil {
		b := job.packed.panels
		b.Data = b.Data[left/width*b.step:]
		return b
	}
	b := job.b.across(left, right)
	if b.deepRows && !job.rounded && (job.c.Rows <= 2*tileRows || b.Rows*b.Cols <= smallFactor) {
		return panels{b.Matrix, width} // too small, or read too few times, to repay packing
	}
	return serial.pack(&serial.panels, b, job.mode)
}
