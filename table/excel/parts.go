package excel

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"
)

// parts finds the XML behind a workbook's sheets.
type parts struct {
	book    *excelize.File
	sheets  map[string]sheetPart // by name, in lower case
	strings []string             // that cells share
	tables  []namedTable
	names   map[string][]string // what each defined name stands for, on any sheet
	// spellings has each part's name by its lower case, since links ignore letter case.
	spellings        map[string]string
	calculatesOnLoad bool
}

type sheetPart struct{ name, part string }

func (p *parts) sheet(name string) sheetPart { return p.sheets[strings.ToLower(name)] }

func findParts(book *excelize.File) (*parts, error) {
	p := &parts{book: book, sheets: map[string]sheetPart{}, names: map[string][]string{}, spellings: map[string]string{}}
	for name := range book.Pkg.Range {
		p.spellings[strings.ToLower(name.(string))] = name.(string)
	}
	top, err := p.links("")
	if err != nil {
		return nil, err
	}
	links, err := p.links(linked(top, "officeDocument"))
	if err != nil {
		return nil, err
	}
	for _, sheet := range book.WorkBook.Sheets.Sheet {
		found := sheetPart{sheet.Name, linked(links, sheet.ID)}
		p.sheets[strings.ToLower(sheet.Name)] = found
		if err := p.readTables(found); err != nil {
			return nil, err
		}
	}
	for _, name := range book.GetDefinedName() {
		key := strings.ToLower(name.Name)
		p.names[key] = append(p.names[key], name.RefersTo)
	}
	calc, err := book.GetCalcProps()
	if err != nil {
		return nil, err
	}
	p.calculatesOnLoad = calc.FullCalcOnLoad != nil && *calc.FullCalcOnLoad
	p.strings, err = sharedStrings(partBytes(book, linked(links, "sharedStrings")))
	return p, err
}

func partBytes(book *excelize.File, name string) []byte {
	stored, _ := book.Pkg.Load(name)
	data, _ := stored.([]byte)
	return data
}

// A link leads from one part to another.
type link struct{ id, kind, part string }

// linked returns the part behind the link of some identifier or kind, or "".
func linked(links []link, name string) string {
	for _, l := range links {
		if l.id == name || l.kind == name {
			return l.part
		}
	}
	return ""
}

// links returns those of one part. The package itself is "".
func (p *parts) links(from string) (links []link, err error) {
	var list struct {
		Links []struct {
			ID     string `xml:"Id,attr"`
			Kind   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	folder, file := path.Split(from)
	name, found := p.spellings[strings.ToLower(folder+"_rels/"+file+".rels")]
	if !found {
		return nil, nil
	}
	if err := xml.Unmarshal(partBytes(p.book, name), &list); err != nil {
		return nil, fmt.Errorf("%s: %w", damaged, err)
	}
	for _, l := range list.Links {
		target, absolute := strings.CutPrefix(strings.ReplaceAll(l.Target, `\`, "/"), "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		links = append(links, link{l.ID, path.Base(l.Kind), p.spellings[strings.ToLower(target)]})
	}
	return links, nil
}

func sharedStrings(part []byte) (all []string, err error) {
	tokens := xml.NewDecoder(bytes.NewReader(part))
	for {
		token, err := tokens.RawToken()
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "si" {
			var c content
			c, err = readContent(tokens)
			all = append(all, unescape(c.text))
		}
		if err == io.EOF {
			return all, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", damaged, err)
		}
	}
}

// content is what a cell or a shared string holds.
type content struct {
	text    string
	hasText bool // even if it is empty
	formula *formulaElement
}

// readContent reads to the end of the element that was just opened. It joins the
// runs of rich text, and leaves out phonetic guides.
func readContent(tokens *xml.Decoder) (c content, err error) {
	var text strings.Builder
	var wanted, phonetic, inFormula bool
	for depth := 1; depth > 0; {
		token, err := tokens.RawToken()
		if err == io.EOF {
			return c, io.ErrUnexpectedEOF
		} else if err != nil {
			return c, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			if name == "is" { // some programs repeat its text in a v before it
				text.Reset()
			}
			depth, inFormula, phonetic = depth+1, name == "f", phonetic || name == "rPh"
			if inFormula {
				c.formula = &formulaElement{kind: attribute(token, "t"), area: attribute(token, "ref"), shared: attribute(token, "si")}
			}
			wanted = (name == "v" || name == "t") && !phonetic
			c.hasText = c.hasText || wanted
		case xml.EndElement:
			depth, wanted, inFormula, phonetic = depth-1, false, false, phonetic && token.Name.Local != "rPh"
		case xml.CharData:
			if wanted {
				text.Write(token)
			} else if inFormula {
				c.formula.text += string(token)
			}
		}
	}
	c.text = text.String()
	return c, nil
}
