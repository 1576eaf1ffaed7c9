package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

var fileNames = []string{"t.csv", "t.TSV", "t.csv.gz", "t.parquet", "t.arrow", "t.arrows", "t.xlsx", "t.xlsm", "t.sqlite"}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sample(rows int) *table.Table {
	data := &table.Table{Columns: []table.Column{{Name: "n", Type: table.Integer}, {Name: "city"}}}
	for i := range rows {
		data.Rows = append(data.Rows, []string{fmt.Sprint(i), fmt.Sprint("Lyon, ", i*7919%100003)})
	}
	return data
}

func save(ctx context.Context, name string, data *table.Table) error {
	sink, err := Create(ctx, name, Options{Replace: true})
	if err != nil {
		return err
	}
	defer sink.Abort()
	if err := sink.Write(data); err != nil {
		return err
	}
	return sink.Commit()
}

func wantTwice(t *testing.T, name string, options Options, want *table.Table) {
	t.Helper()
	options.Twice = true
	source, err := Open(t.Context(), name, options)
	check(t, err)
	defer source.Close()
	for range 2 {
		got, err := table.ReadAll(source)
		check(t, err)
		if !slices.EqualFunc(got.Rows, want.Rows, slices.Equal) {
			t.Errorf("%s holds %.3q", name, got.Rows)
		}
		check(t, source.Rewind())
	}
}

// wantOnly checks that a failed write left the old table, and nothing beside it.
func wantOnly(t *testing.T, name string, old *table.Table) {
	t.Helper()
	if files, _ := os.ReadDir(filepath.Dir(name)); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
	wantTwice(t, name, Options{}, old)
}

func TestEveryFormatConvertsToEveryOther(t *testing.T) {
	for _, from := range fileNames {
		from = filepath.Join(t.TempDir(), from)
		check(t, save(t.Context(), from, sample(3)))
		source, err := Open(t.Context(), from, Options{})
		check(t, err)
		data, err := table.ReadAll(source)
		check(t, errors.Join(err, source.Close()))
		for _, to := range fileNames {
			to = filepath.Join(t.TempDir(), to)
			check(t, save(t.Context(), to, data))
			wantTwice(t, to, Options{}, sample(3))
		}
	}
}

func TestAnInterruptLeavesTheOldOutput(t *testing.T) {
	for _, name := range fileNames {
		name = filepath.Join(t.TempDir(), name)
		check(t, save(t.Context(), name, sample(2)))
		ctx, interrupt := context.WithCancel(t.Context())
		sink, err := Create(ctx, name, Options{Replace: true})
		check(t, err)
		check(t, sink.Write(sample(5)))
		interrupt()
		if err := sink.Commit(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
		wantOnly(t, name, sample(2))
	}
}

func TestStandardStreams(t *testing.T) {
	var out strings.Builder
	sink, err := Create(t.Context(), "", Options{Stdout: &out, Delimiter: "semicolon"})
	check(t, err)
	check(t, errors.Join(sink.Write(sample(1)), sink.Commit()))
	if out.String() != "n;city\n0;Lyon, 0\n" {
		t.Errorf("wrote %q", out.String())
	}
	wantTwice(t, "-", Options{Stdin: strings.NewReader(out.String())}, sample(1))
}

func TestASilentStreamCanBeInterrupted(t *testing.T) {
	silent, w := io.Pipe()
	defer w.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	go interrupt()
	if _, err := Open(ctx, "-", Options{Stdin: silent}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestErrorsNameTheTable(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, save(t.Context(), "t.parquet", sample(1)))
	check(t, os.Rename("t.parquet", "t.csv"))
	for name, want := range map[string]string{
		"t.csv": "t.csv: it is Parquet, not CSV", "absent.xlsx": "absent.xlsx: ", ".": ".: it is a folder", "old.xls": "old.xls: the .xls format is not supported",
		"t.parquet.gz": "t.parquet.gz: only CSV can be gzipped", "mysql://me:secret@db.example/shop": "mysql://me@db.example/shop: only files and PostgreSQL",
	} {
		if _, err := Open(t.Context(), name, Options{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for name, options := range map[string]Options{"none/t.csv": {}, "none/t.db": {}, "u.csv": {Encoding: "klingon"}, "u.xlsx": {Rows: 2_000_000}} {
		if _, err := Create(t.Context(), name, options); err == nil || strings.Count(err.Error(), name) != 1 {
			t.Errorf("creating %s gave %v", name, err)
		}
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		options Options
		in, out string
		refused bool
	}{
		{Options{Sheet: "a"}, "t.csv", "", true},
		{Options{Sheet: "a"}, "t.csv", "u.xlsx", false},
		{Options{Replace: true}, "t.db", "u.csv", true},
		{Options{Query: "q"}, "t.csv", "u.db", true},
		{Options{Query: "q", OutTable: "u", Replace: true}, "t.db", "u.db", false},
		{Options{Query: "q", Table: "t"}, "t.db", "", true},
		{Options{Encoding: "latin1"}, "t.xlsx", "u.parquet", true},
	} {
		if err := Check(c.options, []string{c.in}, c.out); fault.IsUsage(err) != c.refused {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestAFormulaThatReadsASchemasMissingCodeIsAGap(t *testing.T) {
	book, name := excelize.NewFile(), filepath.Join(t.TempDir(), "t.xlsx")
	for i, row := range [][]any{{"x", "y", "sum"}, {999, 1}, {2, 999}} {
		check(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	check(t, book.SetCellFormula("Sheet1", "C2", "A2+B2"))
	check(t, book.SetCellFormula("Sheet1", "C3", "A3+B3"))
	check(t, book.SaveAs(name))
	want := &table.Table{Rows: [][]string{{"999", "1", ""}, {"2", "999", "1001"}}}
	wantTwice(t, name, Options{Schema: []byte("columns: {x: {missing: [999.0]}}")}, want)
}

func TestATypeThatParquetLacksIsRefusedBeforeAnyRow(t *testing.T) {
	fields := []arrow.Field{{Name: "runs", Type: arrow.RunEndEncodedOf(arrow.PrimitiveTypes.Int32, arrow.PrimitiveTypes.Int64)}}
	var stream bytes.Buffer
	check(t, ipc.NewWriter(&stream, ipc.WithSchema(arrow.NewSchema(fields, nil))).Close())
	source, err := Open(t.Context(), "\x00in", Options{Memory: map[string][]byte{"\x00in": stream.Bytes()}})
	check(t, err)
	defer source.Close()
	first, err := source.Read()
	check(t, err)
	sink, err := Create(t.Context(), filepath.Join(t.TempDir(), "t.parquet"), Options{})
	check(t, err)
	defer sink.Abort()
	if err := sink.Check(first); err == nil || !strings.Contains(err.Error(), "does not fit Parquet") {
		t.Errorf("got %v", err)
	}
}
