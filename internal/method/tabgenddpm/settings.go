package tabgenddpm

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
	Denoiser  string  `json:"denoiser"`
	Width     int     `json:"width"`  // of a cell's embedding
	Hidden    int     `json:"hidden"` // units in a feed-forward block
	Heads     int     `json:"heads"`
	Encoders  int     `json:"encoders"`
	Decoders  int     `json:"decoders"`
	MLPWidth  int     `json:"mlp_width"`
	MLPLayers int     `json:"mlp_layers"`
	Raw       float64 `json:"raw"`   // the share of the raw z-score in a number's code
	Bins      int     `json:"bins"`  // over a number's rank; 0 is the paper's network
	Masks     bool    `json:"masks"` // dynamic masks: the paper's variant II, or else I
	Label     string  `json:"label"` // the name of a column that conditions every draw of the others
	Whole     float64 `json:"whole"` // the share of training rows that hide every cell
	Timesteps int     `json:"timesteps"`
	Draws     int     `json:"draws"` // behind a median or a mean
}

// automatic chooses settings from the table's shape. A step's cost follows its
// count of cells, so a wide table has fewer rows in a batch.
func automatic(data encoded.Data, effort method.Effort) settings {
	s := settings{
		Plan:     train.Plan{Steps: 3000, Batch: min(max(4096/data.Cells.Width, 16), 256), Rate: 0.005, Decay: 0.05, Muon: true, Slack: paper.Slack},
		Denoiser: "transformer", Width: 64, Hidden: 128, Heads: 4, Encoders: 2, Decoders: 2,
		MLPWidth: 256, MLPLayers: 4, Raw: paper.RawShare, Bins: paper.AutomaticBins(data),
		Masks: true, Whole: 0.25, Timesteps: 50, Draws: 15,
	}
	if data.Cells.Len() < 2000 {
		s.Width, s.Hidden, s.Heads, s.Encoders, s.MLPWidth, s.Batch, s.Steps = 32, 64, 2, 1, 128, min(s.Batch, 128), 1500
	}
	switch effort {
	case method.Fast:
		s.Steps, s.Timesteps, s.Draws = s.Steps/5, 25, 7
	case method.Best:
		s.Steps, s.Timesteps, s.Draws, s.Decoders = s.Steps*10, 100, 51, 3
	}
	return s
}

func (s settings) check() error {
	if s.Denoiser != "transformer" && s.Denoiser != "mlp" {
		return fault.Usagef("setting denoiser must be transformer or mlp, not %q", s.Denoiser)
	}
	if s.Heads < 1 || s.Width%s.Heads != 0 {
		return fault.Usagef("setting heads must divide the width, %d, and %d does not", s.Width, s.Heads)
	}
	return cmp.Or(s.Check(),
		method.Within("width", s.Width, 2, 1024),
		method.Within("hidden", s.Hidden, 1, 4096),
		method.Within("encoders", s.Encoders, 0, 32),
		method.Within("decoders", s.Decoders, 1, 32),
		method.Within("mlp_width", s.MLPWidth, 1, 4096),
		method.Within("mlp_layers", s.MLPLayers, 1, 32),
		method.Within("bins", s.Bins, 0, paper.MostBins),
		method.Within("whole", s.Whole, 0, 1),
		method.Within("timesteps", s.Timesteps, 2, 4000),
		method.Within("draws", s.Draws, 1, paper.MostDraws))
}
