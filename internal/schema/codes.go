package schema

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

// guessNumberLike finds the labels that would pass for numbers, and lose their spelling as such.
func (in *inference) guessNumberLike() bool {
	switch {
	case in.Type != table.Text:
		return false
	case areTickLists(in.present.cells):
		in.is(Category, english.Plural(in.Distinct, "list", "")+" of ticked answers")
	case in.areDottedCodes():
		in.is(Code, english.Plural(in.Distinct, "code", "")+" that look like numbers")
	default:
		return false
	}
	in.note("its cells look like numbers, but are read as labels and keep their spelling", "if they are measurements, name the column in %v", fault.Numeric)
	return true
}

var (
	tickList = regexp.MustCompile(`^(0|[1-9]\d?)(([,;|] ?| )(0|[1-9]\d?))*$`)
	tick     = regexp.MustCompile(`\d+`)
)

// areTickLists reports whether cells list the numbers of ticked answers, as 1,3,4 does. Pairs
// alone could be decimals, unless many start with different numbers and every one ascends.
func areTickLists(cells []string) bool {
	noDecimal, ascending, pairs := false, true, 0
	firsts := map[int]bool{}
	for _, cell := range cells {
		if !tickList.MatchString(cell) {
			return false
		}
		var ticks []int
		for _, digits := range tick.FindAllString(cell, -1) {
			n, _ := strconv.Atoi(digits)
			if slices.Contains(ticks, n) {
				return false
			}
			ticks = append(ticks, n)
		}
		if len(ticks) > 1 {
			noDecimal = noDecimal || len(ticks) > 2 || strings.ContainsAny(cell, ";| ")
			ascending = ascending && slices.IsSorted(ticks) && ticks[0] > 0 && ticks[1] <= maxTick
			firsts[ticks[0]] = true
			pairs++
		}
	}
	return noDecimal && pairs > 1 || ascending && pairs >= 6 && len(firsts) >= 3
}

// maxTick is the highest number of an answer that a pair is taken to hold. The 25 of 1,25 is a quarter.
const maxTick = 20

var dottedCode = regexp.MustCompile(`^[A-Z]?\d+(\.\d+)?$`)

// areDottedCodes reports whether the cells are codes such as 250.00, 401.9 and V45.81. Without
// a telling name they must repeat, have one width, and show a letter or zeros that no format explains.
func (in *inference) areDottedCodes() bool {
	repeats := in.present.total >= 2*in.Distinct
	named := in.named(codeWords) || in.named([]string{"version"}) || in.namesKey() && repeats
	if !named && !repeats || !every(in.present.cells, dottedCode.MatchString) {
		return false
	}
	lettered, bare := in.present.split(func(cell string) bool { return !isDigits(cell[:1]) })
	switch {
	case lettered.total > bare.total || lettered.total == 0 && !slices.ContainsFunc(bare.cells, hasDecimals):
		return false
	case named:
		return slices.ContainsFunc(bare.cells, hasDecimals)
	}
	return haveOneWidth(bare.cells) && (lettered.total > 1 || haveTellingZeros(bare.cells) && areSparse(bare.cells))
}

func hasDecimals(cell string) bool {
	_, fraction, _ := strings.Cut(cell, ".")
	return strings.Trim(fraction, "0") != ""
}

// haveOneWidth reports whether nine cells in ten have the same number of digits before the point, and three or more.
func haveOneWidth(cells []string) bool {
	widths := map[int]int{}
	for _, cell := range cells {
		whole, _, _ := strings.Cut(cell, ".")
		widths[len(whole)]++
		if len(whole) >= 3 && 10*widths[len(whole)] >= 9*len(cells) {
			return true
		}
	}
	return false
}

// haveTellingZeros reports whether some cells end in a zero that others of the column go without, as in 250.00 and 401.9.
func haveTellingZeros(cells []string) bool {
	var written, padded [3]bool // by decimals: none, one, or more
	for _, cell := range cells {
		_, fraction, _ := strings.Cut(cell, ".")
		places := min(len(fraction), 2)
		written[places] = true
		padded[places] = padded[places] || strings.HasSuffix(fraction, "0")
	}
	return padded[2] && written[1] || padded[1] && written[0] && written[2]
}

// areSparse reports whether under half of the cells have a neighbour that differs only in the last digit.
func areSparse(cells []string) bool {
	stems := map[string]int{}
	for _, cell := range cells {
		stems[cell[:len(cell)-1]]++
	}
	alone := 0
	for _, count := range stems {
		if count == 1 {
			alone++
		}
	}
	return 2*alone > len(cells)
}
