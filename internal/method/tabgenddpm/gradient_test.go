package tabgenddpm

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

// eachDenoiser runs a test on a fresh network of each kind.
func eachDenoiser(t *testing.T, s settings, test func(*testing.T, *model, *task)) {
	for _, s.Denoiser = range []string{"transformer", "mlp"} {
		t.Run(s.Denoiser, func(t *testing.T) {
			m := &model{config: config{Settings: s, Scales: paper.Scales(mixed)}}
			if err := m.build(methodtest.MixedColumns, nn.Fresh(1)); err != nil {
				t.Fatal(err)
			}
			test(t, m, newTask(m.network, mixed))
		})
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	s := automatic(mixed, method.Default)
	s.Width, s.Hidden, s.MLPWidth, s.MLPLayers, s.Batch, s.Timesteps = 6, 4, 8, 2, 20, 4
	eachDenoiser(t, s, func(t *testing.T, m *model, task *task) {
		nntest.Jitter(m.params, 0.3)
		d, rows := kernel.NewDevice(1), random.New(2).Perm(s.Batch)
		nntest.CheckGradients(t, m.params, func() float64 { return task.Gradient(d, rows, 5) })
	})
}

func TestAStepAllocatesNothing(t *testing.T) {
	eachDenoiser(t, automatic(mixed, method.Default), func(t *testing.T, m *model, task *task) {
		methodtest.CheckStepAllocatesNothing(t, task, m.params, m.Settings.Plan)
	})
}
