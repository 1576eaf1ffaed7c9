package impugen

import (
	"testing"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/methodtest"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/nn/nntest"
	"github.com/impugen/impugen/internal/random"
)

var mixed = methodtest.Mixed(300)

func fresh(t *testing.T, s settings) *model {
	t.Helper()
	m := &model{config: config{Settings: s, Scales: paper.Scales(mixed)}}
	if err := m.build(methodtest.MixedColumns, nn.Fresh(1)); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, loss := range []string{"hidden", "literal"} {
		t.Run(loss, func(t *testing.T) {
			s := automatic(mixed, method.Default)
			s.Width, s.Hidden, s.Condition, s.Batch, s.Loss = 8, 6, 5, 24, loss
			m := fresh(t, s)
			nntest.Jitter(m.params, 0.3)
			task, d, rows := newTask(m.network, mixed), kernel.NewDevice(1), random.New(2).Perm(s.Batch)
			nntest.CheckGradients(t, m.params, func() float64 { return task.Gradient(d, rows, 5) })
		})
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	m := fresh(t, automatic(mixed, method.Default))
	methodtest.CheckStepAllocatesNothing(t, newTask(m.network, mixed), m.params, m.Settings.Plan)
}

func TestTheBestEffortIsThePapersSize(t *testing.T) {
	methodtest.Near(t, "the count of parameters", float64(fresh(t, automatic(mixed, method.Best)).params.Count()), 10.2e6, 0.3e6)
}
