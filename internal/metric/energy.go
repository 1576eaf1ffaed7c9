package metric

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/boost"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/energy"
)

// energyLevels bounds the width of a one-hot row.
const energyLevels = 100

// EnergyDistance is energy.Between, with the rarest levels of a large category as one.
func (s Suite) EnergyDistance(real, other encoded.Cells) float64 {
	columns := slices.Clone(s.Columns)
	real.Values, other.Values = slices.Clone(real.Values), slices.Clone(other.Values)
	for j, column := range s.Columns {
		if column.Levels <= energyLevels {
			continue
		}
		var bin func(float64) int
		bin, columns[j].Levels = boost.LevelBins(real.Known(j), column.Levels, energyLevels)
		for _, values := range [][]float64{real.Values, other.Values} {
			for i := j; i < len(values); i += len(columns) {
				if !math.IsNaN(values[i]) {
					values[i] = float64(bin(values[i]))
				}
			}
		}
	}
	return energy.Between(columns, real, other)
}
