package cellwise

import (
	"cmp"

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
}

// noisedForFlows is the share of noised rows in a fit that is told of a sampler that denoises.
const noisedForFlows = 0.5

// automatic chooses settings from the table's shape. Validation then decides how many of the steps are taken.
// For the same work, a small network that sees more rows does better than a large one.
func automatic(data encoded.Data, options method.Options) settings {
	s := settings{
		Plan:  train.Plan{Steps: 3400, Batch: 512, Rate: 0.004, Decay: 0.05, Muon: true},
		Width: 96, Blocks: 3,
		Bins: 64, Components: 16, Atoms: 32, Echoes: 8, Levels: 128,
		Noised: 0.1, Passes: 48,
	}
	rows, columns := data.Cells.Len(), len(data.Columns)
	switch {
	case rows < 2500:
		s.Width, s.Blocks, s.Bins, s.Components = 64, 2, 8, 4
		s.Steps, s.Batch, s.Rate, s.Decay = 1000, 128, 0.005, 0.5
		if columns <= 6 {
			s.Width = 32
		}
		if options.Replicated { // shrinkage lowers a fill's error, but biases an analysis
			s.Rate, s.Decay = 0.01, 0.02
			if rows < 1000 {
				s.Bins, s.Components = 2, 2
			}
		}
	case rows < 8000:
		s.Bins, s.Steps, s.Decay = 32, 3000, 0.1
	case rows >= 100_000:
		s.Steps = 5000
	}
	if columns > 100 {
		s.Width, s.Batch = 2*s.Width, min(s.Batch, 256)
		s.Bins, s.Components, s.Atoms, s.Levels = 8, 4, 4, 16
	}
	switch options.Sampler {
	case "zero-start", "edm", "dmr":
		s.Noised = noisedForFlows
	case "median", "mean", "draw":
		s.Noised = 0
	}
	switch options.Effort {
	case method.Fast:
		s.Steps, s.Batch = 2*s.Steps/5, s.Batch/2
	case method.Best:
		s.Steps, s.Width = 6*s.Steps, s.Width*3/2
	}
	s.Hidden = 2 * s.Width
	return s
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
		method.Within("passes", s.Passes, 1, 4096))
}
