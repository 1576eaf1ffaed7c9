package cellwise

import (
	"math"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
)

// sampler is what all samplers share: a pass over the rows that have cells to fill.
type sampler struct {
	*network
	device *kernel.Device
	pass   pass
	head   head

	// By row of the pass:
	values  [][]float64 // the caller's cells
	gaps    [][]int32   // the columns to fill
	streams []*random.Stream
}

func newSampler(n *network) sampler {
	return sampler{network: n, device: kernel.NewDevice(1), pass: pass{tapes: make([]nn.GatedTape, 1)}}
}

// load puts the rows that have gaps to fill in the pass, at σ = ∞.
func (s *sampler) load(cells encoded.Cells, wanted []bool, keys []uint64) {
	s.pass.resize(s.network, cells.Len())
	s.values, s.gaps = s.values[:0], nn.Resized(s.gaps, cells.Len())
	for i := range cells.Len() {
		values, next := cells.Row(i), len(s.values)
		gaps := s.gaps[next][:0]
		for j, x := range values {
			if wanted[i*cells.Width+j] && math.IsNaN(x) {
				gaps = append(gaps, int32(j))
			}
		}
		if len(gaps) == 0 {
			continue
		}
		s.values, s.gaps[next] = append(s.values, values), gaps
		if next == len(s.streams) {
			s.streams = append(s.streams, random.New(0))
		}
		s.streams[next].Reset(keys[i])
		s.show(&s.pass.rows[next], values)
	}
	s.gaps = s.gaps[:len(s.values)]
	s.pass.resize(s.network, len(s.values))
}

func (s *sampler) show(r *row, values []float64) {
	r.sigma = infinite
	for j, x := range values {
		r.cells[j], r.states[j] = s.columns[j].encode(x), visible
		if math.IsNaN(x) {
			r.states[j] = unknown
		}
	}
	s.guess(r)
}

// askForGaps makes every gap a case.
func (s *sampler) askForGaps() {
	s.pass.clearCases()
	for i, gaps := range s.gaps {
		for _, j := range gaps {
			s.pass.cases[j] = append(s.pass.cases[j], int32(i))
		}
	}
}

// run takes the rows as they stand through the trunk.
func (s *sampler) run() {
	for i := range s.pass.rows {
		s.pass.read(s.network, i)
	}
	s.forward(s.device, &s.pass)
}

// eachHead yields the columns that have cases, with the head set to each in turn.
func (s *sampler) eachHead(yield func(j int) bool) {
	for j, cases := range s.pass.cases {
		if len(cases) == 0 {
			continue
		}
		if s.head.predict(s.device, s.network, &s.pass, j); !yield(j) {
			return
		}
	}
}

// pointSampler fills every gap of a row from one pass.
type pointSampler struct {
	sampler
	estimate  func(*head, []float64)
	estimates []float64
}

func newPointSampler(n *network, estimate func(*head, []float64)) *pointSampler {
	return &pointSampler{sampler: newSampler(n), estimate: estimate}
}

func (s *pointSampler) Fill(cells encoded.Cells, wanted []bool, keys []uint64) {
	s.load(cells, wanted, keys)
	s.askForGaps()
	s.run()
	for j := range s.eachHead {
		s.estimates = nn.Resized(s.estimates, len(s.head.cases))
		s.estimate(&s.head, s.estimates)
		for i, row := range s.head.cases {
			s.values[row][j] = s.estimates[i]
		}
	}
}
