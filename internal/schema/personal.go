package schema

import (
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/personal"
)

// anyPersonal declares a column personal, and leaves it to the values to say of which kind.
const anyPersonal Kind = "personal"

func guessPersonal(in *inference) (bool, error) {
	if in.Public || in.dates != nil && !in.allDigits() {
		return false, nil
	}
	kind, why := personal.Detect(in.Name, in.present.cells)
	if kind == "" {
		return false, nil
	}
	in.is(Kind(kind), why)
	in.note("taken for personal, so never learned, stored or filled; generated rows get fakes",
		"if its values name no one, name it in %v", fault.Public)
	return true, nil
}

// forcePersonal learns how dates and numbers are spelled, so that their fakes are too.
func forcePersonal(in *inference) error {
	switch personal.Kind(in.Kind) {
	case personal.Date:
		return in.requireMoments("a date")
	case personal.Number:
		unparsed := in.readNumbers()
		if unparsed.total > 0 {
			return in.unparsedError(unparsed, "a number")
		}
	}
	return nil
}

// nearestPersonal goes by what the column would have been taken for.
func (in *inference) nearestPersonal() Kind {
	const longestQuantity = 6 // digits; whole numbers with more are codes
	plain := *in
	plain.declared.Kind, plain.notes = "", nil
	err := plain.guess()
	kind := personal.NearestField(in.Name, in.present.cells)
	isCode := plain.Kind == Integer && (plain.Style.Digits > longestQuantity || kind == personal.Postcode || personal.SubjectOf(in.Name) == personal.People)
	switch {
	case err == nil && plain.Kind.IsMoment():
		return Kind(personal.Date)
	case err == nil && plain.Kind.IsNumber() && !isCode:
		return Kind(personal.Number)
	case !Kind(kind).IsPersonal():
		return Text
	}
	return Kind(kind)
}
