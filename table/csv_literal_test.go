package table

import (
	"reflect"
	"strings"
	"testing"
)

func TestALiteralReaderTreatsEachRecordAlone(t *testing.T) {
	// The guessing reader would take the units for labels and the last row for totals, and stop at the faulty ones.
	const text = "\ufeffsite;depth\r\nname;[m]\r\n\"a;b\";1,5\r\nshort\r\n\"open;2\r\n\"c\";\xff\r\n\r\nTotal;3,5"
	reader, err := NewCSVReader(strings.NewReader(text), CSVOptions{Literal: true})
	if err != nil {
		t.Fatal(err)
	}
	got, err := ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	want := [][]string{{"name", "[m]"}, {"a;b", "1,5"}, {"", ""}, {"", ""}, {"c", "\xff"}, {"Total", "3,5"}}
	if !reflect.DeepEqual(got.Rows, want) || got.Dialect != (Dialect{Delimiter: ";", BOM: true, CRLF: true}) || got.Guessed() || len(reader.Notes()) > 0 {
		t.Errorf("read %q in the dialect %+v, with the notes %q", got.Rows, got.Dialect, reader.Notes())
	}
}
