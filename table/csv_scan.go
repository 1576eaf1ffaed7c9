package table

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table/internal/limit"
)

const chunkBytes = 256 << 10

// A scanner cuts a stream into records. A copy without its source scans the text in hand.
type scanner struct {
	syntax
	source   io.Reader
	encoding string // the name of the character set that source decodes, if it is not UTF-8
	text     string // read and not yet scanned
	final    bool   // whether text reaches the end of the stream
	line     int    // the lines before text
	lenient  bool   // whether bytes that are not text pass
	fields   []field
	chunk    []byte
}

// fill reads more text. It at least doubles what is in hand, so that a long record is scanned in linear time.
func (s *scanner) fill() error {
	if size := max(chunkBytes, len(s.text)); len(s.chunk) < size {
		s.chunk = make([]byte, size)
	}
	n := 0
	for n < len(s.chunk) && !s.final { // io.ReadFull would hide a truncated gzip stream
		more, err := s.source.Read(s.chunk[n:])
		if n, s.final = n+more, err == io.EOF; err != nil && !s.final {
			return err
		}
	}
	s.text += string(s.chunk[:n])
	return nil
}

// next returns the next record, or io.EOF.
func (s *scanner) next() (record, error) {
	for s.text != "" || !s.final {
		fields, size, err := s.split(s.fields[:0], s.text, s.final)
		s.fields = fields
		if size > limit.RowBytes || err == errShort && len(s.text) > limit.RowBytes {
			err = limit.ErrRow
		}
		switch {
		case err == nil:
			return s.take(size)
		case err != errShort:
			return record{}, s.locate(err)
		case s.source == nil:
			return record{}, io.EOF
		}
		if err := s.fill(); err != nil {
			return record{}, err
		}
	}
	return record{}, io.EOF
}

func (s *scanner) take(size int) (record, error) {
	// The clone lets a caller keep a few rows without keeping the chunks that they came in.
	r := newRecord(strings.Clone(s.text[:size]), s.fields, s.line+1)
	s.text, s.line = s.text[size:], s.line+countLines(r.text)
	return r, s.checkText(r.text, r.line)
}

func (s *scanner) checkText(text string, line int) error {
	valid := utf8.ValidString(text)
	if s.encoding != "" {
		valid = !strings.ContainsRune(text, utf8.RuneError)
	}
	if line == 1 && strings.HasPrefix(text, "\ufffe") { // UTF-16 in the other byte order
		valid = false
	}
	if s.lenient || valid && strings.IndexByte(text, 0) < 0 {
		return nil
	}
	if s.encoding != "" {
		err := fmt.Errorf("line %d is not %s text", line, s.encoding)
		return fault.WithHint(err, "name the file's true character set with %v", fault.Encoding)
	}
	err, guess := fmt.Errorf("line %d is not UTF-8 text", line), "windows-1252"
	if strings.IndexByte(text, 0) >= 0 {
		err, guess = fmt.Errorf("line %d is not UTF-8 text: it has a zero byte", line), "utf-16"
	}
	return fault.WithHint(err, "name the file's character set, as in %v, or save it as UTF-8", fault.Encoding.With(guess))
}

func (s *scanner) locate(err error) error {
	if err == limit.ErrColumns || err == limit.ErrRow {
		return fmt.Errorf("line %d: %w", s.line+1, err)
	}
	err = fmt.Errorf("line %d, column %d: %w", s.line+1, len(s.fields)+1, err)
	if errors.Is(err, errOpenQuote) {
		return fault.WithHint(err, `close the quote, and write a quote inside a quoted cell as ""; a cell holds at most 1 MiB`)
	}
	return err
}

// A sample is the first records of a file, with where their fields lie.
type sample struct {
	records []record
	fields  [][]field
	end     error // what cut it short
}

// peek scans up to n records of the text in hand, and consumes none. It stops at the first fault.
func (s scanner) peek(n int) (found sample) {
	s.source = nil
	for range n {
		s.fields = make([]field, 0, len(s.fields))
		r, err := s.next()
		if found.end = err; err != nil {
			break
		}
		found.records, found.fields = append(found.records, r), append(found.fields, s.fields)
	}
	return found
}

func (s sample) rows() [][]string {
	rows := make([][]string, len(s.records))
	for i, r := range s.records {
		rows[i] = r.cells
	}
	return rows
}
