package schema

import (
	"cmp"
	"slices"

	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/schema/numeral"
)

// Kind is what a column holds.
type Kind string

// The kinds that other packages name.
const (
	Number     Kind = "number"
	Integer    Kind = "integer"
	Boolean    Kind = "boolean"
	Category   Kind = "category"
	Ordered    Kind = "ordered"
	Code       Kind = "code"
	Date       Kind = "date"
	Time       Kind = "time"
	Timestamp  Kind = "timestamp"
	Identifier Kind = "identifier"
	Text       Kind = "text"
	Constant   Kind = "constant"
	Empty      Kind = "empty"
	Ignored    Kind = "ignore"
)

// class is how a kind is modelled. Encoding, rules, protection and evaluation go by it.
type class int

const (
	unlearned class = iota
	numbers
	moments
	levels
)

// definition is all that sets one kind apart.
type definition struct {
	kind  Kind
	class class
	// notation lets the cells of a kind of numbers be written otherwise than in digits.
	notation *numeral.Notation
	// guess sets the kind of an undeclared column, or a related kind, and reports
	// whether it did. Guesses are tried by rising rank.
	guess func(*inference) (bool, error)
	rank  int
	// force checks the cells of a column that is declared of this kind, and learns their spelling.
	force func(*inference) error
}

var (
	// Kinds lists them all.
	Kinds       []Kind
	definitions = map[Kind]definition{}
	guessOrder  []definition
)

func init() {
	define(
		definition{kind: Number, class: numbers, force: forceNumber, guess: guessNumber, rank: 2},
		definition{kind: Integer, class: numbers, force: forceNumber},
		timedelta,
		definition{kind: Boolean, class: levels, force: forceBoolean, guess: guessBoolean, rank: -3},
		definition{kind: Category, class: levels, force: forceLabels, guess: guessWords, rank: 3},
		definition{kind: Ordered, class: levels, force: forceLabels, guess: guessStoredLevels, rank: -1},
		definition{kind: Code, class: levels},
		definition{kind: Date, class: moments, force: forceMoment, guess: guessMoment, rank: 1},
		definition{kind: Time, class: moments, force: forceMoment},
		definition{kind: Timestamp, class: moments, force: forceMoment},
		definition{kind: Identifier, force: forceLabels},
		definition{kind: Text, guess: guessPersonal, rank: -2}, // one guess serves all the personal kinds
		definition{kind: Constant, class: levels, force: forceConstant},
		definition{kind: Empty, force: forceEmpty},
		definition{kind: Ignored},
	)
	for _, kind := range personal.Kinds {
		define(definition{kind: Kind(kind), force: forcePersonal})
	}
}

func define(kinds ...definition) {
	for _, d := range kinds {
		Kinds = append(Kinds, d.kind)
		definitions[d.kind] = d
		if d.guess != nil {
			guessOrder = append(guessOrder, d)
		}
		if d.notation != nil {
			numeral.Notations[string(d.kind)] = d.notation
		}
	}
	slices.SortStableFunc(guessOrder, func(a, b definition) int { return cmp.Compare(a.rank, b.rank) })
}

// IsNumber reports whether the kind's cells are quantities.
func (k Kind) IsNumber() bool { return definitions[k].class == numbers }

// IsMoment reports whether the kind's cells are dates or times.
func (k Kind) IsMoment() bool { return definitions[k].class == moments }

// HasLevels reports whether the kind's cells come from a list.
func (k Kind) HasLevels() bool { return definitions[k].class == levels }

// IsPersonal reports whether the kind's cells point at people, and so are never learned or stored.
func (k Kind) IsPersonal() bool { return slices.Contains(personal.Kinds, personal.Kind(k)) }
