package codec

import (
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// huge holds whole numbers that have more digits than a float64. A method sees
// their distance from the median, so close ones stay distinct.
type huge struct {
	Min    *big.Int `json:"min"`
	Median *big.Int `json:"median"`
	Max    *big.Int `json:"max"`
}

func fitHuge(cells []string, n *number) *huge {
	var all []*big.Int
	for _, cell := range cells {
		x, _ := n.style.Parse(trim(cell))
		if exact, ok := parseHuge(trim(cell), &n.style.Spelling); ok && n.usable(x) {
			all = append(all, exact)
		}
	}
	slices.SortFunc(all, (*big.Int).Cmp)
	return &huge{all[0], all[len(all)/2], all[len(all)-1]}
}

func parseHuge(cell string, spelling *numeral.Spelling) (*big.Int, bool) {
	digits, _ := spelling.Whole(cell)
	return new(big.Int).SetString(digits, 10)
}

func (h *huge) validate() error {
	if h != nil && (h.Min == nil || h.Median == nil || h.Max == nil || h.Min.Cmp(h.Max) > 0) {
		return errors.New("its range is impossible")
	}
	return nil
}

func (h *huge) tableType() table.Type {
	if h.Min.IsInt64() && h.Max.IsInt64() {
		return table.Integer
	}
	return table.Text
}

func (h *huge) encode(cell string, spelling *numeral.Spelling) (float64, bool) {
	exact, ok := parseHuge(cell, spelling)
	if !ok {
		return math.NaN(), false
	}
	distance, _ := exact.Sub(exact, h.Median).Float64()
	return distance, true
}

func (h *huge) decode(value float64) string {
	exact, _ := big.NewFloat(math.Round(clamp(value, -1e41, 1e41))).Int(nil)
	exact.Add(exact, h.Median)
	switch {
	case exact.Cmp(h.Min) < 0:
		exact = h.Min
	case exact.Cmp(h.Max) > 0:
		exact = h.Max
	}
	return exact.String()
}
