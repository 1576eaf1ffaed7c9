package excel

import (
	"math"

	"github.com/impugen/impugen/internal/schema/numeral"
)

// elapsed spells seconds as 39:16:00, whatever the format shows of them.
var elapsed = numeral.Style{
	Spelling:  numeral.Spelling{Mark: ".", Width: 2, Colons: 2},
	Precision: numeral.Precision{Places: 3, Digits: excelDigits},
}

func spellDuration(days float64) string { return elapsed.Format(math.Round(days*dayMillis) / 1000) }

func parseDuration(cell string) (days float64, ok bool) {
	seconds, ok := elapsed.Parse(cell)
	return seconds * 1000 / dayMillis, ok
}
