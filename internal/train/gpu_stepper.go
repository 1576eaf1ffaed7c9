package train

import (
	"errors"

	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// gpuStepper keeps the weights and the optimiser on the GPU. The host masks each batch while the GPU takes the step before.
type gpuStepper struct {
	device    *cuda.Device
	host      *kernel.Device
	params    *nn.Params
	residents nn.Residents
	feed      *cuda.Feed
	load      Loader
	optimiser *gpuOptimiser

	validation, reset, average, checkpoint, restore *cuda.Graph
	share                                           cuda.Matrix // of an average

	// reports bring back a loss and its gradients' sum of squares. The first is the last step's.
	reports   [2]*cuda.Readback
	validated *cuda.Readback
}

var _ Stepper = (*gpuStepper)(nil)

func newGPUStepper(params *nn.Params, task Task, plan Plan, threads int) (Stepper, error) {
	traceable, ok := task.(Traceable)
	if !ok {
		return nil, errors.New("this method cannot train on a GPU")
	}
	d, err := cuda.Open()
	if err != nil {
		return nil, err
	}
	s := &gpuStepper{device: d, host: kernel.NewDevice(threads), params: params, residents: params.Upload(d, true)}
	trace, report := nn.NewTrace(d, s.residents), d.NewMatrix(2, 1, cuda.Float32)
	s.feed, s.load = trace.Feed, traceable.Trace(trace)
	s.reports, s.validated = [2]*cuda.Readback{d.NewReadback(report), d.NewReadback(report)}, d.NewReadback(report)
	s.optimiser = newGPUOptimiser(trace, params, s.residents, plan, report.Row(1))

	loss := cuda.Sum{Parts: report.Row(0), X: trace.Losses}
	s.compileCopies(trace.Forward().Then(loss))
	s.optimiser.compile(trace.Backward().Then(loss))
	if err := d.Wait(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// compileCopies makes the graphs that move between the weights, their average and what is saved of them.
func (s *gpuStepper) compileCopies(validation cuda.Program) {
	d := s.device
	s.share = d.NewMatrix(1, 1, cuda.Float32)
	var reset, average, checkpoint, restore, setAside, useAverage, takeBack []cuda.Operation
	for _, param := range s.params.List {
		r := s.residents[param]
		initial, mean, saved := d.Upload(param.Value), d.NewLike(r.Value), d.NewLike(r.Value)
		reset = append(reset, r.From(initial), cuda.Copy{To: mean, From: initial})
		average = append(average, cuda.Average{Mean: mean, Value: r.Value, Share: s.share})
		checkpoint = append(checkpoint, cuda.Copy{To: saved, From: mean})
		restore = append(restore, r.From(saved))
		// Between steps, a gradient's memory is free.
		setAside = append(setAside, cuda.Copy{To: r.Gradient, From: r.Value})
		useAverage = append(useAverage, r.From(mean))
		takeBack = append(takeBack, r.From(r.Gradient))
	}
	compile := func(operations []cuda.Operation) *cuda.Graph { return d.Compile(cuda.Program{}.Then(operations...)) }
	s.reset, s.average = compile(append(reset, s.optimiser.clears...)), compile(average)
	s.checkpoint, s.restore = compile(checkpoint), compile(restore)
	s.validation = d.Compile(append(cuda.Program{}.Then(setAside...).Then(useAverage...), validation...).Then(takeBack...))
}

func (s *gpuStepper) Reset() {
	s.reset.Launch()
	s.optimiser.adam.Step = 0
}

func (s *gpuStepper) Step(rows []int, key uint64, rate float32) (float64, error) {
	s.feed.Wait()
	s.load(s.host, rows, key, true)
	step := s.optimiser.prepare(rate)
	s.feed.Send()
	step.Launch()
	s.reports[0], s.reports[1] = s.reports[1], s.reports[0]
	s.reports[0].Start()
	if s.optimiser.adam.Step == 1 {
		return lossIn(s.reports[0])
	}
	return lossIn(s.reports[1])
}

func lossIn(report *cuda.Readback) (float64, error) {
	values, err := report.Wait()
	loss, squares := float64(values.At(0, 0)), float64(values.At(1, 0))
	if err == nil && !isFinite(loss+squares) {
		err = errDiverged
	}
	return loss, err
}

func (s *gpuStepper) Average(share float32) {
	s.device.Fill(s.share, share)
	s.average.Launch()
}

func (s *gpuStepper) Validate(rows []int, key uint64) float64 {
	s.feed.Wait()
	s.load(s.host, rows, key, false)
	s.feed.Send()
	s.validation.Launch()
	s.validated.Start()
	loss, _ := lossIn(s.validated) // the next Step or Fetch returns any error
	return loss
}

func (s *gpuStepper) Checkpoint() { s.checkpoint.Launch() }

func (s *gpuStepper) Restore() { s.restore.Launch() }

func (s *gpuStepper) Fetch() error {
	for _, param := range s.params.List {
		s.device.Download(param.Value, s.residents[param].Value)
	}
	_, err := lossIn(s.reports[0])
	return err
}

func (s *gpuStepper) Close() {
	s.device.Close()
	s.host.Close()
}
