package personal

import (
	"strings"
	"unicode"
)

// Nearest returns the kind whose fakes are most like a column's distinct trimmed cells.
func Nearest(name string, distinct []string) Kind {
	if AreJSON(distinct) {
		return JSON
	}
	if kind, _ := Detect(name, distinct); kind != "" {
		return kind
	}
	if kind, _ := DetectTrace(name, distinct); kind != "" {
		return kind
	}
	v, h := probe(distinct), readHeader(name)
	switch {
	case v.atLeast(50, linkShape.MatchString):
		return Link
	case h.endsIn(addressHeaders) && !v.atLeast(50, isToken):
		return Address
	case !v.atLeast(50, isPhrase), v.atLeast(50, isRemark), h.endsIn(remarkHeaders):
		return Sentence
	case v.atLeast(50, fitsName) && SubjectOf(name) == Things:
		return Label
	case v.atLeast(50, func(cell string) bool { return fitsName(cell) && !isToken(cell) }):
		return Name
	case areCounted(v):
		return Key
	case v.atLeast(60, func(cell string) bool { return fitsUsername(cell) && !isCapitalised(cell) }):
		return Username
	case v.atLeast(50, fitsName) && !v.atLeast(50, isShortCapitals):
		return Name
	case v.atLeast(50, func(cell string) bool { return isToken(cell) || fitsCode(cell) }):
		return Key
	case v.atLeast(50, fitsAddress) && SubjectOf(name) != Things:
		return Address
	}
	return Label
}

// NearestField is like Nearest, for a column that is known to be personal.
func NearestField(name string, distinct []string) Kind {
	isOneCasedWord := func(cell string) bool { return isToken(cell) && strings.ToLower(cell) != strings.ToUpper(cell) }
	switch kind := Nearest(name, distinct); {
	case kind == Key:
		return Account
	case kind == Name && probe(distinct).atLeast(50, isOneCasedWord):
		return FirstName
	default:
		return kind
	}
}

const remarkHeaders = "note notes comment comments remark remarks memo message text feedback review reason instructions"

func isToken(cell string) bool { return !strings.ContainsFunc(cell, unicode.IsSpace) }

func isPhrase(cell string) bool { return len(strings.Fields(cell)) < 8 }

// isRemark matches several words, of which most are not capitalised, or that end as a sentence does.
func isRemark(cell string) bool {
	words := strings.Fields(cell)
	capitalised := 0
	for _, word := range words {
		if isCapitalised(word) {
			capitalised++
		}
	}
	return len(words) >= 3 && 2*capitalised < len(words) || strings.HasSuffix(cell, "。")
}

// isCapitalised matches a word that starts with a capital, or in a script that has none.
func isCapitalised(word string) bool {
	for _, first := range word {
		return unicode.In(first, unicode.Lu, unicode.Lo)
	}
	return false
}

func isShortCapitals(cell string) bool {
	return len(cell) <= 6 && strings.Trim(cell, alphabets[anyUpper]) == ""
}

// AreWords reports whether most of a column's distinct trimmed cells are words, with no digit.
func AreWords(distinct []string) bool {
	return probe(distinct).atLeast(50, func(cell string) bool { return fitsName(cell) && !isShortCapitals(cell) })
}
