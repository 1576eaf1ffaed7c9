package nn

import "github.com/impugen/impugen/internal/kernel"

// heads holds the operands of softmax(QKᵀ)V for every head, or their gradients.
type heads struct {
	count     int
	pairing   *Pairing
	queries   kernel.Matrix // queries × width
	keyValues kernel.Matrix // keys × 2·width
	mixed     kernel.Matrix // queries × width
	weights   kernel.Matrix // a row for each head, laid out like the pairing's masks
	sums      []float32     // by query
}

func (h *heads) resize(count int, pairing *Pairing, queries, width int) {
	h.count, h.pairing = count, pairing
	h.sums = Resized(h.sums, queries)
	h.queries.Resize(queries, width)
	h.mixed.Resize(queries, width)
	h.weights.Resize(count, len(pairing.masks))
}

// head is one head's part of one group. Its weights are keys × queries, so
// that each query's softmax runs down one lane.
type head struct{ q, k, v, mixed, weights kernel.Matrix }

func (h *heads) head(g group, i int) head {
	size := h.queries.Cols / h.count
	start, end := i*size, (i+1)*size
	keys, values := halves(g.keys.of(h.keyValues))
	return head{
		q: g.queries.of(h.queries).Columns(start, end), mixed: g.queries.of(h.mixed).Columns(start, end),
		k: keys.Columns(start, end), v: values.Columns(start, end), weights: g.block(h.weights.Row(i)),
	}
}

// Run mixes the values of one group. Its products are exact, because rounded
// ones pair up their terms in a way that depends on the group's size.
func (h *heads) Run(task int, d *kernel.Device) {
	g := h.pairing.groups[task]
	for i := range h.count {
		x := h.head(g, i)
		d.Copy(x.weights, g.block(h.pairing.masks))
		d.MatMul(x.weights, x.k, x.q, kernel.Exact|kernel.TransposeB|kernel.Accumulate)
		d.SoftmaxColumns(x.weights, h.sums[g.queries.start:g.queries.end])
		d.MatMul(x.mixed, x.weights, x.v, kernel.Exact|kernel.TransposeA)
	}
}

// headGradients takes the gradient of mixed back to the queries, keys and values.
type headGradients struct {
	heads
	forward *heads
}

func (h *headGradients) Run(task int, d *kernel.Device) {
	g := h.pairing.groups[task]
	for i := range h.count {
		x, dx := h.forward.head(g, i), h.head(g, i)
		d.MatMul(dx.v, x.weights, dx.mixed, kernel.Exact)
		d.MatMul(dx.weights, x.v, dx.mixed, kernel.Exact|kernel.TransposeB)
		softmaxBackward(d, dx.weights, x.weights, h.sums[g.queries.start:g.queries.end])
		d.MatMul(dx.q, dx.weights, x.k, kernel.Exact|kernel.TransposeA)
		d.MatMul(dx.k, dx.weights, x.q, kernel.Exact)
	}
}

// softmaxBackward replaces each column of dw by w⊙dw − w·Σ(w⊙dw).
func softmaxBackward(d *kernel.Device, dw, w kernel.Matrix, sums []float32) {
	d.Multiply(dw, dw, w, 0)
	d.SumRows(sums, dw)
	for i := range sums {
		sums[i] = -sums[i]
	}
	d.Multiply(dw, w, kernel.Matrix{Rows: w.Rows, Cols: w.Cols, Data: sums}, kernel.Accumulate)
}
