package numeral

import (
	"strconv"
	"strings"
)

// Digits takes a number apart, so that its size is 0.digits × 10^power. Zero has no digits.
func Digits(number string) (digits string, power int) {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(strings.TrimLeft(number, "+-")), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	power, _ = strconv.Atoi(exponent)
	digits = strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return "", 0
	}
	return strings.TrimRight(digits, "0"), power + len(digits) - len(fraction)
}

// floatDigits is how many significant digits a float64 keeps of any decimal.
const floatDigits = 15

// FloatRounds reports whether a cell is a plain number that a float of so many bits would give back as another,
// both in its shortest spelling and with as many digits as the cell has.
func FloatRounds(cell string, bits int) bool {
	if bits == 64 && len(cell) <= floatDigits && isBare(cell) {
		return false
	}
	x, err := strconv.ParseFloat(cell, bits)
	if err != nil || !strings.ContainsAny(cell, "0123456789") {
		return false
	}
	digits, power := Digits(cell)
	for _, places := range []int{-1, len(digits) - 1} {
		back, backPower := Digits(strconv.FormatFloat(x, 'e', places, bits))
		if back == digits && backPower == power {
			return false
		}
	}
	return true
}
