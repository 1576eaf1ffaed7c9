package personal

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/brianvoe/gofakeit/v7/data"
)

var (
	givenNames, familyNames = data.Person["first"], data.Person["last"]

	givenSet  = sync.OnceValue(func() map[string]bool { return lowerSet(givenNames) })
	familySet = sync.OnceValue(func() map[string]bool { return lowerSet(familyNames) })

	titles = []string{"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "herr", "frau", "mme"}
)

func lowerSet(words []string) map[string]bool {
	set := make(map[string]bool, len(words))
	for _, word := range words {
		set[strings.ToLower(word)] = true
	}
	return set
}

func isGivenName(word string) bool { return givenSet()[strings.ToLower(word)] }

func isFamilyName(word string) bool { return familySet()[strings.ToLower(word)] }

// fitsName matches a few words in any script, with a name's punctuation.
func fitsName(cell string) bool {
	return strings.ContainsFunc(cell, unicode.IsLetter) && strings.Count(cell, " ") < 8 && !strings.ContainsFunc(cell, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark) && !strings.ContainsRune(` .,'’"()-`, r)
	})
}

// nameWords puts "Lovelace, Mrs. Ada" in the spoken order, and drops the title.
func nameWords(cell string) (words []string, titled bool) {
	if family, given, found := strings.Cut(cell, ","); found {
		cell = given + " " + family
	}
	words = strings.Fields(cell)
	if len(words) > 1 && slices.Contains(titles, strings.ToLower(strings.TrimSuffix(words[0], "."))) {
		return words[1:], true
	}
	return words, false
}

// hasGivenName matches a full name that starts with a title or a known first name.
func hasGivenName(cell string) bool {
	words, titled := nameWords(cell)
	return titled || len(words) > 1 && isGivenName(words[0])
}

// areFullNames wants many different first names, or else known names at both
// ends, since the models of one make of car all start with the same word.
func areFullNames(v values) bool {
	if !v.atLeast(80, fitsName) || !v.atLeast(50, hasGivenName) {
		return false
	}
	starts := map[string]bool{}
	for _, cell := range v {
		if words, _ := nameWords(cell); hasGivenName(cell) {
			starts[words[0]] = true
		}
	}
	return len(starts) >= 6 || len(starts) >= 2 && v.atLeast(60, func(cell string) bool {
		words, _ := nameWords(cell)
		return hasGivenName(cell) && isFamilyName(words[len(words)-1])
	})
}
