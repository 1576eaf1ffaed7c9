package table

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table/internal/grid"
	"github.com/impugen/impugen/table/internal/limit"
)

// A csvHead is everything in a file before its first row of data.
type csvHead struct {
	syntax
	above, header, below string // the title, the names, and rows of units or questions
	quoted               []bool // by column, whether its cells are always quoted
}

// separatorLine is the first line with which a file tells Excel its delimiter.
var separatorLine = regexp.MustCompile(`^(?i:"?sep=)([^"\r\n])"?[ \t,;]*(\r\n|\r|\n)`)

// readHead works out the dialect and the columns, and leaves the scanner at the first row.
func (r *CSVReader) readHead() error {
	if r.literal {
		return r.readLiteralHead()
	}
	if err := r.readDelimiter(); err != nil {
		return err
	}
	if err := r.skipTitle(); err != nil {
		return err
	}
	start := r.scanner.peek(grid.SampleRows)
	if guessSpaced(start) {
		r.dialect.Spaced, r.scanner.spaced = true, true
		start = r.scanner.peek(grid.SampleRows)
	}
	r.head.syntax = r.scanner.syntax
	if err := r.readNames(); err != nil {
		return err
	}
	body := r.scanner.peek(grid.SampleRows)
	rows := body.rows()
	if r.hasRowNames(body) {
		r.dialect.RowNames, r.columns = true, slices.Insert(r.columns, 0, Column{})
		r.notef("the header is one name short, so the first column is taken as row names, as R writes them")
	}
	r.head.quoted = r.dialect.guessStyle(start, len(r.columns))
	if !r.dialect.NoHeader {
		for _, kind := range grid.Labels(rows) {
			labels, _ := r.scanner.next() // peek has read it once
			r.head.below, rows = r.head.below+labels.text, rows[1:]
			r.notef("line %d taken as %s, not as data", labels.line, kind)
		}
	}
	r.body = grid.NewBody(rows, len(r.columns))
	return nil
}

// hasRowNames reports whether each row has one more cell than the header, and the first of them differ. A delimiter
// at the end of each row would look the same, and so would a stray comma unless the row names are quoted.
func (r *CSVReader) hasRowNames(body sample) bool {
	rows, width := body.rows(), len(r.columns)+1
	if r.dialect.NoHeader || width > limit.Columns || grid.Width(rows) < width {
		return false
	}
	names, lastUsed := map[string]bool{}, false
	for i, row := range rows[:grid.NewBody(rows, width).FooterStart(rows)] {
		if grid.Blank(row) {
			continue
		}
		if len(row) != width || names[row[0]] || r.scanner.delimiter == "," && !body.fields[i][0].quoted {
			return false
		}
		names[row[0]], lastUsed = true, lastUsed || row[width-1] != ""
	}
	return lastUsed
}

func (r *CSVReader) readDelimiter() error {
	s := &r.scanner
	for !s.final && len(s.text) < 4*chunkBytes && countLines(s.text) < delimiterSampleRows {
		if err := s.fill(); err != nil {
			return err
		}
	}
	s.text, r.dialect.BOM = strings.CutPrefix(s.text, byteOrderMark)
	if line := separatorLine.FindStringSubmatch(s.text); line != nil && s.checkText(line[0], 1) == nil {
		r.head.above, s.text, s.line = line[0], s.text[len(line[0]):], 1
		if s.delimiter == "" {
			s.delimiter = line[1]
		}
	}
	if s.delimiter == "" {
		if s.delimiter = guessDelimiter(*s); s.delimiter != "," {
			r.notef("the delimiter is taken to be a %s (%v overrides)", delimiterNames[s.delimiter], fault.Delimiter)
		}
	}
	if s.delimiter != "," {
		r.dialect.Delimiter = s.delimiter
	}
	return nil
}

func (r *CSVReader) skipTitle() error {
	start := r.scanner.peek(grid.SampleRows)
	if r.dialect.NoHeader && !slices.ContainsFunc(start.records, func(r record) bool { return len(r.cells) > 1 }) {
		return nil // in a lone column, blank lines are gaps
	}
	titled := false
	for range headerIndex(start, r.dialect.NoHeader) {
		line, err := r.scanner.next()
		if err != nil {
			return err
		}
		r.head.above, titled = r.head.above+line.text, titled || !line.blank
	}
	if titled {
		r.notef("the header is taken to be line %d, and what is above it a title", r.scanner.line+1)
	}
	return nil
}

var errEmpty = errors.New("there is no table: the input is empty")

func (r *CSVReader) readNames() error {
	first, err := r.scanner.next()
	if err == io.EOF || err == nil && first.blank && !r.dialect.NoHeader {
		return errEmpty
	}
	if err != nil {
		return err
	}
	r.dialect.guessLineEnd(first.text)
	for j, name := range first.cells {
		if r.dialect.NoHeader {
			name = grid.Name(j)
		}
		r.columns = append(r.columns, Column{Name: name})
	}
	if r.dialect.NoHeader {
		r.scanner.text, r.scanner.line = first.text+r.scanner.text, first.line-1
		return nil
	}
	if r.head.header = first.text; grid.LikeData(first.cells) {
		r.notef("line %d is taken as the header though it looks like data (%v overrides)", first.line, fault.NoHeader)
	}
	return nil
}

func (r *CSVReader) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}
