package nn

import (
	"github.com/impugen/impugen/internal/cuda"
	"github.com/impugen/impugen/internal/kernel"
)

// A Term is X·Weight + Bias. Bias may be nil.
type Term struct {
	X            *Value
	Weight, Bias *Param
	// Transposed says that Weight is outputs × inputs. X then meets its columns from First on.
	Transposed bool
	First      int
}

// Of is the layer's term for an input.
func (l *Linear) Of(x *Value) Term { return Term{X: x, Weight: l.Weight, Bias: l.Bias} }

func (term Term) outputs() int {
	if term.Transposed {
		return term.Weight.Value.Rows
	}
	return term.Weight.Value.Cols
}

// part views what the term uses of its weight, or of that weight's gradient.
func (term Term) part(weight cuda.Matrix) cuda.Matrix {
	if term.Transposed {
		return weight.Columns(term.First, term.First+term.X.Cols())
	}
	return weight
}

// Sum adds up some terms, whose inputs have one precision.
func (t *Trace) Sum(terms ...Term) *Value {
	y := &Value{Matrix: t.newSum(terms, terms[0].X.Precision)}
	t.sum(y, y.Matrix, cuda.Matrix{}, terms)
	return y
}

// SiLU is that function of a Sum. Only terms may use it.
func (t *Trace) SiLU(terms ...Term) *Value {
	y := &Value{Matrix: t.newSum(terms, terms[0].X.Precision)}
	y.beforeSiLU = t.Device.NewLike(y.Matrix)
	t.sum(y, y.beforeSiLU, y.Matrix, terms)
	return y
}

// Outputs is a network's last Sum, in float32.
func (t *Trace) Outputs(terms ...Term) *Value {
	y := &Value{Matrix: t.newSum(terms, cuda.Float32), gradient: t.newSum(terms, terms[0].X.Precision)}
	t.sum(y, y.Matrix, cuda.Matrix{}, terms)
	return y
}

func (t *Trace) newSum(terms []Term, precision cuda.Precision) cuda.Matrix {
	return t.Device.NewMatrix(terms[0].X.Rows(), terms[0].outputs(), precision)
}

func (t *Trace) sum(y *Value, sum, active cuda.Matrix, terms []Term) {
	for k, term := range terms {
		mode := kernel.Mode(0)
		if term.Transposed {
			mode = kernel.TransposeB
		}
		weight := term.part(t.residents[term.Weight].in(term.X.Precision))
		product := cuda.NewProduct(sum, term.X.Matrix, weight, mode)
		product.Bias = t.residents[term.Bias].Value
		if k > 0 {
			product.Addend = sum
		}
		if k == len(terms)-1 {
			product.Active = active
		}
		t.add(product)
		t.onBackward(func() {
			t.addWeightGradients(term, y.gradient)
			t.addToGradient(term.X, y.gradient, weight, mode^kernel.TransposeB)
		})
	}
}

func (t *Trace) addWeightGradients(term Term, dy cuda.Matrix) {
	left, right := term.X.Matrix, dy
	if term.Transposed {
		left, right = right, left
	}
	t.gradients = append(t.gradients, cuda.NewProduct(term.part(t.residents[term.Weight].Gradient), left, right, kernel.TransposeA))
	if term.Bias != nil {
		t.gradients = append(t.gradients, cuda.SumRows{Sums: t.residents[term.Bias].Gradient, X: dy})
	}
}

// addToGradient adds dy·weight to the gradient of x.
func (t *Trace) addToGradient(x *Value, dy, weight cuda.Matrix, mode kernel.Mode) {
	if x.isInput {
		return
	}
	earlier := x.gradient
	if earlier == (cuda.Matrix{}) {
		t.newGradient(x)
	}
	product := cuda.NewProduct(x.gradient, dy, weight, mode)
	product.SlopeAt, product.Addend = x.beforeSiLU, earlier
	t.add(product)
}
