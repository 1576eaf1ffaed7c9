package cuda

import (
	"unsafe"

	"github.com/impugen/impugen/internal/kernel"
)

// Precision is the bytes of an element.
type Precision int32

// The precisions.
const (
	BFloat16 Precision = 2
	Float32  Precision = 4
)

// Grain is how many neighbouring values a kernel takes at once. Rows are padded with zeros to a multiple of it.
const Grain = 8

// Matrix is a row-major view of the GPU's memory. The zero value is absent: it reads as zeros, and ignores what is stored.
type Matrix struct {
	address            uint64
	rows, cols, stride int32
	Precision          Precision
}

// NewMatrix returns a matrix of zeros.
func (d *Device) NewMatrix(rows, cols int, precision Precision) Matrix {
	m := Matrix{rows: int32(rows), cols: int32(cols), stride: int32(Grain * ceilDiv(cols, Grain)), Precision: precision}
	m.address = uint64(d.create("cuMemAlloc_v2", "cuMemFree_v2", max(m.size(), 1)))
	d.Fill(m, 0)
	return m
}

// NewLike returns zeros in the shape and precision of m.
func (d *Device) NewLike(m Matrix) Matrix { return d.NewMatrix(m.Rows(), m.Cols(), m.Precision) }

// newRecords makes a matrix of one row that has room for so many values of a type.
func newRecords[T any](d *Device, count int) Matrix {
	var record T
	return d.NewMatrix(1, ceilDiv(count*int(unsafe.Sizeof(record)), 4), Float32)
}

// Constants puts values that hold no pointers on the GPU.
func Constants[T any](d *Device, values []T) Matrix {
	m := newRecords[T](d, len(values))
	if len(values) > 0 {
		d.call("cuMemcpyHtoDAsync_v2", m.address, values, len(values)*int(unsafe.Sizeof(values[0])), d.stream)
		d.call("cuStreamSynchronize", d.stream)
	}
	return m
}

// Rows counts the rows.
func (m Matrix) Rows() int { return int(m.rows) }

// Cols counts the columns, without the padding.
func (m Matrix) Cols() int { return int(m.cols) }

// Row views one row.
func (m Matrix) Row(i int) Matrix {
	m.address += uint64(i * int(m.stride) * int(m.Precision))
	m.rows = 1
	return m
}

// Columns views the columns from start up to end. Both must be multiples of [Grain], unless end is the last.
func (m Matrix) Columns(start, end int) Matrix {
	m.address += uint64(start * int(m.Precision))
	m.cols = int32(end - start)
	return m
}

// size is in bytes, and counts the padding.
func (m Matrix) size() int { return int(m.rows) * int(m.stride) * int(m.Precision) }

func (m Matrix) overlaps(other Matrix) bool {
	return m.address < other.address+uint64(other.size()) && other.address < m.address+uint64(m.size())
}

// over views the host's data in the layout of m.
func (m Matrix) over(data []float32) kernel.Matrix {
	return kernel.Matrix{Rows: m.Rows(), Cols: m.Cols(), Stride: int(m.stride), Data: data}
}

// Upload returns a float32 copy of a matrix of the host's.
func (d *Device) Upload(from kernel.Matrix) Matrix {
	m := d.NewMatrix(from.Rows, from.Cols, Float32)
	padded := m.over(make([]float32, m.size()/4))
	kernel.NewDevice(1).Copy(padded, from)
	d.call("cuMemcpyHtoDAsync_v2", m.address, padded.Data, m.size(), d.stream)
	d.call("cuStreamSynchronize", d.stream)
	return m
}

// Download waits for the work so far, and copies a float32 matrix to the host.
func (d *Device) Download(to kernel.Matrix, from Matrix) {
	padded := from.over(make([]float32, from.size()/4))
	d.call("cuMemcpyDtoHAsync_v2", padded.Data, from.address, from.size(), d.stream)
	if d.Wait() == nil {
		kernel.NewDevice(1).Copy(to, padded)
	}
}

func ceilDiv(n, divisor int) int { return (n + divisor - 1) / divisor }
