package excel

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

const firstSheet = "xl/worksheets/sheet1.xml"

// withSheet makes a workbook around a sheet's XML.
func withSheet(t *testing.T, sheet string) io.Reader {
	book := excelize.NewFile()
	book.Sheet.Delete(firstSheet)
	book.Pkg.Store(firstSheet, []byte(sheet))
	file, err := book.WriteToBuffer()
	ft.OK(t, err)
	return file
}

// oddSheet is spelled in the ways that other programs than Excel choose: a prefix, cells and rows
// without names, absent and empty rows, rich and inline text, and an extension that we know nothing of.
const oddSheet = `<x:worksheet xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:y="y"><x:dimension ref="A1:B6"/><x:sheetData>
<x:row spans="1:2"><x:c t="inlineStr"><x:is><x:r><x:t>na</x:t></x:r><x:r><x:t>me</x:t></x:r><x:rPh><x:t>ne-mu</x:t></x:rPh></x:is></x:c>
	<x:c t="str"><x:f>"n"</x:f><x:v>n</x:v></x:c></x:row>
<x:row y:kept="1"><x:c r="B2"><x:v>1.5</x:v></x:c></x:row>
<x:row r="4" ht="30" />
<x:row><x:c t="str"><x:v>a_x000D_&amp;_x005F_x000D_</x:v></x:c><x:c s="0"/></x:row>
<x:row><x:c t="inlineStr"><x:is><x:t>z</x:t></x:is></x:c></x:row>
</x:sheetData><x:extLst><y:row>7</y:row></x:extLst></x:worksheet>`

// fillAll fills every gap, adds a column, and returns the workbook.
func fillAll(data *table.Table) (*bytes.Buffer, error) {
	for i, row := range data.Rows {
		for j, cell := range row {
			if cell == "" {
				data.Fill(i, j, "2")
			}
		}
		data.Rows[i] = append(row, "true")
	}
	data.Columns = append(data.Columns, table.Column{Name: "mark", Type: table.Boolean})
	file, _, err := write(data, WriteOptions{})
	return file, err
}

func TestAnySpellingOfASheetIsReadAndSplicedInto(t *testing.T) {
	data, err := read(withSheet(t, oddSheet), ReadOptions{})
	ft.OK(t, err)
	ft.Want(t, data, "name,n / _,1.5 / _,_ / _,_ / a\r&_x000D_,_ / z,_")
	file, err := fillAll(data)
	ft.OK(t, err)
	book, err := excelize.OpenReader(file)
	ft.OK(t, err)
	sheet := partBytes(book, firstSheet)
	ft.OK(t, xml.Unmarshal(sheet, new(struct{})))
	for _, kept := range []string{`y:kept="1"`, `ht="30"`, "<y:row>7</y:row>", "ne-mu", `ref="A1:C6"`} {
		if !bytes.Contains(sheet, []byte(kept)) {
			t.Errorf("%s is not in %s", kept, sheet)
		}
	}
	for name, want := range map[string]string{"C1": "mark", "A2": "2", "B2": "1.5", "A3": "2", "C3": "TRUE", "B4": "2", "B5": "2", "A6": "z", "C6": "TRUE"} {
		if got, err := book.GetCellValue("Sheet1", name); got != want {
			t.Errorf("the library reads %s as %q (%v), want %q", name, got, err, want)
		}
	}
}

func TestADamagedSheetIsRefused(t *testing.T) {
	for _, rows := range []string{
		`<row r="2"/><row r="1"/>`, `<row r="9999999"/>`, `<row><c r="B1"/><c r="A1"/></row>`, `<c/>`, `<row><c t="s"><v>5</v></c></row>`,
	} {
		_, err := read(withSheet(t, "<worksheet><sheetData>"+rows+"</sheetData></worksheet>"), ReadOptions{})
		ft.WantError(t, err, damaged)
	}
	for _, end := range []string{"<x:row><x:c t=\"inlineStr\">", "z</x:t>"} {
		before, _, _ := strings.Cut(oddSheet, end)
		_, err := read(withSheet(t, before), ReadOptions{})
		ft.WantError(t, err, damaged)
	}
}

// FuzzSheet changes the XML of a sheet, since a changed archive seldom gets past its checksums.
func FuzzSheet(f *testing.F) {
	f.Add(oddSheet)
	f.Add(`<worksheet><sheetData><row r="1"><c r="A1"><v>1</v></c><c r="B1" t="b"><v>1</v></c></row><row r="2"><c r="A2" s="1"><v>45296.5</v></c>` +
		`<c r="B2" t="e"><v>#N/A</v></c></row><row r="3"><c r="B3" t="d"><v>2024-01-05</v></c></row></sheetData><mergeCell ref="A2:A3"/></worksheet>`)
	f.Fuzz(func(t *testing.T, sheet string) {
		data, err := read(withSheet(t, sheet), ReadOptions{})
		if err == nil && len(data.Rows) < 1000 {
			_, err = fillAll(data)
		}
		if err != nil && strings.Contains(err.Error(), "runtime error") {
			t.Fatal(err)
		}
	})
}
