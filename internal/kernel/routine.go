package kernel

// Mode is a set of flags. Each operation says which it honours.
type Mode int

const (
	// Accumulate adds to the result in place of overwriting it.
	Accumulate Mode = 1 << iota
	// TransposeA multiplies by the transpose of the left factor.
	TransposeA
	// TransposeB multiplies by the transpose of the right factor.
	TransposeB
	// Exact keeps a product's factors in float32 where they would be rounded to 16 bits.
	Exact
	// Symmetric promises a symmetric result, so about half is computed and the rest mirrored.
	Symmetric
)

// A routine is one serial loop nest, in Go or in assembly. The Go version says what its operands are.
type routine func(*operands)

// operands are the arguments of any routine. gen/operands.go mirrors this layout.
type operands struct {
	rows, cols int // both above zero
	accumulate int // zero or one
	depth      int // of a product
	panelStep  int // floats from one panel of a product's right factor to the next
	entries    [][]Entry
	highMask   uint32 // the bits of its second operand that fold keeps
	scalar     [10]float32
	count      int // of matrices in use
	matrix     [10]Matrix
}

// over sets the extent to that of the first matrix, and checks the others against it.
func (o *operands) over(mode Mode, matrices ...Matrix) *operands {
	o.rows, o.cols = matrices[0].Rows, matrices[0].Cols
	o.accumulate, o.entries, o.count = int(mode&Accumulate), nil, len(matrices)
	for i := range matrices {
		matrices[i].require(o.rows, o.cols)
		o.place(i, &matrices[i], 0)
	}
	return o
}

// place makes an operand of a matrix, from an offset in its data on. It goes field by
// field, since a copy of the whole would wait for the stores that have just made it.
func (o *operands) place(i int, m *Matrix, offset int) {
	operand := &o.matrix[i]
	operand.Rows, operand.Cols, operand.Stride, operand.Data = m.Rows, m.Cols, m.Stride, m.Data[offset:]
}

// with appends a matrix that has a shape of its own.
func (o *operands) with(m Matrix) *operands {
	o.place(o.count, &m, 0)
	o.count++
	return o
}

func (o *operands) scalars(values ...float32) *operands {
	copy(o.scalar[:], values)
	return o
}

func (o *operands) run(r routine) {
	if o.rows > 0 && o.cols > 0 {
		r(o)
	}
}

// row returns row i of one matrix, over the routine's extent.
func (o *operands) row(matrix, i int) []float32 {
	m := &o.matrix[matrix]
	return m.Data[i*m.Stride:][:o.cols]
}

// at returns element (i, j) of one matrix.
func (o *operands) at(matrix, i, j int) *float32 {
	m := &o.matrix[matrix]
	return &m.Data[i*m.Stride+j]
}

// put writes a result, or adds it when accumulating.
func (o *operands) put(dst *float32, value float32) {
	if o.accumulate != 0 {
		value += *dst
	}
	*dst = value
}
