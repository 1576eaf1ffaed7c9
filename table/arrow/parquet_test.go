package arrow

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

// parquetOf writes one column with the library's lower level, which knows nothing of Arrow.
func parquetOf(t *testing.T, node schema.Node, write func(file.ColumnChunkWriter) (int64, error)) []byte {
	t.Helper()
	var out bytes.Buffer
	w := file.NewParquetWriter(&out, schema.MustGroup(schema.NewGroupNode("schema", parquet.Repetitions.Required, schema.FieldList{node}, -1)))
	group, err := w.AppendRowGroupChecked()
	ft.OK(t, err)
	column, err := group.NextColumn()
	ft.OK(t, err)
	_, err = write(column)
	ft.OK(t, err)
	ft.OK(t, group.Close())
	ft.OK(t, w.Close())
	return out.Bytes()
}

func TestLogicalTypesAreWrittenBack(t *testing.T) {
	for _, c := range []struct {
		logical schema.LogicalType
		kind    table.Type
		cell    string
	}{
		{schema.EnumLogicalType{}, table.Text, "12"},
		{schema.JSONLogicalType{}, table.Opaque, "12"},
		{schema.BSONLogicalType{}, table.Opaque, "MTI="},
		{schema.GeometryLogicalType{Crs: "srid:5070"}, table.Opaque, "MTI="},
		{schema.GeographyLogicalType{Crs: "srid:4326", Algorithm: schema.GeographyEdgeKarney}, table.Opaque, "MTI="},
	} {
		node := schema.MustPrimitive(schema.NewPrimitiveNodeLogical("x", parquet.Repetitions.Optional, c.logical, parquet.Types.ByteArray, -1, -1))
		data, err := formats["parquet"].read(parquetOf(t, node, func(w file.ColumnChunkWriter) (int64, error) {
			return w.(*file.ByteArrayColumnChunkWriter).WriteBatch([]parquet.ByteArray{[]byte("12")}, []int16{1, 0}, nil)
		}))
		ft.OK(t, err)
		if data.Columns[0].Type != c.kind || data.Rows[0][0] != c.cell {
			t.Errorf("%v was read as %q of type %q", c.logical, data.Rows, data.Columns[0].Type)
		}
		data.Fill(1, 0, c.cell)
		generated := &table.Table{Columns: data.Columns, Rows: data.Rows}
		for _, rows := range []*table.Table{data, generated} {
			written, err := formats["parquet"].write(rows)
			ft.OK(t, err)
			pages, err := file.NewParquetReader(bytes.NewReader(written))
			ft.OK(t, err)
			if got := pages.MetaData().Schema.Column(0).LogicalType(); !got.Equals(c.logical) {
				t.Errorf("%v became %v", c.logical, got)
			}
			back, err := formats["parquet"].read(written)
			ft.OK(t, err)
			ft.Want(t, back, "x / "+c.cell+" / "+c.cell)
		}
	}
}

// listOfZeros has one long list after some rows of one value.
func listOfZeros(t *testing.T, shortRows, length int) []byte {
	levels := slices.Repeat([]int16{1}, shortRows+length)
	repetitions := slices.Clone(levels)
	clear(repetitions[:shortRows+1])
	return parquetOf(t, schema.NewInt64Node("x", parquet.Repetitions.Repeated, -1), func(w file.ColumnChunkWriter) (int64, error) {
		return w.(*file.Int64ColumnChunkWriter).WriteBatch(make([]int64, len(levels)), levels, repetitions)
	})
}

func listOfNulls(t *testing.T, length int32) []byte {
	kind := arrow.ListOf(arrow.Null)
	offsets := memory.NewBufferBytes(arrow.Int32Traits.CastToBytes([]int32{0, length}))
	list := array.MakeFromData(array.NewData(kind, 1, []*memory.Buffer{nil, offsets}, []arrow.ArrayData{array.NewNull(int(length)).Data()}, 0, 0))
	record := array.NewRecordBatch(arrow.NewSchema([]arrow.Field{{Name: "x", Type: kind}}, nil), []arrow.Array{list}, 1)
	written, err := formats["stream"].write(&table.Table{Columns: []table.Column{{Name: "x"}}, Rows: [][]string{{""}}, Origin: &origin{record: record}})
	ft.OK(t, err)
	return written
}

func TestALongListIsRefusedBeforeItIsUnpacked(t *testing.T) {
	const length = 4 << 20
	for _, c := range []struct {
		format string
		file   []byte
		want   string
	}{
		{"parquet", listOfZeros(t, 0, length), `row 1, column "x": the cell is larger than 1 MiB`},
		{"parquet", listOfZeros(t, 9000, length), `row 9001, column "x": the cell is larger than 1 MiB`},
		{"stream", listOfNulls(t, length), `row 1, column "x": the cell is larger than 1 MiB`},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := formats[c.format].read(c.file)
		runtime.ReadMemStats(&after)
		ft.WantError(t, err, c.want)
		if used := after.TotalAlloc - before.TotalAlloc; used > length {
			t.Errorf("refusing %s took %d bytes", c.want, used)
		}
	}
}

func TestAFolderThatIsNotOneTableIsRefused(t *testing.T) {
	part := func(name string, kind table.Type) []byte {
		written, err := formats["parquet"].write(&table.Table{Columns: []table.Column{{Name: name, Type: kind}}, Rows: [][]string{{"1"}}})
		ft.OK(t, err)
		return written
	}
	x := part("x", table.Integer)
	for want, files := range map[string]map[string][]byte{
		"without Parquet files":                  {"_SUCCESS": nil},
		"b.csv in it is not a Parquet file":      {"a.parquet": x, "b.csv": nil},
		"b.parquet: it is not a Parquet file":    {"a.parquet": x, "b.parquet": x[:len(x)/2]},
		`its columns are ["y"], not ["x"]`:       {"a.parquet": x, "b.parquet": part("y", table.Integer)},
		`column "x" is utf8, not int64`:          {"a.parquet": x, "b.parquet": part("x", table.Text)},
		"partitioned by different columns":       {"k=1/a.parquet": x, "b.parquet": x},
		"Delta Lake table, whose files may hold": {"a.parquet": x, "_delta_log/0.json": nil},
	} {
		folder := t.TempDir()
		for name, content := range files {
			ft.OK(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
			ft.OK(t, os.WriteFile(filepath.Join(folder, name), content, 0o600))
		}
		_, err := NewParquetFolderReader(folder)
		ft.WantError(t, err, want)
	}
}

func TestListViewsAreWrittenAsLists(t *testing.T) {
	inner := arrow.LargeListViewOf(arrow.BinaryTypes.StringView)
	data := fromJSON(t, arrow.ListViewOf(inner), `[[["a", null], [], null], null, [], [["b"]]]`)
	back, err := formats["parquet"].through(data)
	ft.OK(t, err)
	ft.Want(t, back, `x / [["a",null],[],null] / _ / [] / [["b"]]`)
}

func TestFreshIdentifiersOutgrowTheirTypeAndKeepTheirGapsForPandas(t *testing.T) {
	frame := pandasFrame{Columns: []pandasColumn{{Name: "id", FieldName: "id", PandasType: "uint8", NumpyType: "UInt8"}}}
	column := table.Column{Name: "id", Type: table.Integer, Needs: table.Needs{Growth: true}}
	column.Native = native(frame.describe(arrow.Field{Name: "id", Type: arrow.PrimitiveTypes.Uint8}))
	record := encode(t, ft.Made("300 / _", column))
	got := pandasFrameOf(record.Schema().Metadata()).Columns[0]
	if got.NumpyType != "Int64" || got.PandasType != "int64" || record.Column(0).String() != "[300 (null)]" {
		t.Errorf("got %v as %+v", record.Column(0), got)
	}
}

func TestDuckDBsInfiniteDatesStayDates(t *testing.T) {
	back, err := formats["parquet"].through(fromJSON(t, arrow.FixedWidthTypes.Date32, `[2147483647, -2147483647, 1]`))
	ft.OK(t, err)
	ft.Want(t, back, "x / infinity / -infinity / 1970-01-02")
	if back.Columns[0].Type != table.Date {
		t.Errorf("got %+v", back.Columns[0])
	}
}
