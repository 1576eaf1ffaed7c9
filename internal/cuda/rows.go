package cuda

// Normalise ends one residual block and begins the next. Its rows have a multiple of [Grain] values, up to 4,096.
// With Modulation = [scale | shift], and a Gate of ones if it is absent,
//
//	Sum = X + Gate⊙Update,  Y = LayerNorm(Sum)⊙(1 + scale) + shift
//
// Moments gets two values for each row, for the backward.
type Normalise struct {
	Y, Sum, Moments             Matrix `cuda:"out"`
	X, Gate, Update, Modulation Matrix
}

func (o Normalise) launch() launch { return byRows("normalise", o.Y) }

// NormaliseBackward takes DY back. DLater is the gradient that Sum has from later blocks, and may be DSum.
type NormaliseBackward struct {
	DSum, DGate, DUpdate, DModulation                  Matrix `cuda:"out"`
	DY, DLater, Sum, Moments, Gate, Update, Modulation Matrix
}

func (o NormaliseBackward) launch() launch { return byRows("normaliseBackward", o.DY) }

func byRows(kernel string, m Matrix) launch {
	return launch{kernel: kernel, blocks: m.Rows(), threads: warpThreads * ceilDiv(m.Cols(), Grain*warpThreads)}
}

// A Span is a range of tokens.
type Span struct{ Start, End int32 }

// Attention is softmax(Scale·QKᵀ)V, head by head, where KeyValues = [K | V]. HeadSize is a multiple of [Grain].
// KeysOf has a [Span] for each query, and QueriesOf one for each key. A query with no keys gets zeros.
type Attention struct {
	Queries, KeyValues, KeysOf, QueriesOf Matrix
	HeadSize                              int32
	Scale                                 float32
}

// Attend sets Mixed. LogSums gets one value for each [Grain] of it, for the backward.
type Attend struct {
	Mixed, LogSums Matrix `cuda:"out"`
	Attention
}

func (o Attend) launch() launch { return byEights("attend", o.Mixed) }

// AttendBackward takes DMixed back.
type AttendBackward struct {
	DQueries, DKeyValues   Matrix `cuda:"out"`
	DMixed, Mixed, LogSums Matrix
	Attention
}

func (o AttendBackward) launch() launch { return byEights("attendBackward", o.DKeyValues) }
