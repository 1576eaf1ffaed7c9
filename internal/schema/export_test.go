package schema

import (
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/impugen/impugen/internal/schema/numeral"
)

// colour is a trial kind of levels, such as #1a2b3c.
var colour = definition{kind: "colour", class: levels, guess: func(in *inference) (bool, error) {
	found := every(in.present.cells, regexp.MustCompile(`^#[0-9a-f]{6}$`).MatchString)
	if found {
		in.is("colour", "hexadecimal colours")
	}
	return found, nil
}}

// DefineTrialKinds adds durations and colours for the length of a test.
func DefineTrialKinds(t *testing.T) {
	kinds, byKind, order := Kinds, maps.Clone(definitions), slices.Clone(guessOrder)
	t.Cleanup(func() {
		Kinds, definitions, guessOrder = kinds, byKind, order
		delete(numeral.Notations, "duration")
	})
	define(duration, colour)
}
