package protect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/native"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

// labels are the made-up names of one column's withheld levels.
type labels struct {
	term    *codec.Term
	byLevel []string // "" for a level that keeps its name
	numeric bool
}

// newLabels numbers the withheld levels in an order that the key shuffles. No label
// is a real level: words get a prefix that none has, and numbers one digit more than the longest.
func newLabels(t *codec.Term, c Column, key uint64) *labels {
	prefix, width := labelPrefix, 0
	for slices.ContainsFunc(t.Levels, func(name string) bool { return strings.HasPrefix(strings.TrimSpace(name), prefix) }) {
		prefix += "_"
	}
	var withheld []int
	for level, name := range t.Levels {
		if width = max(width, len(strings.TrimSpace(name))); c.withholds(float64(level)) {
			withheld = append(withheld, level)
		}
	}
	const maxDigits = 17 // so that an int64 holds a label
	l := &labels{term: t, byLevel: make([]string, len(t.Levels)), numeric: (t.Style != nil || !slices.ContainsFunc(t.Levels, hasOtherThanDigits)) && width <= maxDigits}
	for i, level := range withheld {
		n := random.Shuffle(uint64(i), uint64(len(withheld)), random.Key(key, uint64(t.At))) + 1
		if l.byLevel[level] = fmt.Sprint(prefix, n); l.numeric {
			l.byLevel[level] = fmt.Sprintf("9%0*d", width, n)
		}
	}
	return l
}

func hasOtherThanDigits(level string) bool { return strings.Trim(level, " 0123456789") != "" }

const labelPrefix = "rare_"

var wordLabel, numberLabel = regexp.MustCompile(`^` + labelPrefix + `_*\d+$`), regexp.MustCompile(`^9\d+$`)

// IsLabel reports whether a cell looks made up, in a column whose longest level has so many bytes.
func IsLabel(cell string, width int) bool {
	cell = strings.TrimSpace(cell)
	return wordLabel.MatchString(cell) || len(cell) > width && numberLabel.MatchString(cell)
}

// rename returns a cell's label, or the cell if it needs none.
func (l *labels) rename(cell string) string {
	if level := l.term.Read(cell); level >= 0 && l.byLevel[int(level)] != "" {
		return l.byLevel[int(level)]
	}
	return cell
}

// retype gives a column a type that holds the labels, as an enum or a narrow integer would not.
func (l *labels) retype(column *table.Column) {
	if l.numeric && column.Type == table.Integer && !native.ListsLevels(column.Native) {
		column.Needs.Growth = true
		return
	}
	column.Native = ""
	if !l.numeric && column.Type != table.Text {
		column.Type, column.Canonical = table.Text, nil
	}
}
