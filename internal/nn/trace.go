package nn

import (
	"slices"

	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/kernel"
)

// A Trace records a network's forward as a program for the GPU, for batches of one size, and derives its backward.
// Values are bfloat16, apart from a residual sum and the outputs, unless their inputs are float32.
type Trace struct {
	Device *cuda.Device
	Feed   *cuda.Feed
	// Losses is a row whose sum is the loss, once there is one.
	Losses cuda.Matrix

	residents Residents
	program   cuda.Program
	backwards []func()
	// The parameters' gradients come last and together, since each alone would leave most of the GPU idle.
	gradients []cuda.Operation
}

// NewTrace starts an empty network.
func NewTrace(d *cuda.Device, residents Residents) *Trace {
	return &Trace{Device: d, Feed: d.NewFeed(), residents: residents}
}

// A Value is a matrix in a Trace. Any number of terms may use it, or else one other operation.
type Value struct {
	cuda.Matrix
	gradient   cuda.Matrix // absent until the backward of a use sets it
	isInput    bool
	beforeSiLU cuda.Matrix // if present, the gradient is at this
}

// matrix is absent for nil, and so is newGradient.
func (v *Value) matrix() cuda.Matrix {
	if v == nil {
		return cuda.Matrix{}
	}
	return v.Matrix
}

func (t *Trace) newGradient(v *Value) cuda.Matrix {
	if v == nil {
		return cuda.Matrix{}
	}
	v.gradient = t.Device.NewLike(v.Matrix)
	return v.gradient
}

func (t *Trace) add(operations ...cuda.Operation) { t.program = t.program.Then(operations...) }

func (t *Trace) onBackward(backward func()) { t.backwards = append(t.backwards, backward) }

// Input adds a matrix that the host writes for each batch.
func (t *Trace) Input(rows, cols int, precision cuda.Precision) (kernel.Matrix, *Value) {
	host, m := t.Feed.Matrix(rows, cols, precision)
	return host, &Value{Matrix: m, isInput: true}
}

// SparseInput is Input for rows that have at most so many entries.
func (t *Trace) SparseInput(rows, cols, most int) (cuda.Sparse, *Value) {
	host, m := t.Feed.Sparse(rows, cols, most)
	return host, &Value{Matrix: m, isInput: true}
}

// Scores begins a loss of so many terms, and clears its gradient.
func (t *Trace) Scores(outputs *Value, terms int) cuda.Scores {
	t.Losses = t.Device.NewMatrix(1, terms, cuda.Float32)
	t.add(cuda.Copy{To: outputs.gradient})
	return cuda.Scores{Losses: t.Losses, Gradient: outputs.gradient, Outputs: outputs.Matrix}
}

// Minimise ends the forward with that loss.
func (t *Trace) Minimise(loss cuda.Operation) { t.add(loss) }

// Forward returns the program so far.
func (t *Trace) Forward() cuda.Program { return t.program }

// Backward ends the trace, and returns a program that runs the forward and then sets every parameter's gradient.
func (t *Trace) Backward() cuda.Program {
	for _, backward := range slices.Backward(t.backwards) {
		backward()
	}
	return t.program.Then(t.gradients...)
}

// needGrain refuses a size that the GPU's row operations cannot take.
func (t *Trace) needGrain(what string, size int) {
	if size%cuda.Grain != 0 {
		err := fault.Usagef("on a GPU, %s must be a multiple of %d, and this network's is %d", what, cuda.Grain, size)
		t.Device.Fail(fault.WithHint(err, "fit with another in %v, or leave out %v", fault.Settings, fault.Device))
	}
}
