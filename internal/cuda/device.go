package cuda

import (
	"math"
	"slices"
	"unsafe"
)

// A Device is one user's share of the GPU: its memory, and a stream of work that runs in order
// and in the background. One goroutine at a time may use it.
type Device struct {
	gpu    *gpu
	stream handle
	owned  []resource
	err    error
}

type resource struct {
	release string
	handle
}

// Open returns a Device, or says what is missing.
func Open() (*Device, error) {
	g, err := theGPU()
	if err != nil {
		return nil, err
	}
	d := &Device{gpu: g}
	d.stream = d.newStream()
	return d, d.err
}

// Close waits for the work, and frees all that the Device made.
func (d *Device) Close() {
	// After a failure there is nothing more to be done about these.
	_ = d.gpu.call("cuStreamSynchronize", d.stream)
	for _, r := range slices.Backward(d.owned) {
		_ = d.gpu.call(r.release, r.handle)
	}
	d.owned = nil
}

// Fail keeps err, unless there was an earlier one.
func (d *Device) Fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// Wait returns once the work so far is done, with the first error.
func (d *Device) Wait() error {
	d.call("cuStreamSynchronize", d.stream)
	return d.err
}

func (d *Device) call(name string, arguments ...any) {
	if d.err == nil {
		d.err = d.gpu.call(name, arguments...)
	}
}

// create calls a function whose first argument receives a new object.
func (d *Device) create(name, release string, arguments ...any) (made handle) {
	d.call(name, append([]any{&made}, arguments...)...)
	if d.err == nil {
		d.owned = append(d.owned, resource{release, made})
	}
	return made
}

func (d *Device) newStream() handle {
	const nonBlocking = 1
	return d.create("cuStreamCreate", "cuStreamDestroy_v2", nonBlocking)
}

func (d *Device) newEvent() handle {
	const untimed = 2
	return d.create("cuEventCreate", "cuEventDestroy_v2", untimed)
}

// pinned is the host's twin of a matrix, in memory that the GPU can copy while the host goes on.
func pinned[T any](d *Device, m Matrix) []T {
	address := d.create("cuMemAllocHost_v2", "cuMemFreeHost", max(m.size(), 1))
	if d.err != nil {
		return nil
	}
	var element T
	values := unsafe.Slice(*(**T)(unsafe.Pointer(&address)), m.size()/int(unsafe.Sizeof(element)))
	clear(values)
	return values
}

// Fill sets every element of a float32 matrix, and its padding.
func (d *Device) Fill(m Matrix, value float32) {
	if m.size() > 0 {
		d.call("cuMemsetD32Async", m.address, math.Float32bits(value), m.size()/4, d.stream)
	}
}
