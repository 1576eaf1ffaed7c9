package cellwise

import (
	"runtime"
	"testing"

	"github.com/impugen/impugen/internal/cuda/cudatest"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/methodtest"
	"github.com/impugen/impugen/internal/nn/nntest"
	"github.com/impugen/impugen/internal/random"
)

// categories have no copula, more targets than a row scores, and more levels than a warp has threads.
func categories() encoded.Data {
	const width = mostTargets + 8
	data, stream := encoded.Data{Cells: encoded.NewCells(300, width)}, random.New(1)
	for j := range width {
		data.Columns = append(data.Columns, encoded.Column{Levels: 3 + j})
	}
	for i := range data.Cells.Values {
		data.Cells.Values[i] = float64(stream.IntN(3 + i%width))
	}
	return data
}

func TestGPUGradientsMatchTheCPUs(t *testing.T) {
	for name, c := range map[string]struct {
		data   encoded.Data
		noised float64
	}{"infinite noise": {echoTable(300), 0}, "finite noise": {echoTable(300), 0.7}, "categories": {categories(), 0.1}} {
		t.Run(name, func(t *testing.T) {
			s := automatic(c.data, method.Options{})
			s.Width, s.Hidden, s.Batch, s.Components, s.Noised, s.blur = 24, 16, 150, 35, c.noised, 0.2
			task, params, _ := newTestTask(s, c.data, 1)
			nntest.Jitter(params, 0.05)
			methodtest.CheckGPUGradients(t, task, params, s.Batch)
		})
	}
}

func TestAGPUModelRepeatsAndOpensOnTheCPU(t *testing.T) {
	subject.CheckGPUModel(t, 5, map[string]string{"batch": "128", "blocks": "1"})
}

func TestTheGPULearnsTheKnownTable(t *testing.T) {
	cudatest.NeedCard(t)
	options := subject.Options(1000, nil)
	options.GPU = true
	fitted := subject.MustFit(t, methodtest.Known(8000), options)
	methodtest.CheckCentre(t, fitted.Sampler("median"), 1, 0.1)
	methodtest.CheckGenerator(t, fitted.Sampler("reveal"), 6000, 0.05)
}

func BenchmarkBestStep(b *testing.B) {
	data := methodtest.Census()
	s := automatic(data, method.Options{Effort: method.Best})
	task, params, rows := newTestTask(s, data, runtime.GOMAXPROCS(0))
	if *exportName != "" {
		task.Gradient(kernel.NewDevice(1), rows, 1)
		export(b, task, params)
	}
	methodtest.BenchmarkStepper(b, task, params, s.Plan)
}
