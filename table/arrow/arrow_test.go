package arrow

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

type format struct {
	newWriter func(io.Writer) *Writer
	newReader func(io.ReaderAt, int64) (*Reader, error)
}

var formats = map[string]format{
	"parquet": {NewParquetWriter, NewParquetReader},
	"file":    {NewIPCFileWriter, NewIPCReader},
	"stream":  {NewIPCStreamWriter, NewIPCReader},
}

func (f format) write(data *table.Table) ([]byte, error) {
	var out bytes.Buffer
	w := f.newWriter(&out)
	err := w.Write(data)
	if err == nil {
		err = w.Close()
	}
	return out.Bytes(), err
}

func (f format) read(file []byte) (*table.Table, error) {
	r, err := f.newReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, err
	}
	return table.ReadAll(r)
}

func (f format) through(data *table.Table) (*table.Table, error) {
	file, err := f.write(data)
	if err != nil {
		return nil, err
	}
	return f.read(file)
}

func TestRoundTrips(t *testing.T) {
	for name, f := range formats {
		t.Run(name, func(t *testing.T) { ft.RoundTrips(t, 60, f.through, nil) })
	}
}

func fromJSON(t *testing.T, kind arrow.DataType, values string) *table.Table {
	t.Helper()
	column, _, err := array.FromJSON(heap, kind, strings.NewReader(values))
	ft.OK(t, err)
	schema := arrow.NewSchema([]arrow.Field{{Name: "x", Type: kind, Nullable: true}}, new(arrow.MetadataFrom(map[string]string{"owner": "sales"})))
	records, err := array.NewRecordReader(schema, []arrow.RecordBatch{array.NewRecordBatch(schema, []arrow.Array{column}, int64(column.Len()))})
	ft.OK(t, err)
	r, err := NewReader(records)
	ft.OK(t, err)
	data, err := table.ReadAll(r)
	ft.OK(t, err)
	return data
}

func encode(t *testing.T, data *table.Table) arrow.RecordBatch {
	t.Helper()
	records, err := new(Encoder).Encode(data)
	ft.OK(t, err)
	return records[0]
}

// Each column's second value is a null, and is filled with its first.
func TestTypesNullsAndMetadataAreKept(t *testing.T) {
	for _, c := range []struct {
		kind         arrow.DataType
		values, want string
	}{
		{arrow.PrimitiveTypes.Int8, `[-5, null, null]`, "-5"},
		{arrow.PrimitiveTypes.Uint64, `["18446744073709551615", null]`, "18446744073709551615"},
		{arrow.PrimitiveTypes.Float32, `[0.1, null, "NaN", null]`, "0.1"},
		{arrow.BinaryTypes.LargeString, `["a", null, "", null]`, "a"},
		{&arrow.Decimal128Type{Precision: 30, Scale: 2}, `["-9007199254740993.50", null]`, "-9007199254740993.50"},
		{&arrow.Decimal32Type{Precision: 9, Scale: 2}, `["-1234567.50", null]`, "-1234567.50"},
		{&arrow.Decimal64Type{Precision: 18, Scale: 2}, `["-1234567890123.50", null]`, "-1234567890123.50"},
		{arrow.FixedWidthTypes.Date32, `["1950-01-02", null]`, "1950-01-02"},
		{arrow.FixedWidthTypes.Time32ms, `["01:02:03.5", null]`, "01:02:03.5"},
		{arrow.FixedWidthTypes.Duration_ms, `[1500, null]`, "1500"},
		{&arrow.TimestampType{Unit: arrow.Nanosecond, TimeZone: "+01:00"}, `["2024-03-31T00:30:00.000000001Z", null]`, "2024-03-31T01:30:00.000000001+01:00"},
		{arrow.BinaryTypes.Binary, `["AAE=", null, ""]`, "AAE="},
		{arrow.StructOf(arrow.Field{Name: "a", Type: arrow.PrimitiveTypes.Int32, Nullable: true}), `[{"a": 1}, null, {"a": null}]`, `{"a":1}`},
	} {
		for name, f := range formats {
			t.Run(fmt.Sprint(name, " ", c.kind), func(t *testing.T) {
				data := fromJSON(t, c.kind, c.values)
				if data.Rows[0][0] != c.want || data.Rows[1][0] != "" {
					t.Fatalf("read %q", data.Rows)
				}
				data.Fill(1, 0, c.want)
				back, err := f.through(data)
				ft.OK(t, err)
				first, rest, _ := strings.Cut(c.values[1:], ", null")
				got, want := encode(t, back), encode(t, fromJSON(t, c.kind, "["+first+","+first+rest))
				if owner, _ := got.Schema().Metadata().GetValue("owner"); owner != "sales" || got.Column(0).String() != want.Column(0).String() {
					t.Errorf("got %v, want %v", got, want)
				}
				data.Origin = nil // as for generated rows
				if restored := encode(t, data).Column(0).DataType(); !arrow.TypeEqual(restored, c.kind) {
					t.Errorf("Native gave %v", restored)
				}
			})
		}
	}
}

func TestDictionariesKeepTheirOrder(t *testing.T) {
	kind := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String, Ordered: true}
	data := fromJSON(t, kind, `["low", null, "high"]`)
	data.Fill(1, 0, "high")
	back, err := formats["parquet"].through(data)
	ft.OK(t, err)
	if got := encode(t, back).Column(0).(*array.Dictionary); !arrow.TypeEqual(got.DataType(), kind) || got.Dictionary().String() != `["low" "high"]` {
		t.Errorf("got %v of %v", got, got.DataType())
	}
	for _, f := range formats {
		back, err := f.through(data)
		ft.OK(t, err)
		ft.Want(t, back, "x / low / high / high")
	}
}

func TestAColumnOfNullsTakesFills(t *testing.T) {
	data := fromJSON(t, arrow.Null, `[null]`)
	data.Fill(0, 0, "a")
	back, err := formats["parquet"].through(data)
	ft.OK(t, err)
	ft.Want(t, back, "x / a")
}

func TestTextColumnsAreStoredByTheirType(t *testing.T) {
	european := func(cell string) (string, error) {
		return strings.NewReplacer(".", "", ",", ".", "NA", "").Replace(cell), nil
	}
	record := encode(t, &table.Table{
		Columns: []table.Column{
			{Type: table.Decimal, Canonical: european}, {Type: table.Decimal, Native: "postgres numeric(6,2)"}, {Type: table.Integer}, {Type: table.Timestamp},
		},
		Rows: [][]string{{"1.234,5", "9.50", "99999999999999999999", "2024-03-31T01:30:00+01:00"}, {"NA", "", "1", ""}},
	})
	for j, want := range []string{"float64", "decimal(6, 2)", "decimal(38, 0)", "timestamp[us, tz=UTC]"} {
		if got := record.Column(j).DataType().String(); got != want {
			t.Errorf("column %d is %s, want %s", j, got, want)
		}
	}
	if got := record.Column(0).String(); got != "[1234.5 (null)]" {
		t.Errorf("got %s", got)
	}
}

func TestAFillThatDoesNotFitIsRefused(t *testing.T) {
	for fill, kind := range map[string]arrow.DataType{
		"300": arrow.PrimitiveTypes.Int8, "1.234": &arrow.Decimal128Type{Precision: 5, Scale: 2}, "3000-01-01T00:00:00": arrow.FixedWidthTypes.Timestamp_ns,
	} {
		data := fromJSON(t, kind, `[null]`)
		data.Fill(0, 0, fill)
		_, err := new(Encoder).Encode(data)
		ft.WantError(t, err, fmt.Sprintf(`row 1, column "x": %q cannot be stored`, fill))
	}
}

func TestLimits(t *testing.T) {
	wide := &table.Table{Columns: make([]table.Column, 2001)}
	big := &table.Table{Columns: []table.Column{{Name: "x"}}, Rows: [][]string{{strings.Repeat("a", 1<<20+1)}}}
	for _, f := range formats {
		_, err := f.through(wide)
		ft.WantError(t, err, "2000 columns")
		_, err = f.through(big)
		ft.WantError(t, err, `row 1, column "x": the cell is larger than 1 MiB`)
	}
}

func TestABatchPastTheBudgetIsRefused(t *testing.T) {
	b := new(budget)
	r, err := newReader(arrow.NewSchema([]arrow.Field{{Type: arrow.Null}}, nil), func() (arrow.RecordBatch, error) {
		b.Allocate(1 << 40)
		return nil, io.EOF
	}, b)
	ft.OK(t, err)
	_, err = r.Read()
	ft.WantError(t, err, "unpacks to more than 512 MiB")
}

func TestLongTablesAndCutFiles(t *testing.T) {
	data := &table.Table{Columns: []table.Column{{Name: "n", Type: table.Integer}}}
	for i := range 10000 {
		data.Rows = append(data.Rows, []string{fmt.Sprint(i)})
	}
	for name, f := range formats {
		file, err := f.write(data)
		ft.OK(t, err)
		back, err := f.read(file)
		ft.OK(t, err)
		if ft.Spell(back) != ft.Spell(data) {
			t.Errorf("%s changed the rows", name)
		}
		_, err = f.read(file[:len(file)/2])
		ft.WantError(t, err, "damaged")
	}
}

func FuzzReaders(f *testing.F) {
	data := &table.Table{Columns: []table.Column{{Name: "n", Type: table.Integer}, {Name: "s"}}, Rows: [][]string{{"1", "a"}, {"", "b"}}}
	for _, format := range formats {
		file, err := format.write(data)
		ft.OK(f, err)
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		for _, open := range []func(io.ReaderAt, int64) (*Reader, error){NewParquetReader, NewIPCReader} {
			if r, err := open(bytes.NewReader(file), int64(len(file))); err == nil {
				if batch, err := r.Read(); err == nil {
					ft.OK(t, batch.Check())
				}
			}
		}
	})
}

// A table without rows tries an output before a fit, and generated rows leave such a column blank.
func TestNestedCategoriesNeedNoRecordBatchToBeBlank(t *testing.T) {
	levels := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Uint32, ValueType: arrow.BinaryTypes.StringView}
	record := arrow.StructOf(arrow.Field{Name: "a", Type: levels, Nullable: true}, arrow.Field{Name: "b", Type: arrow.BinaryTypes.StringView, Nullable: true})
	for _, kind := range []arrow.DataType{arrow.LargeListOf(levels), arrow.FixedSizeListOf(2, levels), record, arrow.ListOf(arrow.PrimitiveTypes.Int8)} {
		column := table.Column{Name: "x", Type: table.Opaque, Native: native(arrow.Field{Name: "x", Type: kind, Nullable: true})}
		for name, f := range formats {
			for _, rows := range [][][]string{nil, {{""}, {""}, {""}}} {
				back, err := f.through(&table.Table{Columns: []table.Column{column}, Rows: rows})
				if err != nil || fmt.Sprint(back.Rows) != fmt.Sprint(rows) {
					t.Errorf("%d rows of %v in %s: got %v, %v", len(rows), kind, name, back, err)
				}
			}
		}
	}
}
