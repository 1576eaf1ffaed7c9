package excel

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A sheet's cells are scanned here because the library gives a cell's type and
// style only from its model of the whole sheet, which takes ten times the memory.

// A span is some bytes of a sheet's XML. It is empty where an absent element would go.
type span struct{ start, end int32 }

type storedCell struct {
	span
	style   int32
	kind    excelize.CellType
	formula bool
}

type storedRow struct {
	tag   span  // that opens it
	end   int32 // of its last cell
	cells []storedCell
}

// markup is where everything lies in a sheet's XML.
type markup struct {
	part, prefix string // of the package, and of element names
	dimension    span
	stored       []storedRow
}

func (m *markup) cell(p place) storedCell {
	row := m.stored[p.row]
	if p.column < len(row.cells) {
		return row.cells[p.column]
	}
	return storedCell{span: span{row.end, row.end}}
}

// A scan is one pass over a sheet.
type scan struct {
	markup
	name, key    string     // the key is the name in lower case
	values       [][]string // up to each row's last value or formula
	merges       []string   // such as A1:B2
	formulas     []*formula
	uncalculated bool // the saved results only stand in for real ones

	sharedFormulas map[string]*formula
	arrays         []array
	tokens         *xml.Decoder
	shared         []string
	cells          int
}

// scanSheet reads at most so many of a sheet's rows.
func (p *parts) scanSheet(sheet string, most int) (*scan, error) {
	found := p.sheet(sheet)
	s := &scan{markup: markup{part: found.part}, name: found.name, key: strings.ToLower(sheet), shared: p.strings, sharedFormulas: map[string]*formula{}}
	s.tokens = xml.NewDecoder(bytes.NewReader(partBytes(p.book, s.part)))
	for len(s.stored) <= most {
		start := s.offset()
		token, err := s.tokens.RawToken()
		switch element := token.(type) {
		case xml.StartElement:
			err = s.element(element, start)
		case xml.EndElement:
			if strings.HasSuffix(element.Name.Local, "sheet") { // a worksheet, or a chartsheet with no cells
				return s, s.expandArrays()
			}
		}
		switch {
		case err == io.EOF:
			return nil, errors.New(damaged + ": the sheet is cut short")
		case err != nil:
			return nil, fmt.Errorf("%s: %w", damaged, err)
		case s.cells > maxCells:
			return nil, tooLarge("has more than %d cells", maxCells)
		case len(s.merges) > maxMerges:
			return nil, tooLarge("has more than %d merged ranges", maxMerges)
		}
	}
	return s, nil
}

// stores returns a cell's own value, whatever merge hides it.
func (s *scan) stores(p place) string {
	if p.row < len(s.values) && p.column < len(s.values[p.row]) {
		return s.values[p.row][p.column]
	}
	return ""
}

func (s *scan) isBlank(p place) bool {
	return s.stores(p) == "" && (p.row >= len(s.stored) || !s.cell(p).formula)
}

// store sets what a formula's cell is read as.
func (s *scan) store(p place, r result) {
	row := &s.values[p.row]
	*row = append(*row, make([]string, max(0, p.column+1-len(*row)))...)
	(*row)[p.column], s.stored[p.row].cells[p.column].kind = r.text, r.kind
}

func (s *scan) offset() int32 { return int32(s.tokens.InputOffset()) }

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name == (xml.Name{Local: name}) {
			return a.Value
		}
	}
	return ""
}

func (s *scan) element(e xml.StartElement, start int32) (err error) {
	if e.Name.Local == "worksheet" && e.Name.Space != "" {
		s.prefix = e.Name.Space + ":"
	}
	if e.Name.Space != strings.TrimSuffix(s.prefix, ":") { // an extension, such as a control's xdr:row
		return nil
	}
	switch e.Name.Local {
	case "dimension":
		_, err = readContent(s.tokens)
		s.dimension = span{start, s.offset()}
	case "mergeCell":
		s.merges = append(s.merges, attribute(e, "ref"))
	case "row":
		err = s.addRow(attribute(e, "r"), start)
	case "c":
		err = s.addCell(e, start)
	}
	return err
}

func (s *scan) addRow(name string, start int32) error {
	number, err := strconv.Atoi(cmp.Or(name, strconv.Itoa(len(s.stored)+1)))
	if err != nil || number <= len(s.stored) || number > excelize.TotalRows {
		return fmt.Errorf("row %q is out of place", name)
	}
	width := 0
	if last := len(s.stored) - 1; last >= 0 {
		width = min(len(s.stored[last].cells), len(s.values[last]))
	}
	for len(s.stored) < number-1 {
		s.stored, s.values = append(s.stored, storedRow{tag: span{start, start}, end: start}), append(s.values, nil)
	}
	s.stored = append(s.stored, storedRow{span{start, s.offset()}, s.offset(), make([]storedCell, 0, width)})
	s.values = append(s.values, make([]string, 0, width))
	return nil
}

var cellKinds = map[string]excelize.CellType{
	"": excelize.CellTypeNumber, "n": excelize.CellTypeNumber, "b": excelize.CellTypeBool, "d": excelize.CellTypeDate, "e": excelize.CellTypeError,
	"s": excelize.CellTypeSharedString, "str": excelize.CellTypeInlineString, "inlineStr": excelize.CellTypeInlineString,
}

func (s *scan) addCell(e xml.StartElement, start int32) error {
	name, last := attribute(e, "r"), len(s.stored)-1
	if last < 0 {
		return fmt.Errorf("cell %q is in no row", name)
	}
	row, values := &s.stored[last], &s.values[last]
	column := len(row.cells) + 1
	if name != "" {
		column, _ = excelize.ColumnNameToNumber(strings.TrimRight(name, "0123456789"))
	}
	if column <= len(row.cells) || column > excelize.MaxColumns {
		return fmt.Errorf("cell %q is out of place", name)
	}
	style, _ := strconv.ParseInt(cmp.Or(attribute(e, "s"), "0"), 10, 32)
	c := storedCell{style: int32(style), kind: cellKinds[attribute(e, "t")]}
	held, err := readContent(s.tokens)
	if !held.hasText {
		c.kind = excelize.CellTypeUnset
	}
	if err == nil {
		held.text, err = s.resolve(held.text, c.kind)
	}
	c.span, c.formula, s.cells = span{start, s.offset()}, held.formula != nil, s.cells+column-len(row.cells)
	if c.formula {
		s.addFormula(place{last, column - 1}, *held.formula)
	}
	for len(row.cells) < column-1 {
		row.cells = append(row.cells, storedCell{span: span{start, start}})
	}
	if row.cells, row.end = append(row.cells, c), c.end; held.text != "" || c.formula {
		*values = append(append(*values, make([]string, column-1-len(*values))...), held.text)
	}
	return err
}

func (s *scan) resolve(text string, kind excelize.CellType) (string, error) {
	if kind != excelize.CellTypeSharedString || text == "" {
		return unescape(text), nil
	}
	i, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || i < 0 || i >= len(s.shared) {
		return "", fmt.Errorf("there is no shared string %q", text)
	}
	return s.shared[i], nil
}
