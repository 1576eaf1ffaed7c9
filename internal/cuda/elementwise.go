package cuda

const blockThreads, warpThreads = 256, 32

// byEights is for a kernel whose threads each take [Grain] values at a time.
func byEights(kernel string, m Matrix) launch {
	const mostBlocks = 256 // each of the problems in a launch gets as many as the largest
	return launch{kernel: kernel, blocks: min(ceilDiv(m.Rows()*ceilDiv(m.Cols(), Grain), blockThreads), mostBlocks), threads: blockThreads}
}

// byWarps is for a kernel that gives a warp to each of so many items.
func byWarps(kernel string, items int) launch {
	return launch{kernel: kernel, blocks: ceilDiv(items, blockThreads/warpThreads), threads: blockThreads}
}

// Copy sets one matrix or two, each in its own precision. With no From, it clears them.
type Copy struct {
	To, AlsoTo Matrix `cuda:"out"`
	From       Matrix
}

func (o Copy) launch() launch { return byEights("copy", o.To) }

// scatter expands the rows of a [Sparse].
type scatter struct {
	Dense Matrix `cuda:"out"`
	Lists Matrix
}

func (o scatter) launch() launch { return byWarps("scatter", o.Dense.Rows()) }

// SwiGLU sets Y = silu(gate)·value, where X = [gate | value].
type SwiGLU struct {
	Y Matrix `cuda:"out"`
	X Matrix
}

func (o SwiGLU) launch() launch { return byEights("swiGLU", o.Y) }

// SwiGLUBackward sets the gradient at X, given that at Y.
type SwiGLUBackward struct {
	DX    Matrix `cuda:"out"`
	DY, X Matrix
}

func (o SwiGLUBackward) launch() launch { return byEights("swiGLUBackward", o.DY) }

// Sum sets the row Parts to sums that add up to that of X's elements, or of their squares if Squared is 1.
type Sum struct {
	Parts   Matrix `cuda:"out"`
	X       Matrix
	Squared int32
}

func (o Sum) launch() launch {
	return launch{kernel: "sum", blocks: o.Parts.Cols(), threads: blockThreads}
}

// SumParts is how many Parts suit a matrix. There are at most [MostSumParts].
func SumParts(x Matrix) int {
	return min(ceilDiv(x.Rows()*x.Cols(), 4*Grain*blockThreads), MostSumParts)
}

// MostSumParts are enough to keep a GPU's memory busy.
const MostSumParts = 64

// SumRows sets the row Sums to the sum of X's rows.
type SumRows struct {
	Sums Matrix `cuda:"out"`
	X    Matrix
}

func (o SumRows) launch() launch {
	return launch{kernel: "sumRows", blocks: ceilDiv(o.X.Cols(), 32), threads: blockThreads}
}
