package codec

import (
	"errors"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema/numeral"
)

// limits are the cells such as <0.5 among a column's numbers. A method sees each
// as the first value past its limit, so it keeps its rank and its ties to other columns.
type limits struct {
	// Low and High are the extremes of the measured values.
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Cells []limit `json:"cells"`
}

type limit struct {
	Cell  string  `json:"cell"`
	Value float64 `json:"value"`
	// Share is this cell's part of all those that have the value.
	Share float64 `json:"share"`
}

// maxLimits bounds a model where every sample has its own limit.
const maxLimits = 256

// read returns the value of a trimmed cell, which for a limit is the one that stands in for it:
//
//	>b is (⌊b/step⌋ + 1) · step, and <b is (⌈b/step⌉ − 1) · step
func (n *number) read(cell string) (float64, bool) {
	r, ok := n.style.Read(cell)
	if !ok || r.Side == 0 {
		return r.Value, ok
	}
	side, bound := float64(r.Side), r.Value
	if math.IsNaN(bound) {
		low, high := n.measuredRange()
		bound = map[int]float64{-1: low, 1: high}[r.Side]
	}
	switch {
	case r.Inclusive:
		return bound, true
	case n.Step == 0:
		return bound + side*n.resolution(bound), true
	}
	const slack = 1e-6 // of a step, whose multiples are not quite the decimals that they stand for
	return roundTo(side*(math.Floor(side*bound/n.Step+slack)+1)*n.Step, n.style.Places), true
}

// resolution is the least distance from x that tells another value apart.
func (n *number) resolution(x float64) float64 {
	if n.Step > 0 {
		return n.Step
	}
	return max(1e-5*math.Abs(x), math.SmallestNonzeroFloat32)
}

func (n *number) measuredRange() (low, high float64) {
	if n.Limits == nil {
		return n.Min, n.Max
	}
	return n.Limits.Low, n.Limits.High
}

// fitLimits widens the range of the sorted measured values to hold the limits, which are counted by cell.
func (n *number) fitLimits(counts map[string]int, measured []float64) {
	l := &limits{Low: n.Min, High: n.Max}
	ties := map[float64]int{}
	for _, cell := range byFrequency(counts) {
		x, _ := n.read(cell)
		if n.usable(x) && len(l.Cells) < maxLimits {
			l.Cells = append(l.Cells, limit{Cell: cell, Value: x})
			ties[x] += counts[cell]
		}
	}
	for i, c := range l.Cells {
		l.Cells[i].Share = float64(counts[c.Cell]) / float64(ties[c.Value]+countBetween(measured, c.Value, c.Value))
		n.Min, n.Max, n.Limits = min(n.Min, c.Value), max(n.Max, c.Value), l
	}
}

func countBetween(sorted []float64, low, high float64) int {
	return sort.Search(len(sorted), func(i int) bool { return sorted[i] > high }) - sort.SearchFloat64s(sorted, low)
}

func (l *limits) validate(n *number) error {
	if l != nil && (l.Low < n.Min || l.Low > l.High || l.High > n.Max) {
		return errors.New("its limits are impossible")
	}
	return nil
}

// limitAt returns the limit that a value in range stands for. Outside the measured range that is the nearest one.
func (n *number) limitAt(x float64, choice choice) (string, bool) {
	l := n.Limits
	if l == nil {
		return "", false
	}
	nearest := clamp(x, l.Low, l.High)
	for _, c := range l.Cells {
		if math.Abs(c.Value-x) < math.Abs(nearest-x) {
			nearest = c.Value
		}
	}
	left := 0.5
	if choice.draw {
		left = random.Uniform(choice.key)
	}
	for _, c := range l.Cells {
		if math.Abs(c.Value-nearest) > n.resolution(nearest)/2 {
			continue
		}
		left -= c.Share
		if left <= 0 {
			return c.Cell, true
		}
	}
	return "", false
}

// respelled returns the limits with their numbers in another style.
func (l *limits) respelled(from, to *numeral.Style) *limits {
	if l == nil {
		return nil
	}
	other := &limits{l.Low, l.High, slices.Clone(l.Cells)}
	for i, c := range l.Cells {
		r, _ := from.Read(c.Cell)
		if r.Number != "" {
			other.Cells[i].Cell = strings.Replace(c.Cell, r.Number, to.FormatExact(r.Value), 1)
		}
	}
	return other
}

// flag is a mark such as the " e" of "70.0 e". Some go with a range of values, as H does with high ones.
type flag struct {
	Text string  `json:"text"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Share is the flag's part of the measured cells from Low to High.
	Share float64 `json:"share"`
}

// fitFlags keeps the flags that recur, given the values that have each and all the sorted values.
func fitFlags(flagged map[string][]float64, measured []float64) (flags []flag) {
	counts := map[string]int{}
	for text, values := range flagged {
		counts[text] = len(values)
	}
	for _, text := range byFrequency(counts) {
		if counts[text] >= minRecurrence && len(flags) < maxLimits {
			low, high := slices.Min(flagged[text]), slices.Max(flagged[text])
			flags = append(flags, flag{text, low, high, float64(counts[text]) / float64(countBetween(measured, low, high))})
		}
	}
	return flags
}

// generateCell spells the value of a generated row. Only such a cell gets a flag: on a fill it would claim an origin.
func generateCell(c coder, value float64, choice choice) string {
	cell := c.decode(value, choice)
	n, isNumber := c.(*number)
	if !isNumber || n.Flags == nil {
		return cell
	}
	r, _ := n.style.Read(cell)
	left := random.Uniform(random.Key(choice.key, 1))
	for _, f := range n.Flags {
		if r.Side != 0 || r.Value < f.Low || r.Value > f.High {
			continue
		}
		left -= f.Share
		if left <= 0 {
			return cell + f.Text
		}
	}
	return cell
}
