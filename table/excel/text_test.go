package excel

import (
	"bytes"
	"testing"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

func TestTextThatLooksEscapedComesBack(t *testing.T) {
	for _, text := range []string{"_x000D_", "Order_x0020_Date", "_x005F_", "_x000D__x000A_", "_x00e9_<", "a\r\nb", "_x12_"} {
		data, err := through(&table.Table{Columns: []table.Column{{Name: "n"}, {Name: text}}, Rows: [][]string{{"1", text}, {"2", ""}, {"3", ""}}})
		ft.OK(t, err)
		data.Fill(1, 1, text)
		data.Fill(2, 1, text)
		data, err = through(data)
		ft.OK(t, err)
		ft.Want(t, data, "n,"+text+" / 1,"+text+" / 2,"+text+" / 3,"+text)
	}
}

func TestTextThatASheetWouldChangeIsRefused(t *testing.T) {
	for text, want := range map[string]string{"a\x01": `'\x01'`, "\uffff": `'\uffff'`, "_x0041_x0042_": "a character's code", "_xD83D_": "a character's code"} {
		_, err := through(&table.Table{Columns: []table.Column{{Name: "x"}}, Rows: [][]string{{text}}})
		ft.WantError(t, err, want)
		_, err = through(&table.Table{Columns: []table.Column{{Name: text}}})
		ft.WantError(t, err, "the name of column 1")
	}
}

func TestAFormulasTextIsUnescaped(t *testing.T) {
	book := newBook(t, []any{"x"})
	ft.OK(t, book.SetCellFormula("Sheet1", "A2", "B1"))
	_, err := book.WriteToBuffer()
	ft.OK(t, err)
	const part = "xl/worksheets/sheet1.xml"
	xml, _ := book.Pkg.Load(part)
	book.Sheet.Delete(part)
	book.Pkg.Store(part, bytes.Replace(xml.([]byte), []byte("</f>"), []byte("</f><v>a_x000D_b_x005F_x000D_</v>"), 1))
	data, err := load(t, book, ReadOptions{})
	ft.OK(t, err)
	ft.Want(t, data, "x / a\rb_x000D_")
}

// FuzzReader changes the sheet of a workbook, since a changed archive seldom gets past its checksums.
func FuzzReader(f *testing.F) {
	f.Add([]byte(`<sheetData><row r="1"><c r="A1" t="inlineStr"><is><t>x</t></is></c><c r="B1" t="b"><v>1</v></c></row>` +
		`<row r="2"><c r="A2" s="1"><v>45296.5</v></c><c r="B2" t="e"><f>1/0</f><v>#N/A</v></c></row>` +
		`<row r="3"><c r="B3" t="d"><v>2024-01-05</v></c></row></sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells>`))
	f.Fuzz(func(t *testing.T, sheet []byte) {
		const part = "xl/worksheets/sheet1.xml"
		book := newBook(t)
		book.Sheet.Delete(part)
		book.Pkg.Store(part, append(append([]byte("<worksheet>"), sheet...), "</worksheet>"...))
		if data, err := load(t, book, ReadOptions{}); err == nil {
			ft.OK(t, data.Check())
		}
	})
}
