package nn

import "github.com/impugen/impugen/internal/cuda"

// Resident is a parameter on the GPU. Rounded is its value in bfloat16, and Gradient is absent outside training.
type Resident struct{ Value, Rounded, Gradient cuda.Matrix }

// in returns the value in a precision.
func (r Resident) in(precision cuda.Precision) cuda.Matrix {
	if precision == cuda.Float32 {
		return r.Value
	}
	return r.Rounded
}

// From sets the value to a copy of a matrix.
func (r Resident) From(source cuda.Matrix) cuda.Operation {
	return cuda.Copy{To: r.Value, AlsoTo: r.Rounded, From: source}
}

// Residents are all of a network's parameters.
type Residents map[*Param]Resident

// Upload copies the parameters to the GPU.
func (p *Params) Upload(d *cuda.Device, withGradients bool) Residents {
	residents := Residents{}
	var roundings []cuda.Operation
	for _, param := range p.List {
		r := Resident{Value: d.Upload(param.Value), Rounded: d.NewMatrix(param.Value.Rows, param.Value.Cols, cuda.BFloat16)}
		if withGradients {
			r.Gradient = d.NewLike(r.Value)
		}
		residents[param] = r
		roundings = append(roundings, r.From(r.Value))
	}
	d.Compile(cuda.Program{}.Then(roundings...)).Launch()
	return residents
}
