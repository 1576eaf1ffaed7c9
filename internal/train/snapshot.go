package train

import (
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// snapshot is a copy of a network's weights.
type snapshot struct {
	params []*nn.Param
	values []kernel.Matrix
}

func newSnapshot(d *kernel.Device, params *nn.Params) snapshot {
	s := snapshot{params: params.List}
	for _, param := range params.List {
		s.values = append(s.values, kernel.NewMatrix(param.Value.Rows, param.Value.Cols))
	}
	s.take(d)
	return s
}

func (s snapshot) take(d *kernel.Device) {
	for i, param := range s.params {
		d.Copy(s.values[i], param.Value)
	}
}

// approach moves the snapshot a share of the way to the weights.
func (s snapshot) approach(d *kernel.Device, share float32) {
	for i, param := range s.params {
		d.Combine(s.values[i], 1-share, s.values[i], share, param.Value)
	}
}

// swap exchanges the snapshot and the weights.
func (s snapshot) swap() {
	for i, param := range s.params {
		param.Value, s.values[i] = s.values[i], param.Value
	}
}

func (s snapshot) restore(d *kernel.Device) {
	for i, param := range s.params {
		d.Copy(param.Value, s.values[i])
	}
}
