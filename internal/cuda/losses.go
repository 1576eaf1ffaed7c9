package cuda

// Scores begin every loss. It sets the row Losses, whose sum is the loss of a batch, and the Gradient at the float32 Outputs.
type Scores struct {
	Losses, Gradient Matrix `cuda:"out"`
	Outputs          Matrix
}

// SquaredError is Weight·‖(Outputs − Targets) ⊙ Scored‖², for each row.
type SquaredError struct {
	Scores
	Targets, Scored, Weight Matrix
}

func (o SquaredError) launch() launch { return byWarps("squaredError", o.Losses.Cols()) }

// DiffusionLoss is tabgenddpm's, for each [DiffusedCell]. It sets only those cells' parts of the Gradient.
type DiffusionLoss struct {
	Scores
	Cells Matrix
}

func (o DiffusionLoss) launch() launch { return byWarps("diffusionLoss", o.Losses.Cols()) }

// A DiffusedCell is a hidden cell, or none if its Weight is 0. A number's loss is (Offset + Slope·output)².
type DiffusedCell struct {
	Alpha, PreviousBar    float64 // αₜ and ᾱₜ₋₁
	Token, Start          int32   // the row of its outputs, and the first of them
	Levels, Noisy, Clean  int32   // of a category
	Weight, Offset, Slope float32
}

// MixtureLoss is cellwise's, for each [Case]. It sets only those cases' parts of the Gradient, which is float32.
type MixtureLoss struct {
	Scores
	Cases, Heads, Constants Matrix
	Noisy                   Matrix // by row: the values of its noised cells
	Echoes                  Matrix // by row: the normal score of each echo, or NaN if it has none

	Gaussians                                                         int32
	SpikeVariance, LeastLogVariance, MostLogVariance, ImpossibleLogit float32
}

func (o MixtureLoss) launch() launch { return byWarps("mixtureLoss", o.Losses.Cols()) }

// A Head says where one column lies in the matrices of a [MixtureLoss].
type Head struct {
	Start, Levels, Atoms, Echoes int32
	Constants                    int32 // the first of its atoms' scores, or of its levels' basis
	Noisy, FirstEcho             int32
	Basis                        int32 // its columns: 0 or 2
}

// A Case is a cell to be predicted, or none if its Weight is 0.
type Case struct {
	Row, Column, Level int32
	Weight             float32
	// Of levels: the factor of their noisy values, and what the copula adds to the basis's coefficients.
	Gain, Linear, Square float32
	// Of a number: the truth and its noisy value, each with the variance that it is seen through.
	Z, Blur, Y, Noise float32
	Centre, Unit      float32 // of its relative components
	Constant          float32 // added to its loss
}
