package train

import (
	"errors"
	"slices"
	"testing"

	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/cuda/cudatest"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
)

const regressionRows, regressionInputs, regressionHidden, regressionOutputs = 64, 12, 37, 9

// regression is a small MLP under the squared error, in float32 on both devices. It has a wide matrix and a tall one.
type regression struct {
	first, second   *nn.Linear
	inputs, targets kernel.Matrix
}

func newRegression() (*regression, *nn.Params) {
	params := nn.Fresh(1)
	r := &regression{
		first:  params.Linear("first", nn.Hidden, regressionInputs, regressionHidden, 0.3),
		second: params.Linear("second", nn.Hidden, regressionHidden, regressionOutputs, 0.3),
		inputs: kernel.NewMatrix(regressionRows, regressionInputs), targets: kernel.NewMatrix(regressionRows, regressionOutputs),
	}
	r.first.Bias.RateScale = 2
	return r, params
}

func (r *regression) draw(key uint64) {
	stream := random.New(key)
	for i := range regressionRows {
		x := r.inputs.Row(i)
		for j := range x {
			x[j] = stream.Normal()
		}
		for j := range regressionOutputs {
			r.targets.Row(i)[j] = 1 + x[j]*x[j+1]
		}
	}
}

func (r *regression) Gradient(d *kernel.Device, _ []int, key uint64) float64 {
	r.draw(key)
	forward := func(l *nn.Linear, x kernel.Matrix) kernel.Matrix {
		y := kernel.NewMatrix(regressionRows, l.Weight.Value.Cols)
		d.MatMul(y, x, l.Weight.Value, kernel.Exact)
		d.AddRow(y, l.Bias.Value.Data)
		return y
	}
	backward := func(l *nn.Linear, x, dy kernel.Matrix) {
		d.MatMul(l.Weight.Gradient, x, dy, kernel.Exact|kernel.TransposeA)
		d.SumRows(l.Bias.Gradient.Data, dy)
	}
	sums, active := forward(r.first, r.inputs), kernel.NewMatrix(regressionRows, regressionHidden)
	d.SiLU(active, sums)
	dy := forward(r.second, active)
	d.Combine(dy, 1, dy, -1, r.targets)
	loss := d.SumSquares(dy) / regressionRows
	d.Combine(dy, 2.0/regressionRows, dy, 0, dy)
	backward(r.second, active, dy)
	d.MatMul(active, dy, r.second.Weight.Value, kernel.Exact|kernel.TransposeB)
	d.SiLUBackward(active, active, sums)
	backward(r.first, r.inputs, active)
	return loss
}

func (r *regression) Validation(d *kernel.Device, rows []int, key uint64) float64 {
	return r.Gradient(d, rows, key)
}

func (r *regression) Trace(t *nn.Trace) Loader {
	var x *nn.Value
	var loss cuda.SquaredError
	r.inputs, x = t.Input(regressionRows, regressionInputs, cuda.Float32)
	r.targets, loss.Targets = t.Feed.Matrix(regressionRows, regressionOutputs, cuda.Float32)
	ones := kernel.Matrix{Rows: regressionRows, Cols: regressionOutputs, Data: slices.Repeat([]float32{1}, regressionOutputs)}
	loss.Scored, loss.Weight = t.Device.Upload(ones), cuda.Constants(t.Device, []float32{1.0 / regressionRows})
	loss.Scores = t.Scores(t.Outputs(nn.MLP{r.first, r.second}.Trace(t, x)), regressionRows)
	t.Minimise(loss)
	return func(_ *kernel.Device, _ []int, key uint64, _ bool) { r.draw(key) }
}

// exercise uses every method of a Stepper, and returns its validation losses and how far each weight has moved.
func exercise(t *testing.T, plan Plan, gpu bool) (losses kernel.Matrix, moves []kernel.Matrix) {
	task, params := newRegression()
	s, err := NewStepper(params, task, plan, method.Options{Threads: 1, GPU: gpu})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var validated []float32
	steps := func(count int) {
		for step := range count {
			if _, err := s.Step(nil, uint64(step), 0.01); err != nil {
				t.Fatal(err)
			}
			s.Average(0.3)
		}
		validated = append(validated, float32(s.Validate(nil, 100)))
	}
	s.Reset()
	steps(3)
	s.Reset()
	steps(10)
	s.Checkpoint()
	steps(5)
	s.Restore()
	steps(freshSteps)
	if err := s.Fetch(); err != nil {
		t.Fatal(err)
	}
	_, initial := newRegression()
	for k, param := range params.List {
		kernel.NewDevice(1).Combine(param.Value, 1, param.Value, -1, initial.List[k].Value)
		moves = append(moves, param.Value)
	}
	return kernel.Vector(validated), moves
}

func TestTheGPUTakesTheStepsOfTheCPU(t *testing.T) {
	cudatest.Need(t)
	// On some CPUs, Muon's direction is a product of rounded factors.
	for muon, tolerance := range map[bool]float64{false: 1e-4, true: 0.02} {
		plan := Plan{Decay: 0.5, Muon: muon}
		gotLosses, got := exercise(t, plan, true)
		wantLosses, want := exercise(t, plan, false)
		cudatest.Near(t, "the validation loss", gotLosses, wantLosses, tolerance/10)
		for k := range want {
			cudatest.Near(t, "a parameter's move", got[k], want[k], tolerance)
		}
	}
}

func TestTheGPUReportsALastStepThatDiverged(t *testing.T) {
	cudatest.Need(t)
	task, params := newRegression()
	s, err := NewStepper(params, task, Plan{}, method.Options{Threads: 1, GPU: true})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	s.Reset()
	for key := range uint64(2) { // the first ruins the weights, and the second's loss shows it
		if _, err := s.Step(nil, key, 1e30); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Fetch(); !errors.Is(err, errDiverged) {
		t.Errorf("got %v, want divergence", err)
	}
}
