package excel

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"regexp"

	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/table/internal/typed"
)

// A splicer copies a sheet's XML with new cells in it. They must come in the sheet's order.
type splicer struct {
	*markup
	old    []byte
	out    bytes.Buffer
	copied int32
	row    int  // the last that got a cell, or -1
	opened bool // whether that row had no closing tag of its own
}

// cut copies up to a span, and passes over it.
func (s *splicer) cut(at span) {
	s.out.Write(s.old[s.copied:at.start])
	s.copied = at.end
}

// widen corrects the sheet's stated size, beyond which some programs do not read.
func (s *splicer) widen(columns int) {
	if s.dimension.end > 0 && s.dimension.end <= s.stored[0].tag.start {
		s.cut(s.dimension)
		fmt.Fprintf(&s.out, `<%sdimension ref="A1:%s"/>`, s.prefix, cellName(len(s.stored)-1, columns-1))
	}
}

// spansHint says which columns of a row have cells. It is optional, and new cells can make it wrong.
var spansHint = regexp.MustCompile(`\sspans=("[^"]*"|'[^']*')`)

func (s *splicer) startRow(number int) {
	s.endRow()
	at := s.stored[number].tag
	s.cut(at)
	tag := spansHint.ReplaceAll(s.old[at.start:at.end], nil)
	if len(tag) == 0 {
		tag = fmt.Appendf(nil, `<%srow r="%d"/>`, s.prefix, number+1)
	}
	s.row, s.opened = number, bytes.HasSuffix(tag, []byte("/>"))
	s.out.Write(bytes.TrimRight(tag, "/>"))
	s.out.WriteByte('>')
}

func (s *splicer) endRow() {
	if s.opened {
		fmt.Fprintf(&s.out, "</%srow>", s.prefix)
	}
}

// set stores nil, a string, a bool or a float64.
func (s *splicer) set(p place, c excelize.Cell) {
	if p.row != s.row {
		s.startRow(p.row)
	}
	s.cut(s.cell(p).span)
	fmt.Fprintf(&s.out, `<%sc r="%v" s="%d"`, s.prefix, p, c.StyleID)
	switch value := c.Value.(type) {
	case float64:
		fmt.Fprintf(&s.out, `><%[1]sv>%[2]s</%[1]sv></%[1]sc>`, s.prefix, typed.Float(value, 64))
	case bool:
		fmt.Fprintf(&s.out, ` t="b"><%[1]sv>%[2]d</%[1]sv></%[1]sc>`, s.prefix, map[bool]int{true: 1}[value])
	case string:
		fmt.Fprintf(&s.out, ` t="inlineStr"><%[1]sis><%[1]st xml:space="preserve">`, s.prefix)
		_ = xml.EscapeText(&s.out, []byte(escaped(value))) // a Buffer never fails
		fmt.Fprintf(&s.out, `</%[1]st></%[1]sis></%[1]sc>`, s.prefix)
	default:
		s.out.WriteString("/>")
	}
}

// finish returns the new XML.
func (s *splicer) finish() []byte {
	s.endRow()
	s.out.Write(s.old[s.copied:])
	return s.out.Bytes()
}
