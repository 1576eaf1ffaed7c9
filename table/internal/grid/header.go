// Package grid finds the table in a grid of cells laid out for people, as in
// a CSV file or a sheet: its header, and the rows around it that are not data.
package grid

import (
	"slices"
	"strings"
)

// SampleRows is how many rows the guesses look at.
const SampleRows = 1000

const maxTitleRows = 50

// Empty reports whether a cell holds nothing but spaces.
func Empty(cell string) bool { return strings.TrimSpace(cell) == "" }

// Blank reports whether every cell of a row is empty.
func Blank(row []string) bool { return !slices.ContainsFunc(row, holdsValue) }

func holdsValue(cell string) bool { return !Empty(cell) }

// Numeric reports whether a cell is spelled as a number, in any locale.
func Numeric(cell string) bool {
	digit := false
	for i, c := range strings.TrimSpace(cell) {
		switch {
		case '0' <= c && c <= '9':
			digit = true
		case c == '.' || c == ',' || (c == 'e' || c == 'E') && digit:
		case (c == '-' || c == '+') && (i == 0 || strings.ContainsAny(cell, "eE")):
		default:
			return false
		}
	}
	return digit
}

// Missing reports whether a cell is a word that programs write for a gap.
func Missing(cell string) bool {
	switch strings.TrimSpace(cell) {
	case "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "?", "-", ".":
		return true
	}
	return false
}

// Keyword reports whether a cell is a word that programs write for a gap, an infinity or a truth value.
func Keyword(cell string) bool {
	switch strings.TrimSpace(cell) {
	case "Inf", "-Inf", "TRUE", "FALSE", "True", "False":
		return true
	}
	return Missing(cell)
}

func word(cell string) bool { return !Empty(cell) && !Numeric(cell) && !Keyword(cell) }

func count(row []string, test func(string) bool) (n int) {
	for _, cell := range row {
		if test(cell) {
			n++
		}
	}
	return n
}

func column(rows [][]string, j int) []string {
	cells := make([]string, 0, len(rows))
	for _, row := range rows {
		if j < len(row) && holdsValue(row[j]) {
			cells = append(cells, row[j])
		}
	}
	return cells
}

// UsedColumns lists the columns that hold a value in any row.
func UsedColumns(rows [][]string) (used []int) {
	holds := make([]bool, Width(rows))
	for _, row := range rows {
		for j, cell := range row {
			holds[j] = holds[j] || holdsValue(cell)
		}
	}
	for j := range holds {
		if holds[j] {
			used = append(used, j)
		}
	}
	return used
}

// Width returns the length of the longest row.
func Width(rows [][]string) (width int) {
	for _, row := range rows {
		width = max(width, len(row))
	}
	return width
}

// Header returns the index of the row that names the columns, or -1 if all rows are blank.
// It is the first row with a value, unless that and the next few are sparse, like a title,
// and a fuller row follows that reads as names.
func Header(rows [][]string) int {
	first := slices.IndexFunc(rows, func(row []string) bool { return !Blank(row) })
	if first < 0 {
		return -1
	}
	used := UsedColumns(rows)
	for i := first; i < min(len(rows), first+maxTitleRows); i++ {
		if i > first && count(rows[i], holdsValue) > count(rows[first], holdsValue) && followsTitle(rows, first, i, used) {
			return i
		}
		if !titleLike(rows, i, len(used)) {
			break
		}
	}
	return first
}

// titleLike reports whether row i is sparse, or is a "key, value" pair in a block set off by a blank row.
func titleLike(rows [][]string, i, width int) bool {
	values := count(rows[i], holdsValue)
	return 2*values <= width || values == 2 && width == 3 && slices.ContainsFunc(rows[i:min(len(rows), i+10)], Blank)
}

func followsTitle(rows [][]string, title, i int, used []int) bool {
	row := rows[i]
	if 2*count(row, holdsValue) <= len(used) {
		return false
	}
	if count(row, Numeric) == 0 && labelsNumbers(row, withoutTail(rows[i+1:])) {
		return true
	}
	if len(rows[title]) <= used[0] || Empty(rows[title][used[0]]) { // a header over unnamed row labels
		return false
	}
	alone := count(rows[title], holdsValue) == 1 && (len(used) > 2 || len(rows[title]) < len(row))
	return Blank(rows[i-1]) || alone && count(row, word) > 0 && (count(row, Numeric) == 0 || len(rows[title]) == 1 && len(used) > 2)
}

// labelsNumbers reports whether a word in row stands above a column of numbers.
func labelsNumbers(row []string, below [][]string) bool {
	for j, cell := range row {
		if cells := column(below, j); word(cell) && count(cells, Numeric) > 0 && count(cells, word) == 0 {
			return true
		}
	}
	return false
}

// LikeData reports whether a header looks like data, for it holds a number that is not a plain integer.
func LikeData(header []string) bool {
	return slices.ContainsFunc(header, func(cell string) bool { return Numeric(cell) && strings.ContainsAny(cell, ".,") })
}

// Values counts the cells that are not empty.
func Values(rows [][]string) (n int) {
	for _, row := range rows {
		n += count(row, holdsValue)
	}
	return n
}
