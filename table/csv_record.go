package table

import (
	"errors"
	"strings"

	"github.com/impugen/impugen/table/internal/limit"
)

// The tokenizer is ours because encoding/csv cannot end a line at a lone CR, stop at a
// size limit, or keep a CRLF inside quotes, and gives no end offset for a field.

// A field is where one cell lies in its record, quotes and padding included.
type field struct {
	start, end int
	quoted     bool
}

// syntax is the part of a dialect that decides where fields lie.
type syntax struct {
	delimiter string
	spaced    bool
}

var (
	errShort     = errors.New("the record goes on")
	errOpenQuote = errors.New("a quote is opened and never closed")
)

// split appends the fields of the first record in text, and returns the record's length with
// its line end. Unless text is final, a record that may go on past it gives errShort.
// After an error, fields holds those before the faulty one.
func (s syntax) split(fields []field, text string, final bool) ([]field, int, error) {
	for at := 0; ; {
		f, err := s.field(text, at, final)
		if err == nil && f.end-f.start > limit.CellBytes && len(f.cell(text)) > limit.CellBytes {
			err = limit.ErrCell
		}
		if err != nil {
			return fields, 0, err
		}
		if len(fields) == limit.Columns {
			return fields, 0, limit.ErrColumns
		}
		fields = append(fields, f)
		switch rest := text[f.end:]; {
		case rest == "" || rest == "\r":
			if !final {
				return fields, 0, errShort
			}
			return fields, len(text), nil
		case rest[0] == '\r' && rest[1] == '\n':
			return fields, f.end + 2, nil
		case rest[0] == '\r' || rest[0] == '\n':
			return fields, f.end + 1, nil
		}
		at = f.end + len(s.delimiter)
		if s.spaced && at < len(text) && text[at] == ' ' {
			at++
		}
	}
}

func (s syntax) field(text string, start int, final bool) (field, error) {
	open := s.skipSpaces(text, start)
	if open == len(text) || text[open] != '"' {
		return field{start, s.fieldEnd(text, start), false}, nil
	}
	closed := closingQuote(text, open+1)
	if closed < 0 {
		if final || len(text)-open > 2*limit.CellBytes+2 { // even doubled quotes would not fit
			return field{}, errOpenQuote
		}
		return field{}, errShort
	}
	end := s.fieldEnd(text, closed+1)
	switch {
	case end == len(text) && !final:
		return field{}, errShort
	case end == s.skipSpaces(text, closed+1):
		return field{start, end, true}, nil
	case s.fieldEnd(text, start) == end: // plain text that starts with a quote: "Big" Joe
		return field{start, end, false}, nil
	}
	return field{}, errOpenQuote
}

func (s syntax) skipSpaces(text string, at int) int {
	for at < len(text) && text[at] == ' ' && s.delimiter != " " {
		at++
	}
	return at
}

// fieldEnd finds the next delimiter or line end.
func (s syntax) fieldEnd(text string, at int) int {
	first := s.delimiter[0]
	for ; at < len(text); at++ {
		c := text[at]
		if c == '\n' || c == '\r' || c == first && (len(s.delimiter) == 1 || strings.HasPrefix(text[at:], s.delimiter)) {
			break
		}
	}
	return at
}

func closingQuote(text string, at int) int {
	for {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			return -1
		}
		if at += i; at+1 == len(text) || text[at+1] != '"' {
			return at
		}
		at += 2
	}
}

func (f field) cell(record string) string {
	text := record[f.start:f.end]
	if !f.quoted {
		return text
	}
	text = strings.Trim(text, " ")
	return strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
}

// A record is one row of a file: its own text, with its line end, and its cells.
type record struct {
	text  string
	cells []string
	line  int
	// blank is set when the text holds only delimiters and spaces. A pair of quotes makes it data.
	blank bool
}

func newRecord(text string, fields []field, line int) record {
	r := record{text: text, cells: make([]string, len(fields)), line: line, blank: true}
	for j, f := range fields {
		r.cells[j] = f.cell(text)
		r.blank = r.blank && !f.quoted && strings.TrimSpace(r.cells[j]) == ""
	}
	return r
}

func countLines(text string) int {
	lines := strings.Count(text, "\n")
	if returns := strings.Count(text, "\r"); returns > 0 {
		lines += returns - strings.Count(text, "\r\n")
	}
	return lines
}
