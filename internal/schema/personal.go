package schema

import (
	"slices"

	"github.com/impugen/impugen/internal/personal"
)

// anyPersonal declares a column personal, and leaves it to the values to say of which kind.
const anyPersonal Kind = "personal"

func personalKinds() (kinds []Kind) {
	for _, kind := range personal.Kinds {
		kinds = append(kinds, Kind(kind))
	}
	return kinds
}

// IsPersonal reports whether the kind's cells point at people, and so are never learned or stored.
func (k Kind) IsPersonal() bool { return slices.Contains(personal.Kinds, personal.Kind(k)) }

func (in *inference) guessPersonal() (bool, error) {
	if in.dates != nil && !in.allDigits() {
		return false, nil
	}
	kind, why := personal.Detect(in.Name, in.present.values)
	if kind == "" {
		return false, nil
	}
	in.is(Kind(kind), why)
	in.note("taken for personal, so never learned, stored or filled; generated rows get fakes",
		"to have it learned, name it in --categorical or --numeric")
	return true, nil
}

func (in *inference) forcePersonal(kind Kind) {
	if kind == anyPersonal {
		kind = Kind(personal.Nearest(in.Name, in.present.values))
	}
	in.is(kind, "declared")
}

// noteStrayEmails tells of addresses among levels that are otherwise not personal.
func (in *inference) noteStrayEmails() {
	if in.Kind.HasLevels() && slices.ContainsFunc(in.present.values, personal.HasEmail) {
		in.note("some levels hold an email address, and are learned and stored like the rest", "to prevent that, name the column in --personal or --ignore")
	}
}
