package engine

import (
	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
)

// FindDevice reports whether a name is the GPU's, and if so whether that can be used.
func FindDevice(name string) (isGPU bool, err error) {
	switch name {
	case "", "cpu":
		return false, nil
	case "cuda":
		_, err := cuda.Name()
		return true, err
	}
	return false, fault.Usagef("there is no device %q; choose from cpu, cuda", name)
}

// On returns the model, or a copy of it, on a device.
func (m *Model) On(device string) (*Model, error) {
	toGPU, err := FindDevice(device)
	if err != nil || toGPU == m.onGPU {
		return m, err
	}
	file, err := m.File()
	if err != nil {
		return nil, err
	}
	// The networks end up inside parts, arms and replicas, so they are caught as they load.
	var movables []method.Movable
	moved := &Model{Method: m.Method, onGPU: toGPU}
	moved.Method.Load = func(columns []encoded.Column, state method.State) (method.Model, error) {
		network, err := m.Method.Load(columns, state)
		if movable, ok := network.(method.Movable); ok && toGPU {
			movables = append(movables, movable)
		}
		return network, err
	}
	if err := moved.restore(file); err != nil {
		return nil, err
	}
	moved.Method = m.Method
	for _, network := range movables {
		if err := network.MoveToGPU(); err != nil {
			return nil, err
		}
	}
	return moved, nil
}
