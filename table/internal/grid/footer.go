package grid

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// MaxFooterRows is the most rows with a value that can follow the data.
const MaxFooterRows = 50

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.SplitSeq(words, ",") {
		set[word] = true
	}
	return set
}

var (
	totalLabels = wordSet("total,totals,grand total,sum,summe,gesamt,gesamtergebnis,ergebnis,insgesamt,totale,totaal," +
		"total général,total general,total geral,suma,razem,итого,всего,合計,合计,总计,합계")
	statisticLabels = wordSet("average,mean,median,min,max,minimum,maximum,count,sd,std,stdev")
	// noteStart opens a footnote, or the count of rows that a database's shell prints.
	noteStart = regexp.MustCompile(`(?i)^\s*((data )?sources?\s*:|(foot)?notes?\s*:|quelle\s*:|fuente\s*:|[*†‡©]+\s*[\pL\d]|\(?\d+ rows?\b)`)
)

// leading returns a row's first value and its column, which is -1 in a blank row.
func leading(row []string) (string, int) {
	j := slices.IndexFunc(row, holdsValue)
	if j < 0 {
		return "", j
	}
	return row[j], j
}

func labelledAs(labels map[string]bool, row []string) bool {
	const longest = 24
	first, _ := leading(row)
	return len(first) <= longest && labels[strings.ToLower(strings.Trim(first, " :"))]
}

func totalLabel(row []string) bool { return labelledAs(totalLabels, row) }

func startsNote(row []string) bool {
	first, _ := leading(row)
	return strings.ContainsAny(first, ":*†‡© ") && noteStart.MatchString(first)
}

// loneText reports whether a row's only value is text.
func loneText(row []string) bool {
	first, j := leading(row)
	return j >= 0 && Blank(row[j+1:]) && word(first) && !isFigure(first)
}

// footerLike reports whether a row could be part of a footer, whatever the data.
func footerLike(row []string) bool {
	return Blank(row) || loneText(row) || totalLabel(row) || labelledAs(statisticLabels, row) || startsNote(row)
}

// withoutTail leaves the rows that are surely data. A label that repeats is a level of its column.
func withoutTail(rows [][]string) [][]string {
	end, seen := len(rows), map[string]bool{}
	for ; end > 0 && footerLike(rows[end-1]); end-- {
		first, j := leading(rows[end-1])
		if j >= 0 && seen[first] {
			break
		}
		seen[first] = true
	}
	return rows[:end]
}

// A footerTest tells totals and notes from data, by how they differ from the first rows.
type footerTest struct {
	totalIsLevel, noteIsLevel bool // the data has such rows too
	sparse                    bool // a blank row sets nothing off

	sums    []string              // the row that adds up those above it, if any
	columns []func() footerColumn // made when first needed, as few are
}

type footerColumn struct {
	values    map[string]bool
	mostWords int
	figures   bool
}

func newFooterTest(sample [][]string, width int) footerTest {
	data := withoutTail(sample)
	f := footerTest{columns: make([]func() footerColumn, width)}
	f.sparse = len(data) < 2 || 3*countRows(data, Blank) > len(data)
	f.totalIsLevel, f.noteIsLevel = slices.ContainsFunc(data, totalLabel), slices.ContainsFunc(data, startsNote)
	if last := len(data) - 1; last > 0 && addsUp(data[last], data[:last]) {
		f.sums, data = data[last], data[:last]
	}
	for j := range f.columns {
		f.columns[j] = sync.OnceValue(func() footerColumn { return newFooterColumn(column(data, j)) })
	}
	return f
}

func newFooterColumn(cells []string) footerColumn {
	c := footerColumn{values: map[string]bool{}, figures: figures(cells)}
	for _, cell := range cells {
		if !c.values[cell] {
			c.values[cell], c.mostWords = true, max(c.mostWords, wordCount(cell))
		}
	}
	return c
}

func countRows(rows [][]string, test func([]string) bool) (n int) {
	for _, row := range rows {
		if test(row) {
			n++
		}
	}
	return n
}

// addsUp reports whether each number in a row is the sum of its column, and none of its text is in the rows above.
func addsUp(row []string, above [][]string) bool {
	const leastTerms = 5 // fewer could add up by chance
	sums := 0
	for j, cell := range row {
		if Empty(cell) {
			continue
		}
		cells := column(above, j)
		total, ok := parseNumber(cell)
		if !ok && slices.Contains(cells, cell) {
			return false
		}
		if !ok {
			continue
		}
		sum, terms := 0.0, 0
		for _, term := range cells {
			if x, ok := parseNumber(term); ok && x != 0 {
				sum, terms = sum+x, terms+1
			}
		}
		if math.Abs(sum-total) > 1e-9*math.Abs(total) {
			return false
		}
		if terms >= leastTerms && total != 0 {
			sums++
		}
	}
	return sums > 0 && sums < len(row)
}

func parseNumber(cell string) (float64, bool) {
	x, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(cell), ",", ".", 1), 64)
	return x, err == nil && Numeric(cell)
}

// StartsFooter reports whether a row would end the data, if only such rows as a footer holds came after it.
// It is set off if a blank row comes before it.
func (f *footerTest) StartsFooter(row []string, setOff bool) bool {
	first, j := leading(row)
	if j < 0 || j >= len(f.columns) || len(f.columns) == 1 {
		return false
	}
	c := f.columns[j]()
	setOff = setOff && !f.sparse
	switch {
	case f.sums != nil && slices.Equal(row, f.sums):
		return true
	case c.values[first]:
		return false
	case totalLabel(row):
		return !f.totalIsLevel
	case startsNote(row):
		return !f.noteIsLevel
	case labelledAs(statisticLabels, row):
		return setOff || c.figures
	case !loneText(row):
		return false
	}
	words := wordCount(first)
	return setOff || c.figures && words > 1 || c.mostWords > 0 && words >= phraseWords && words > c.mostWords+1
}

// IsFooter reports whether the last rows of a table, from one with a value, are all totals, notes or blank.
func (f *footerTest) IsFooter(rows [][]string, setOff bool) bool {
	return f.StartsFooter(rows[0], setOff) && len(withoutTail(rows[1:])) == 0 && len(rows)-countRows(rows, Blank) <= MaxFooterRows
}

// FooterStart returns where the footer starts among a table's last rows, or their number if there is none.
func (f *footerTest) FooterStart(rows [][]string) int {
	for i := max(0, len(withoutTail(rows))-1); i < len(rows); i++ {
		if f.IsFooter(rows[i:], i > 0 && Blank(rows[i-1])) {
			return i
		}
	}
	return len(rows)
}
