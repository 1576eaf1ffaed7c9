package train

import (
	"errors"
	"math"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// Stepper is all that the training loop knows of a network. It holds the weights, a running
// average of them and the optimiser's state, so the loop does not care where those are.
type Stepper interface {
	// Reset returns the weights and their average to where they began, with a fresh optimiser.
	Reset()
	// Step trains on a batch, and returns the loss that the batch had.
	Step(rows []int, key uint64, rate float32) (loss float64, err error)
	// Average moves the average a share of the way to the weights.
	Average(share float32)
	// Validate returns the average's loss on a batch.
	Validate(rows []int, key uint64) float64
	// Checkpoint saves the average, and Restore sets the weights to the last one saved.
	Checkpoint()
	Restore()
}

var errDiverged = fault.WithHint(errors.New("training diverged: the loss is no longer finite"),
	"try another %v, or a lower learning rate, such as rate=0.001 in %v", fault.Seed, fault.Settings)

// cpuStepper runs a Task with the kernel package.
type cpuStepper struct {
	device    *kernel.Device
	params    *nn.Params
	task      Task
	plan      Plan
	optimiser *Optimiser
	// Copies of the weights, in the order of params.List.
	initial, average, checkpoint []kernel.Matrix
}

var _ Stepper = (*cpuStepper)(nil)

func newCPUStepper(params *nn.Params, task Task, plan Plan, threads int) *cpuStepper {
	s := &cpuStepper{device: kernel.NewDevice(threads), params: params, task: task, plan: plan}
	for _, param := range params.List {
		clone := func() kernel.Matrix {
			m := kernel.NewMatrix(param.Value.Rows, param.Value.Cols)
			s.device.Copy(m, param.Value)
			return m
		}
		s.initial = append(s.initial, clone())
		s.average = append(s.average, clone())
		s.checkpoint = append(s.checkpoint, clone())
	}
	return s
}

// finish readies the weights for sampling, and stops the threads.
func (s *cpuStepper) finish() {
	s.params.Freeze()
	s.device.Close()
}

func (s *cpuStepper) Reset() {
	for i, param := range s.params.List {
		s.device.Copy(param.Value, s.initial[i])
		s.device.Copy(s.average[i], s.initial[i])
	}
	s.optimiser = NewOptimiser(s.params, s.plan)
}

func (s *cpuStepper) Step(rows []int, key uint64, rate float32) (float64, error) {
	loss := s.task.Gradient(s.device, rows, key)
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return 0, errDiverged
	}
	moved := s.optimiser.Step(s.device, rate)
	if !moved {
		return 0, errDiverged
	}
	return loss, nil
}

func (s *cpuStepper) Average(share float32) {
	for i, param := range s.params.List {
		s.device.Combine(s.average[i], 1-share, s.average[i], share, param.Value)
	}
}

func (s *cpuStepper) Validate(rows []int, key uint64) float64 {
	s.swapAverage()
	defer s.swapAverage()
	return s.task.Validation(s.device, rows, key)
}

func (s *cpuStepper) swapAverage() {
	for i, param := range s.params.List {
		param.Value, s.average[i] = s.average[i], param.Value
	}
}

func (s *cpuStepper) Checkpoint() {
	for i, average := range s.average {
		s.device.Copy(s.checkpoint[i], average)
	}
}

func (s *cpuStepper) Restore() {
	for i, param := range s.params.List {
		s.device.Copy(param.Value, s.checkpoint[i])
	}
}
