package excel

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A namedTable is a range that was formatted as a table. The library's GetTables
// omits the totals and the columns, and builds its model of the whole sheet.
type namedTable struct {
	Name       string        `xml:"displayName,attr"`
	Range      string        `xml:"ref,attr"`
	HeaderRows int           `xml:"headerRowCount,attr"`
	TotalsRows int           `xml:"totalsRowCount,attr"`
	Columns    []tableColumn `xml:"tableColumns>tableColumn"`

	sheet string
	area  area
}

type tableColumn struct {
	Name string `xml:"name,attr"`
}

func (p *parts) readTables(sheet sheetPart) error {
	links, err := p.links(sheet.part)
	if err != nil {
		return err
	}
	for _, link := range links {
		if link.kind != "table" || link.part == "" {
			continue
		}
		t := namedTable{HeaderRows: 1, sheet: sheet.name}
		if err := xml.Unmarshal(partBytes(p.book, link.part), &t); err != nil {
			return fmt.Errorf("%s: %w", damaged, err)
		}
		var ok bool
		if t.area, ok = parseArea(t.Range, place{}); ok {
			p.tables = append(p.tables, t)
		}
	}
	return nil
}

var (
	// structured matches Sales[price] and Sales[[#This Row],[price]], or else a string, to pass over it.
	structured = regexp.MustCompile(`"[^"]*"|([\pL_\\][\pL\d_.]*)(\[(?:'.|[^][']|\[(?:'.|[^]['])*\])*\])`)
	specifier  = regexp.MustCompile(`(?:'.|[^]['@])+|@`)
	quotedChar = regexp.MustCompile(`'(.)`)
)

// withPlainReferences respells each reference to a table as the area that it means in some row.
func (p *parts) withPlainReferences(formula string, row int) string {
	if !strings.Contains(formula, "[") {
		return formula
	}
	return structured.ReplaceAllStringFunc(formula, func(text string) string {
		found := structured.FindStringSubmatch(text)
		i := slices.IndexFunc(p.tables, func(t namedTable) bool { return strings.EqualFold(t.Name, found[1]) })
		if i < 0 {
			return text
		}
		t := p.tables[i]
		return fmt.Sprintf("'%s'!%v", strings.ReplaceAll(t.sheet, "'", "''"), t.resolve(found[2], row))
	})
}

func (t namedTable) resolve(specifiers string, row int) area {
	top, bottom := t.area.first.row+t.HeaderRows, t.area.last.row-t.TotalsRows
	var rows, columns []int
	for _, name := range specifier.FindAllString(specifiers, -1) {
		switch strings.ToLower(name) {
		case "#this row", "@":
			rows = append(rows, row)
		case "#all":
			rows = append(rows, t.area.first.row, t.area.last.row)
		case "#headers":
			rows = append(rows, t.area.first.row)
		case "#totals":
			rows = append(rows, t.area.last.row)
		case "#data":
			rows = append(rows, top, bottom)
		}
		name = quotedChar.ReplaceAllString(name, "$1")
		if j := slices.IndexFunc(t.Columns, func(c tableColumn) bool { return strings.EqualFold(unescape(c.Name), name) }); j >= 0 {
			columns = append(columns, t.area.first.column+j)
		}
	}
	if rows == nil {
		rows = []int{top, bottom}
	}
	if columns == nil {
		columns = []int{t.area.first.column, t.area.last.column}
	}
	return area{place{slices.Min(rows), slices.Min(columns)}, place{slices.Max(rows), slices.Max(columns)}}
}
