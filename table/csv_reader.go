package table

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table/internal/grid"
	"github.com/impugen/impugen/table/internal/limit"
)

// maxSpacingBytes bounds a run of empty rows. A whole sheet of them is about half of it.
const maxSpacingBytes = 64 << 20

// CSVOptions override what a CSVReader would guess. The zero value guesses everything but the encoding.
type CSVOptions struct {
	// Delimiter is one character, or comma, semicolon, tab, pipe or space.
	Delimiter string
	// Encoding names a character set such as windows-1252. UTF-8, and UTF-16 with a byte-order mark, need none.
	Encoding string
	// NoHeader says that the first row is data. Columns are then named column1, column2 and so on.
	NoHeader bool
	// Literal guesses nothing from the rows, as a differentially private fit needs. The first line is the header, and sets the dialect.
	// A faulty record is a row of gaps, and not an error.
	Literal bool
}

// A CSVReader reads delimited text in batches, and keeps each record's own bytes for a CSVWriter.
type CSVReader struct {
	scanner scanner
	head    csvHead
	dialect Dialect
	columns []Column
	body    *grid.Body
	notes   []string
	literal bool

	batch  *csvBatch // the one being filled
	gaps   scanner   // rows of gaps that were looked past, and are still to be added
	ahead  record    // the row after them
	offset int
	err    error
}

// csvOrigin is the Origin of a batch read from CSV.
type csvOrigin struct {
	head    *csvHead
	records []string
	spacing map[int]string // what is not data and comes before record i; len(records) for after the last
}

type csvBatch struct {
	csvOrigin
	rows  [][]string
	bytes int
}

// NewCSVReader reads the start of the stream to find its dialect and header.
func NewCSVReader(source io.Reader, options CSVOptions) (*CSVReader, error) {
	delimiter, err := parseDelimiter(options.Delimiter)
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReader(source)
	mark, err := buffered.Peek(2)
	if err != nil && err != io.EOF {
		return nil, err
	}
	source, options.Encoding = buffered, cmp.Or(options.Encoding, markedEncodings[string(mark)])
	charset, err := findEncoding(options.Encoding)
	if err != nil {
		return nil, err
	}
	r := &CSVReader{dialect: Dialect{NoHeader: options.NoHeader}, literal: options.Literal, body: new(grid.Body)}
	if charset != nil {
		source, r.dialect.Encoding = charset.NewDecoder().Reader(source), options.Encoding
	}
	r.scanner = scanner{syntax: syntax{delimiter: delimiter}, source: source, encoding: r.dialect.Encoding}
	if err := r.readHead(); err != nil {
		return nil, err
	}
	return r, nil
}

// Notes says each guess that was made. It is complete once Read has returned io.EOF.
func (r *CSVReader) Notes() []string { return slices.Concat(r.notes, r.body.Notes()) }

// Read returns the next batch, or io.EOF.
func (r *CSVReader) Read() (*Table, error) {
	if r.err != nil {
		return nil, r.err
	}
	if r.literal {
		return r.readLiterally()
	}
	b := &csvBatch{csvOrigin: csvOrigin{head: &r.head, spacing: map[int]string{}}}
	if r.batch != nil { // batches are much of a size
		b.rows, b.records = make([][]string, 0, len(r.batch.records)), make([]string, 0, len(r.batch.records))
	}
	r.batch = b
	for r.err = r.lookAhead(); r.err == nil && (len(b.rows) == 0 || !limit.BatchFull(len(b.rows), len(r.columns), b.bytes)); {
		if r.err = r.addRow(); r.err == nil {
			r.err = r.lookAhead()
		}
	}
	if r.err != nil && r.err != io.EOF {
		return nil, r.err
	}
	batch := &Table{Columns: slices.Clone(r.columns), Rows: b.rows, Offset: r.offset, Dialect: r.dialect, Origin: &b.csvOrigin}
	r.offset += len(b.rows)
	return batch, nil
}

// lookAhead makes sure that a row is waiting, or returns io.EOF. Spacing that it passes joins
// the batch in hand, so that whatever ends the file belongs to the last batch.
func (r *CSVReader) lookAhead() error {
	if r.gaps.text != "" || r.ahead.cells != nil {
		return nil
	}
	blanks, n, row, err := r.pastBlanks()
	if err == nil && r.body.StartsFooter(row.cells, blanks != "") {
		if err := r.skipFooter(blanks, row); err != nil {
			return err
		}
	}
	if err != nil && err != io.EOF {
		return err
	}
	r.ahead = row
	if n > 0 && r.body.Gaps(n, err == io.EOF) {
		r.gaps = scanner{syntax: r.scanner.syntax, text: blanks, final: true}
		return nil
	}
	r.addSpacing(blanks)
	return err
}

// pastBlanks reads up to the next record with a value. It returns the text before it, and how many
// blank rows as wide as the table that holds. Other blank lines are never data, and go unmentioned.
func (r *CSVReader) pastBlanks() (blanks string, n int, row record, err error) {
	var text []byte
	for row, err = r.scanner.next(); err == nil && row.blank; row, err = r.scanner.next() {
		if len(row.cells) == len(r.columns) {
			n++
		}
		if text = append(text, row.text...); len(text) > maxSpacingBytes {
			return "", 0, row, fmt.Errorf("line %d: a run of empty rows is larger than %d MiB, which is the limit", row.line, maxSpacingBytes>>20)
		}
	}
	return string(text), n, row, err
}

// skipFooter returns io.EOF if the file holds only totals and notes from this row on.
func (r *CSVReader) skipFooter(blanks string, first record) error {
	for !r.scanner.final && len(r.scanner.text) < chunkBytes {
		if err := r.scanner.fill(); err != nil {
			return err
		}
	}
	if !r.scanner.final {
		return nil
	}
	rest, rows := r.scanner, [][]string{first.cells}
	rest.fields = nil
	for row, err := rest.next(); err != io.EOF; row, err = rest.next() {
		if err != nil || len(rows) > grid.MaxFooterRows {
			return nil
		}
		if !row.blank {
			rows = append(rows, row.cells)
		}
	}
	if !r.body.IsFooter(rows, blanks != "") {
		return nil
	}
	r.body.SkipFooter(rows, "line", first.line)
	r.addSpacing(blanks + first.text + r.scanner.text)
	return io.EOF
}

func (r *CSVReader) addSpacing(text string) {
	if text != "" {
		r.batch.spacing[len(r.batch.rows)] += text
		r.batch.bytes += len(text)
	}
}

// addRow moves the waiting row into the batch.
func (r *CSVReader) addRow() error {
	row := r.takeGaps()
	if row.cells == nil {
		row, r.ahead = r.ahead, record{}
	}
	if row.cells == nil {
		return nil
	}
	if len(row.cells) != len(r.columns) {
		err := fmt.Errorf("line %d has %s, but the table has %s", row.line, english.Plural(len(row.cells), "cell", ""), english.Plural(len(r.columns), "column", ""))
		return fault.WithHint(err, "fix that line, quoting any cell that holds %q; if that is not the delimiter, pass %v", r.scanner.delimiter, fault.Delimiter)
	}
	b := r.batch
	b.rows, b.records, b.bytes = append(b.rows, row.cells), append(b.records, row.text), b.bytes+len(row.text)
	return nil
}

// takeGaps returns the next waiting row of gaps, if there is one, and files the blank lines around it as spacing.
func (r *CSVReader) takeGaps() record {
	for text := r.gaps.text; r.gaps.text != ""; {
		passed := len(text) - len(r.gaps.text)
		if row, _ := r.gaps.next(); len(row.cells) == len(r.columns) { // it was scanned once without fault
			r.addSpacing(text[:passed])
			return row
		}
		if r.gaps.text == "" {
			r.addSpacing(text)
		}
	}
	return record{}
}
