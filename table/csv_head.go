package table

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/impugen/impugen/table/internal/grid"
)

// A csvHead is everything in a file before its first row of data.
type csvHead struct {
	syntax
	above, header, below string // the title, the names, and a row of units
	quoted               []bool // by column, whether its cells are always quoted
}

// separatorLine is the first line with which a file tells Excel its delimiter.
var separatorLine = regexp.MustCompile(`^(?i:"?sep=)([^"\r\n])"?[ \t,;]*(\r\n|\r|\n)`)

// readHead works out the dialect and the columns, and leaves the scanner at the first row.
func (r *CSVReader) readHead() error {
	if err := r.readDelimiter(); err != nil {
		return err
	}
	if err := r.skipTitle(); err != nil {
		return err
	}
	r.dialect.Spaced = guessSpaced(r.scanner.peek(grid.SampleRows))
	r.scanner.spaced = r.dialect.Spaced
	r.head.syntax = r.scanner.syntax
	start := r.scanner.peek(grid.SampleRows)
	if err := r.readNames(); err != nil {
		return err
	}
	r.head.quoted = r.dialect.guessStyle(start, len(r.columns))
	rows := r.scanner.peek(grid.SampleRows).rows()
	if !r.dialect.NoHeader && grid.Units(rows) {
		units, _ := r.scanner.next() // peek has read it once
		r.head.below, rows = units.text, rows[1:]
		r.notef("line %d taken as units, not as data", units.line)
	}
	r.body = grid.NewBody(rows, len(r.columns))
	return nil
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
			r.notef("the delimiter is taken to be a %s (--delimiter overrides)", delimiterNames[s.delimiter])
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
		r.notef("line %d is taken as the header though it looks like data (--no-header overrides)", first.line)
	}
	return nil
}

func (r *CSVReader) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}
