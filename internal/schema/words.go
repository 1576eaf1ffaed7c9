package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen/table"
)

// truthPairs are the spellings of false and true, in lower case.
var truthPairs = [][2]string{{"false", "true"}, {"no", "yes"}, {"0", "1"}, {"f", "t"}, {"n", "y"}, {"off", "on"}, {"0.0", "1.0"}}

// Truth reads a trimmed cell as a boolean.
func Truth(cell string) (value, ok bool) {
	for _, pair := range truthPairs {
		yes := strings.EqualFold(cell, pair[1])
		if yes || strings.EqualFold(cell, pair[0]) {
			return yes, true
		}
	}
	return false, false
}

func isTruth(cell string) bool {
	_, ok := Truth(cell)
	return ok
}

func isTrueOrFalse(cell string) bool {
	return strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false")
}

// Opposite returns the other word of a boolean's pair, in the same case.
func Opposite(cell string) string {
	for _, pair := range truthPairs {
		i := slices.Index(pair[:], strings.ToLower(cell))
		if i < 0 {
			continue
		}
		other := pair[1-i]
		switch cell {
		case pair[i]:
			return other
		case strings.ToUpper(cell):
			return strings.ToUpper(other)
		default:
			return strings.ToUpper(other[:1]) + other[1:]
		}
	}
	return cell
}

// booleans reports whether all the cells come from one pair of words, in any case.
func booleans(cells []string) bool {
	return slices.ContainsFunc(truthPairs, func(pair [2]string) bool {
		return every(cells, func(cell string) bool { return strings.EqualFold(cell, pair[0]) || strings.EqualFold(cell, pair[1]) })
	})
}

func guessBoolean(in *inference) (bool, error) {
	if !booleans(in.present.cells) || in.storedOrder() != nil {
		return false, nil
	}
	in.is(Boolean, "only "+list(slices.Sorted(slices.Values(in.present.cells))))
	in.keepStyle()
	return true, nil
}

func forceBoolean(in *inference) error {
	_, others := in.present.split(isTruth)
	if others.total > 0 {
		return in.cellError(others.cells[0], "is not a boolean, as the column is declared", "declare it with kind: category")
	}
	return forceLabels(in)
}

func forceConstant(in *inference) error {
	if in.Distinct > 1 {
		return in.cellError(in.present.cells[1], "is a second value in a column declared constant", "declare it with kind: category")
	}
	return forceLabels(in)
}

// forceLabels accepts any cells.
func forceLabels(in *inference) error {
	in.keepStyle()
	return nil
}

// guessStoredLevels takes a format's word for it, unless the column is text that seldom repeats.
func guessStoredLevels(in *inference) (bool, error) {
	if in.source.ForeignKey {
		in.is(Category, "a foreign key, with "+english.Plural(in.Distinct, "level", ""))
		in.keepStyle()
		return true, nil
	}
	if !in.source.Categorical || in.Type == table.Text && (2*in.Distinct > in.present.total || in.isProse()) {
		return false, nil
	}
	in.is(Category, "stored as "+english.Plural(in.Distinct, "level", ""))
	if in.storedOrder() != nil {
		in.is(Ordered, in.Why+", in order")
	}
	in.keepStyle()
	return true, nil
}

// storedOrder returns the column's values in the order that its format gives them, or nil unless it orders them all.
func (in *inference) storedOrder() (levels []string) {
	if in.source.Levels == nil {
		return nil
	}
	unplaced := map[string]bool{}
	for _, cell := range in.present.cells {
		unplaced[cell] = true
	}
	for _, level := range in.source.Levels {
		level := strings.TrimSpace(level)
		if unplaced[level] {
			levels = append(levels, level)
			delete(unplaced, level)
		}
	}
	if len(unplaced) > 0 {
		return nil
	}
	return levels
}

// guessWords sorts out what is neither number nor date, by how often its values repeat.
func guessWords(in *inference) (bool, error) {
	cells, distinct := in.present.total, in.Distinct
	digits := in.allDigits()
	switch {
	case in.Public && !digits:
		in.is(Category, english.Plural(distinct, "level", ""))
	case in.guessTextIdentifier():
	case in.isProse():
		in.is(Text, "sentences")
	case digits:
		in.is(Code, english.Plural(distinct, "code", "")+" with leading zeros")
	case in.hasLongTail():
		in.is(Category, english.Plural(distinct, "level", "")+", most of them rare")
	case cells >= 20 && 10*distinct >= 9*cells, distinct >= 50 && 10*distinct > 6*cells && 10*in.present.singles() > 6*distinct:
		in.is(Text, fmt.Sprintf("%d different values in %d cells", distinct, cells))
	default:
		in.is(Category, english.Plural(distinct, "level", ""))
	}
	return true, nil
}

// hasLongTail reports whether most values occur once, but they lead up to common ones, as the towns of customers do.
// Remarks with a few stock answers have little between the two.
func (in *inference) hasLongTail() bool {
	const commonRows = 5
	var common, inCommon int
	for _, count := range in.present.counts {
		if count >= commonRows {
			common++
			inCommon += count
		}
	}
	singles := in.present.singles()
	between := in.Distinct - common - singles
	return 2*singles > in.Distinct && common >= 3 && 10*inCommon >= in.present.total && 20*between >= singles
}

// isProse tells comments, which are often said once, from a survey's long answers.
func (in *inference) isProse() bool {
	sentences, _ := in.present.split(func(cell string) bool {
		words := len(strings.Fields(cell))
		return words >= 8 || words >= 3 && strings.ContainsAny(cell[len(cell)-1:], ".!?")
	})
	return 2*len(sentences.cells) > in.Distinct && 3*in.present.singles() >= in.Distinct
}
