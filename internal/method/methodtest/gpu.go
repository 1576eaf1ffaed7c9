package methodtest

import (
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/cuda/cudatest"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/nn/nntest"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/train"
)

// CheckGPUGradients compares a batch's losses and gradients with the CPU's. The table must have a batch of rows.
func CheckGPUGradients(t *testing.T, task train.Task, params *nn.Params, batch int) {
	t.Helper()
	// A value in bfloat16 is off by up to 2⁻⁸, and a gradient has been through some tens of them.
	const tolerance = 0.025
	d, host, rows := cudatest.Open(t), kernel.NewDevice(1), random.New(2).Perm(batch)
	nntest.NeedFloat32(t)
	residents := params.Upload(d, true)
	trace := nn.NewTrace(d, residents)
	load, total := task.(train.Traceable).Trace(trace), d.NewMatrix(1, 1, cuda.Float32)
	graph := d.Compile(trace.Backward().Then(cuda.Sum{Parts: total, X: trace.Losses}))
	download := func(m cuda.Matrix) kernel.Matrix {
		values := kernel.NewMatrix(m.Rows(), m.Cols())
		d.Download(values, m)
		return values
	}
	loss := func(key uint64, training bool) float64 {
		load(host, rows, key, training)
		trace.Feed.Send()
		graph.Launch()
		return float64(download(total).At(0, 0))
	}
	if err := d.Wait(); err != nil {
		t.Fatal(err)
	}
	// The first batch also leaves values behind that the second must not use.
	Near(t, "the validation loss over the CPU's", loss(4, false)/task.Validation(host, rows, 4), 1, tolerance/5)
	Near(t, "the training loss over the CPU's", loss(5, true)/task.Gradient(host, rows, 5), 1, tolerance/5)
	worst := 0.0
	for _, param := range params.List {
		worst = max(worst, cudatest.Near(t, param.Name+"'s gradient", download(residents[param].Gradient), param.Gradient, tolerance))
	}
	t.Logf("the worst gradient is off by %.2g of its norm", worst)
}

// CheckGPUModel checks that a fit on the GPU repeats at any count of threads, and that its model samples alike on both devices.
func (s Subject) CheckGPUModel(t *testing.T, steps int, settings map[string]string) {
	t.Helper()
	cudatest.Need(t)
	data, options := Mixed(300), s.Options(steps, settings)
	options.GPU, options.Sampler = true, "draw"
	onGPU := s.MustFit(t, data, options)
	options.Threads = 3
	if !reflect.DeepEqual(s.MustFit(t, data, options).State(), onGPU.State()) {
		t.Error("a second fit, on more threads, differs")
	}
	onCPU, err := s.Load(MixedColumns, onGPU.State())
	if err != nil {
		t.Fatal(err)
	}
	draw := func(model method.Model, rows int) []float64 {
		cells := encoded.Cells{Width: data.Cells.Width, Values: slices.Clone(data.Cells.Slice(0, rows).Values)}
		for i := range rows {
			cells.Row(i)[i%2], cells.Row(i)[2] = math.NaN(), math.NaN()
		}
		Fill(model.Sampler("draw"), cells)
		return cells.Values
	}
	const rows = 100
	got, want, far := draw(onGPU, rows), draw(onCPU, rows), 0
	for i := range got {
		if !(math.Abs(got[i]-want[i]) < 0.05) {
			far++
		}
	}
	if far > rows/20 { // rounding can tip a draw between two levels
		t.Errorf("%d cells of %d rows are drawn otherwise on the CPU", far, rows)
	}
	if few := draw(onGPU, 7); !slices.Equal(few, got[:len(few)]) {
		t.Error("a row's draw depends on the others in its batch")
	}
}

// BenchmarkStepper times a whole training step on each device, as the loop takes it: with the masks, and with the average.
func BenchmarkStepper(b *testing.B, task train.Task, params *nn.Params, plan train.Plan) {
	for _, device := range []string{"gpu", "cpu"} {
		b.Run(device, func(b *testing.B) {
			options := method.Options{Threads: runtime.GOMAXPROCS(0), GPU: device == "gpu"}
			if options.GPU {
				cudatest.NeedCard(b)
			}
			stepper, err := train.NewStepper(params, task, plan, options)
			if err != nil {
				b.Fatal(err)
			}
			defer stepper.Close()
			stepper.Reset()
			rows, key := random.New(2).Perm(plan.Batch), uint64(0)
			step := func() {
				key++
				if _, err := stepper.Step(rows, key, plan.Rate/100); err != nil {
					b.Fatal(err)
				}
				if key%4 == 0 {
					stepper.Average(0.01)
				}
			}
			for range 24 { // the first steps each make a whitener
				step()
			}
			for b.Loop() {
				step()
			}
			b.ReportMetric(float64(params.Count()), "parameters")
		})
	}
}
