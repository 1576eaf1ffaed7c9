package link

import (
	"slices"
	"strings"
	"unicode"

	"github.com/impugen/impugen/internal/personal"
)

// names are what the people in the surveys are called.
type names struct {
	words map[string]bool
	// pairs are two words of one row's name, in either order.
	pairs map[[2]string]bool
}

var nameKinds = []personal.Kind{personal.Name, personal.FirstName, personal.LastName, personal.Username}

func foldedWords(text string) (words []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }) {
		words = append(words, personal.Fold(word))
	}
	return only(words, func(word string) bool { return len(word) > 1 })
}

func (a *analysis) namesOfPeople() names {
	const mostWords = 8
	known := names{map[string]bool{}, map[[2]string]bool{}}
	for _, t := range a.Tables {
		columns := only(upTo(t.Width), func(j int) bool { return slices.Contains(nameKinds, personal.Kind(t.Columns[j].Kind)) })
		for _, row := range a.surveys[t.Index].Rows {
			var words []string
			for _, j := range only(columns, func(j int) bool { return !t.Columns[j].isGap(row[j]) }) {
				words = append(words, foldedWords(row[j])...)
			}
			for k, word := range words {
				known.words[word] = true
				for _, earlier := range words[max(k-mostWords, 0):k] {
					known.pairs[[2]string{earlier, word}] = true
					known.pairs[[2]string{word, earlier}] = true
				}
			}
		}
	}
	return known
}

// hasFullName needs two words in a row, since one alone may be a place or a colour.
func (n names) hasFullName(cell string) bool {
	words := foldedWords(cell)
	for k := 1; k < len(words); k++ {
		if n.pairs[[2]string{words[k-1], words[k]}] {
			return true
		}
	}
	return false
}

// areMost reports whether at least half of some cells have only words of names.
func (n names) areMost(cells []string) bool {
	named := only(cells, func(cell string) bool {
		words := foldedWords(cell)
		return len(words) > 0 && every(words, func(word string) bool { return n.words[word] })
	})
	return 2*len(named) >= len(cells)
}
