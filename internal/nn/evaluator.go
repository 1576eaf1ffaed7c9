package nn

import (
	"runtime"

	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/kernel"
)

// An Evaluator runs a trained network on the GPU, for any number of goroutines. I is the host's side of its inputs.
type Evaluator[I any] struct{ idle chan *evaluation[I] }

type evaluation[I any] struct {
	inputs  I
	feed    *cuda.Feed
	graph   *cuda.Graph
	outputs *cuda.Readback
}

// evaluationsAtOnce keep the GPU busy, since a sampler's batch is small.
const evaluationsAtOnce = 4

// NewEvaluator copies the weights to the GPU, where they stay until the Evaluator is garbage.
func NewEvaluator[I any](params *Params, network func(*Trace) (inputs I, outputs *Value)) (*Evaluator[I], error) {
	e := &Evaluator[I]{make(chan *evaluation[I], evaluationsAtOnce)}
	var residents Residents
	for range evaluationsAtOnce {
		d, err := cuda.Open()
		if err != nil {
			return nil, err
		}
		runtime.AddCleanup(e, (*cuda.Device).Close, d)
		if residents == nil {
			residents = params.Upload(d, false)
		}
		t := NewTrace(d, residents)
		inputs, outputs := network(t)
		e.idle <- &evaluation[I]{inputs, t.Feed, d.Compile(t.Forward()), d.NewReadback(outputs.Matrix)}
		if err := d.Wait(); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// Run has write set the inputs, and sets outputs to as many of the first rows of the result as it has.
// It panics if the GPU fails.
func (e *Evaluator[I]) Run(d *kernel.Device, outputs kernel.Matrix, write func(I)) {
	own := <-e.idle
	defer func() {
		e.idle <- own
		runtime.KeepAlive(e)
	}()
	write(own.inputs)
	own.feed.Send()
	own.graph.Launch()
	own.outputs.Start()
	result, err := own.outputs.Wait()
	if err != nil {
		panic(err)
	}
	d.Copy(outputs, result.Slice(0, outputs.Rows))
}
