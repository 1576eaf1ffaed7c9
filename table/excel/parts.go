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
	sheets  map[string]string // the part of each, by its name
	strings []string          // that cells share
}

func findParts(book *excelize.File) (*parts, error) {
	p := &parts{book: book, sheets: map[string]string{}}
	_, top, err := p.links("")
	if err != nil {
		return nil, err
	}
	byID, byKind, err := p.links(top["officeDocument"])
	if err != nil {
		return nil, err
	}
	for _, sheet := range book.WorkBook.Sheets.Sheet {
		p.sheets[sheet.Name] = byID[sheet.ID]
	}
	p.strings, err = sharedStrings(partBytes(book, byKind["sharedStrings"]))
	return p, err
}

func partBytes(book *excelize.File, name string) []byte {
	stored, _ := book.Pkg.Load(name)
	data, _ := stored.([]byte)
	return data
}

// links returns the parts that one part refers to. The package itself is "".
func (p *parts) links(from string) (byID, byKind map[string]string, err error) {
	var list struct {
		Links []struct {
			ID     string `xml:"Id,attr"`
			Kind   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	names := map[string]string{} // which ignore letter case
	for name := range p.book.Pkg.Range {
		names[strings.ToLower(name.(string))] = name.(string)
	}
	folder, file := path.Split(from)
	if err := xml.Unmarshal(partBytes(p.book, names[strings.ToLower(folder+"_rels/"+file+".rels")]), &list); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", damaged, err)
	}
	byID, byKind = map[string]string{}, map[string]string{}
	for _, link := range list.Links {
		target, absolute := strings.CutPrefix(strings.ReplaceAll(link.Target, `\`, "/"), "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		name := names[strings.ToLower(target)]
		byID[link.ID], byKind[path.Base(link.Kind)] = name, name
	}
	return byID, byKind, nil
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
	formula bool
}

// readContent reads to the end of the element that was just opened. It joins the
// runs of rich text, and leaves out phonetic guides.
func readContent(tokens *xml.Decoder) (c content, err error) {
	var text strings.Builder
	wanted, phonetic := false, false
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
			depth, c.formula, phonetic = depth+1, c.formula || name == "f", phonetic || name == "rPh"
			wanted = (name == "v" || name == "t") && !phonetic
		case xml.EndElement:
			depth, wanted, phonetic = depth-1, false, phonetic && token.Name.Local != "rPh"
		case xml.CharData:
			if wanted {
				text.Write(token)
			}
		}
	}
	c.text = text.String()
	return c, nil
}
