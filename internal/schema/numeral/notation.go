package numeral

import (
	"strconv"
	"strings"
)

// Notation is a way to write numbers other than in digits, such as 1h 20m for 80.
// Its functions see no sign, and Format gets numbers that are already rounded.
type Notation struct {
	// Unit is what the numbers count, such as "minutes".
	Unit   string
	Parse  func(cell string) (float64, bool)
	Format func(x float64) string
}

// Notations has them by the name that a Spelling stores. Only the start of a program may add one.
var Notations = map[string]*Notation{}

// toDigits respells a cell in base 10, or gives "" if it lacks the spelling's colons or notation.
func (s *Spelling) toDigits(cell string) string {
	switch {
	case s.Colons > 0:
		return s.count(cell)
	case s.Notation == "":
		return cell
	}
	size := strings.TrimPrefix(cell, "-")
	x, ok := Notations[s.Notation].Parse(size)
	if !ok {
		return ""
	}
	return strings.TrimSuffix(cell, size) + strconv.FormatFloat(x, 'f', -1, 64)
}

func (n *Notation) spell(negative bool, plain []byte) string {
	x, _ := parseFloat(string(plain))
	if negative && x != 0 {
		return "-" + n.Format(x)
	}
	return n.Format(x)
}
