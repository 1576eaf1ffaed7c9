// Package overlap finds where a column's gaps do not overlap with its observed cells: the values of
// another column beside which it was never observed. A fill there is an extrapolation.
package overlap

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
)

// A Region is some of the encoded values of one column, which is the table's column By.
type Region struct {
	By int `json:"by"`
	// It holds what is under Below or over Above, if those are set, and the listed Values.
	Below  *float64  `json:"below,omitempty"`
	Above  *float64  `json:"above,omitempty"`
	Values []float64 `json:"values,omitempty"`
	// Rows counts the sample's rows in it.
	Rows int `json:"rows"`
}

// Has compares at the column's precision. NaN is in no region.
func (r *Region) Has(column encoded.Column, x float64) bool {
	return r.Below != nil && column.Round(x) < column.Round(*r.Below) ||
		r.Above != nil && column.Round(x) > column.Round(*r.Above) ||
		slices.Contains(r.Values, x)
}

// falseAlarms bounds the share of tables with gaps purely at random in which any region is found.
const falseAlarms = 0.001

// beyondChance is the fewest rows that, if all are gaps, have a chance under exp(logLevel).
// With g gaps among n rows, the chance that k given rows are all gaps is
//
//	C(g, k) / C(n, k) ≤ min((g/n)ᵏ, (1 − k/n)ⁿ⁻ᵍ)
func beyondChance(gaps, rows int, logLevel float64) float64 {
	if gaps == rows {
		return math.Inf(1)
	}
	g, n := float64(gaps), float64(rows)
	return min(logLevel/math.Log(g/n), -n*math.Expm1(logLevel/(n-g)))
}
