package table

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/text/encoding"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table/internal/grid"
)

// A CSVWriter writes batches in the dialect of the first. Rows that a CSVReader read come
// back byte for byte, with changed cells spliced in and appended columns added at the end.
// Each Write is flushed, so there is nothing to close.
type CSVWriter struct {
	out     io.Writer
	dialect Dialect
	charset encoding.Encoding // nil for UTF-8
	started bool
	midLine bool // the last line written has no line end
	guards  bool // whether text that reads as a formula gets an apostrophe
	guarded int
	text    []byte
	fields  []field
}

// NewCSVWriter returns a writer to out.
func NewCSVWriter(out io.Writer) *CSVWriter { return &CSVWriter{out: out} }

// Write writes a batch, or a whole table.
func (w *CSVWriter) Write(t *Table) error {
	if err := t.Check(); err != nil {
		return err
	}
	for batch := range t.Batches() {
		if !w.started {
			if err := w.start(batch); err != nil {
				return err
			}
		}
		w.rows(batch)
		if err := w.flush(batch); err != nil {
			return err
		}
	}
	return nil
}

// Notes says what had to change to suit the format.
func (w *CSVWriter) Notes() []string {
	if w.guarded == 0 {
		return nil
	}
	return []string{english.Plural(w.guarded, "text cell", "") + " written with ' in front, so that no spreadsheet runs it as a formula"}
}

func (w *CSVWriter) start(batch *Table) (err error) {
	w.dialect, w.guards = batch.Dialect, needsGuard(batch)
	if w.dialect.Delimiter, err = parseDelimiter(w.dialect.delimiter()); err != nil {
		return err
	}
	if w.charset, err = findEncoding(w.dialect.Encoding); err != nil {
		return err
	}
	if w.started = true; w.dialect.BOM && w.encodes(byteOrderMark) {
		w.text = append(w.text, byteOrderMark...)
	}
	head := &csvHead{}
	if origin := w.origin(batch); origin != nil {
		head = origin.head
	}
	w.verbatim(head.above)
	if !w.dialect.NoHeader {
		names := make([]string, len(batch.Columns))
		for j, column := range batch.Columns {
			names[j] = column.Name
		}
		if w.dialect.RowNames && len(names) > 1 && names[0] == "" {
			names = names[1:]
		}
		w.record(head, head.header, names, func(int, string) bool { return w.dialect.QuoteHeader })
		w.verbatim(head.below)
	}
	return nil
}

// origin returns the batch's records, if they can be copied.
func (w *CSVWriter) origin(batch *Table) *csvOrigin {
	origin, _ := batch.Origin.(*csvOrigin)
	if origin == nil || origin.head.delimiter != w.dialect.Delimiter ||
		len(origin.records) != len(batch.Rows) || len(origin.head.quoted) > len(batch.Columns) {
		return nil
	}
	return origin
}

func (w *CSVWriter) rows(batch *Table) {
	origin := w.origin(batch)
	if origin == nil {
		origin = &csvOrigin{head: &csvHead{}, records: make([]string, len(batch.Rows))}
	}
	quotes := func(j int, cell string) bool {
		if j < len(origin.head.quoted) {
			return origin.head.quoted[j] && cell != ""
		}
		return w.dialect.quotesByHabit(cell)
	}
	for i, row := range batch.Rows {
		w.verbatim(origin.spacing[i])
		w.record(origin.head, origin.records[i], row, quotes)
	}
	w.verbatim(origin.spacing[len(batch.Rows)])
}

// record writes cells, copying from the old record each one that is unchanged. Old is "" for a new row.
func (w *CSVWriter) record(head *csvHead, old string, cells []string, quotes func(int, string) bool) {
	w.endLine()
	w.fields = w.fields[:0]
	if old != "" {
		w.fields, _, _ = head.split(w.fields, old, true) // it was split once without fault
	}
	start, copied, changed := len(w.text), 0, false
	for j, f := range w.fields {
		if f.cell(old) != cells[j] {
			w.text = append(w.text, old[copied:f.start]...)
			if head.spaced && j > 0 && old[f.start-1] != ' ' {
				w.text = append(w.text, ' ')
			}
			w.cell(cells[j], quotes(j, cells[j]))
			copied, changed = f.end, true
		}
	}
	lineEnd := w.dialect.lineEnd()
	if old != "" {
		end := w.fields[len(w.fields)-1].end
		w.text, lineEnd = append(w.text, old[copied:end]...), old[end:]
	}
	for j := len(w.fields); j < len(cells); j++ {
		w.separate(j)
		w.cell(cmp.Or(cells[j], w.dialect.Null), quotes(j, cells[j]))
	}
	if (changed || old == "") && grid.Blank(cells) {
		w.markAsData(start, cells)
	}
	w.text, w.midLine = append(w.text, lineEnd...), lineEnd == ""
}

// markAsData rewrites a row of gaps with its first cell in quotes, so that no reader takes it for spacing.
func (w *CSVWriter) markAsData(start int, cells []string) {
	w.text = w.text[:start]
	for j, cell := range cells {
		w.separate(j)
		w.cell(cell, j == 0)
	}
}

func (w *CSVWriter) separate(column int) {
	if column == 0 {
		return
	}
	if w.text = append(w.text, w.dialect.Delimiter...); w.dialect.Spaced {
		w.text = append(w.text, ' ')
	}
}

func (w *CSVWriter) cell(cell string, quote bool) {
	if w.guards && readsAsFormula(cell) {
		cell = "'" + cell
		w.guarded++
	}
	if !quote && !w.dialect.needsQuotes(cell) {
		w.text = append(w.text, cell...)
		return
	}
	w.text = append(w.text, '"')
	w.text = append(w.text, strings.ReplaceAll(cell, `"`, `""`)...)
	w.text = append(w.text, '"')
}

func (w *CSVWriter) verbatim(lines string) {
	if lines != "" {
		w.endLine()
		w.text = append(w.text, lines...)
		w.midLine = !strings.HasSuffix(lines, "\n") && !strings.HasSuffix(lines, "\r")
	}
}

func (w *CSVWriter) endLine() {
	if w.midLine {
		w.text, w.midLine = append(w.text, w.dialect.lineEnd()...), false
	}
}

func (w *CSVWriter) flush(batch *Table) (err error) {
	text := w.text
	w.text = w.text[:0]
	if w.charset != nil {
		if text, err = w.charset.NewEncoder().Bytes(text); err != nil {
			return fault.WithHint(w.unencodable(batch), "use UTF-8, which has every character, or write another format")
		}
	}
	_, err = w.out.Write(text)
	return err
}

func (w *CSVWriter) encodes(text string) bool {
	if w.charset == nil {
		return true
	}
	_, err := w.charset.NewEncoder().String(text)
	return err == nil
}

func (w *CSVWriter) unencodable(batch *Table) error {
	for i, row := range batch.Rows {
		for j, cell := range row {
			if !w.encodes(cell) {
				return fmt.Errorf("row %d, column %q: %q cannot be written as %s", batch.Offset+i+1, batch.Columns[j].Name, cell, w.dialect.Encoding)
			}
		}
	}
	return fmt.Errorf("the header cannot be written as %s", w.dialect.Encoding)
}
