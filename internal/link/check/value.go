package check

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/impugen/impugen/table"
)

type kind int

// A moment counts seconds from 1970, and a duration seconds. Both are spelled as text until they meet arithmetic or each other.
const (
	nothing kind = iota
	integer
	real
	text
	moment
	duration
)

type value struct {
	kind   kind
	number float64
	text   string
}

var null value

func textOf(s string) value { return value{kind: text, text: s} }

func integerOf(n int) value { return value{kind: integer, number: float64(n)} }

func truthOf(holds bool) value {
	if holds {
		return integerOf(1)
	}
	return integerOf(0)
}

// parseNumber leaves as text what is no number.
func parseNumber(s string) value {
	x, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	switch {
	case err != nil:
		return textOf(s)
	case strings.ContainsAny(s, ".eE"):
		return value{real, x, s}
	}
	return value{integer, x, s}
}

const day = 24 * 60 * 60

var (
	momentPattern = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(Z|[-+]\d\d)?(:\d\d)?)?$`)
	lengthPattern = regexp.MustCompile(`^(?:(\d+) years? ?)?(?:(\d+) mons? ?)?(?:(\d+) days? ?)?(?:(\d+):(\d\d):([\d.]+))?$`)
)

// asMoment leaves as it is what is no date.
func (v value) asMoment() value {
	if v.kind != text || len(v.text) < len(time.DateOnly) || v.text[4] != '-' {
		return v
	}
	parts := momentPattern.FindStringSubmatch(v.text)
	if parts == nil {
		return v
	}
	zone := "Z"
	if len(parts[4]) > 1 {
		zone = parts[4] + cmp.Or(parts[5], ":00")
	}
	t, err := time.Parse(time.RFC3339Nano, parts[1]+"T"+cmp.Or(parts[2], "00:00")+cmp.Or(parts[3], ":00")+zone)
	if err != nil {
		return v
	}
	return value{moment, float64(t.UnixMicro()) / 1e6, v.text}
}

// parseDuration reads an interval as PostgreSQL prints one. It takes a year and a month at their mean lengths.
func parseDuration(s string) value {
	parts := lengthPattern.FindStringSubmatch(s)
	if parts == nil {
		return null
	}
	length := value{kind: duration}
	for k, unit := range []float64{365.25 * day, 30.4375 * day, day, 3600, 60, 1} {
		length.number += unit * parseNumber(parts[k+1]).number
	}
	return length
}

// quantity reads text as a date or a number, if it is one.
func (v value) quantity() value {
	v = v.asMoment()
	if v.kind == text {
		return parseNumber(v.text)
	}
	return v
}

func (v value) String() string {
	if v.text != "" || v.kind == text {
		return v.text
	}
	return strconv.FormatFloat(v.number, 'f', -1, 64)
}

func (v value) isTrue() bool  { return v.kind != nothing && v.quantity().number != 0 }
func (v value) isFalse() bool { return v.kind != nothing && !v.isTrue() }

// compare orders two values that are not null. A number comes before any text, as in SQLite.
func compare(a, b value) int {
	x, y := a.asMoment(), b.asMoment()
	if a.kind != text || b.kind != text {
		x, y = a.quantity(), b.quantity()
	}
	switch {
	case x.kind != text && y.kind != text:
		return cmp.Compare(x.number, y.number)
	case a.kind == text && b.kind == text:
		return strings.Compare(a.text, b.text)
	case x.kind == text:
		return 1
	}
	return -1
}

// calculate does arithmetic. Dates count in days beside a plain number, and whole numbers divide to a whole number.
func calculate(operator byte, a, b value) value {
	a, b = a.quantity(), b.quantity()
	result := value{kind: max(a.kind, b.kind)}
	if a.kind == moment && b.kind <= real {
		b.number *= day
	}
	switch operator {
	case '+':
		result.number = a.number + b.number
	case '-':
		result.number = a.number - b.number
	case '*':
		result.number = a.number * b.number
	case '/':
		result.number = a.number / b.number
	case '%':
		result.number = math.Mod(a.number, b.number)
	}
	switch {
	case math.IsNaN(result.number) || math.IsInf(result.number, 0) || result.kind == text:
		return null
	case result.kind == integer:
		result.number = math.Trunc(result.number)
	case a.kind == moment && b.kind == moment && len(a.text) == len(time.DateOnly):
		return integerOf(int(result.number / day))
	case a.kind == moment && b.kind == moment:
		result.kind = duration
	case a.kind == moment:
		result.kind = moment
	case result.kind == real: // decimals are exact, so 0.1 + 0.2 is 0.3
		result.number, _ = strconv.ParseFloat(strconv.FormatFloat(result.number, 'g', 15, 64), 64)
	}
	return result
}

// cellValue reads a cell. A blank is the empty string only where it cannot be a null.
func cellValue(c *Column, cell string) value {
	switch {
	case cell == "" && (!c.NotNull || c.Type != table.Text):
		return null
	case c.Type == table.Boolean && (cell == "true" || cell == "false"):
		return truthOf(cell == "true")
	case c.Type == table.Integer || c.Type == table.Boolean:
		return parseNumber(cell)
	case c.Type == table.Float || c.Type == table.Decimal:
		v := parseNumber(cell)
		v.kind = max(v.kind, real)
		return v
	}
	return textOf(cell)
}

func (n *node) evaluate(row []string) value {
	switch {
	case n.read != nil:
		return cellValue(n.read, row[n.column])
	case n.call == nil:
		return n.constant
	}
	args := make([]value, len(n.args))
	for k, arg := range n.args {
		args[k] = arg.evaluate(row)
	}
	return n.call(args)
}

// Allows reports whether a row meets the expression as a CHECK, which a null does.
func (e *Expression) Allows(row []string) bool { return !e.root.evaluate(row).isFalse() }

// Selects reports whether a row meets it as a WHERE, which a null does not.
func (e *Expression) Selects(row []string) bool { return e.root.evaluate(row).isTrue() }

// Text gives its value, or "" for a null.
func (e *Expression) Text(row []string) string {
	v := e.root.evaluate(row)
	if v != null {
		return v.String()
	}
	return ""
}
