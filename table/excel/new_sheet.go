package excel

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// MaxRows is the most rows that a sheet holds under its header.
const MaxRows = excelize.TotalRows - 1

// CheckRows refuses a number of rows that no sheet holds.
func CheckRows(rows int) error {
	if rows <= MaxRows {
		return nil
	}
	err := fmt.Errorf("an Excel sheet holds at most %d rows, and this one would have %s or more", MaxRows, humanize.Comma(int64(rows)))
	return fault.WithHint(err, "write CSV or Parquet instead")
}

// A newSheet goes straight into the output's archive. The library's own stream would keep
// the rows in a temporary file, and cut numbers to 15 digits.
type newSheet struct {
	archive *zip.Writer
	part    string
	out     io.Writer
	text    bytes.Buffer // not yet in out
	rows    int
}

func (s *newSheet) addRow(cells []excelize.Cell) {
	fmt.Fprintf(&s.text, `<row r="%d">`, s.rows+1)
	for j, c := range cells {
		writeCell(&s.text, "", place{s.rows, j}, c)
	}
	s.text.WriteString("</row>")
	s.rows++
}

func (s *newSheet) flush() error {
	_, err := s.text.WriteTo(s.out)
	return err
}

// addSheet gives the workbook an empty sheet, and returns its part.
func (w *Writer) addSheet() (part string, err error) {
	name := cmp.Or(w.options.Sheet, "Sheet1")
	if w.options.Into == nil {
		err = w.book.SetSheetName(w.book.GetSheetName(0), name)
	} else {
		name = freeName(name, w.book.GetSheetList())
		w.added = name
		_, err = w.book.NewSheet(name)
	}
	if err != nil {
		return "", fmt.Errorf("sheet %q: %w", name, err)
	}
	if _, err := w.book.WriteToBuffer(); err != nil { // only this stores the link to the part
		return "", err
	}
	p, err := findParts(w.book)
	if err != nil {
		return "", err
	}
	return p.sheet(name).part, nil
}

// freeName numbers a name that is taken, as Excel does for a copy.
func freeName(wanted string, taken []string) string {
	name := wanted
	for n := 2; slices.ContainsFunc(taken, func(s string) bool { return strings.EqualFold(s, name) }); n++ {
		suffix := fmt.Sprintf(" (%d)", n)
		name = fmt.Sprintf("%.*s%s", excelize.MaxSheetNameLength-len(suffix), wanted, suffix)
	}
	return name
}

func (w *Writer) startSheet(batch *table.Table) (err error) {
	s := &newSheet{archive: zip.NewWriter(w.out)}
	if s.part, err = w.addSheet(); err != nil {
		return err
	}
	if s.out, err = s.archive.Create(s.part); err != nil {
		return err
	}
	w.sheet = s
	fmt.Fprintf(&s.text, `%s<worksheet xmlns="%s"><cols>`, xml.Header, excelize.NameSpaceSpreadSheet.Value)
	for j := range batch.Columns {
		fmt.Fprintf(&s.text, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, j+1, columnWidth(batch, j))
	}
	s.text.WriteString("</cols><sheetData>")
	if batch.Dialect.NoHeader {
		return nil
	}
	bold, err := w.book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	header := make([]excelize.Cell, len(batch.Columns))
	for j, column := range batch.Columns {
		header[j] = excelize.Cell{StyleID: bold, Value: column.Name}
	}
	s.addRow(header)
	return err
}

// columnWidth leaves room for the values, since Excel shows a date that lacks it as ####.
func columnWidth(batch *table.Table, j int) int {
	const narrowest, widest, margin = 9, 40, 2
	width := max(narrowest, utf8.RuneCountInString(batch.Columns[j].Name))
	for _, cell := range typed.Values(batch, j) {
		width = max(width, utf8.RuneCountInString(cell))
	}
	return min(width, widest) + margin
}

func (w *Writer) appendRows(batch *table.Table) (err error) {
	if err := CheckRows(w.written + len(batch.Rows)); err != nil {
		return err
	}
	row := make([]excelize.Cell, len(batch.Columns))
	for i := range batch.Rows {
		for j := range row {
			if row[j], err = w.cell(batch, i, j, 0); err != nil {
				return err
			}
		}
		w.sheet.addRow(row)
	}
	return w.sheet.flush()
}

// finishSheet ends the sheet, and adds the workbook's other parts to the archive.
func (w *Writer) finishSheet() error {
	s := w.sheet
	s.text.WriteString("</sheetData></worksheet>")
	var rest bytes.Buffer
	if err := cmp.Or(s.flush(), w.book.Write(&rest)); err != nil {
		return err
	}
	parts, err := zip.NewReader(bytes.NewReader(rest.Bytes()), int64(rest.Len()))
	if err != nil {
		return err
	}
	for _, part := range parts.File {
		if part.Name == s.part {
			continue
		}
		if err := s.archive.Copy(part); err != nil {
			return err
		}
	}
	return s.archive.Close()
}
