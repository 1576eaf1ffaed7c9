package excel

import (
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/limit"
	"github.com/impugen/impugen/table/internal/typed"
)

// ReadOptions override what a Reader would guess.
type ReadOptions struct {
	Sheet string
	// NoHeader says that the first row is data.
	NoHeader bool
	// NA lists further values that mean a gap, such as 999. A formula that reads one is a gap too.
	NA []string
	// ColumnNA lists such values for single columns, by their name or as in "#3".
	ColumnNA map[string][]string
	// Literal guesses nothing from the rows, as a differentially private fit needs. The first row with a value is
	// the header, every later one is data, and a formula gives its saved result.
	Literal bool
}

// A Reader yields the table on one sheet. A formula gives its result, or a gap if it reads one.
type Reader struct {
	layout  *layout
	columns []table.Column
	rows    [][]string
	notes   []string
	offset  int
	started bool
}

// origin is the Origin of a batch: which of a layout's rows it holds.
type origin struct {
	*layout
	start, end int
}

// Guessed marks the Origin for [table.Table.Guessed].
func (origin) Guessed() {}

// NewReader reads a whole .xlsx or .xlsm workbook into memory.
func NewReader(source io.Reader, options ReadOptions) (_ *Reader, err error) {
	defer recoverAs(&err)
	s := &sheet{layout: new(layout)}
	if s.workbook, err = readBytes(source); err != nil {
		return nil, err
	}
	if s.book, err = openWorkbook(s.workbook); err != nil {
		return nil, err
	}
	defer s.book.Close()
	p, err := findParts(s.book)
	if err != nil {
		return nil, err
	}
	if s.sheet, err = p.chooseSheet(options.Sheet); err != nil {
		return nil, err
	}
	if options.Sheet == "" && len(s.book.GetSheetList()) > 1 {
		s.notef("reading sheet %q (%v overrides)", s.sheet, fault.Sheet)
	}
	s.graph = newFormulaGraph(p)
	if s.scan, err = s.graph.load(s.sheet); err != nil {
		return nil, err
	}
	r, err := s.read(options)
	if err != nil {
		return nil, fmt.Errorf("sheet %q: %w", s.sheet, err)
	}
	return r, nil
}

func (s *sheet) read(options ReadOptions) (_ *Reader, err error) {
	s.markup, s.values = s.scan.markup, s.scan.values
	s.literal = options.Literal
	if err := s.locate(options); err != nil {
		return nil, err
	}
	cells := cellReader{sheet: s, formats: map[int]styleFormat{}}
	if cells.calendar, err = calendarOf(s.book); err != nil {
		return nil, err
	}
	r := &Reader{layout: s.layout, columns: make([]table.Column, len(s.columns)), rows: make([][]string, len(s.rows))}
	for i := range r.rows {
		r.rows[i] = make([]string, len(s.columns))
	}
	s.styles = make([]int, len(s.columns))
	for j := range r.columns {
		r.columns[j], s.styles[j] = cells.readColumn(r.rows, j)
	}
	if cells.errors > 0 {
		s.notef("%s with an error such as #N/A taken as gaps", english.Plural(cells.errors, "cell", ""))
	}
	r.notes = s.notes
	return r, nil
}

// locate finds the header, the columns and the rows.
func (s *sheet) locate(options ReadOptions) error {
	if s.literal {
		return s.takeLiterally(options.NoHeader)
	}
	unsolved := s.supplyResults()
	if err := s.findTable(options.NoHeader); err != nil {
		return err
	}
	return s.blankUnknown(unsolved, options)
}

// Read returns the next batch, or io.EOF.
func (r *Reader) Read() (*table.Table, error) {
	if r.started && r.offset == len(r.rows) {
		return nil, io.EOF
	}
	r.started = true
	batch := &table.Table{Columns: slices.Clone(r.columns), Offset: r.offset, Dialect: table.Dialect{NoHeader: r.layout.header < 0}}
	for bytes := 0; r.offset < len(r.rows) && !limit.BatchFull(len(batch.Rows), len(r.columns), bytes); r.offset++ {
		size, err := typed.Add(batch, r.rows[r.offset])
		if err != nil {
			return nil, err
		}
		bytes += size
	}
	if !r.layout.literal {
		batch.Origin = origin{r.layout, batch.Offset, r.offset}
	}
	return batch, nil
}

// Progress returns the fraction of the rows read so far.
func (r *Reader) Progress() float64 { return float64(r.offset) / float64(max(1, len(r.rows))) }

// Notes says each guess that was made.
func (r *Reader) Notes() []string { return r.notes }
