package nn

import "github.com/impugen/impugen/internal/cuda"

// A Residual is the sum that residual blocks add to. Each addition waits for the next Norm, and shares its kernel.
type Residual struct {
	sum, gradient cuda.Matrix
	gate, update  *Value
}

// NewResidual starts a sum.
func NewResidual(first *Value) *Residual { return &Residual{update: first} }

// Norm is LayerNorm(x)⊙(1 + scale) + shift, where modulation is [scale | shift] or nil.
func (t *Trace) Norm(x *Residual, modulation *Value, precision cuda.Precision) *Value {
	d, gate, update := t.Device, x.gate, x.update
	rows, width := update.Rows(), update.Cols()
	t.needGrain("width", width)
	y := &Value{Matrix: d.NewMatrix(rows, width, precision)}
	n := cuda.Normalise{
		Y: y.Matrix, Sum: d.NewMatrix(rows, width, cuda.Float32), Moments: d.NewMatrix(rows, 2, cuda.Float32),
		X: x.sum, Gate: gate.matrix(), Update: update.Matrix, Modulation: modulation.matrix(),
	}
	t.add(n)
	x.sum, x.gate, x.update = n.Sum, nil, nil
	t.onBackward(func() {
		later := x.gradient
		if later == (cuda.Matrix{}) {
			x.gradient = d.NewLike(n.Sum)
		}
		t.add(cuda.NormaliseBackward{
			DSum: x.gradient, DGate: t.newGradient(gate), DUpdate: t.newGradient(update), DModulation: t.newGradient(modulation),
			DY: y.gradient, DLater: later, Sum: n.Sum, Moments: n.Moments, Gate: n.Gate, Update: n.Update, Modulation: n.Modulation,
		})
	})
	return y
}

func (t *Trace) swiGLU(x *Value) *Value {
	t.needGrain("hidden", x.Cols()/2)
	y := &Value{Matrix: t.Device.NewMatrix(x.Rows(), x.Cols()/2, x.Precision)}
	t.add(cuda.SwiGLU{Y: y.Matrix, X: x.Matrix})
	t.onBackward(func() { t.add(cuda.SwiGLUBackward{DX: t.newGradient(x), DY: y.gradient, X: x.Matrix}) })
	return y
}

// Spans are the GPU's form of a [Pairing].
type Spans struct {
	keysOf, queriesOf []cuda.Span
	attention         cuda.Attention
}

// NewSpans adds an input that pairs at most so many queries and keys.
func (t *Trace) NewSpans(queries, keys int) *Spans {
	s := new(Spans)
	s.keysOf, s.attention.KeysOf = cuda.Records[cuda.Span](t.Feed, queries)
	s.queriesOf, s.attention.QueriesOf = cuda.Records[cuda.Span](t.Feed, keys)
	return s
}

// Set is that of a Pairing. The tokens after the last sequence are paired with none.
func (s *Spans) Set(queries, keys []int) {
	pair := func(spans []cuda.Span, own, others []int) {
		for i := range len(own) - 1 {
			for token := own[i]; token < own[i+1]; token++ {
				spans[token] = cuda.Span{Start: int32(others[i]), End: int32(others[i+1])}
			}
		}
		clear(spans[own[len(own)-1]:])
	}
	pair(s.keysOf, queries, keys)
	pair(s.queriesOf, keys, queries)
}

func (t *Trace) attend(queries, keyValues *Value, spans *Spans, heads int, scale float32) *Value {
	d, a := t.Device, spans.attention
	a.Queries, a.KeyValues, a.HeadSize, a.Scale = queries.Matrix, keyValues.Matrix, int32(queries.Cols()/heads), scale
	t.needGrain("width divided by heads", int(a.HeadSize))
	y := &Value{Matrix: d.NewLike(queries.Matrix)}
	logSums := d.NewMatrix(y.Rows(), y.Cols()/cuda.Grain, cuda.Float32)
	t.add(cuda.Attend{Mixed: y.Matrix, LogSums: logSums, Attention: a})
	t.onBackward(func() {
		t.add(cuda.AttendBackward{
			DQueries: t.newGradient(queries), DKeyValues: t.newGradient(keyValues),
			DMixed: y.gradient, Mixed: y.Matrix, LogSums: logSums, Attention: a,
		})
	})
	return y
}
