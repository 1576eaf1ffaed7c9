package cuda

// Rates are what changes from one step of an optimiser to the next. Adam's have its bias corrections in them.
type Rates struct{ Rate, AdamRate, AdamEpsilon float32 }

// AdamW moves Value, and its copy in bfloat16. It clips Gradient to norm 1, given the sum of Squares of all gradients.
type AdamW struct {
	Value, Rounded, Mean, Square   Matrix `cuda:"out"`
	Gradient, Squares, Rates       Matrix
	Beta1, Beta2, Decay, RateScale float32
}

func (o AdamW) launch() launch { return byEights("adamW", o.Value) }

// Nesterov clips Gradient likewise, and then sets
//
//	Momentum ← Kept·Momentum + Gradient,  Gradient ← Kept·Momentum + Gradient
type Nesterov struct {
	Momentum, Gradient Matrix `cuda:"out"`
	Squares            Matrix
	Kept               float32
}

func (o Nesterov) launch() launch { return byEights("nesterov", o.Momentum) }

// ScaleToUnit divides X by its norm, given the parts of its sum of Squares.
type ScaleToUnit struct {
	X       Matrix `cuda:"out"`
	Squares Matrix
}

func (o ScaleToUnit) launch() launch { return byEights("scaleToUnit", o.X) }

// Descend moves Value, and its copy in bfloat16, along a Direction whose sum of Squares it first brings to the wanted one:
//
//	Value ← (1 − rate·Decay)·Value − rate·Size·√(ΣWantedSquares/ΣSquares)·Direction
type Descend struct {
	Value, Rounded                           Matrix `cuda:"out"`
	Direction, Squares, WantedSquares, Rates Matrix
	Size, Decay                              float32
}

func (o Descend) launch() launch { return byEights("descend", o.Value) }

// Average moves Mean a Share of the way to Value.
type Average struct {
	Mean         Matrix `cuda:"out"`
	Value, Share Matrix
}

func (o Average) launch() launch { return byEights("average", o.Mean) }
