package schema

import (
	"maps"
	"slices"
	"testing"

	"github.com/impugen/impugen/internal/schema/numeral"
)

// DefineDuration adds the trial kind for the length of a test.
func DefineDuration(t *testing.T) {
	kinds, byKind, order := Kinds, maps.Clone(definitions), slices.Clone(guessOrder)
	t.Cleanup(func() {
		Kinds, definitions, guessOrder = kinds, byKind, order
		delete(numeral.Notations, "duration")
	})
	define(duration)
}
