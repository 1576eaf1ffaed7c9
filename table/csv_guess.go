package table

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/impugen/impugen/table/internal/grid"
	"github.com/impugen/impugen/table/internal/limit"
)

const delimiterSampleRows = 100

// quotedNames is a header as R's write.table spells it. No other file is likely to have spaces for delimiters.
var quotedNames = regexp.MustCompile(`^"[^"\r\n]*"( "[^"\r\n]*")+[\r\n]`)

// guessDelimiter picks the delimiter that gives the most rows one width. Commas lose
// a tie, since they also turn up inside numbers and text.
func guessDelimiter(s scanner) string {
	if quotedNames.MatchString(s.text) {
		return " "
	}
	best, bestRows := ",", 0
	for _, s.delimiter = range []string{"\t", ";", "|", ","} {
		start := s.peek(delimiterSampleRows)
		if width, rows := commonestWidth(start); width > 1 && rows > bestRows {
			best, bestRows = s.delimiter, rows
		} else if bestRows == 0 && errors.Is(start.end, limit.ErrColumns) { // to be refused, not read as one column
			best, bestRows = s.delimiter, 1
		}
	}
	if s.delimiter = ";"; best == "," && oneColumnOfDecimalCommas(s.peek(delimiterSampleRows)) {
		return ";"
	}
	return best
}

// commonestWidth prefers the greater of two widths, since a title is narrower than its table.
func commonestWidth(s sample) (width, rows int) {
	counts := map[int]int{}
	for _, r := range s.records {
		if n := len(r.cells); !r.blank {
			if counts[n]++; counts[n] > rows || counts[n] == rows && n > width {
				width, rows = n, counts[n]
			}
		}
	}
	return width, rows
}

var decimalComma = regexp.MustCompile(`^[-+]?[\d.]+(,\d+)?$`)

func oneColumnOfDecimalCommas(s sample) bool {
	if len(s.records) < 2 || s.records[0].blank || strings.Contains(s.records[0].text, ",") {
		return false
	}
	found := false
	for _, r := range s.records[1:] {
		text := strings.TrimSpace(r.text)
		if !r.blank && !grid.Keyword(text) && !decimalComma.MatchString(text) {
			return false
		}
		found = found || strings.Contains(text, ",")
	}
	return found
}

// guessSpaced reports whether a space follows every delimiter that a bare value follows.
func guessSpaced(s sample) (spaced bool) {
	for i, r := range s.records {
		for _, f := range s.fields[i][1:] {
			if f.end == f.start || r.text[f.start] == '"' {
				continue
			}
			if r.text[f.start] != ' ' {
				return false
			}
			spaced = spaced || f.end > f.start+1
		}
	}
	return spaced
}

// habit counts whether cells that need no quotes have them.
type habit struct{ quoted, bare int }

func (h *habit) see(quoted bool) {
	if quoted {
		h.quoted++
	} else {
		h.bare++
	}
}

func (h habit) quotes() bool { return h.quoted > 0 && h.bare == 0 }

// guessStyle sets the line end and the quoting from a sample that starts at the header,
// and returns which columns are always quoted.
func (d *Dialect) guessStyle(s sample, width int) []bool {
	var names, text, numbers habit
	columns := make([]habit, width)
	for i, r := range s.records {
		for j, cell := range r.cells[:min(width, len(r.cells))] {
			switch quoted := s.fields[i][j].quoted; {
			case grid.Empty(cell) || d.needsQuotes(cell):
			case i == 0 && !d.NoHeader:
				names.see(quoted)
			case grid.Keyword(cell) && !quoted:
			case grid.Numeric(cell):
				numbers.see(quoted)
				columns[j].see(quoted)
			default:
				text.see(quoted)
				columns[j].see(quoted)
			}
		}
	}
	d.QuoteHeader, d.QuoteNumbers = names.quotes(), numbers.quotes()
	d.QuoteText = text.quotes() || text.bare == 0 && d.QuoteNumbers
	quoted := make([]bool, width)
	for j, h := range columns {
		quoted[j] = h.quotes()
	}
	return quoted
}

func (d *Dialect) guessLineEnd(firstRecord string) {
	d.CRLF, d.CR = strings.HasSuffix(firstRecord, "\r\n"), strings.HasSuffix(firstRecord, "\r")
}

// headerIndex finds the first record of the table: its header, or its first row if it has none.
func headerIndex(s sample, noHeader bool) int {
	first := slices.IndexFunc(s.records, func(r record) bool { return !r.blank })
	if noHeader || first < 0 || grid.Blank(s.records[first].cells) {
		return max(first, 0)
	}
	return grid.Header(s.rows())
}
