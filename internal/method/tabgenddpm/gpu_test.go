package tabgenddpm

import (
	"testing"

	"github.com/impugen/impugen/internal/cuda/cudatest"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/methodtest"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/nn/nntest"
)

func TestGPUGradientsMatchTheCPUs(t *testing.T) {
	s := automatic(mixed, method.Default)
	s.Width, s.Hidden, s.MLPWidth, s.MLPLayers, s.Batch, s.Timesteps = 32, 24, 27, 2, 60, 4
	eachDenoiser(t, s, func(t *testing.T, m *model, task *task) {
		nntest.Jitter(m.params, 0.1)
		methodtest.CheckGPUGradients(t, task, m.params, s.Batch)
	})
}

func TestAGPUModelRepeatsAndOpensOnTheCPU(t *testing.T) {
	subject.CheckGPUModel(t, 3, map[string]string{"batch": "32", "timesteps": "2"})
}

func TestTheGPULearnsTheKnownTable(t *testing.T) {
	cudatest.NeedCard(t)
	options := subject.Options(2000, map[string]string{"timesteps": "50", "draws": "384", "batch": "256", "rate": "0.01", "whole": "0.6"})
	options.GPU = true
	fitted := subject.MustFit(t, methodtest.Known(20_000), options)
	methodtest.CheckCentre(t, fitted.Sampler("median"), 1, 0.15)
	methodtest.CheckGenerator(t, fitted.Sampler("ddpm"), 5000, 0.05)
}

func BenchmarkBestStep(b *testing.B) {
	data := methodtest.Census()
	m := &model{config: config{Settings: automatic(data, method.Best), Scales: paper.Scales(data)}}
	if err := m.build(data.Columns, nn.Fresh(1)); err != nil {
		b.Fatal(err)
	}
	methodtest.BenchmarkStepper(b, newTask(m.network, data), m.params, m.Settings.Plan)
}
