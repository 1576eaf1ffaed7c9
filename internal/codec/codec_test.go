package codec

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// mixed has a column of every kind, with gaps.
func mixed(rows int) *table.Table {
	r := rand.New(rand.NewPCG(8, 8))
	names := slices.Sorted(maps.Keys(everyKind))
	return build("id|key|"+strings.Join(names, "|"), rows, func(i int) string {
		row := []string{fmt.Sprint(i), fmt.Sprintf("%08xz", r.Uint32())}
		for j, name := range names {
			if row = append(row, everyKind[name](r)); r.IntN(10) == 0 || j < 2 && i%(2+2*j) == 0 {
				row[j+2] = ""
			}
		}
		return strings.Join(row, "|")
	})
}

// exercise runs whatever a damaged file lets through.
func exercise(data []byte, sample *table.Table) error {
	c := new(Codec)
	if err := json.Unmarshal(data, c); err != nil {
		return err
	}
	cells := encoded.NewCells(3, len(c.Columns()))
	for i := range cells.Values {
		cells.Values[i] = []float64{-1e9, 1, 1e9}[i/cells.Width]
	}
	g := c.Generator(0, false)
	g.Columns()
	decodeAll(g, cells, rowKeys(3))
	b, err := c.Bind(sample)
	if err == nil {
		b.Values(sample)
	}
	return err
}

func TestADamagedCodecIsRefusedOrHarmless(t *testing.T) {
	c, _ := fit(t, mixed(80), "")
	data, sample := must(json.Marshal(c)), mixed(1)
	r, refused := rand.New(rand.NewPCG(1, 9)), 0
	values := regexp.MustCompile(`:(-?[\d.e+]+|"[^"]*"|\[[^][{}]*\]|\{[^{}]*\})`).FindAllIndex(data, -1)
	for _, at := range values {
		for _, value := range []string{"null", pick(r, "-1", "0", "9000000000000000000", `""`, "[]", "{}")} {
			if exercise(slices.Concat(data[:at[0]+1], []byte(value), data[at[1]:]), sample) != nil {
				refused++
			}
		}
	}
	if err := exercise(data, sample); err != nil || refused < len(values)/2 {
		t.Errorf("whole: %v; damaged: %d of %d refused", err, refused, 2*len(values))
	}
}

func FuzzLoad(f *testing.F) {
	for _, sample := range []*table.Table{asText(), tickets(), trips(), mixed(30)} {
		c, _ := fit(f, sample, "")
		f.Add(must(json.Marshal(c)))
	}
	sample := asText()
	f.Fuzz(func(_ *testing.T, data []byte) { _ = exercise(data, sample) })
}

// FuzzColumn checks that any column is refused by inference, or fits and generates cells that it can read.
func FuzzColumn(f *testing.F) {
	for name := range everyKind {
		f.Add(strings.Join(slices.Concat(sampleOf(name, 1, 3).Rows...), "\n")+"\nNA", uint8(len(name)))
	}
	f.Fuzz(func(t *testing.T, text string, forced uint8) {
		sample := rowsOf("a", strings.Split(strings.ReplaceAll(text, "|", ""), "\n")...)
		var file []byte
		if int(forced) < len(schema.Kinds) {
			file = fmt.Appendf(nil, "columns: {a: {kind: %s}}", schema.Kinds[forced])
		}
		s, err := schema.Infer(sample, schema.Overrides{File: must(schema.Parse("", file))})
		if err != nil {
			return
		}
		c, cells, err := Fit(s, sample, Options{GapPatterns: true})
		if err != nil {
			t.Fatal(err)
		}
		column, rows := c.Generator(0, true).Columns()[0], generate(c, cells, len(sample.Rows), true)
		for _, row := range slices.Concat(rows, sample.Rows) {
			if _, err := column.Canonical(row[0]); err != nil {
				t.Fatalf("%s: %v", s.Columns[0].Kind, err)
			}
		}
	})
}

func BenchmarkRows(b *testing.B) {
	sample := mixed(5000)
	c, source := fit(b, sample, "")
	binding, cells := must(c.Bind(sample)), encoded.NewCells(len(sample.Rows), source.Width)
	wanted, keys := make([]bool, len(cells.Values)), rowKeys(len(sample.Rows))
	for name, work := range map[string]func(){
		"fit": func() {
			_, _, _ = Fit(must(schema.Infer(sample, schema.Overrides{})), sample, Options{GapPatterns: true})
		},
		"encode": func() { binding.Encode(sample, 0, len(keys), cells, wanted, make(Tally, len(sample.Columns))) },
		"decode": func() { decodeAll(c.Generator(0, false), source, keys) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(keys)*len(sample.Columns)), "ns/cell")
		})
	}
}

func BenchmarkBindOneRow(b *testing.B) {
	c, _ := fit(b, mixed(500), "")
	for row := mixed(1); b.Loop(); {
		must(c.Bind(row))
	}
}

func BenchmarkGapScreenOn2000Columns(b *testing.B) {
	sample := randomGaps(1, 1000, 2000)
	for s := must(schema.Infer(sample, schema.Overrides{})); b.Loop(); {
		if _, _, err := Fit(s, sample, Options{GapPatterns: true}); err != nil {
			b.Fatal(err)
		}
	}
}
