package paper

import (
	"math"
	"slices"
	"testing"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/methodtest"
	"github.com/impugen/impugen/internal/random"
)

func mustEncode(t *testing.T, specs []encoded.Column, cells encoded.Cells) Columns {
	t.Helper()
	columns, err := NewColumns(specs, Scales(encoded.Data{Columns: specs, Cells: cells}), RawShare)
	if err != nil {
		t.Fatal(err)
	}
	return columns
}

func TestMasksHideAUniformCountOfObservedCells(t *testing.T) {
	const rows, whole = 6000, 0.25
	specs, cells := make([]encoded.Column, 4), encoded.Cells{Width: 4, Values: slices.Repeat([]float64{1}, 4*rows)}
	for i := 1; i < rows; i++ {
		cells.Row(i)[2] = math.NaN()
	}
	table := NewTable(mustEncode(t, specs, cells), encoded.Data{Columns: specs, Cells: cells})
	batch := table.Batch(random.New(1).Perm(rows), 2)
	table.Hide(batch, whole)
	var byCount [5]float64
	var byColumn [4]float64
	for _, row := range batch {
		count := 0
		for j, state := range row.States {
			if state == Hidden {
				count, byColumn[j] = count+1, byColumn[j]+1./rows
			}
		}
		byCount[count] += 1. / rows
	}
	for count, want := range []float64{0, 0.25, 0.25, 0.5, 0} {
		methodtest.Near(t, "the share of a count", byCount[count], want, 0.02)
	}
	for j, want := range []float64{0.75, 0.75, 0, 0.75} {
		methodtest.Near(t, "the share of a column", byColumn[j], want, 0.02)
	}
}

func TestCodesKeepModesApartAndDecodeToOneOfThem(t *testing.T) {
	known := methodtest.Known(3000)
	modes := &mustEncode(t, known.Columns, known.Cells)[1]
	for _, x := range []float64{-2.5, -2, -1.6, 1.6, 2, 2.5} {
		methodtest.Near(t, "a decoded number", modes.value(modes.code(x)), x, 1e-3)
	}
	low, high := modes.code(-1.3), modes.code(1.3)
	if high-low < 0.5 {
		t.Errorf("the modes' edges have the codes %v and %v", low, high)
	}
	for code := low; code < high; code += 0.01 {
		if x := modes.value(code); math.Abs(x) < 0.8 {
			t.Errorf("the code %v gives %v, which is between the modes", code, x)
		}
	}
}

// cycle gives its values in turn, one to a row.
type cycle []float64

func (c cycle) Fill(cells encoded.Cells, _ []bool, _ []uint64) {
	for at := range cells.Values {
		cells.Values[at] = c[at/cells.Width%len(c)]
	}
}

func TestEstimatesSuitTheKindOfColumn(t *testing.T) {
	specs := []encoded.Column{{}, {Step: 1}, {Levels: 10, Ordered: true}, {Levels: 10}}
	columns := mustEncode(t, specs, encoded.Cells{Width: 4, Values: []float64{0, 0, 0, 0, 9, 9, 9, 9}})
	draws := cycle{9, 0, 3, 9, 1, 9, 2, 0}
	for name, c := range map[string]struct {
		sampler method.Sampler
		want    []float64
	}{
		"median": {columns.Median(draws, len(draws)), []float64{2.5, 3, 3, 9}},
		"mean":   {columns.Mean(draws, len(draws)), []float64{4.125, 4, 4, 9}},
	} {
		cells := encoded.NewCells(100, len(specs))
		methodtest.Fill(c.sampler, cells)
		if !slices.Equal(cells.Values, slices.Repeat(c.want, 100)) {
			t.Errorf("the %s is %v, want %v", name, cells.Row(99), c.want)
		}
	}
}
