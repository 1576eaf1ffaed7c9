package schema

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// noteLookalikes tells of levels that may be one level typed in two ways.
// They are not merged, since mb and mB can be different things.
func (in *inference) noteLookalikes() {
	if in.Kind != Category {
		return
	}
	first := map[string]string{}
	for _, level := range in.present.cells {
		key := looks(level)
		if other, ok := first[key]; ok {
			in.note(fmt.Sprintf("%s and %s look alike, but are kept as two levels", quote(other), quote(level)),
				"if they are one, spell them the same way in the data")
			return
		}
		first[key] = level
	}
}

// looks drops letter case, Unicode form, the kind and number of spaces, and a last full stop.
func looks(level string) string {
	words := strings.Fields(strings.ToLower(norm.NFKC.String(level)))
	return strings.TrimSuffix(strings.Join(words, " "), ".")
}
