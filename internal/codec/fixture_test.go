package codec

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// build makes a table whose cells are parted by |.
func build(header string, rows int, row func(i int) string) *table.Table {
	t := new(table.Table)
	for name := range strings.SplitSeq(header, "|") {
		t.Columns = append(t.Columns, table.Column{Name: name})
	}
	for i := range rows {
		t.Rows = append(t.Rows, strings.Split(row(i), "|"))
	}
	return t
}

func rowsOf(header string, rows ...string) *table.Table {
	return build(header, len(rows), func(i int) string { return rows[i] })
}

func typed(t *table.Table, types ...table.Type) *table.Table {
	for j := range types {
		t.Columns[j].Type = types[j]
	}
	return t
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fit returns the codec as a model file gives it back.
func fit(t testing.TB, sample *table.Table, file string) (*Codec, encoded.Cells) {
	t.Helper()
	s, err := schema.Infer(sample, schema.Overrides{File: must(schema.Parse("s.yaml", []byte(file)))})
	if err != nil {
		t.Fatal(err)
	}
	fitted, cells, err := Fit(s, sample, Options{GapPatterns: true})
	if err != nil {
		t.Fatal(err)
	}
	loaded := new(Codec)
	if err := json.Unmarshal(must(json.Marshal(fitted)), loaded); err != nil {
		t.Fatal(err)
	}
	return loaded, cells
}

// impute fills every wanted cell with one value, and returns the rows and the tally.
func impute(c *Codec, t *table.Table, value float64) (string, Tally) {
	b := must(c.Bind(t))
	cells, tally := encoded.NewCells(len(t.Rows), len(c.Columns())), make(Tally, len(t.Columns))
	wanted := make([]bool, len(cells.Values))
	b.Encode(t, 0, len(t.Rows), cells, wanted, tally)
	for i := range wanted {
		if wanted[i] {
			cells.Values[i] = value
		}
	}
	b.Decode(t, 0, len(t.Rows), cells, nil, t.Fill)
	var rows []string
	for _, row := range t.Rows {
		rows = append(rows, strings.Join(row, "|"))
	}
	return strings.Join(rows, " / "), tally
}

// generate stands in for a sampler by copying wanted cells from the source's rows in turn.
func generate(c *Codec, source encoded.Cells, rows int, complete bool) [][]string {
	g := c.Generator(1, complete)
	cells, keys := encoded.NewCells(rows, source.Width), rowKeys(rows)
	wanted := make([]bool, len(cells.Values))
	sample := func() {
		for i := range wanted {
			for at := i; wanted[i] && math.IsNaN(cells.Values[i]); at += source.Width {
				cells.Values[i] = source.Values[at%len(source.Values)]
			}
		}
	}
	if g.WantFlags(wanted, cells.Width) {
		sample()
	}
	g.WantValues(cells, keys, wanted)
	sample()
	return decodeAll(g, cells, keys)
}

func decodeAll(g *Generator, cells encoded.Cells, keys []uint64) (rows [][]string) {
	for i, key := range keys {
		rows = append(rows, g.Decode(cells.Row(i), encoded.NewCells(1, cells.Width).Values, key, i))
	}
	return rows
}

func rowKeys(rows int) []uint64 {
	keys := make([]uint64, rows)
	for i := range keys {
		keys[i] = random.Key(7, uint64(i))
	}
	return keys
}

func countColumn(rows [][]string, column int) map[string]int {
	counts := map[string]int{}
	for _, row := range rows {
		counts[row[column]]++
	}
	return counts
}
