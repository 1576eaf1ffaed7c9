package grid

import (
	"regexp"
	"slices"
	"strings"
)

// maxLabelRows allows for a survey's questions, their identifiers and a row of units.
const maxLabelRows = 3

var (
	bracketed = regexp.MustCompile(`^\s*(\(.*\)|\[.*\])\s*$`)
	// A figure is a number, an amount, a date or a time.
	figure = regexp.MustCompile(`^\s*[-+(\p{Sc}]*\d[-+:/\d\s.,%)TZ\p{Sc}]*$`)
	// Qualtrics and SurveyMonkey write these under the names.
	surveyLabel = regexp.MustCompile(`^(\{"ImportId":.*|Open-Ended Response)$`)
)

// Labels takes the rows under a header, and says of the first few what they give in place of data:
// "units" or "questions".
func Labels(rows [][]string) []string {
	const leastData = 3
	for n := min(maxLabelRows, len(rows)-leastData); n > 0; n-- {
		kinds, data := make([]string, n), withoutTail(rows[n:])
		for i := range kinds {
			kinds[i] = labelKind(rows[i:n], data)
		}
		if !slices.Contains(kinds, "") {
			return kinds
		}
	}
	return nil
}

// labelKind judges the first of some rows that stand above the data.
func labelKind(rows, data [][]string) string {
	row := rows[0]
	if len(row) < 2 || Blank(row) {
		return ""
	}
	for i, lower := range rows {
		if i > 0 && slices.Equal(row, lower) {
			return ""
		}
		if onlyAbove(lower, data, surveyLabel.MatchString) {
			return "questions"
		}
	}
	switch {
	case slices.ContainsFunc(row, isFigure):
		return ""
	case questions(row, data):
		return "questions"
	case units(row, data):
		return "units"
	}
	return ""
}

// onlyAbove reports whether a row has a cell of some kind, and the data has none.
func onlyAbove(row []string, data [][]string, test func(string) bool) bool {
	holds := func(row []string) bool { return slices.ContainsFunc(row, test) }
	return holds(row) && !slices.ContainsFunc(data, holds)
}

func isFigure(cell string) bool { return Numeric(cell) || figure.MatchString(cell) }

// figures reports whether a column's cells are figures, or else spell a gap.
func figures(cells []string) bool {
	other := func(cell string) bool { return word(cell) && !isFigure(cell) }
	return slices.ContainsFunc(cells, isFigure) && !slices.ContainsFunc(cells, other)
}

// levels reports whether each of a column's values comes more than once.
func levels(cells []string) bool {
	times := map[string]int{}
	for _, cell := range cells {
		times[cell]++
	}
	return len(cells) > 0 && !slices.ContainsFunc(cells, func(cell string) bool { return times[cell] == 1 })
}

// units reports whether a row's words stand above columns of figures: all of them, or at least one
// if they are all in brackets.
func units(row []string, data [][]string) bool {
	words, labels := 0, 0
	for j, cell := range row {
		if !word(cell) && strings.TrimSpace(cell) != "-" {
			continue
		}
		words++
		if cells := column(data, j); figures(cells) && !slices.Contains(cells, cell) {
			labels++
		}
	}
	return labels > 0 && (labels == words || count(row, bracketed.MatchString) == words)
}

// questions reports whether a row holds no answer that another row gives, and two texts that cannot be answers,
// for they stand above figures or a fixed set of levels. One must be a question, or a phrase beside a text above figures.
func questions(row []string, data [][]string) bool {
	misfits := map[string]bool{}
	var asks, phrase, aboveFigures bool
	for j, cell := range row {
		if Empty(cell) {
			continue
		}
		cells := column(data, j)
		if Keyword(cell) || slices.Contains(cells, cell) {
			return false
		}
		if figures(cells) || levels(cells) {
			misfits[cell] = true
			asks = asks || strings.Contains(cell, "?")
			phrase = phrase || wordCount(cell) >= phraseWords
			aboveFigures = aboveFigures || figures(cells)
		}
	}
	return len(misfits) >= 2 && (asks || phrase && aboveFigures)
}

const phraseWords = 3

func wordCount(cell string) int { return len(strings.Fields(cell)) }
