package table_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/seeded"
	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

func read(text string, options table.CSVOptions) (*table.Table, string, error) {
	r, err := table.NewCSVReader(strings.NewReader(text), options)
	if err != nil {
		return nil, "", err
	}
	data, err := table.ReadAll(r)
	return data, strings.Join(r.Notes(), "\n"), err
}

func mustRead(t testing.TB, text string) *table.Table {
	t.Helper()
	data, _, err := read(text, table.CSVOptions{})
	ft.OK(t, err)
	return data
}

func write(t interface{ Fatal(...any) }, data *table.Table) string {
	var out strings.Builder
	if err := table.NewCSVWriter(&out).Write(data); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

const clean = "a,b / 1,x / 2,_"

var saved = []struct {
	name, text, want, note string
	options                table.CSVOptions
}{
	{name: "commas", text: "a,b\n1,x\n2,\n", want: clean},
	{name: "semicolons", text: "a;b\n1;x\n2;\n", want: clean, note: "semicolon"},
	{name: "tabs", text: "a\tb\n1\tx\n2\t\n", want: clean, note: "tab"},
	{name: "pipes", text: "a|b\n1|x\n2|\n", want: clean, note: "pipe"},
	{name: "named delimiter", text: "a§b\n1§x\n2§\n", want: clean, options: table.CSVOptions{Delimiter: "§"}},
	{name: "sep line", text: "sep=:\r\na:b\r\n1:x\r\n2:\r\n", want: clean},
	{name: "BOM, CRLF and no last line end", text: "\ufeffa,b\r\n1,x\r\n2,", want: clean},
	{name: "CR", text: "a,b\r1,x\r2,\r", want: clean},
	{name: "mixed line ends", text: "a,b\r\n1,x\n2,\r", want: clean},
	{name: "quotes", text: "\"a\",\"b\"\n\"1\",\"x\"\n\"2\",\"\"\n", want: clean},
	{name: "spaces after commas", text: "a, b\n1, \"x\"\n2, \n", want: clean},
	{name: "blank lines", text: "\na,b\n\n1,x\n  \n2,\n\n\n", want: clean},
	{name: "title", text: "Sales\n\na,b\n1,x\n2,\n", want: clean, note: "line 3"},
	{name: "padded title", text: "Sales;;\na;b;c\nx;y;z\n", want: "a,b,c / x,y,z", note: "title"},
	{name: "details above", text: "From,Lyon\nOn,Monday\n\na,b,c\n1,2,3\n4,5,6\n7,8,9\n", want: "a,b,c / 1,2,3 / 4,5,6 / 7,8,9", note: "title"},
	{name: "unnamed first column", text: ",v\na,NA\nb,2\n", want: ",v / a,NA / b,2"},
	{name: "repeated names", text: "x,x,\"dose (mg)\"\n1,2,3\n", want: "x,x,dose (mg) / 1,2,3"},
	{name: "units", text: "a,b\n,kg\nx,1\ny,2\nz,3\n", want: "a,b / x,1 / y,2 / z,3", note: "line 2 taken as units"},
	{name: "dashes for units", text: "a,b\n-,-\n1,1\n2,2\n3,3\n", want: "a,b / 1,1 / 2,2 / 3,3", note: "units"},
	{name: "dashes for gaps", text: "a,b\n-,-\n1,1\n2,-\n3,3\n", want: "a,b / -,- / 1,1 / 2,- / 3,3"},
	{name: "totals", text: "a,b\n1,x\n2,\n\nTotal,3\n\n", want: clean, note: "line 5 taken as totals"},
	{name: "a level called Total", text: "a,b\nTotal,1\nx,2\nTotal,3\n", want: "a,b / Total,1 / x,2 / Total,3"},
	{name: "a last group called Total", text: "a,b\nx,1\nx,2\nTotal,3\nTotal,4\n", want: "a,b / x,1 / x,2 / Total,3 / Total,4"},
	{name: "totals in German", text: "a,b\n1,x\n2,\nSumme,3\n", want: clean, note: "line 4 taken as totals"},
	{name: "totals by their sums", text: "a,b\nv,1\nw,2.5\nx,3\ny,4\nz,5\nAll shops,15.5\n", want: "a,b / v,1 / w,2.5 / x,3 / y,4 / z,5", note: "line 7 taken as totals"},
	{name: "a large last value", text: "a,b\nv,1\nw,2\nx,3\ny,4\nz,5\nTotal Oil,16\n", want: "a,b / v,1 / w,2 / x,3 / y,4 / z,5 / Total Oil,16"},
	{name: "totals and notes", text: "a,b\n1,x\n2,\nTotal,3\nMean,1.5\n\nProvisional,\n", want: clean, note: "line 4 and 2 later lines taken as totals or notes"},
	{name: "a source line", text: "a,b\n1,x\n2,\nSource: census, 2021, table 4\n", want: clean, note: "line 4 taken as a note"},
	{name: "a note that is set off", text: "a,b\nx,1\n,2\n,\nConfidential,\n", want: "a,b / x,1 / _,2", note: "line 5 taken as a note"},
	{name: "a sentence under names", text: "a,b\nx,1\ny,2\nAll figures are rounded,\n", want: "a,b / x,1 / y,2", note: "a note"},
	{name: "a count of rows", text: "a|b\n1|x\n2|\n(2 rows)\n", want: clean, note: "a note"},
	{name: "a last row with a name alone", text: "a,b\nLe Mans,1\nNice,2\nAix en Provence,\n", want: "a,b / Le Mans,1 / Nice,2 / Aix en Provence,_"},
	{name: "a last row called Max", text: "a,b\nAnn,1\nBo,2\nMax,2\n", want: "a,b / Ann,1 / Bo,2 / Max,2"},
	{name: "units and a note", text: "a,b\ns,kg\n1,1\n2,2\n3,3\nNote: dry weight\n", want: "a,b / 1,1 / 2,2 / 3,3", note: "line 2 taken as units"},
	{name: "units of dates", text: "a,b\nUTC,kg\n10:00,1\n10:30,2\n11:00,3\n", want: "a,b / 10:00,1 / 10:30,2 / 11:00,3", note: "line 2 taken as units"},
	{name: "questions", text: "a,b\nYour age in years,Smoker\n31,no\n45,no\n52,no\n", want: "a,b / 31,no / 45,no / 52,no", note: "line 2 taken as questions"},
	{name: "questions over levels", text: "a,b\nOwner?,Smoker?\ny,n\ny,n\ny,n\n", want: "a,b / y,n / y,n / y,n", note: "line 2 taken as questions"},
	{
		name: "questions and their identifiers", want: "a,b / x,p / y,q / z,r", note: "line 3 taken as questions",
		text: "a,b\nName,Town\n" + `"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"` + "\nx,p\ny,q\nz,r\n",
	},
	{name: "a first row without an answer", text: "a,b\nprefer not to say,no\n31,no\n45,no\n52,no\n", want: "a,b / prefer not to say,no / 31,no / 45,no / 52,no"},
	{name: "row names", text: "a\tb\n1\t1\tx\n2\t2\t\nSource: R\n", want: ",a,b / 1,1,x / 2,2,_", note: "row names"},
	{name: "quoted row names", text: "\"a\",\"b\"\n\"p\",1,2\n\"q\",3,4\n", want: ",a,b / p,1,2 / q,3,4", note: "row names"},
	{name: "row names and spaces", text: "\"a\" \"b\"\n\"p\" 1 \"x y\"\n\"q\" 3 NA\n", want: ",a,b / p,1,x y / q,3,NA", note: "row names"},
	{name: "a formula", text: "a,b\n1,=1+1\n", want: "a,b / 1,=1+1"},
	{name: "empty rows", text: "a,b\n1,x\n,\n2,\n,\n,\n", want: clean, note: "3 empty rows taken as spacing"},
	{name: "rows of gaps", text: "a,b\n,x\n\n,\n\n2,\n,\n\n", want: "a,b / _,x / _,_ / 2,_ / _,_", note: "2 empty rows taken as data"},
	{name: "padding under gaps", text: "a,b\n,x\n2,\n" + strings.Repeat(",\n", 11), want: "a,b / _,x / 2,_", note: "11 empty rows taken as spacing"},
	{name: "a quoted row of gaps", text: "a,b\n1,x\n\"\",\n", want: "a,b / 1,x / _,_"},
	{name: "one column with values", text: "a,b\n1,\n,\n2,\n", want: "a,b / 1,_ / _,_ / 2,_", note: "1 empty row taken as data"},
	{name: "one column", text: "a\n1\n\n2\n\n", want: "a / 1 / _ / 2 / _", note: "2 empty rows taken as data"},
	{name: "one full column", text: "a\n1\n2\n\n", want: "a / 1 / 2", note: "1 empty row taken as spacing"},
	{name: "decimal commas", text: "a;b\n1,5;2,5\n3,5;4,5\n", want: "a,b / 1,5,2,5 / 3,5,4,5", note: "semicolon"},
	{name: "one column of decimal commas", text: "a\n1,5\n2\n3,5\n", want: "a / 1,5 / 2 / 3,5", note: "semicolon"},
	{name: "semicolons in text", text: "a,b\n1,x;y\n2,z;w\n", want: "a,b / 1,x;y / 2,z;w"},
	{name: "quoted line break", text: "a,b\n1,\"x\r\n\"\"y\"\"\"\n", want: "a,b / 1,x\r\n\"y\""},
	{name: "stray quotes", text: "a,b\n5\" nail,\"Big\" Joe\n", want: "a,b / 5\" nail,\"Big\" Joe"},
	{name: "header alone", text: "a,b", want: "a,b"},
	{name: "no header", text: "1,x\n2,\n", want: "column1,column2 / 1,x / 2,_", options: table.CSVOptions{NoHeader: true}},
	{name: "data for a header", text: "1.5,x\n2,y\n", want: "1.5,x / 2,y", note: "Options.NoHeader"},
	{name: "windows-1252", text: "a,b\n1,caf\xe9 \x80\n", want: "a,b / 1,café €", options: table.CSVOptions{Encoding: "windows-1252"}},
	{name: "utf-16", text: "\xff\xfea\x00\n\x00\xe9\x00\n\x00", want: "a / é", options: table.CSVOptions{Encoding: "utf-16"}},
	{name: "marked as little-endian", text: "\xff\xfea\x00\n\x00\xe9\x00\n\x00", want: "a / é"},
	{name: "marked as big-endian", text: "\xfe\xff\x00a\x00\n\x00\xe9\x00\n", want: "a / é"},
	{name: "shift_jis", text: "a,b\n1,\x95\x5c\n", want: "a,b / 1,表", options: table.CSVOptions{Encoding: "shift_jis"}},
}

func TestReadsAsSavedAndWritesBackExactly(t *testing.T) {
	for _, c := range saved {
		t.Run(c.name, func(t *testing.T) {
			data, notes, err := read(c.text, c.options)
			ft.OK(t, err)
			ft.Want(t, data, c.want)
			if !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("notes %q, want %q", notes, c.note)
			}
			if got := write(t, data); got != c.text {
				t.Errorf("wrote %q", got)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		text, want string
		options    table.CSVOptions
	}{
		{text: "", want: "empty"},
		{text: "\n,,\n", want: "empty"},
		{text: "a,b\n\"x\ny\",2\n3\n4,5\n", want: "line 4 has 1 cell, but the table has 2 columns"},
		{text: "a,b\n1,2,3\n4,5,6\n", want: "line 2 has 3 cells"},
		{text: "a,b\n1,\"x\n2,y\n", want: "line 2, column 2: a quote is opened and never closed"},
		{text: "a,b\n1,\"x\n2,\"y\"\n", want: "line 2, column 2: a quote"},
		{text: "a,b\n1,caf\xe9\n", want: "line 2 is not UTF-8 text: name the file's character set, as in Options.Encoding = \"windows-1252\""},
		{text: "a\x00\n\x00", want: `Options.Encoding = "utf-16`},
		{text: "a;b\n1;2;\n4;5;\n", want: "line 2 has 3 cells"},
		{text: "a;b\n1;2;3\n1;5;6\n", want: "line 2 has 3 cells"},
		{text: "a,b\nLyon,2\nNice,3\nPar", want: "line 4 has 1 cell"},
		{text: "\xfe\xff\x00a\x00\n", want: "not utf-16 text", options: table.CSVOptions{Encoding: "utf-16"}},
		{text: "a\n", want: "unknown encoding", options: table.CSVOptions{Encoding: "klingon"}},
		{text: "a\n", want: "cannot be a delimiter", options: table.CSVOptions{Delimiter: "ab"}},
		{text: strings.Repeat("a,", 5000) + "a\n", want: "2000 columns"},
		{text: strings.Repeat("a;", 2000) + "a\n", want: "2000 columns"},
		{text: "a,b\n1," + strings.Repeat("x", 1<<20+1), want: "line 2, column 2: the cell is larger than 1 MiB"},
	} {
		_, _, err := read(c.text, c.options)
		ft.WantError(t, fmt.Errorf("%w: %s", err, fault.Hint(err)), c.want)
	}
}

// endless repeats a text, and counts the bytes taken.
type endless struct {
	text  string
	taken int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.taken%len(e.text):])
	e.taken += n
	return n, nil
}

func TestEndlessInputIsRefusedEarly(t *testing.T) {
	for _, c := range []struct{ start, filler, want string }{
		{"", "x", "cell is larger"},
		{"a,b\n1,\"", "x\n", "never closed"},
		{"a,b\n1,2\n", ",", "2000 columns"},
		{"a,b\n1,2\n", strings.Repeat("x", 1<<19) + ",", "row is larger"},
		{"a,b\n1,2\n", strings.Repeat(" ", 1<<16) + "\n", "run of empty rows"},
	} {
		source := &endless{text: strings.Repeat(c.filler, 1+4096/len(c.filler))}
		r, err := table.NewCSVReader(io.MultiReader(strings.NewReader(c.start), source), table.CSVOptions{})
		if err == nil {
			_, err = table.ReadAll(r)
		}
		if ft.WantError(t, err, c.want); source.taken > 70<<20 {
			t.Errorf("read %d bytes before %v", source.taken, err)
		}
	}
}

func TestFillsAndMarksAreSplicedIn(t *testing.T) {
	for _, c := range []struct{ text, fill, want string }{
		{"a,b\n1.10,7\n1e3,\n", "8", "a,b,m\n1.10,7,0\n1e3,8,1\n"},
		{"\ufeffTitle\r\n\r\na;b\r\n\"1\";x\r\n;\r\n2;", "y;z", "\ufeffTitle\r\n\r\na;b;m\r\n\"1\";x;0\r\n;\r\n2;\"y;z\";1"},
		{"\"a\",\"b\"\n1,\"x\"\n2,NA\n", "y", "\"a\",\"b\",\"m\"\n1,\"x\",0\n2,\"y\",1\n"},
		{"a, b\n1, x\n2,\n", "y", "a, b, m\n1, x, 0\n2, y, 1\n"},
	} {
		data := mustRead(t, c.text)
		data.Fill(1, 1, c.fill)
		data.Columns = append(data.Columns, table.Column{Name: "m"})
		data.Rows[0], data.Rows[1] = append(data.Rows[0], "0"), append(data.Rows[1], "1")
		got := write(t, data)
		if got != c.want {
			t.Errorf("got  %q\nwant %q", got, c.want)
		}
		ft.Want(t, mustRead(t, got), ft.Spell(data))
	}
}

func TestNewRowsFollowTheDialect(t *testing.T) {
	for _, text := range []string{
		"\ufeffa;b\r\n1,5;x\r\n", "\"a\",\"b\"\n1,\"x\"\nNA,\"y\"\n", "\"a\",\"b\"\n\"1\",\"x\"\n", "\"a\",\"b\"\n1,x\n", "a, b\r1, x\r", "a\n1\n\"\"\n",
		"a\tb\np\t1\t2\nq\t3\t4\n", "a,b\n1,=1+1\n",
	} {
		data := mustRead(t, text)
		data.Origin = nil
		if got := write(t, data); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}

func TestTextFromATypedFormatIsNoFormula(t *testing.T) {
	for cell, guarded := range map[string]bool{
		"=1+1": true, " =A1": true, "@SUM(A1)": true, "+cmd|' /C calc'!A0": true, "-2+3": true, "-1e+21": false,
		"-": false, "==": false, "-ve": false, "@name": false, "+44 (0)20 7946-0000": false, "a=b": false,
	} {
		want := cell + "\n"
		if guarded {
			want = "'" + want
		}
		data := &table.Table{Columns: []table.Column{{Name: cell, Native: "string"}}, Rows: [][]string{{cell}}}
		if got := write(t, data); got != want+want {
			t.Errorf("%q was written as %q", cell, got)
		}
	}
}

func TestAFooterIsFoundWhereverTheLastChunkEnds(t *testing.T) {
	const chunk, footer = 256 << 10, "Total,9\nSource: census\n"
	for rows := chunk/4 - 8; rows < chunk/4; rows++ {
		if data := mustRead(t, "a,b\n"+strings.Repeat("x,1\n", rows)+footer); len(data.Rows) != rows {
			t.Errorf("read %d of %d rows", len(data.Rows), rows)
		}
	}
}

func TestAMaskedRowStaysARow(t *testing.T) {
	data := mustRead(t, "a,b\n1,x\n2,y\n")
	data.Fill(1, 0, "")
	data.Fill(1, 1, "")
	ft.Want(t, mustRead(t, write(t, data)), "a,b / 1,x / _,_")
}

func TestACellOutsideTheEncodingIsNamed(t *testing.T) {
	data := &table.Table{Columns: []table.Column{{Name: "a"}}, Rows: [][]string{{"é"}, {"表"}}, Dialect: table.Dialect{Encoding: "latin1"}}
	ft.WantError(t, table.NewCSVWriter(io.Discard).Write(data), `row 2, column "a"`)
}

func TestLongFilesCrossBatchesAndChunks(t *testing.T) {
	var text strings.Builder
	text.WriteString("id,note,x\r\n")
	for i := range 20000 {
		fmt.Fprintf(&text, "%d,\"line\r\n\"\"%d\"\"\",GAP\r\n%s", i, i, strings.Repeat(",,\r\n", i%2))
	}
	data := mustRead(t, strings.ReplaceAll(text.String(), "GAP", ""))
	filled := new(table.Table)
	for r := data.Reader(); ; {
		batch, err := r.Read()
		if err == io.EOF {
			break
		}
		if len(batch.Rows) > 4096 || batch.Rows[0][0] != fmt.Sprint(batch.Offset) {
			t.Fatalf("%d rows at offset %d start with %q", len(batch.Rows), batch.Offset, batch.Rows[0])
		}
		for i := range batch.Rows {
			batch.Fill(i, 2, "7")
		}
		ft.OK(t, filled.Write(batch))
	}
	if write(t, filled) != strings.ReplaceAll(text.String(), "GAP", "7") || !filled.Filled(19999, 2) {
		t.Error("the fills did not land")
	}
	if data.Rows[0][2] != "" || data.Filled(0, 2) {
		t.Error("filling a Reader's batches changed its table")
	}
}

func TestATableWithRowsRemovedIsStillWritten(t *testing.T) {
	data := mustRead(t, "a,b\n1,x\n2,y\n")
	data.Rows = data.Rows[1:]
	if got := write(t, data); got != "a,b\n2,y\n" {
		t.Errorf("wrote %q", got)
	}
	data.Rows[0] = data.Rows[0][:1]
	ft.WantError(t, table.NewCSVWriter(io.Discard).Write(data), "row 1 has 1 cells")
}

func TestRoundTrips(t *testing.T) {
	ft.RoundTrips(t, 300, func(data *table.Table) (*table.Table, error) {
		back, _, err := read(write(t, data), table.CSVOptions{Delimiter: ","})
		return back, err
	}, nil)
}

// checkAnyText holds for any input: it is refused, or it comes back byte for byte, and a fill touches one cell.
func checkAnyText(t interface{ Fatal(...any) }, text string, noHeader bool) {
	data, _, err := read(text, table.CSVOptions{NoHeader: noHeader})
	if err != nil {
		return
	}
	if got := write(t, data); got != text {
		t.Fatal(fmt.Sprintf("%q came back as %q", text, got))
	}
	if len(data.Rows) > 0 {
		data.Fill(0, len(data.Columns)-1, "FILLED")
		if got := write(t, data); !strings.Contains(strings.ReplaceAll(got, "\x00", ""), "FILLED") {
			t.Fatal(fmt.Sprintf("%q lost its fill: %q", text, got))
		}
	}
}

func TestAnyTextComesBackOrIsRefused(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "1", "1,5", ",", ",", ";", "\t", "\"", "\"\"", "\n", "\n", "\r\n", "\r", " ", "Total", "sep=;\n", "\ufeff"})
	seeded.Check(t, 2000, func(t *rapid.T) {
		checkAnyText(t, strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""), rapid.Bool().Draw(t, "no header"))
	})
}

func FuzzCSV(f *testing.F) {
	for _, c := range saved {
		f.Add(c.text, c.options.NoHeader)
	}
	f.Fuzz(func(t *testing.T, text string, noHeader bool) { checkAnyText(t, text, noHeader) })
}

func BenchmarkCSV(b *testing.B) {
	const rows = 100_000
	header := strings.Join(strings.Split("abcdefghijklmno", ""), ",") + "\n"
	text := header + strings.Repeat("39,State-gov,77516,Bachelors,13,Never-married,,Not-in-family,White,Male,2174,0,40,\"Lyon, FR\",<=50K\n", rows)
	spliced := mustRead(b, text)
	for i := range spliced.Rows {
		spliced.Fill(i, 6, "Sales")
	}
	fresh := &table.Table{Columns: spliced.Columns, Rows: slices.Clone(spliced.Rows)}
	for name, run := range map[string]func() error{
		"read": func() error {
			r, err := table.NewCSVReader(bytes.NewBufferString(text), table.CSVOptions{})
			for err == nil {
				_, err = r.Read()
			}
			return err
		},
		"splice": func() error { return table.NewCSVWriter(io.Discard).Write(spliced) },
		"write":  func() error { return table.NewCSVWriter(io.Discard).Write(fresh) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := run(); err != nil && err != io.EOF {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(rows*b.N)/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
