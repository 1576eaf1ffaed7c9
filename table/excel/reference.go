package excel

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/efp"
	"github.com/xuri/excelize/v2"
)

// An area is a rectangle of cells, with both corners in it.
type area struct{ first, last place }

func (a area) String() string {
	if a.first == a.last {
		return a.first.String()
	}
	return a.first.String() + ":" + a.last.String()
}

// A reference is an area that a formula reads.
type reference struct {
	area
	sheet    string // in lower case
	anchored bool   // its row stays when the formula is copied down
}

var corner = regexp.MustCompile(`^(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)(\d{1,7}))?$`)

// parseArea reads A1, $A$1:B2, A:B or 1:2, and moves the parts that have no dollar sign.
func parseArea(text string, move place) (a area, ok bool) {
	from, to, isRange := strings.Cut(text, ":")
	if !isRange {
		to = from
	}
	whole := [2]place{{}, {excelize.TotalRows - 1, excelize.MaxColumns - 1}}
	for i, name := range []string{from, to} {
		found := corner.FindStringSubmatch(name)
		if found == nil || name == "" || !isRange && (found[2] == "" || found[4] == "") {
			return a, false
		}
		if column, err := excelize.ColumnNameToNumber(found[2]); err == nil {
			whole[i].column = moved(column-1, found[1], move.column)
		}
		if row, err := strconv.Atoi(found[4]); err == nil {
			whole[i].row = moved(row-1, found[3], move.row)
		}
	}
	p, q := whole[0], whole[1]
	a = area{place{min(p.row, q.row), min(p.column, q.column)}, place{max(p.row, q.row), max(p.column, q.column)}}
	return a, a.first.row >= 0 && a.first.column >= 0
}

func moved(index int, dollar string, by int) int {
	if dollar == "" {
		return index + by
	}
	return index
}

var anchoredRow = regexp.MustCompile(`\$\d`)

// maxNameDepth ends a circle of defined names.
const maxNameDepth = 4

// trace adds what some text reads to a formula's references.
func (p *parts) trace(f *formula, text string, depth int) {
	parser := efp.ExcelParser()
	for _, token := range parser.Parse(text) {
		name := strings.ToLower(token.TValue)
		switch {
		case token.TType == efp.TokenTypeFunction && (strings.HasSuffix(name, "offset") || strings.HasSuffix(name, "indirect")):
			f.untraced = true
		case token.TSubType != efp.TokenSubTypeRange || strings.HasPrefix(name, "_xlpm."): // a variable of LET
		case p.names[name] != nil && depth < maxNameDepth:
			for _, meaning := range p.names[name] {
				p.trace(f, meaning, depth+1)
			}
		default:
			p.addReference(f, name)
		}
	}
}

func (p *parts) addReference(f *formula, name string) {
	r := reference{sheet: f.sheet.key}
	if i := strings.LastIndexByte(name, '!'); i >= 0 {
		r.sheet, name = name[:i], name[i+1:]
	}
	var ok bool
	r.area, ok = parseArea(name, f.move)
	r.anchored = anchoredRow.MatchString(name)
	switch _, known := p.sheets[r.sheet]; {
	case ok && known:
		f.references = append(f.references, r)
	case !strings.HasPrefix(r.sheet, "["): // another workbook does not change with this one
		f.untraced = true
	}
}
