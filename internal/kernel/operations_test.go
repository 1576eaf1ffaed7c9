package kernel

// An operation takes its arguments from a fixture, and returns the call to test.
type operation struct {
	name    string
	apart   independence
	prepare func(d *Device, f *fixture) func()
}

// independence says which parts of an operation may be run alone with the same result.
type independence int

const (
	rowsApart independence = 1 << iota
	columnsApart
	allApart = rowsApart | columnsApart
)

func unary(name string, call func(d *Device, y, x Matrix), low, high float32) operation {
	return operation{name, allApart, func(d *Device, f *fixture) func() {
		y, x := f.matrix(), f.between(low, high)
		return func() { call(d, y, x) }
	}}
}

func binary(name string, call func(d *Device, dst, x, y Matrix)) operation {
	return operation{name, allApart, func(d *Device, f *fixture) func() {
		dst, x, y := f.matrix(), f.matrix(), f.matrix()
		return func() { call(d, dst, x, y) }
	}}
}

// withVector is an operation on a matrix and a value for each of its rows, or of its columns.
func withVector(name string, apart independence, call func(d *Device, m Matrix, v []float32)) operation {
	return operation{name, apart, func(d *Device, f *fixture) func() {
		m, vector := f.between(-1, 1), f.perColumn
		if apart == rowsApart {
			vector = f.perRow
		}
		v := vector()
		return func() { call(d, m, v) }
	}}
}

func modal(name string, mode Mode) []operation {
	return []operation{
		binary("Multiply"+name, func(d *Device, dst, x, y Matrix) { d.Multiply(dst, x, y, mode) }),
		{"SparseMul" + name, allApart, func(d *Device, f *fixture) func() {
			dst, rows, table := f.matrix(), f.entries(), f.table()
			return func() { d.SparseMul(dst, rows, table, mode) }
		}},
		{"LayerNormBackward" + name, rowsApart, func(d *Device, f *fixture) func() {
			dx, dy, y, invDeviation := f.matrix(), f.matrix(), f.matrix(), f.perRow()
			return func() { d.LayerNormBackward(dx, dy, y, invDeviation, mode) }
		}},
	}
}

var operations = append(append(modal("", 0), modal("Accumulate", Accumulate)...), []operation{
	unary("Zero", func(d *Device, y, _ Matrix) { d.Zero(y) }, 0, 1),
	unary("Copy", (*Device).Copy, -1, 1),
	unary("Clamp", func(d *Device, y, x Matrix) { d.Clamp(y, x, -1, 2) }, -3, 3),
	unary("Exp", (*Device).Exp, -20, 20),
	unary("Log", (*Device).Log, 1e-3, 5),
	unary("SiLU", (*Device).SiLU, -70, 70),
	binary("SiLUBackward", (*Device).SiLUBackward),
	binary("Combine", func(d *Device, dst, x, y Matrix) { d.Combine(dst, 0.3, x, -2, y) }),
	binary("CombineInPlace", func(d *Device, dst, x, _ Matrix) { d.Combine(dst, 0.3, x, -0.5, dst) }),
	withVector("AddRow", allApart, (*Device).AddRow),
	withVector("AddColumn", rowsApart, (*Device).AddColumn),
	withVector("SumRows", columnsApart, func(d *Device, m Matrix, v []float32) { d.SumRows(v, m) }),
	withVector("SumColumns", rowsApart, func(d *Device, m Matrix, v []float32) { d.SumColumns(v, m) }),
	withVector("SoftmaxColumns", columnsApart, (*Device).SoftmaxColumns),
	{"SumSquares", 0, func(d *Device, f *fixture) func() {
		m, sum := f.matrix(), f.sized(1, 1, 0, 1)
		return func() { sum.Data[0] = float32(d.SumSquares(m)) }
	}},
	{"AdamW", allApart, func(d *Device, f *fixture) func() {
		w, g, mean, square := f.matrix(), f.matrix(), f.matrix(), f.between(0.1, 2)
		return func() { d.AdamW(w, g, mean, square, Adam{0.1, 0.9, 0.99, 1e-3, 0.05, 0.5, 3}) }
	}},
	{"SwiGLU", rowsApart, func(d *Device, f *fixture) func() {
		y, x := f.matrix(), f.doubleWidth()
		return func() { d.SwiGLU(y, x) }
	}},
	{"SwiGLUBackward", rowsApart, func(d *Device, f *fixture) func() {
		dx, dy, x := f.doubleWidth(), f.matrix(), f.doubleWidth()
		return func() { d.SwiGLUBackward(dx, dy, x) }
	}},
	{"LayerNorm", rowsApart, func(d *Device, f *fixture) func() {
		y, x, invDeviation := f.matrix(), f.between(-1, 5), f.perRow()
		return func() { d.LayerNorm(y, x, invDeviation) }
	}},
	{"SparseMulTransposed", columnsApart, func(d *Device, f *fixture) func() {
		table, rows, dy := f.table(), f.entries(), f.between(-1, 1)
		return func() { d.SparseMulTransposed(table, rows, dy) }
	}},
	{"MixturePosterior", columnsApart, func(d *Device, f *fixture) func() {
		w, logDensity, m, y, noise := f.matrix(), f.perColumn(), f.mixture(), f.perColumn(), f.perColumn()
		return func() { d.MixturePosterior(w, logDensity, m, y, noise) }
	}},
	{"MixtureGradient", allApart, func(d *Device, f *fixture) func() {
		g, w, m, y, noise, scale := f.mixture(), f.between(0, 1), f.mixture(), f.perColumn(), f.perColumn(), f.perColumn()
		return func() { d.MixtureGradient(g, w, m, y, noise, scale) }
	}},
	{"MixtureCDF", columnsApart, func(d *Device, f *fixture) func() {
		cdf, w, m, at := f.perColumn(), f.between(0, 1), f.mixture(), f.perColumn()
		return func() { d.MixtureCDF(cdf, w, m.Mean, m.Variance, at) }
	}},
}...)

func (op operation) run(d *Device, rows, cols int) *fixture {
	f := newFixture(rows, cols)
	op.prepare(d, f)()
	return f
}
