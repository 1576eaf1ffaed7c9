package main

const quarterLanes = 4 // in 128 bits

// transpose moves blocks that are one vector tall and four columns wide. The loads put rows i, i+4, …
// in the quarters of vector i, which leaves a 4×4 transposition within each quarter.
func transpose(p *program) {
	const src, dst = 0, 1
	band, target, rows := p.data(src), p.data(dst), p.field(rowsField)
	p.countDown(rows, p.lanes(), func() {
		stride := p.inBytes(p.stride(src))
		quarters := make([]word, p.lanes()/quarterLanes)
		for q := range quarters {
			quarters[q] = p.copyWord(band)
			p.addWord(band, stride, quarterLanes)
		}
		p.prefetchBand(band, stride)
		out, outStride := p.copyWord(target), p.stride(dst)
		p.countDown(p.field(colsField), quarterLanes, func() {
			for _, column := range p.transposeQuarters(p.loadBlock(quarters, stride)) {
				p.store(address{base: out}, column, nil)
				p.addWord(out, outStride, floatSize)
			}
			for _, pointer := range quarters {
				p.addConstant(pointer, quarterLanes*floatSize)
			}
		})
		p.addConstant(target, p.vectorSize())
	})
}

// prefetchBand asks for the start of the next rows. Hardware prefetching follows a long row well
// enough, but not short ones that lie far apart.
func (p *program) prefetchBand(band, stride word) {
	const lines = 3
	row := p.copyWord(band)
	p.countDown(p.newWord(p.lanes()), 1, func() {
		for line := range lines {
			p.prefetch(address{base: row, offset: line * cacheLine})
		}
		p.addWord(row, stride, 1)
	})
}

func (p *program) loadBlock(quarters []word, stride word) (block [quarterLanes]vec) {
	offset := p.newWord(0)
	for i := range block {
		if i > 0 {
			p.addWord(offset, stride, 1)
		}
		var from []address
		for _, pointer := range quarters {
			from = append(from, address{base: pointer, index: offset})
		}
		block[i] = p.loadQuarters(from)
	}
	return block
}

func (p *program) transposeQuarters(v [quarterLanes]vec) [quarterLanes]vec {
	for range 2 {
		v = [...]vec{
			p.apply(opZipLow, v[0], v[2]), p.apply(opZipHigh, v[0], v[2]),
			p.apply(opZipLow, v[1], v[3]), p.apply(opZipHigh, v[1], v[3]),
		}
	}
	return v
}
