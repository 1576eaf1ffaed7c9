// Package nn has the layers that the methods share, each forward beside its
// backward. A layer holds weights only, so many goroutines can run it; what a
// pass must remember lives in a tape that the caller owns.
package nn

import (
	"fmt"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/random"
)

// Role tells an optimiser how to treat a parameter.
type Role int

// The roles.
const (
	Hidden Role = iota // a matrix between two hidden layers, which suits Muon
	Edge               // an input or output matrix
	Offset             // a bias, which is never decayed
)

// Param is one array of weights. Gradient is empty outside training.
type Param struct {
	Name            string
	Role            Role
	RateScale       float32 // multiplies AdamW's learning rate
	Value, Gradient kernel.Matrix
}

// Params makes a network's parameters, fresh or from saved tensors, so that
// one constructor serves both.
type Params struct {
	List []*Param

	stream  *random.Stream // nil when loading
	saved   map[string]encoded.Tensor
	linears []*Linear
	err     error
}

// Fresh returns a set whose parameters start at random, ready to be trained.
func Fresh(key uint64) *Params { return &Params{stream: random.New(key)} }

// Saved returns a set whose parameters come from tensors. Check Err once the network is built.
func Saved(tensors map[string]encoded.Tensor) *Params { return &Params{saved: tensors} }

// Err reports the first saved tensor that was missing, misshapen or not finite.
func (p *Params) Err() error { return p.err }

// Add makes a parameter. A fresh one is uniform on ±bound.
func (p *Params) Add(name string, role Role, rows, cols int, bound float32) *Param {
	param := &Param{Name: name, Role: role, RateScale: 1}
	p.List = append(p.List, param)
	if p.stream == nil {
		p.load(param, rows, cols)
		return param
	}
	param.Value, param.Gradient = kernel.NewMatrix(rows, cols), kernel.NewMatrix(rows, cols)
	for i := range param.Value.Data {
		param.Value.Data[i] = bound * (2*p.stream.Float32() - 1)
	}
	return param
}

func (p *Params) load(param *Param, rows, cols int) {
	if p.err != nil {
		return
	}
	tensor := p.saved[param.Name]
	if !slices.Equal(tensor.Shape, []int{rows, cols}) || len(tensor.Data) != rows*cols {
		p.err = fmt.Errorf("tensor %q has shape %v, not [%d %d]", param.Name, tensor.Shape, rows, cols)
		return
	}
	if slices.ContainsFunc(tensor.Data, func(w float32) bool { return w-w != 0 }) {
		p.err = fmt.Errorf("tensor %q is not finite", param.Name)
		return
	}
	param.Value = kernel.NewMatrix(rows, cols)
	copy(param.Value.Data, tensor.Data)
}

// Freeze ends training: it drops the gradients and packs each Linear's weights for speed.
func (p *Params) Freeze() {
	for _, param := range p.List {
		param.Gradient = kernel.Matrix{}
	}
	for _, linear := range p.linears {
		linear.packed = kernel.Pack(linear.Weight.Value, 0)
	}
}

// Tensors returns views of the weights, by name.
func (p *Params) Tensors() map[string]encoded.Tensor {
	tensors := make(map[string]encoded.Tensor, len(p.List))
	for _, param := range p.List {
		tensors[param.Name] = encoded.Tensor{Shape: []int{param.Value.Rows, param.Value.Cols}, Data: param.Value.Data}
	}
	return tensors
}

// Count is the number of weights.
func (p *Params) Count() int {
	count := 0
	for _, param := range p.List {
		count += param.Value.Rows * param.Value.Cols
	}
	return count
}

// FanIn is the usual bound for fresh weights that each sum so many inputs: 1/√inputs.
func FanIn(inputs int) float32 { return float32(1 / math.Sqrt(float64(inputs))) }
