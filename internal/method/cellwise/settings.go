package cellwise

import (
	"cmp"
	"math"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/train"
)

// settings are what --set can change, by their JSON keys.
type settings struct {
	train.Plan
	Width      int     `json:"width"`
	Hidden     int     `json:"hidden"`
	Blocks     int     `json:"blocks"`
	Bins       int     `json:"bins"`       // over a visible number's rank
	Components int     `json:"components"` // Gaussians in a number's head
	Atoms      int     `json:"atoms"`      // the most for a number
	Echoes     int     `json:"echoes"`     // the most for a number
	Levels     int     `json:"levels"`     // a number with no more values than this is a set of levels
	Noised     float64 `json:"noised"`     // the share of training rows at finite σ
	Passes     int     `json:"passes"`     // the most that reveal takes
	Sharing    float64 `json:"sharing"`    // how much sooner reveal draws the columns that vary least

	// leastReach, if set and under 1, lets a row hide fewer of its cells. See reaches.
	leastReach float64
	// blur is the deviation of a noise that validation adds to each number's prediction, on its normal scale.
	// A median gains little from a density that sharpens below it.
	blur float32
}

// The share of noised rows in a fit that is told of a sampler that denoises. One that draws needs more of them.
const noisedForFlows, noisedForDraws = 0.5, 0.8

// A table that is still being learned quickly gets more steps, unless it is so wide that they would take minutes.
const rowLossWorthDoubling, mostDoubledColumns = 0.09, 48

const (
	smallRows, largeRows   = 1300, 8000
	smallCells, largeCells = 100_000, 350_000
	wideColumns            = 64
)

// A scale is how far a table lies from a small one, at 0, to a large one, at 1. Settings go geometrically along it.
type scale float64

func scaleOf(size, small, large int) scale {
	return scale(min(max(math.Log(float64(size)/float64(small))/math.Log(float64(large)/float64(small)), 0), 1))
}

func (s scale) between(small, large float64) float64 {
	return math.Pow(small, 1-float64(s)) * math.Pow(large, float64(s))
}

func (s scale) multiple(unit int, small, large float64) int {
	return unit * int(math.Round(s.between(small, large)/float64(unit)))
}

// automatic chooses settings from the table's shape. Validation then decides how many of the steps are taken.
// For the same work, a small network that sees more rows does better than a large one.
func automatic(data encoded.Data, options method.Options) settings {
	rows, columns := data.Cells.Len(), len(data.Columns)
	byRows := scaleOf(rows, smallRows, largeRows)
	between, multiple := byRows.between, byRows.multiple
	smallSteps, smallWidth, smallRate, smallDecay := 1000.0, 64.0, 0.005, 0.5
	if columns <= 6 {
		smallWidth = 32
	}
	if options.EstimatesOnly() && columns > wideColumns { // each row then has many cells to learn from, so its gradient is steadier
		smallSteps, smallRate = 700, 0.012
	}
	if options.Replicated { // shrinkage lowers a fill's error, but biases an analysis
		smallRate, smallDecay = 0.01, 0.02
	}
	s := settings{
		Plan: train.Plan{
			Steps: multiple(100, smallSteps, 3400), Batch: multiple(32, 128, 512),
			Rate: float32(between(smallRate, 0.004)), Decay: float32(between(smallDecay, 0.05)), Muon: true,
		},
		Width: multiple(32, smallWidth, 96), Blocks: multiple(1, 2, 3),
		Bins: multiple(1, 8, 64), Components: multiple(1, 4, 16), Atoms: 32, Echoes: 8, Levels: 128,
		Noised: 0.1, Passes: 48,
	}
	if rows >= 100_000 {
		s.Steps = 5000
	}
	if data.Predicted() > 100 {
		s.Width, s.Batch = 2*s.Width, min(s.Batch, 256)
		s.Bins, s.Components, s.Atoms, s.Levels = 8, 4, 4, 16
	}
	switch options.Sampler {
	case "zero-start":
		s.Noised = noisedForFlows
	case "edm", "dmr":
		s.Noised = noisedForDraws
	case "median", "mean", "draw":
		s.Noised = 0
	}
	if options.EstimatesOnly() { // but a small table overfits unless it hides much
		s.leastReach = between(1, 0.4)
	}
	perColumn := 1 / float64(max(data.Predicted(), 1))
	switch options.Effort {
	case method.Fast:
		s.Steps, s.Warm, s.Batch = multiple(50, 400, 700), 30, min(s.Batch, multiple(32, 64, 512))
		s.Rate *= float32(between(1, 3))
	case method.Best:
		s.Steps, s.Width = 6*s.Steps, s.Width*3/2
	default:
		if rows >= train.SmallTable && columns <= mostDoubledColumns {
			s.Doublings = []float64{rowLossWorthDoubling * perColumn}
		}
	}
	s.Hidden = 2 * s.Width
	if options.Effort == method.Fast && options.EstimatesOnly() {
		s.shrinkForEstimates(rows, columns)
	}
	return s
}

// shrinkForEstimates suits a quick fit that only fills, since a median needs little of a distribution's detail.
// A few hundred small steps learn the medians of most tables, and those with more to learn double them.
func (s *settings) shrinkForEstimates(rows, columns int) {
	s.Steps, s.Bins, s.Components = min(s.Steps, 550), min(s.Bins, 32), min(s.Components, 4)
	if rows <= smallRows || columns > mostDoubledColumns {
		return
	}
	byCells := scaleOf(rows*columns, smallCells, largeCells)
	s.Width = max(byCells.multiple(16, 48, 96), 16*(columns/8))
	s.Hidden, s.Blocks = s.Width, byCells.multiple(1, 1, 4)
	s.Steps, s.Batch, s.Rate = 400, byCells.multiple(32, 128, 384), float32(byCells.between(0.02, 0.01))
	s.blur = 0.2
	perCell := 1 / math.Sqrt(float64(columns)) // the loss is about a cell's own, times this
	s.Doublings = []float64{0.009 * perCell, 0.011 * perCell, 0.022 * perCell}
}

func (s settings) check() error {
	return cmp.Or(s.Check(),
		method.Within("width", s.Width, 2, 4096),
		method.Within("hidden", s.Hidden, 1, 8192),
		method.Within("blocks", s.Blocks, 1, 32),
		method.Within("bins", s.Bins, 2, 1024),
		method.Within("components", s.Components, 1, 256),
		method.Within("atoms", s.Atoms, 0, 256),
		method.Within("echoes", s.Echoes, 0, mostEchoes),
		method.Within("levels", s.Levels, 0, 1024),
		method.Within("noised", s.Noised, 0, 1),
		method.Within("sharing", s.Sharing, 0, 100),
		method.Within("passes", s.Passes, 1, 4096))
}
