package table

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/impugen/impugen/table/internal/limit"
)

// Guessed reports whether a reader chose the header, the rows or the cells' spelling by looking at the rows.
// A differentially private fit refuses such a table. The option Literal reads one without guessing.
func (t *Table) Guessed() bool {
	return slices.ContainsFunc(t.parts(), func(p part) bool {
		_, guessed := p.origin.(interface{ Guessed() })
		return guessed
	})
}

// Guessed marks the Origin for [Table.Guessed].
func (*csvOrigin) Guessed() {}

// readLiteralHead takes the dialect from the first record that is not blank, and from nothing else.
func (r *CSVReader) readLiteralHead() error {
	s := &r.scanner
	for !s.final && len(s.text) < limit.CellBytes {
		if err := s.fill(); err != nil {
			return err
		}
	}
	s.text, r.dialect.BOM = strings.CutPrefix(s.text, byteOrderMark)
	s.text = strings.TrimLeft(s.text, "\r\n")
	if line := separatorLine.FindStringSubmatch(s.text); line != nil && s.delimiter == "" {
		s.delimiter, s.text = line[1], s.text[len(line[0]):]
	}
	if s.delimiter == "" {
		line := scanner{text: s.text[:strings.IndexAny(s.text+"\n", "\r\n")] + "\n", final: true}
		s.delimiter = guessDelimiter(line)
	}
	if s.delimiter != "," {
		r.dialect.Delimiter = s.delimiter
	}
	r.dialect.Spaced = guessSpaced(s.peek(1))
	s.spaced = r.dialect.Spaced
	header := s.peek(1)
	err := r.readNames()
	r.dialect.guessStyle(header, len(r.columns))
	s.lenient = true
	return err
}

// readLiterally returns a batch in which each record is a row. One of the wrong width, or with an open quote, is a row of gaps.
func (r *CSVReader) readLiterally() (*Table, error) {
	batch := &Table{Columns: slices.Clone(r.columns), Offset: r.offset, Dialect: r.dialect}
	for bytes := 0; !limit.BatchFull(len(batch.Rows), len(r.columns), bytes); {
		row, err := r.scanner.next()
		if errors.Is(err, errOpenQuote) {
			err = r.scanner.skipLine()
		}
		r.err = err
		if err == io.EOF {
			break
		}
		if err != nil {
			return nil, err
		}
		if row.blank && len(row.cells) == 1 {
			continue
		}
		if len(row.cells) != len(r.columns) {
			row.cells = make([]string, len(r.columns))
		}
		batch.Rows = append(batch.Rows, row.cells)
		bytes += len(row.text)
	}
	r.offset += len(batch.Rows)
	return batch, nil
}

// skipLine goes on to the next line end.
func (s *scanner) skipLine() error {
	for !strings.ContainsAny(s.text, "\r\n") {
		s.text = ""
		if s.final {
			return nil
		}
		if err := s.fill(); err != nil {
			return err
		}
	}
	s.text = s.text[strings.IndexAny(s.text, "\r\n"):]
	return nil
}
