package schema

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// Learnable reports whether a model can use x. Infinity cannot be ranked or
// averaged, nor can the numbers near 1e308 that programs write in its place.
func Learnable(x float64) bool { return math.Abs(x) < 1e300 }

func plainNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

var markNames = map[string]string{".": "point", ",": "comma"}

// decimalMark settles what 1,234 means: by the column's other cells, then the
// table's other columns, then the delimiter. It says when that was a guess.
func (p *profile) decimalMark(e *evidence) (mark string, guessed bool) {
	own := p.marks
	switch {
	case p.source.Type != table.Text || own.Point > own.Comma:
		return ".", false
	case own.Comma > own.Point:
		return ",", false
	}
	comma := strings.Contains(own.Either, ",")
	switch {
	case own.Grouped && !comma, !own.Grouped && e.marks[","] > e.marks["."]:
		mark = ","
	case !own.Grouped && e.marks[","] == e.marks["."] && e.semicolons && (comma || own.Either == ""):
		mark = ","
	default:
		mark = "."
	}
	return mark, own.Either != "" && (comma || mark == "," || e.semicolons && e.marks["."] == 0)
}

// readNumbers learns the column's style, and returns the cells that it cannot read.
func (in *inference) readNumbers() tally {
	mark, _ := in.decimalMark(in.table)
	mark = cmp.Or(in.declared.Decimal, mark)
	for before := -1; before != in.Distinct; { // again, if a gap such as -200,0 took part
		before = in.Distinct
		if definitions[in.declared.Kind].notation != nil {
			in.Style = new(numeral.LearnAs(in.present.cells, numeral.Spelling{Mark: ".", Notation: string(in.declared.Kind)}))
		} else {
			in.Style = new(numeral.Learn(in.present.cells, mark))
		}
		in.dropGaps()
	}
	return unparsedBy(in.present, in.Style.Read)
}

// unparsedBy returns the cells that parse rejects.
func unparsedBy[T any](cells tally, parse func(string) (T, bool)) tally {
	rejected, _ := cells.split(func(cell string) bool {
		_, ok := parse(cell)
		return !ok
	})
	return rejected
}

func (in *inference) forgetStyle() {
	in.Style = nil
	in.dropGaps()
}

// keepStyle lets levels and identifiers that are bare numbers be known as such in other files.
func (in *inference) keepStyle() {
	unparsed := in.readNumbers()
	cells := in.present.cells
	spelled := slices.ContainsFunc(cells, hasLeadingZero) || in.Type == table.Text && (haveTellingZeros(cells) || areTickLists(cells))
	if unparsed.total > 0 || spelled || in.Style.Unit() != "" || in.Style.NeedsText() || in.Distinct == 0 {
		in.forgetStyle()
	}
}

func hasLeadingZero(cell string) bool { return len(cell) > 1 && cell[0] == '0' && isDigits(cell) }

func guessNumber(in *inference) (bool, error) {
	if !in.measured && !slices.ContainsFunc(in.present.cells, hasDigit) {
		return false, nil
	}
	if in.guessNumberLike() {
		return true, nil
	}
	unparsed := in.setAsideTokens(in.readNumbers())
	values := in.values()
	switch {
	case in.Distinct == 0:
		in.forgetStyle()
		in.is(Empty, "no values")
	case len(values) == 0, in.spellsLabels(), unparsed.total > 0 && (in.namesCodes() || !in.areTypos(unparsed)):
		in.forgetStyle()
		return false, nil
	case unparsed.total > 0:
		return false, in.unparsedError(unparsed, "a "+cmp.Or(in.Style.Notation, "number"))
	case in.Style.Places > 0 || in.Style.Unit() != "" || in.Style.NeedsText() || !in.guessNumericLabel(values):
		in.is(NumberKind(in.Style), describeStyle(in.Style))
		in.noteNumbers(values)
	}
	return true, nil
}

func hasDigit(cell string) bool { return strings.ContainsAny(cell, "0123456789") }

// spellsLabels reports whether the numbers are padded codes such as 00417, or
// a few levels such as "36 months", ">3" and "70:30".
func (in *inference) spellsLabels() bool {
	s := in.Style
	if s.Colons > 0 {
		return in.Distinct <= 12
	}
	padded, _ := in.present.split(hasLeadingZero)
	isCode := s.Places == 0 && s.Negative == "" && padded.total > 0 && (s.Width > 1 || 50*len(padded.cells) >= in.Distinct)
	if s.Annotated() && (in.namesCodes() || in.areLevels(unparsedBy(in.present, s.Parse))) {
		return true
	}
	return isCode || s.Prefix == "" && strings.ContainsFunc(s.Unit(), unicode.IsLetter) && in.Distinct <= 10
}

// NumberKind is the kind of a column with this style.
func NumberKind(style *numeral.Style) Kind {
	switch {
	case style.Notation != "":
		return Kind(style.Notation)
	case style.Places == 0:
		return Integer
	}
	return Number
}

func forceNumber(in *inference) error {
	unparsed := in.setAsideTokens(in.readNumbers())
	if unparsed.total > 0 {
		return in.unparsedError(unparsed, "a "+cmp.Or(in.Style.Notation, "number"))
	}
	values := in.values()
	if len(values) == 0 {
		in.forgetStyle()
		in.is(Empty, "no finite values")
		return nil
	}
	i := slices.IndexFunc(in.present.cells, in.hasFraction)
	if in.Kind == Integer && i >= 0 {
		return in.cellError(in.present.cells[i], "is not whole, as the column is declared", "declare it with kind: number")
	}
	in.noteNumbers(values)
	return nil
}

func (in *inference) hasFraction(cell string) bool {
	r, _ := in.Style.Read(cell)
	return r.Side == 0 && r.Value != math.Trunc(r.Value)
}

// values returns the measured, learnable numbers among the present cells.
func (in *inference) values() []float64 {
	values := make([]float64, 0, in.Distinct)
	for _, cell := range in.present.cells {
		if r, ok := in.Style.Read(cell); ok && r.Side == 0 && Learnable(r.Value) {
			values = append(values, r.Value)
		}
	}
	return values
}

func (in *inference) noteNumbers(values []float64) {
	mark, guessed := in.decimalMark(in.table)
	if guessed && in.declared.Decimal == "" {
		other := map[string]string{".": ",", ",": "."}[mark]
		in.note(fmt.Sprintf("numbers such as 1,234 or 1.234 can be read in two ways; the decimal mark is taken to be a %s", markNames[mark]),
			"if it is a %s, set decimal: %q for the column in a %v file", markNames[other], other, fault.Schema)
	}
	if in.Style.Limits {
		in.note("cells such as <0.5 or >100 stay as they are, and count as a value just past their limit", "")
	}
	if in.Style.Flags {
		in.note("letters or marks after some numbers are read as flags, not as units", "if they are part of the value, name the column in %v", fault.Categorical)
	}
	if slices.ContainsFunc(in.present.cells, in.isInfinite) {
		in.note("infinite values, and those past 1e300, stay as they are but are not learned from", "to have them filled, name them with %v", fault.NA)
	} else if len(values) == in.Distinct && in.Style.InDigits() {
		in.hintSentinels(values)
	}
}

func (in *inference) isInfinite(cell string) bool {
	x, ok := in.Style.Parse(cell)
	return ok && !Learnable(x)
}

func describeStyle(s *numeral.Style) string {
	if s.Colons > 0 {
		return "durations such as 39:16" + strings.Repeat(":00", s.Colons-1)
	}
	why := "whole numbers"
	switch {
	case s.Places > 0 && s.MinPlaces >= s.Places:
		why = "numbers with " + english.Plural(s.MinPlaces, "decimal", "")
	case s.Places > 0:
		why = "numbers with up to " + english.Plural(s.Places, "decimal", "")
	}
	if s.Unit() != "" {
		why += ", in " + s.Unit()
	}
	if s.Notation != "" {
		why += ", in " + numeral.Notations[s.Notation].Unit
	}
	if s.Mark == "," && s.Places > 0 {
		why += ", decimal commas"
	}
	if s.Group != "" {
		why += ", thousands separators"
	}
	if s.Limits {
		why += ", limits"
	}
	if s.Flags {
		why += ", flags"
	}
	return why
}
