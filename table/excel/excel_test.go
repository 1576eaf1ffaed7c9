package excel

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

func write(data *table.Table, options WriteOptions) (*bytes.Buffer, []string, error) {
	out := new(bytes.Buffer)
	w := NewWriter(out, options)
	defer w.Discard()
	err := w.Write(data)
	if err == nil {
		err = w.Close()
	}
	return out, w.Notes(), err
}

func read(file io.Reader, options ReadOptions) (*table.Table, error) {
	r, err := NewReader(file, options)
	if err != nil {
		return nil, err
	}
	return table.ReadAll(r)
}

func through(data *table.Table) (*table.Table, error) {
	file, _, err := write(data, WriteOptions{})
	if err != nil {
		return nil, err
	}
	return read(file, ReadOptions{})
}

func TestRoundTrips(t *testing.T) {
	ft.RoundTrips(t, 50, through, nil)
}

func TestEveryDigitIsKept(t *testing.T) {
	const long = "0.29999999999999993"
	file, notes, err := write(&table.Table{Columns: []table.Column{{Name: "x", Type: table.Float}}, Rows: [][]string{{long}, {"1"}}}, WriteOptions{})
	ft.OK(t, err)
	data, err := read(file, ReadOptions{})
	ft.OK(t, err)
	data.Fill(1, 0, long)
	for range 2 { // the second time it is an observed cell
		data, err = through(data)
		ft.OK(t, err)
	}
	ft.Want(t, data, "x / "+long+" / "+long)
	if len(notes) > 0 {
		t.Errorf("the notes are %q", notes)
	}
}

func newBook(t *testing.T, rows ...[]any) *excelize.File {
	book := excelize.NewFile()
	for i, row := range rows {
		ft.OK(t, book.SetSheetRow("Sheet1", cellName(i, 0), &row))
	}
	return book
}

func load(t *testing.T, book *excelize.File, options ReadOptions) (*table.Table, error) {
	file, err := book.WriteToBuffer()
	ft.OK(t, err)
	return read(file, options)
}

func TestFindsTheTable(t *testing.T) {
	book := newBook(t,
		[]any{nil, "Sales"}, nil,
		[]any{nil, "Shop", nil, nil, "Region", "Units"},
		[]any{nil, 1, "Lyon", nil, "South", 3}, nil,
		[]any{nil, 2, "Nice", nil, nil, nil},
		[]any{nil, "Total", nil, nil, nil, 3})
	for _, merge := range [][2]string{{"B1", "F1"}, {"B3", "C3"}, {"E4", "E6"}} {
		ft.OK(t, book.MergeCell("Sheet1", merge[0], merge[1]))
	}
	ft.OK(t, book.RemoveRow("Sheet1", 5))
	_, err := book.NewSheet("Notes")
	ft.OK(t, err)
	ft.OK(t, book.SetCellStr("Notes", "A1", "Read me"))
	ft.OK(t, book.MoveSheet("Notes", "Sheet1"))

	data, err := load(t, book, ReadOptions{})
	ft.OK(t, err)
	ft.Want(t, data, "Shop,Shop_2,Region,Units / 1,Lyon,South,3 / 2,Nice,South,_")
	data.Fill(1, 3, "4")
	data, err = through(data)
	ft.OK(t, err)
	ft.Want(t, data, "Shop,Shop_2,Region,Units / 1,Lyon,South,3 / 2,Nice,South,4")

	data, err = load(t, book, ReadOptions{Sheet: "notes", NoHeader: true})
	ft.OK(t, err)
	ft.Want(t, data, "column1 / Read me")
	_, err = load(t, book, ReadOptions{Sheet: "other"})
	ft.WantError(t, err, `there is no sheet "other"`)
}

func TestTheRestOfTheWorkbookSurvives(t *testing.T) {
	book := newBook(t, []any{"day", "price", "name", "mixed", "twice"},
		[]any{time.Date(2024, 1, 5, 0, 0, 0, 0, time.UTC), 9.5, "007", 1.5}, []any{nil, nil, nil, "n/a"}, []any{nil, 2, "x", 2})
	for cell, code := range map[string]string{"A2": "dd/mm/yyyy", "B2": `0.00" days"`} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		ft.OK(t, err)
		ft.OK(t, book.SetCellStyle("Sheet1", cell, cell, style))
	}
	ft.OK(t, book.SetCellFormula("Sheet1", "E3", "2*B3"))
	_, err := book.NewSheet("Other")
	ft.OK(t, err)
	ft.OK(t, book.SetCellStr("Other", "A1", "kept"))
	data, err := load(t, book, ReadOptions{})
	ft.OK(t, err)
	for j, fill := range []string{"2024-02-29", "3.25", "=1+1", "2.50", "6"} {
		data.Fill(1, j, fill)
	}

	file, notes, err := write(data, WriteOptions{Highlight: true})
	ft.OK(t, err)
	book, err = excelize.OpenReader(file)
	ft.OK(t, err)
	rows, _ := book.GetRows("Sheet1")
	if got := strings.Join(rows[2], "|"); got != "29/02/2024|3.25 days|=1+1|2.5|6.5" {
		t.Errorf("the filled row shows %s", got)
	}
	for cell, want := range map[string]string{"C3": "", "E3": "2*B3"} {
		if got, _ := book.GetCellFormula("Sheet1", cell); got != want {
			t.Errorf("%s has the formula %q", cell, got)
		}
	}
	for cell, want := range map[string]bool{"B2": false, "B3": true} {
		id, _ := book.GetCellStyle("Sheet1", cell)
		if style, _ := book.GetStyle(id); (len(style.Fill.Color) > 0) != want {
			t.Errorf("%s has the fill %v", cell, style.Fill)
		}
	}
	if other, _ := book.GetCellValue("Other", "A1"); other != "kept" || len(notes) != 1 || !strings.Contains(notes[0], "formula") {
		t.Errorf("the other sheet holds %q, and the notes are %q", other, notes)
	}
}

func TestFormatsThatShowDates(t *testing.T) {
	for code, want := range map[numberFormat]table.Type{
		"=14": table.Date, "=22": table.Timestamp, "=20": table.Time, "=9": table.Float, "General": table.Float, "0.00E+00": table.Float,
		`"D +"0.0;[Red]"R +"0.0`: table.Float, `0\ \h`: table.Float, "[$-409]mmm yy": table.Date, "[h]:mm": table.Time, "d/m/yy h:mm AM/PM": table.Timestamp,
	} {
		if got := code.shows(); got != want {
			t.Errorf("%s shows %q, want %q", code, got, want)
		}
	}
}

func TestCalendars(t *testing.T) {
	for _, c := range []struct {
		calendar calendar
		serial   float64
		day      string
	}{{calendar{}, 1, "1900-01-01"}, {calendar{}, 61, "1900-03-01"}, {calendar{}, 45296, "2024-01-05"}, {calendar{true}, 43834, "2024-01-05"}} {
		serial, ok := c.calendar.serial(c.day, table.Date)
		if day := c.calendar.instant(c.serial).Format(time.DateOnly); !ok || serial != c.serial || day != c.day {
			t.Errorf("%+v gave %v and %s", c, serial, day)
		}
	}
}

func TestValuesThatExcelWouldChangeStayText(t *testing.T) {
	data, err := through(&table.Table{
		Columns: []table.Column{{Name: "n", Type: table.Integer}, {Name: "d", Type: table.Date}, {Name: "t", Type: table.Timestamp}},
		Rows:    [][]string{{"9007199254740993", "1850-01-01", "2024-03-31T01:30:00+01:00"}},
	})
	ft.OK(t, err)
	ft.Want(t, data, "n,d,t / 9007199254740993,1850-01-01,2024-03-31T01:30:00+01:00")
}

func TestLimits(t *testing.T) {
	one := []table.Column{{Name: "x"}}
	_, err := through(&table.Table{Columns: one, Rows: [][]string{{strings.Repeat("a", 40000)}}})
	ft.WantError(t, err, `row 1, column "x": the cell has more than the 32767 characters`)
	_, err = through(&table.Table{Columns: one, Rows: [][]string{{"a\x01"}}})
	ft.WantError(t, err, "control character")

	w := NewWriter(io.Discard, WriteOptions{})
	defer w.Discard()
	w.written = MaxRows
	ft.WantError(t, w.Write(&table.Table{Columns: one, Rows: [][]string{{"a"}}}), "at most 1048575 rows")

	_, err = read(strings.NewReader("a,b\n"), ReadOptions{})
	ft.WantError(t, err, "not an .xlsx workbook")
	_, err = read(archive(t, zip.FileHeader{Name: "xl/a.xml", UncompressedSize64: 1 << 31}), ReadOptions{})
	ft.WantError(t, err, "unpacks to more than 256 MiB")

	_, err = read(withSheet(t, "<worksheet><sheetData>"+strings.Repeat(`<row><c r="XFD1"/></row>`, 1000)), ReadOptions{})
	ft.WantError(t, err, "more than 10000000 cells")
}

func archive(t *testing.T, header zip.FileHeader) io.Reader {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	_, err := w.CreateRaw(&header)
	ft.OK(t, err)
	ft.OK(t, w.Close())
	return &file
}

func TestALongSheetUsesNoTemporaryFile(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	t.Setenv("TMP", folder)
	data := &table.Table{Columns: []table.Column{{Name: "x"}}}
	for range 600 {
		data.Rows = append(data.Rows, []string{strings.Repeat("a", 30000)})
	}
	w := NewWriter(io.Discard, WriteOptions{})
	ft.OK(t, w.Write(data))
	defer w.Discard()
	if files, _ := os.ReadDir(folder); len(files) > 0 {
		t.Errorf("there are %d temporary files", len(files))
	}
}

func TestAMixedColumnStaysMixedInANewWorkbook(t *testing.T) {
	data, err := load(t, newBook(t, []any{"price", "n"}, []any{1.5, 1}, []any{"n/a", 2}, []any{2, 3}), ReadOptions{})
	ft.OK(t, err)
	data.Origin, data.Columns[0].Type = nil, table.Float
	data.Columns[0].Canonical = func(cell string) (string, error) { return strings.TrimPrefix(cell, "n/a"), nil }
	file, notes, err := write(data, WriteOptions{})
	ft.OK(t, err)
	again, err := read(file, ReadOptions{})
	ft.OK(t, err)
	ft.Want(t, again, "price,n / 1.5,1 / n/a,2 / 2,3")
	if !strings.HasPrefix(again.Columns[0].Native, nativeMixed) || len(notes) > 0 {
		t.Errorf("the column is %q, and the notes are %q", again.Columns[0].Native, notes)
	}
}

func TestNumbersAreReadAsTheirFormatMeansThem(t *testing.T) {
	for _, c := range []struct {
		code       string
		values     [2]float64
		want, fill string
		stored     float64
	}{
		{"00000", [2]float64{501, 10001}, "00501 / _ / 10001", "02134", 2134},
		{`000\-00\-0000`, [2]float64{1020304, 123456789}, "001-02-0304 / _ / 123-45-6789", "000-00-0012", 12},
		{`00" kg"`, [2]float64{5, 12}, "5 / _ / 12", "7", 7},
		{"[h]:mm", [2]float64{0.25, 0.5}, "06:00:00 / _ / 12:00:00", "18:00:00", 0.75},
		{"[h]:mm", [2]float64{951.0 / 1440, 2356.0 / 1440}, "15:51:00 / _ / 39:16:00", "36:00:00", 1.5},
		{"[mm]:ss", [2]float64{-0.25, 0.5}, "-06:00:00 / _ / 12:00:00", "06:00:00", 0.25},
		{"h:mm AM/PM", [2]float64{45296.25, 45297}, "2024-01-05T06:00:00 / _ / 2024-01-06T00:00:00", "2024-01-05T12:00:00", 45296.5},
	} {
		book := newBook(t, []any{"x", "n"}, []any{c.values[0], 1}, []any{nil, 1}, []any{c.values[1], 1})
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &c.code})
		ft.OK(t, err)
		ft.OK(t, book.SetCellStyle("Sheet1", "A2", "A4", style))
		data, err := load(t, book, ReadOptions{})
		ft.OK(t, err)
		ft.Want(t, data, "x,n / "+strings.ReplaceAll(c.want, " /", ",1 /")+",1")
		data.Fill(1, 0, c.fill)
		for _, data.Origin = range []any{data.Origin, nil} {
			book, _ = rewritten(t, data)
			stored, _ := book.GetCellValue("Sheet1", "A3", excelize.Options{RawCellValue: true})
			if stored != fmt.Sprint(c.stored) {
				t.Errorf("%s stored %s as %s", c.code, c.fill, stored)
			}
		}
	}
}

func TestRowsAroundTheDataStay(t *testing.T) {
	const rows = ";age;smoker / ;How old are you?;Do you smoke? / ;31;no / ;;no / ;45;no /  / ;Adults only / Source: a survey"
	book := bookOf(t, rows)
	ft.OK(t, book.MergeCell("Sheet1", "B7", "C7"))
	data, err := load(t, book, ReadOptions{})
	ft.OK(t, err)
	ft.Want(t, data, "age,smoker / 31,no / _,no / 45,no")
	data.Fill(1, 0, "40")
	if _, got := rewritten(t, data); got != strings.Replace(rows, ";;no", ";40;no", 1) {
		t.Errorf("got %s", got)
	}
}

func TestANewSheetBringsOtherSheetsOnlyWhenAskedTo(t *testing.T) {
	book := newBook(t, []any{"x"}, []any{"a real name"})
	source, err := book.WriteToBuffer()
	ft.OK(t, err)
	data, err := load(t, book, ReadOptions{})
	ft.OK(t, err)
	data.Rows = [][]string{{"new"}, {"rows"}}
	for sheets, into := range map[string][]byte{"Sheet1": nil, "Sheet1,Sheet1 (2)": source.Bytes()} {
		file, _, err := write(data, WriteOptions{Into: into})
		ft.OK(t, err)
		book, err := excelize.OpenReader(file)
		ft.OK(t, err)
		kept := false
		for name := range book.Pkg.Range {
			kept = kept || bytes.Contains(partBytes(book, name.(string)), []byte("a real name"))
		}
		if got := strings.Join(book.GetSheetList(), ","); got != sheets || kept != (into != nil) {
			t.Errorf("the sheets are %s, and it is %v that the source's text is there", got, kept)
		}
	}
}
