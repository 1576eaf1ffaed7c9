package cuda

import "github.com/impugen/impugen/internal/kernel"

// A Feed brings batches to the GPU. Each of its inputs has a view for the host to write, and one for kernels
// to read. A batch crosses on a stream of its own, and waits in a third copy until the last batch is done with.
type Feed struct {
	device         *Device
	stream         handle
	crossed, taken handle // events
	crossings      []crossing
	takes          []Operation
	take           *Graph
}

type crossing struct {
	from any // pinned memory
	to   Matrix
}

// NewFeed returns a Feed with no inputs yet.
func (d *Device) NewFeed() *Feed {
	return &Feed{device: d, stream: d.newStream(), crossed: d.newEvent(), taken: d.newEvent()}
}

// add returns the host's side of a matrix in which a batch waits.
func add[T any](f *Feed, waiting Matrix, take Operation) []T {
	host := pinned[T](f.device, waiting)
	if waiting.size() > 0 {
		f.crossings = append(f.crossings, crossing{host, waiting})
		f.takes = append(f.takes, take)
	}
	return host
}

// Matrix adds a matrix, which kernels get in a precision.
func (f *Feed) Matrix(rows, cols int, precision Precision) (kernel.Matrix, Matrix) {
	waiting, m := f.device.NewMatrix(rows, cols, Float32), f.device.NewMatrix(rows, cols, precision)
	return waiting.over(add[float32](f, waiting, Copy{To: m, From: waiting})), m
}

// Records adds so many values that hold no pointers.
func Records[T any](f *Feed, count int) ([]T, Matrix) {
	waiting, m := newRecords[T](f.device, count), newRecords[T](f.device, count)
	host := add[T](f, waiting, Copy{To: m, From: waiting})
	return host[:min(count, len(host))], m
}

// Sparse is the host's side of a matrix that is mostly zeros.
type Sparse struct {
	entries      []kernel.Entry
	stride, most int
}

// Sparse adds a matrix of bfloat16 with at most so many entries in a row.
func (f *Feed) Sparse(rows, cols, most int) (Sparse, Matrix) {
	waiting, m := f.device.NewMatrix(rows, 2*(1+most), Float32), f.device.NewMatrix(rows, cols, BFloat16)
	return Sparse{add[kernel.Entry](f, waiting, scatter{m, waiting}), int(waiting.stride) / 2, most}, m
}

// Set replaces a row. Its entries must have different indices. Threads may set different rows at once.
func (s Sparse) Set(row int, entries []kernel.Entry) {
	line := s.entries[row*s.stride:][: 1+s.most : 1+s.most]
	line[0].Index = int32(len(entries))
	copy(line[1:1+len(entries)], entries)
}

// Send gives the batch to the graphs that are launched next. Call Wait before writing another.
func (f *Feed) Send() {
	d := f.device
	if f.take == nil {
		f.take = d.Compile(Program{}.Then(f.takes...))
	}
	d.call("cuStreamWaitEvent", f.stream, f.taken, 0)
	for _, c := range f.crossings {
		d.call("cuMemcpyHtoDAsync_v2", c.to.address, c.from, c.to.size(), f.stream)
	}
	d.call("cuEventRecord", f.crossed, f.stream)
	d.call("cuStreamWaitEvent", d.stream, f.crossed, 0)
	f.take.Launch()
	d.call("cuEventRecord", f.taken, d.stream)
}

// Wait returns once the batch has left the host.
func (f *Feed) Wait() { f.device.call("cuEventSynchronize", f.crossed) }

// A Readback brings a float32 matrix to the host, without waiting for the work that is launched after it.
type Readback struct {
	device *Device
	from   Matrix
	to     []float32
	done   handle
}

// NewReadback makes room on the host for m.
func (d *Device) NewReadback(m Matrix) *Readback {
	return &Readback{d, m, pinned[float32](d, m), d.newEvent()}
}

// Start copies the matrix as the work so far will leave it.
func (r *Readback) Start() {
	d := r.device
	d.call("cuMemcpyDtoHAsync_v2", r.to, r.from.address, r.from.size(), d.stream)
	d.call("cuEventRecord", r.done, d.stream)
}

// Wait returns that copy, which is valid until the next Start.
func (r *Readback) Wait() (kernel.Matrix, error) {
	r.device.call("cuEventSynchronize", r.done)
	return r.from.over(r.to), r.device.err
}
