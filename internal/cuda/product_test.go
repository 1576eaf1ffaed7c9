package cuda_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/cuda/cudatest"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/random"
)

// normal returns values that bfloat16 holds exactly, on the host and on the GPU.
func normal(d *cuda.Device, stream *random.Stream, rows, cols int, precision cuda.Precision) (kernel.Matrix, cuda.Matrix) {
	host, m := kernel.NewMatrix(rows, cols), d.NewMatrix(rows, cols, precision)
	for i := range host.Data {
		host.Data[i] = math.Float32frombits(math.Float32bits(stream.Normal()) &^ 0xffff)
	}
	d.Compile(cuda.Program{}.Then(cuda.Copy{To: m, From: d.Upload(host)})).Launch()
	return host, m
}

func factors(d *cuda.Device, shape [3]int, mode kernel.Mode, precision cuda.Precision) (hostA, hostB kernel.Matrix, a, b cuda.Matrix) {
	stream, left, right := random.New(1), [2]int{shape[0], shape[1]}, [2]int{shape[1], shape[2]}
	if mode == kernel.TransposeA {
		left[0], left[1] = left[1], left[0]
	}
	if mode == kernel.TransposeB {
		right[0], right[1] = right[1], right[0]
	}
	hostA, a = normal(d, stream, left[0], left[1], precision)
	hostB, b = normal(d, stream, right[0], right[1], precision)
	return hostA, hostB, a, b
}

var modes = []kernel.Mode{0, kernel.TransposeA, kernel.TransposeB}

func TestGPUProductsMatchTheCPUs(t *testing.T) {
	d, host, stream := cudatest.Open(t), kernel.NewDevice(1), random.New(2)
	for _, precision := range []cuda.Precision{cuda.BFloat16, cuda.Float32} {
		for _, mode := range modes {
			for _, shape := range [][3]int{{1, 1, 1}, {128, 64, 128}, {131, 333, 141}} {
				hostA, hostB, a, b := factors(d, shape, mode, precision)
				rows, cols := shape[0], shape[2]
				p := cuda.NewProduct(d.NewMatrix(rows, cols, cuda.Float32), a, b, mode)
				var bias, slopeAt, addend kernel.Matrix
				bias, p.Bias = normal(d, stream, 1, cols, cuda.Float32)
				slopeAt, p.SlopeAt = normal(d, stream, rows, cols, precision)
				addend, p.Addend = normal(d, stream, rows, cols, precision)
				p.Active, p.Scale, p.AddendScale = d.NewLike(p.C), 0.25, -2
				d.Compile(cuda.Program{}.Then(p)).Launch()

				got, want := kernel.NewMatrix(rows, cols), kernel.NewMatrix(rows, cols)
				host.MatMul(want, hostA, hostB, mode|kernel.Exact)
				host.Combine(want, p.Scale, want, 0, want)
				host.AddRow(want, bias.Data)
				host.SiLUBackward(want, want, slopeAt)
				host.Combine(want, 1, want, p.AddendScale, addend)
				what := fmt.Sprintf("%v in mode %d, at %d bytes", shape, mode, precision)
				d.Download(got, p.C)
				cudatest.Near(t, what, got, want, 1e-5)
				d.Download(got, p.Active)
				host.SiLU(want, want)
				cudatest.Near(t, "the SiLU of "+what, got, want, 1e-5)
			}
		}
	}
}

// BenchmarkProduct times the three products of one of the paper's layers.
func BenchmarkProduct(b *testing.B) {
	cudatest.NeedCard(b)
	const batch, width, repeats = 4096, 1024, 100
	for _, mode := range modes {
		b.Run(fmt.Sprint("mode ", mode), func(b *testing.B) {
			d, shape := cudatest.Open(b), [3]int{batch, width, width}
			if mode == kernel.TransposeA { // a weight's gradient, which shares its launch with three more
				shape = [3]int{2 * width, batch, 2 * width}
			}
			_, _, x, y := factors(d, shape, mode, cuda.BFloat16)
			product, p := cuda.NewProduct(d.NewMatrix(shape[0], shape[2], cuda.BFloat16), x, y, mode), cuda.Program{}
			for range repeats {
				p = p.Then(product)
			}
			graph := d.Compile(p)
			for b.Loop() {
				graph.Launch()
				if err := d.Wait(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(2*shape[0]*shape[1]*shape[2]*repeats)*float64(b.N)/b.Elapsed().Seconds()/1e12, "TFLOP/s")
		})
	}
}
