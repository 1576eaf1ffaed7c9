package numeral

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
)

// Format rounds a finite x to the style's precision and spells it. Rounding is
// monotone, and moves no observed value by more than its binary noise.
func (s *Style) Format(x float64) string {
	var buffer [40]byte
	size := math.Abs(x)
	if size == math.Trunc(size) && size < 1<<24 && s.Exponent == nil { // nothing to round, even in a float32
		return s.spell(x < 0, strconv.AppendInt(buffer[:0], int64(size), 10), s.MinPlaces, nil)
	}
	if s.Single && size <= math.MaxFloat32 {
		size = float64(float32(size))
	}
	places := s.Places
	if size != 0 {
		places = min(places, s.Digits-1-magnitude(size))
	}
	e := s.Exponent
	if e != nil && (size < e.Below && size != 0 || size >= e.Above) {
		return s.scientific(x < 0, size, places)
	}
	return s.spell(x < 0, appendRounded(buffer[:0], size, 'f', max(places, 0)), s.MinPlaces, nil)
}

// FormatExact spells x without rounding it.
func (s *Style) FormatExact(x float64) string {
	exact := Style{Spelling: s.Spelling, Precision: Precision{Places: maxPlaces, Digits: maxPlaces}}
	return exact.Format(x)
}

// FormatWhole spells a whole number given by its digits.
func (s *Spelling) FormatWhole(digits string) string {
	plain, negative := bytes.CutPrefix([]byte(digits), []byte("-"))
	return s.spell(negative, plain, s.MinPlaces, nil)
}

// magnitude is ⌊log₁₀ size⌋, without the logarithm's rounding error.
func magnitude(size float64) int {
	_, binary := math.Frexp(size)
	power := int(math.Floor(float64(binary) * (math.Ln2 / math.Ln10)))
	if size < math.Pow10(power) {
		power--
	}
	return power
}

// appendRounded writes at most that many decimals, and no digits that a float64 lacks.
func appendRounded(out []byte, size float64, format byte, places int) []byte {
	shortest := strconv.AppendFloat(out, size, format, -1, 64)
	mantissa, _, _ := bytes.Cut(shortest, []byte("e"))
	_, fraction, _ := bytes.Cut(mantissa, []byte("."))
	if len(fraction) <= places {
		return shortest
	}
	return strconv.AppendFloat(out, size, format, places, 64)
}

func (s *Style) scientific(negative bool, size float64, places int) string {
	e := s.Exponent
	if size != 0 {
		places += magnitude(size)
	}
	mantissa, power, _ := bytes.Cut(appendRounded(nil, size, 'e', max(places, 0)), []byte("e"))
	exponent := []byte("e")
	if e.Upper {
		exponent[0] = 'E'
	}
	if power[0] == '-' || e.Plus {
		exponent = append(exponent, power[0])
	}
	return s.spell(negative, mantissa, e.MinPlaces, appendPadded(exponent, bytes.TrimLeft(power[1:], "0"), max(e.Width, 1)))
}

// spell dresses the unsigned digits in plain.
func (s *Spelling) spell(negative bool, plain []byte, minPlaces int, exponent []byte) string {
	if s.Notation != "" {
		return Notations[s.Notation].spell(negative, plain)
	}
	whole, fraction, _ := bytes.Cut(plain, []byte("."))
	whole, fraction = bytes.TrimLeft(whole, "0"), bytes.TrimRight(fraction, "0")
	zero := len(whole)+len(fraction) == 0
	if zero && s.BareZero {
		minPlaces, exponent = 0, nil
	}
	prefix, suffix := s.Prefix, s.Suffix
	if s.RareUnit {
		prefix, suffix = "", ""
	}
	var buffer [48]byte
	before, between, after, closing := s.signs(negative && !zero, zero)
	out := append(append(append(buffer[:0], before...), prefix...), between...)
	if len(fraction) == 0 && minPlaces == 0 {
		out = s.appendWhole(out, whole, max(s.Width, 1))
	} else {
		out = append(append(s.appendWhole(out, whole, s.Width), s.Mark...), fraction...)
		out = appendPadded(out, nil, minPlaces-len(fraction))
	}
	return string(append(append(append(append(out, exponent...), after...), suffix...), closing...))
}

// signs returns what goes before and after the prefix, and before and after the suffix.
func (s *Spelling) signs(negative, zero bool) (before, between, after, closing string) {
	minus := cmp.Or(s.Minus, "-")
	switch {
	case !negative && s.Plus && !zero:
		before = "+"
	case !negative:
	case s.Negative == parentheses:
		before, closing = "(", ")"
	case s.Negative == trailing:
		after = minus
	case s.Negative == afterUnit:
		between = minus
	default:
		before = minus
	}
	return before, between, after, closing
}

func (s *Spelling) appendWhole(out, whole []byte, width int) []byte {
	if s.Colons > 0 {
		return s.appendDuration(out, whole, width)
	}
	if s.Group == "" || len(whole) <= 3 {
		return appendPadded(out, whole, width)
	}
	for i, digit := range whole {
		out = append(out, digit)
		left := len(whole) - 1 - i
		if left >= 3 && (s.Indian && left%2 == 1 || !s.Indian && left%3 == 0) {
			out = append(out, s.Group...)
		}
	}
	return out
}

func appendPadded(out, digits []byte, width int) []byte {
	for range width - len(digits) {
		out = append(out, '0')
	}
	return append(out, digits...)
}
