package cellwise

import (
	"cmp"
	"slices"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/train"
)

// settings are what --set can change, by their JSON keys.
type settings struct {
	train.Plan
	Width      int     `json:"width"`
	Hidden     int     `json:"hidden"`
	Blocks     int     `json:"blocks"`
	Dropout    float32 `json:"dropout"`
	Bins       int     `json:"bins"`       // over a visible number's rank
	Components int     `json:"components"` // Gaussians in a number's head
	Atoms      int     `json:"atoms"`      // the most for a number
	Echoes     int     `json:"echoes"`     // the most for a number
	Levels     int     `json:"levels"`     // a number with no more values than this is a set of levels
	Noised     float64 `json:"noised"`     // the share of training rows at finite σ
	Passes     int     `json:"passes"`     // the most that reveal takes
	Solver     string  `json:"solver"`     // for edm and dmr
}

// automatic chooses settings from the table's shape.
func automatic(specs []method.Column, cells method.Cells, options method.Options) settings {
	s := settings{
		Plan:  train.Plan{Steps: 4000, Batch: 256, Rate: 0.005, Decay: 0.05, Muon: true},
		Width: 128, Hidden: 256, Blocks: 3,
		Bins: 48, Components: 16, Atoms: 32, Echoes: 8, Levels: 128,
		Noised: 0.1, Passes: 48, Solver: "dpm",
	}
	if cells.Len() < 2000 {
		s.Width, s.Hidden, s.Blocks, s.Batch, s.Steps, s.Bins, s.Components = 64, 128, 2, 128, 1000, 8, 4
	}
	if len(specs) > 100 {
		s.Bins, s.Components, s.Atoms, s.Levels = 8, 4, 4, 16
	}
	if slices.Contains([]string{"zero-start", "edm", "dmr"}, options.Sampler) {
		s.Noised = 0.5
	}
	switch options.Effort {
	case method.Fast:
		s.Steps /= 5
	case method.Best:
		s.Steps *= 10
	}
	return s
}

func (s settings) check() error {
	if s.Solver != "dpm" && s.Solver != "heun" {
		return fault.Usagef("setting solver must be dpm or heun, not %q", s.Solver)
	}
	return cmp.Or(s.Check(),
		method.Within("width", s.Width, 2, 4096),
		method.Within("hidden", s.Hidden, 1, 8192),
		method.Within("blocks", s.Blocks, 1, 32),
		method.Within("dropout", s.Dropout, 0, 0.9),
		method.Within("bins", s.Bins, 2, 1024),
		method.Within("components", s.Components, 1, 256),
		method.Within("atoms", s.Atoms, 0, 256),
		method.Within("echoes", s.Echoes, 0, 64),
		method.Within("levels", s.Levels, 0, 1024),
		method.Within("noised", s.Noised, 0, 1),
		method.Within("passes", s.Passes, 1, 4096))
}
