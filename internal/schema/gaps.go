package schema

import (
	"math"
	"regexp"
	"slices"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/schema/numeral"
)

// Gaps recognises the gaps of one column.
type Gaps struct {
	tokens   []string
	numbers  []float64
	spelling *numeral.Spelling
}

// NewGaps returns the test for blanks and tokens. In a column of numbers, a
// token that is a number matches by value: -200 matches -200,0.
func NewGaps(tokens []string, style *numeral.Style) Gaps {
	g := Gaps{tokens: tokens}
	if style == nil || !style.InDigits() {
		return g
	}
	g.spelling = &style.Spelling
	for _, token := range tokens {
		x, ok := g.spelling.Parse(token)
		if !ok {
			x, ok = numeral.Plain.Parse(token)
		}
		if ok {
			g.numbers = append(g.numbers, x)
		}
	}
	return g
}

// Has reports whether a trimmed cell is a gap.
func (g *Gaps) Has(cell string) bool {
	if cell == "" || slices.Contains(g.tokens, cell) {
		return true
	}
	if len(g.numbers) == 0 {
		return false
	}
	x, ok := g.spelling.Parse(cell)
	return ok && slices.Contains(g.numbers, x)
}

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// hintSentinels points out a repeated extreme that lies apart from the other
// values, as -200 and 999 do when they stand for "not measured".
func (in *inference) hintSentinels(values []float64) {
	if len(values) < 6 {
		return
	}
	low, high := slices.Min(values), slices.Max(values)
	nextLow, nextHigh, lows, highs := high, low, 0, 0
	for i, x := range values {
		switch x {
		case low:
			lows += in.present.counts[i]
		case high:
			highs += in.present.counts[i]
		default:
			nextLow, nextHigh = min(nextLow, x), max(nextHigh, x)
		}
	}
	lowApart := nextLow-low > nextHigh-nextLow || nextLow >= 0 && len(values) > 30
	if low < 0 && lowApart && (low == -1 || isNines(-low) || math.Mod(low, 100) == 0) && lows > 1 {
		in.hintSentinel(low)
	}
	if isNines(high) && high > 1.5*nextHigh && highs > 1 {
		in.hintSentinel(high)
	}
}

func (in *inference) hintSentinel(x float64) {
	text := plainNumber(x)
	in.note(text+" repeats far from the other values; it is kept as a number", "if it marks a gap, pass %v", fault.NA.With(text))
}

var nines = regexp.MustCompile(`^(9|9[9.]*[789]|7777*|8888*)$`)

// isNines matches 9, 99.9, 998, 7777 and the like.
func isNines(x float64) bool { return (x == 9 || x > 90) && nines.MatchString(plainNumber(x)) }
