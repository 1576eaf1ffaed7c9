package main

const (
	result, leftFactor, rightFactor matrix = 0, 1, 2

	tileRows = 6
	unrolled = 4 // steps of depth in one pass of the main tile's loop
	// busySums is how many independent multiply-adds keep a core's units full.
	busySums = 8
)

// tile is a block of the result that stays in registers over the whole depth.
type tile struct {
	rows, panels, vectors int // vectors is for each panel
	c, a, b               word
}

// product holds a few rows of the left factor in the first-level cache and streams the panels past them.
func product(p *program) {
	rows, c, a := p.field(rowsField), p.data(result), p.data(leftFactor)
	for _, height := range []int{tileRows, 4, 2, 1} {
		p.countDown(rows, height, func() {
			p.tilesAcross(tile{rows: height, c: p.copyWord(c), a: a, b: p.data(rightFactor)})
			p.advance(c, p.stride(result), height)
			p.advance(a, p.stride(leftFactor), height)
		})
	}
}

// advance moves a pointer on by count·floats.
func (p *program) advance(pointer, floats word, count int) {
	for ; count >= 2; count -= 2 {
		p.addWord(pointer, floats, 2*floatSize)
	}
	if count == 1 {
		p.addWord(pointer, floats, floatSize)
	}
}

// tilesAcross covers t.rows rows: by whole panels, then by the vectors of the last one.
func (p *program) tilesAcross(t tile) {
	cols := p.field(colsField)
	widths := []int{1}
	if t.rows == 1 {
		widths = []int{busySums / p.panelVectors, 1}
	}
	t.vectors = p.panelVectors
	for _, t.panels = range widths {
		p.countDown(cols, t.panels*t.vectors*p.lanes(), func() {
			p.multiplyTile(t)
			p.addConstant(t.c, t.panels*t.vectors*p.vectorSize())
			p.advance(t.b, p.field(panelStepField), t.panels)
		})
	}
	for t.vectors = p.panelVectors / 2; t.vectors > 0; t.vectors /= 2 {
		p.countDown(cols, t.vectors*p.lanes(), func() {
			p.multiplyTile(t)
			p.addConstant(t.c, t.vectors*p.vectorSize())
			p.addConstant(t.b, t.vectors*p.vectorSize())
		})
	}
	t.vectors = 1
	p.ragged(cols, func() { p.multiplyTile(t) })
}

func (p *program) multiplyTile(t tile) {
	main := t.rows == tileRows && t.vectors > 1
	sums := make([][]vec, t.rows)
	for i := range sums {
		sums[i] = p.zeros(t.panels * t.vectors)
	}
	if main {
		p.eachResultRow(t, func(_ int, row address) {
			for offset := 0; offset < t.vectors*p.vectorSize(); offset += cacheLine {
				p.prefetch(address{base: row.base, offset: offset})
			}
		})
	}
	p.sumOverDepth(t, sums, main)
	p.ifAccumulating(func() {
		p.eachResultRow(t, func(i int, row address) { p.increaseGroup(sums[i], row) })
	})
	p.eachResultRow(t, func(i int, row address) { p.storeGroup(row, sums[i]) })
}

func (p *program) eachResultRow(t tile, body func(i int, row address)) {
	row, stride := p.copyWord(t.c), p.stride(result)
	for i := range t.rows {
		if i > 0 {
			p.addWord(row, stride, floatSize)
		}
		body(i, address{base: row})
	}
}

func (p *program) sumOverDepth(t tile, sums [][]vec, unroll bool) {
	rows := p.spaced(t.a, t.rows, func() word { return p.stride(leftFactor) })
	panels := p.spaced(t.b, t.panels, func() word { return p.field(panelStepField) })
	depth, stride := p.field(depthField), p.stride(rightFactor)
	steps := []int{1}
	if unroll {
		steps = []int{unrolled, 1}
	}
	for _, count := range steps {
		p.countDown(depth, count, func() {
			for k := range count {
				p.addOuterProduct(sums, rows, k, panels, t.vectors)
				eachPointer(panels, func(pointer word) { p.addWord(pointer, stride, floatSize) })
			}
			eachPointer(rows, func(pointer word) { p.addConstant(pointer, count*floatSize) })
		})
	}
	if _, whole := p.machine.(quantised); whole {
		p.applyUnits(sums, rows, panels, t.vectors)
	}
}

func (p *program) addOuterProduct(sums [][]vec, rows []address, k int, panels []address, vectors int) {
	factor := func(i int) vec {
		return p.loadFactor(address{rows[i].base, rows[i].index, k * floatSize})
	}
	if len(rows) == 1 { // no vector is used twice, so none need stay in a register
		x := factor(0)
		for j, sum := range sums[0] {
			p.addScaled(sum, p.load(p.next(panels[j/vectors], j%vectors), p.tail), x)
		}
		return
	}
	right := p.loadGroup(panels[0], vectors)
	for i := range rows {
		x := factor(i)
		for j, y := range right {
			p.addScaled(sums[i][j], y, x)
		}
	}
}

// spaced returns count addresses a stride apart. Each two share a pointer, as x86 has few registers.
func (p *program) spaced(start word, count int, stride func() word) []address {
	addresses := []address{{base: p.copyWord(start)}}
	if count == 1 {
		return addresses
	}
	step := p.inBytes(stride())
	for i := 1; i < count; i++ {
		next := address{base: addresses[i-1].base, index: step}
		if i%2 == 0 {
			next = address{base: p.copyWord(next.base)}
			p.addWord(next.base, step, 2)
		}
		addresses = append(addresses, next)
	}
	return addresses
}

func eachPointer(spaced []address, body func(pointer word)) {
	for i := 0; i < len(spaced); i += 2 {
		body(spaced[i].base)
	}
}
