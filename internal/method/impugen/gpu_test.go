package impugen

import (
	"fmt"
	"math"
	"testing"

	"github.com/impugen/impugen/internal/cuda/cudatest"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/methodtest"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/nn/nntest"
)

func TestGPUGradientsMatchTheCPUs(t *testing.T) {
	for loss, bins := range map[string]int{"hidden": 8, "literal": 0} {
		t.Run(fmt.Sprint(loss, " with ", bins, " bins"), func(t *testing.T) {
			s := automatic(mixed, method.Default)
			s.Width, s.Hidden, s.Condition, s.Batch, s.Loss, s.Bins = 24, 30, 13, 141, loss, bins
			m := fresh(t, s)
			nntest.Jitter(m.params, 0.1)
			methodtest.CheckGPUGradients(t, newTask(m.network, mixed), m.params, s.Batch)
		})
	}
}

func papersSize(t testing.TB, data encoded.Data) *model {
	m := &model{config: config{Settings: automatic(data, method.Best), Scales: paper.Scales(data)}}
	if err := m.build(data.Columns, nn.Fresh(1)); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestGPUGradientsMatchAtThePapersSize(t *testing.T) {
	cudatest.NeedCard(t)
	data := methodtest.Census()
	m := papersSize(t, data)
	nntest.Jitter(m.params, 0.02)
	methodtest.CheckGPUGradients(t, newTask(m.network, data), m.params, m.Settings.Batch)
}

func TestAGPUModelRepeatsAndOpensOnTheCPU(t *testing.T) {
	subject.CheckGPUModel(t, 5, map[string]string{"batch": "128", "blocks": "1", "solver_steps": "4"})
}

func TestTheGPULearnsTheKnownTable(t *testing.T) {
	cudatest.NeedCard(t)
	options := subject.Options(2400, map[string]string{"rate": "0.01", "solver_steps": "30", "draws": "384"})
	options.GPU = true
	fitted := subject.MustFit(t, methodtest.Known(20_000), options)
	methodtest.CheckCentre(t, fitted.Sampler("zero-start"), 1, 0.15)
	methodtest.CheckCentre(t, fitted.Sampler("mean"), math.Exp(0.8*0.8/2), 0.2)
	methodtest.CheckGenerator(t, fitted.Sampler("dmr"), 6000, 0.05)
}

func BenchmarkBestStep(b *testing.B) {
	data := methodtest.Census()
	m := papersSize(b, data)
	methodtest.BenchmarkStepper(b, newTask(m.network, data), m.params, m.Settings.Plan)
}
