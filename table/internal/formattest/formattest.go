// Package formattest is the contract that the tests of every format check.
package formattest

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/impugen/impugen/internal/seeded"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

var awkward = []string{
	"a", "é", "表", "👩‍🔬", " ", ",", ";", `"`, "'", "\n", "\r\n", "\t", `\`, `\N`, `\.`, "=1+1", "@", "<b>", "&", "_x000D_",
	"00417", "1e3", "NA", "true", "#N/A", "2024-01-05", "--",
}

func instants(layout string) *rapid.Generator[string] {
	return rapid.Map(rapid.Int64Range(-2e12, 4e12), func(ms int64) string { return time.UnixMilli(ms).UTC().Format(layout) })
}

var cells = map[table.Type]*rapid.Generator[string]{
	table.Text:    rapid.Map(rapid.SliceOfN(rapid.SampledFrom(awkward), 1, 4), func(parts []string) string { return strings.Join(parts, "") }),
	table.Boolean: rapid.Map(rapid.Bool(), strconv.FormatBool),
	table.Integer: rapid.Map(rapid.Int64(), func(n int64) string { return strconv.FormatInt(n, 10) }),
	table.Float: rapid.Map(rapid.Float64().Filter(func(x float64) bool { return x != 0 || !math.Signbit(x) }),
		func(x float64) string { return typed.Float(x, 64) }),
	table.Date:      instants(typed.DateLayout),
	table.Time:      instants(typed.TimeLayout),
	table.Timestamp: instants(typed.TimestampLayout),
}

var kinds = []table.Type{table.Text, table.Boolean, table.Integer, table.Float, table.Date, table.Time, table.Timestamp}

// draw makes a table with an identifier, and then columns of any type with gaps.
func draw(t *rapid.T) *table.Table {
	data := &table.Table{Columns: []table.Column{{Name: "id", Type: table.Integer}}}
	for j, kind := range rapid.SliceOfN(rapid.SampledFrom(kinds), 1, 6).Draw(t, "types") {
		data.Columns = append(data.Columns, table.Column{Name: fmt.Sprint("c", j, cells[table.Text].Draw(t, "name")), Type: kind})
	}
	for i := range rapid.IntRange(0, 8).Draw(t, "rows") {
		row := []string{strconv.Itoa(i)}
		for _, column := range data.Columns[1:] {
			row = append(row, rapid.OneOf(cells[column.Type], rapid.Just("")).Draw(t, "cell"))
		}
		data.Rows = append(data.Rows, row)
	}
	return data
}

// RoundTrips checks that a new table comes back from a format with the same cells, and that when what
// came back is filled and given another column, those land and nothing else changes.
// Through writes a table and reads it. Same, if set, says when two spellings are one value.
func RoundTrips(t *testing.T, checks int, through func(*table.Table) (*table.Table, error), same func(a, b string) bool) {
	t.Helper()
	if same == nil {
		same = func(a, b string) bool { return a == b }
	}
	pass := func(t *rapid.T, want *table.Table) *table.Table {
		got, err := through(want.Clone())
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(Names(got), Names(want)) || !slices.EqualFunc(got.Rows, want.Rows, func(a, b []string) bool { return slices.EqualFunc(a, b, same) }) {
			t.Fatalf("got  %q %q\nwant %q %q", Names(got), got.Rows, Names(want), want.Rows)
		}
		return got
	}
	seeded.Check(t, checks, func(t *rapid.T) {
		first := draw(t)
		data := pass(t, first)
		for i, row := range data.Rows {
			for j, cell := range row {
				if cell == "" && rapid.Bool().Draw(t, "fill") {
					data.Fill(i, j, cells[first.Columns[j].Type].Draw(t, "value"))
				}
			}
			data.Rows[i] = append(row, cells[table.Boolean].Draw(t, "mark"))
		}
		data.Columns = append(data.Columns, table.Column{Name: "mark", Type: table.Boolean})
		pass(t, data)
	})
}

// Made is a table that no reader made. Its rows are given as Spell gives them, without the header.
func Made(rows string, columns ...table.Column) *table.Table {
	data := &table.Table{Columns: columns}
	for line := range strings.SplitSeq(rows, " / ") {
		row := strings.Split(line, ",")
		for j := range row {
			if row[j] == "_" {
				row[j] = ""
			}
		}
		data.Rows = append(data.Rows, row)
	}
	return data
}

// Names lists a table's column names.
func Names(t *table.Table) (names []string) {
	for _, column := range t.Columns {
		names = append(names, column.Name)
	}
	return names
}

// Spell puts a table on one line, with _ for a gap and / after the header and each row.
func Spell(t *table.Table) string {
	lines := []string{strings.Join(Names(t), ",")}
	for _, row := range t.Rows {
		row = slices.Clone(row)
		for j := range row {
			if row[j] == "" {
				row[j] = "_"
			}
		}
		lines = append(lines, strings.Join(row, ","))
	}
	return strings.Join(lines, " / ")
}

// Want fails a test unless a table spells as wanted.
func Want(t testing.TB, got *table.Table, want string) {
	t.Helper()
	if Spell(got) != want {
		t.Errorf("got  %s\nwant %s", Spell(got), want)
	}
}

// WantError fails a test unless err holds the text.
func WantError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

// OK ends a test on an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
