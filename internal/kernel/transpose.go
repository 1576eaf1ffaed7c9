package kernel

// transposeCols is the width of the blocks that the routine moves. They are one vector tall.
const transposeCols = 4

// transpose sets dst = srcᵀ. A ragged edge is covered by blocks that overlap their neighbours.
func (d *Device) transpose(dst, src Matrix) {
	o, lanes := d.call.over(0, src).with(dst.shaped(src.Cols, src.Rows)), d.set.lanes
	if src.Rows < lanes || src.Cols < transposeCols {
		o.run(transposeGo)
		return
	}
	for top := 0; top < src.Rows; top += o.rows {
		top, o.rows = wholeBlocks(top, src.Rows, lanes)
		for left := 0; left < src.Cols; left += o.cols {
			left, o.cols = wholeBlocks(left, src.Cols, transposeCols)
			o.matrix[0].Data, o.matrix[1].Data = src.Data[top*src.Stride+left:], dst.Data[left*dst.Stride+top:]
			o.run(d.set.transpose)
		}
	}
}

// wholeBlocks returns as many blocks as fit from start to end, or else the one that ends there.
// The block size is a power of two.
func wholeBlocks(start, end, block int) (from, length int) {
	if end-start < block {
		return end - block, block
	}
	return start, (end - start) &^ (block - 1)
}

// mirror copies the lower triangle of c onto the upper.
func (d *Device) mirror(c Matrix) {
	for start := 0; start < c.Rows; start += lineFloats {
		end := min(start+lineFloats, c.Rows)
		d.transpose(c.Slice(0, start).Columns(start, end), c.Slice(start, end).Columns(0, start))
		for i := start; i < end; i++ {
			for j := start; j < i; j++ {
				c.Data[j*c.Stride+i] = c.Data[i*c.Stride+j]
			}
		}
	}
}
