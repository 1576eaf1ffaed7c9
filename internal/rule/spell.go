package rule

import (
	"math"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/interval"
)

func (f *fitter) name(column int) string { return spellName(namesOf(f.terms), column) }

// mayName reports whether a rule's text may show a value.
func (f *fitter) mayName(column int, x float64) bool {
	if f.terms[column].Hidden.Has(x) {
		return false
	}
	if f.shared == nil {
		return true
	}
	var rows []int
	for i, own := range f.column(column) {
		if own == x {
			rows = append(rows, i)
		}
	}
	return f.shared(rows)
}

// literal writes a value of a column of levels or numbers as a statement takes it.
func (f *fitter) literal(column int, x float64) string {
	levels := f.terms[column].Levels
	if levels == nil {
		return spellNumber(x)
	}
	return strconv.Quote(strings.TrimSpace(levels[int(x)]))
}

// floatDigits is how many decimal digits survive a float's arithmetic.
const floatDigits = 15

func spellNumber(x float64) string {
	if x == 0 { // of either sign
		return "0"
	}
	format := byte('f')
	if math.Abs(x) >= 1e15 { // too long to be read as a whole number
		format = 'e'
	}
	return strconv.FormatFloat(toDigits(x, floatDigits), format, -1, 64)
}

func toDigits(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return rounded
}

// roundest returns the number with the fewest digits in an interval, and their count. A last digit of 5 comes before others.
func roundest(within interval.Interval) (x float64, digits int) {
	middle := within.Low/2 + within.High/2
	if within.Low <= 0 && within.High >= 0 {
		return 0, 0
	}
	for digits = 1; digits < floatDigits; digits++ {
		for _, x := range []float64{toDigits(middle, digits), toDigits(2*middle, digits) / 2} {
			if within.Low <= x && x <= within.High {
				return x, digits
			}
		}
	}
	return middle, digits
}
