package impugen

import (
	"cmp"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/train"
)

// settings are what --set can change, by their JSON keys.
type settings struct {
	train.Plan
	Width       int     `json:"width"`
	Hidden      int     `json:"hidden"`
	Condition   int     `json:"condition"` // the width of what modulates the blocks
	Blocks      int     `json:"blocks"`
	Raw         float64 `json:"raw"`  // the share of the raw z-score in a number's code
	Bins        int     `json:"bins"` // over a number's rank; 0 is the paper's network
	Loss        string  `json:"loss"`
	Whole       float64 `json:"whole"`        // the share of training rows that hide every cell
	SolverSteps int     `json:"solver_steps"` // of a single pass
	Draws       int     `json:"draws"`        // behind a median or a mean
}

// automatic gives the paper's size at the best effort, and below it one that a CPU samples quickly.
func automatic(data encoded.Data, effort method.Effort) settings {
	s := settings{
		Plan:  train.Plan{Steps: 4000, Batch: 512, Rate: 0.005, Decay: 0.05, Muon: true, Slack: paper.Slack},
		Width: 128, Hidden: 256, Condition: 128, Blocks: 3, Raw: paper.RawShare, Bins: paper.AutomaticBins(data),
		Loss: "hidden", Whole: 0.25, SolverSteps: 50, Draws: 10,
	}
	switch {
	case effort == method.Best:
		s.Plan = train.Plan{Steps: 4000, Batch: 4096, Rate: 0.001, Slack: paper.Slack}
		s.Width, s.Hidden, s.Condition = 1024, 1024, 320
	case data.Cells.Len() < 2000:
		s.Width, s.Hidden, s.Condition, s.Blocks, s.Batch, s.Steps = 64, 128, 64, 2, 256, 2000
	}
	// A trunk narrower than the encoded row cannot carry each coordinate's noise to the output.
	coordinates := 0
	for _, spec := range data.Columns {
		coordinates += max(spec.Levels, 1)
	}
	s.Width = max(s.Width, min((3*coordinates/2+15)/16*16, 1024))
	if effort == method.Fast {
		s.Steps /= 5
	}
	return s
}

// literal reports whether the loss is section 3.2's as written: it scores the
// very cells that it conditions on, and noises the whole row.
func (s settings) literal() bool { return s.Loss == "literal" }

func (s settings) check() error {
	if s.Loss != "hidden" && !s.literal() {
		return fault.Usagef("setting loss must be hidden or literal, not %q", s.Loss)
	}
	return cmp.Or(s.Check(),
		method.Within("width", s.Width, 2, 4096),
		method.Within("hidden", s.Hidden, 1, 8192),
		method.Within("condition", s.Condition, 1, 4096),
		method.Within("blocks", s.Blocks, 1, 32),
		method.Within("bins", s.Bins, 0, paper.MostBins),
		method.Within("whole", s.Whole, 0, 1),
		method.Within("solver_steps", s.SolverSteps, 4, 1000),
		method.Within("draws", s.Draws, 1, paper.MostDraws))
}
