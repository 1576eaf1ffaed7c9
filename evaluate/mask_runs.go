package evaluate

import (
	"hash/fnv"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/unit"
)

// stretches share one draw of luck among the cells of a run, or of a row. A run goes by
// a row's group and time, so the table may be in any order. Without an order it goes down the table.
type stretches struct {
	options MaskOptions
	groups  *unit.Layout // may be nil
	terms   []codec.Term
	clock   *unit.Clock
}

func (m *masker) newStretches() stretches {
	s := stretches{options: m.options, groups: m.groups, terms: m.layout.binding.Terms()}
	if m.groups != nil {
		s.clock = m.groups.Clock(s.terms)
	}
	return s
}

// isStructure reports whether a column says where a run lies, and so must stay.
func (m *masker) isStructure(j int) bool {
	return m.groups != nil && (m.options.Runs > 0 || m.options.WholeRows) && slices.Contains(slices.Concat(m.groups.Group, m.groups.Order), j)
}

// luck returns a function from a column to a uniform number, for the row of this number.
func (s stretches) luck(row []string, number int) func(j int) float64 {
	key, place := random.Key(s.options.Seed, maskStream, uint64(number)), float64(number)
	if s.options.Runs > 1 {
		name := fnv.New64a()
		if s.clock != nil && !math.IsNaN(s.clock.Read(row)) {
			group, _ := s.groups.Key(s.terms, row)
			name.Write([]byte(group))
			place = math.Round((s.clock.Read(row) - s.groups.First) / s.groups.Step)
		}
		key = random.Key(s.options.Seed, maskStream, name.Sum64())
	}
	return func(j int) float64 {
		if s.options.WholeRows {
			j = 0
		}
		own, length := random.Key(key, uint64(j)), uint64(s.options.Runs)
		if length > 1 {
			own = random.Key(own, math.Float64bits(math.Floor((place+float64(own%length))/float64(length))))
		}
		return random.Uniform(own)
	}
}
