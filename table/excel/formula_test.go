package excel

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

// sheetOf spells rows such as "1;;=A2+B2→1" as a sheet's XML. A formula's saved result follows its arrow,
// and a cell that starts with < is the content of its element.
func sheetOf(rows ...string) string {
	text := `<worksheet xmlns="` + excelize.NameSpaceSpreadSheet.Value + `"><sheetData>`
	for i, row := range rows {
		text += fmt.Sprintf(`<row r="%d">`, i+1)
		for j, cell := range strings.Split(row, ";") {
			value, formula, kind := cell, "", "str"
			if code, ok := strings.CutPrefix(cell, "="); ok {
				formula, value, _ = strings.Cut(code, "→")
				formula = "<f>" + formula + "</f>"
			} else if strings.HasPrefix(cell, "<") {
				formula, value, _ = strings.Cut(cell, "→")
			}
			if strings.Trim(value, "-.0123456789") == "" {
				kind = "n"
			} else if value[0] == '#' {
				kind = "e"
			}
			if cell != "" {
				text += fmt.Sprintf(`<c r="%v" t="%s">%s<v>%s</v></c>`, place{i, j}, kind, formula, value)
			}
		}
		text += "</row>"
	}
	return text + "</sheetData></worksheet>"
}

// bookOf makes a workbook of sheets, each spelled for sheetOf with " / " between its rows.
func bookOf(t *testing.T, sheets ...string) *excelize.File {
	book := excelize.NewFile()
	for i, rows := range sheets {
		_, err := book.NewSheet(fmt.Sprint("Sheet", i+1))
		ft.OK(t, err)
		part := fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1)
		book.Sheet.Delete(part)
		book.Pkg.Store(part, []byte(sheetOf(strings.Split(rows, " / ")...)))
	}
	return book
}

func TestFormulasAreReadAsFarAsTheyAreKnown(t *testing.T) {
	for name, c := range map[string]struct{ sheet, other, want string }{
		"a blank":          {sheet: "x;y;s / 1;2;=A2+B2→3 / ;4;=A3+B3→4", want: "x,y,s / 1,2,3 / _,4,_"},
		"a missing token":  {sheet: "x;y;s / 1;2;=SUM(A2:B2)→3 / n/a;4;=SUM(A3:B3)→4 / 999;1;=A4+B4→1000", want: "x,y,s / 1,2,3 / n/a,4,_ / 999,1,_"},
		"an unused column": {sheet: "x;y;s / 1;;=A2+B2→1 / 2;;=A3+B3→2", want: "x,y,s / 1,_,1 / 2,_,2"},
		"a chain":          {sheet: "t;x;y;s / =D2*2→6;1;2;=B2+C2→3 / =D3*2→8;;4;=B3+C3→4", want: "t,x,y,s / 6,1,2,3 / _,_,4,_"},
		"a balance":        {sheet: "n;x;b / 1;5;=B2→5 / 2;;=C2+B3→5 / 3;1;=C3+B4→6", want: "n,x,b / 1,5,5 / 2,_,_ / 3,1,_"},
		"a column's mean":  {sheet: "n;x;d / 1;5;=B2-AVERAGE(B:B)→2 / 2;;=B3-AVERAGE(B:B)→-3 / 3;1;=B4-AVERAGE(B:B)→-2", want: "n,x,d / 1,5,2 / 2,_,_ / 3,1,-2"},
		"a shared formula": {sheet: `x;y;s / 1;2;<f t="shared" ref="C2:C4" si="0">$A2+B2</f>→3 / ;4;<f t="shared" si="0"/>→4 / 2;2;<f t="shared" si="0"/>→4`, want: "x,y,s / 1,2,3 / _,4,_ / 2,2,4"},
		"an array formula": {sheet: `x;y;s / 1;2;<f t="array" ref="C2:C3">A2:A3+B2:B3</f>→3 / ;4;4`, want: "x,y,s / 1,2,3 / _,4,_"},
		"INDIRECT":         {sheet: `x;y;s / 1;2;=INDIRECT("A2")→1 / ;4;=INDIRECT("A3")→0`, want: "x,y,s / 1,2,1 / _,4,_"},
		"another sheet":    {sheet: "n;x / 1;=Sheet2!A1+Sheet2!$C$1→7 / 2;=Sheet2!A2+Sheet2!$C$1→0", other: "7 / ;1", want: "n,x / 1,7 / 2,_"},
		"rows for later":   {sheet: "x;y;s / 1;2;=A2+B2→3 / ;;=A3+B3→0 / ;;=A4+B4→0", want: "x,y,s / 1,2,3"},
		"no saved results": {sheet: `x;s;c;b / 1;=A2/4;=TEXT(A2,"000");=A2>1 / 2;=1/(A3-2);=TEXT(A3,"000");=A3>1`, want: "x,s,c,b / 1,0.25,001,false / 2,_,002,true"},
		"totals":           {sheet: "n;x / a;1 / b;2 / Nord;=SUBTOTAL(9,B2:B3)→3 / c;4 / d;6 / e;8 / Mittel;=AVERAGE(B5:B7)→6", want: "n,x / a,1 / b,2 / c,4 / d,6 / e,8"},
		"a running total":  {sheet: "x;r / 1;1 / 1;1 / 2;=SUM(B$2:B3)→2 / 3;=SUM(B$2:B4)→4", want: "x,r / 1,1 / 1,1 / 2,2 / 3,4"},
	} {
		t.Run(name, func(t *testing.T) {
			data, err := load(t, bookOf(t, c.sheet, c.other), ReadOptions{Sheet: "Sheet1", NA: []string{"999"}})
			ft.OK(t, err)
			ft.Want(t, data, c.want)
		})
	}
}

func TestZerosThatStandInForResultsAreCalculated(t *testing.T) {
	book := bookOf(t, "x;s / 1;=A2*2→0 / 2;=A3*2→0")
	ft.OK(t, book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)}))
	data, err := load(t, book, ReadOptions{})
	ft.OK(t, err)
	ft.Want(t, data, "x,s / 1,2 / 2,4")
}

func TestAFormulaWithNoResultToBeHadIsRefused(t *testing.T) {
	for _, formula := range []string{"=MYMACRO(A2)", "=SUM(Sheet2!A1:Z999999)", "=Sheet2!A1+1"} {
		_, err := load(t, bookOf(t, "x;s / 1;"+formula, "=MYMACRO(1)"), ReadOptions{Sheet: "Sheet1"})
		ft.WantError(t, err, "the formula in B2 was saved without its result")
	}
}

// rewritten writes a table back, and returns the rows that each sheet has saved.
func rewritten(t *testing.T, data *table.Table) (*excelize.File, string) {
	file, _, err := write(data, WriteOptions{})
	ft.OK(t, err)
	book, err := excelize.OpenReader(file)
	ft.OK(t, err)
	var lines []string
	for _, sheet := range book.GetSheetList() {
		rows, err := book.GetRows(sheet, excelize.Options{RawCellValue: true})
		ft.OK(t, err)
		for _, row := range rows {
			lines = append(lines, strings.Join(row, ";"))
		}
	}
	return book, strings.Join(lines, " / ")
}

func TestNoSavedResultIsLeftOutOfDate(t *testing.T) {
	data, err := load(t, bookOf(t,
		`x;y;s;m;w / 1;2;<f t="shared" ref="C2:C3" si="0">A2+B2</f>→3;=MYMACRO(A2)→9;1 / ;4;<f t="shared" si="0"/>→4;=MYMACRO(A3)→9;=A3+B3→77`,
		"all;=SUM(Sheet1!C:C)→7;=Sheet1!B3→4;end"), ReadOptions{Sheet: "Sheet1"})
	ft.OK(t, err)
	data.Fill(1, 0, "5")
	data.Fill(1, 2, "100")
	book, got := rewritten(t, data)
	if want := "x;y;s;m;w / 1;2;3;9;1 / 5;4;9;; / all;12;4;end"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for cell, want := range map[string]string{"C3": "A3+B3", "D3": "MYMACRO(A3)"} {
		if got, _ := book.GetCellFormula("Sheet1", cell); got != want {
			t.Errorf("%s has the formula %q", cell, got)
		}
	}
}

func TestNoCellOfAnArrayFormulaIsOverwritten(t *testing.T) {
	data, err := load(t, bookOf(t, `x;s / 1;<f t="array" ref="B2:B3">MYMACRO(A2:A3)</f>→3 / 2;#N/A / 3;#N/A`), ReadOptions{})
	ft.OK(t, err)
	data.Fill(1, 1, "8")
	data.Fill(2, 1, "8")
	if _, got := rewritten(t, data); got != "x;s / 1;3 / 2;#N/A / 3;8" {
		t.Errorf("got %s", got)
	}
}

func TestANamedTableGivesItsTotalsAndItsReferences(t *testing.T) {
	book := bookOf(t, "n;x [kg];s;d / a;1;=T[[#This Row],[x '[kg']]]*2→2;=weight→1 / b;;=T[[#This Row],[x '[kg']]]*2→0;=weight→0 / Yhteensä;;=SUM(T[s])→2")
	ft.OK(t, book.SetDefinedName(&excelize.DefinedName{Name: "weight", RefersTo: "Sheet1!$B$2:$B$3"}))
	book.Pkg.Store("xl/worksheets/_rels/sheet1.xml.rels", []byte(`<Relationships><Relationship Id="a" Type="x/table" Target="../tables/t.xml"/></Relationships>`))
	book.Pkg.Store("xl/tables/t.xml", []byte(`<table displayName="T" ref="A1:C4" totalsRowCount="1"><tableColumns>`+
		`<tableColumn name="n"/><tableColumn name="x [kg]"/><tableColumn name="s"/></tableColumns></table>`))
	data, err := load(t, book, ReadOptions{})
	ft.OK(t, err)
	ft.Want(t, data, "n,x [kg],s,d / a,1,2,1 / b,_,_,_")
	data.Fill(1, 1, "3")
	if _, got := rewritten(t, data); !strings.Contains(got, "b;3;6;") || !strings.HasSuffix(got, "Yhteensä;;8") {
		t.Errorf("got %s", got)
	}
}
