package codec

import (
	"errors"
	"math"
	"strings"
	"unicode"

	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// limitPlaces keeps new values to the decimals that a typed column can hold.
func (n *number) limitPlaces(places int) {
	if places >= n.style.Places {
		return
	}
	n.style.Places = places
	scale := math.Pow10(places)
	n.Min = math.Ceil(n.Min*scale) / scale
	n.Max = max(n.Min, math.Floor(n.Max*scale)/scale)
}

func (n *number) respell(in input) (coder, error) {
	other := *n
	if in.Type != table.Text {
		other.Limits = nil
	}
	switch in.Type {
	case table.Text:
		other.style.Limits = n.style.Limits || in.Style.Limits
		other.style.Flags = n.style.Flags || in.Style.Flags
		if other.differsFrom(in) {
			other.style.Spelling = in.Style.Spelling
			other.style.MinPlaces = min(in.Style.MinPlaces, max(n.style.Places, n.style.MinPlaces))
			other.Limits = n.Limits.respelled(&n.style, &other.style)
		}
	case table.Time: // in a sheet, durations that happen to be under a day
		if n.style.Colons != 2 {
			return nil, errMismatch
		}
		other.style.Width = 2
	case table.Float:
		other.style.Spelling = numeral.Plain
	case table.Integer:
		other.style.Spelling = numeral.Plain
		other.limitPlaces(0)
	case table.Decimal:
		other.style.Spelling = numeral.Plain
		if len(in.Cells) > 0 {
			other.style.MinPlaces = in.Style.MinPlaces
			other.limitPlaces(in.Style.MinPlaces)
		}
	default:
		return nil, errMismatch
	}
	return &other, nil
}

// differsFrom reports whether a column of text has another decimal mark or unit than the model's.
func (n *number) differsFrom(in input) bool {
	unit := in.Style.Unit()
	isWord := in.Style.Prefix == "" && strings.ContainsFunc(unit, unicode.IsLetter)
	if unit != "" && !numeral.SameUnit(unit, n.style.Unit()) && (isWord || n.style.Unit() != "") {
		return false // 12O is a slip, 12 lb is not 12 kg, and €12 is not $12
	}
	if in.Style.Colons != n.style.Colons || in.Style.Notation != n.style.Notation {
		return false // 39:16 may count minutes or seconds, and 39 anything
	}
	own := numeral.CountRead(in.Cells, n.style.Read)
	theirs := numeral.CountRead(in.Cells, in.Style.Read)
	return theirs > own || theirs == own && (in.otherMark || unit != n.style.Unit() && own >= 3)
}

// checkScale refuses percentages on one side and fractions on the other, as when a sheet's 0.075 is saved as 7.5%.
func (n *number) checkScale(in input) error {
	const apart = 30
	here, fitted := 0.0, max(-n.Min, n.Max)
	for _, cell := range in.Cells {
		if x, ok := in.Style.Parse(cell); ok {
			here = max(here, math.Abs(x))
		}
	}
	percentHere, percentFitted := in.Style.Unit() == "%", n.style.Unit() == "%"
	switch {
	case percentHere && !percentFitted && fitted <= 1 && here > max(1, apart*fitted):
		return errors.New("holds percentages here, but fractions in the model")
	case percentFitted && !percentHere && len(in.Cells) >= minGrid && here <= 1 && fitted > apart*here:
		return errors.New("holds fractions here, but percentages in the model")
	}
	return nil
}
