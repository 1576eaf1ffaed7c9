package engine

import (
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/reservoir"
	"github.com/impugen/impugen/table"
)

// shopWeeks has ten weeks of each shop, whose size is missing in every third one.
func shopWeeks(shops int) *table.Table {
	t := &table.Table{Columns: []table.Column{{Name: "shop_id"}, {Name: "week"}, {Name: "size"}, {Name: "sales"}}}
	r := rand.New(rand.NewPCG(1, 1))
	for shop := range shops {
		size, sales := fmt.Sprint(r.IntN(30)), 100+20*r.NormFloat64()
		for week := range 10 {
			sales += r.NormFloat64()
			row := []string{fmt.Sprint(shop), fmt.Sprint(week), size, fmt.Sprintf("%.1f", sales)}
			if shop%3 == 0 {
				row[2] = ""
			}
			if r.IntN(4) == 0 {
				row[3] = ""
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

// smallBatches cuts a table within its groups.
type smallBatches struct {
	source *table.Table
	read   int
}

func (b *smallBatches) Read() (*table.Table, error) {
	rows := b.source.Rows[b.read:min(b.read+7, len(b.source.Rows))]
	if len(rows) == 0 {
		return nil, io.EOF
	}
	b.read += len(rows)
	return (&table.Table{Columns: b.source.Columns, Rows: rows}).Clone(), nil
}

func TestWindowsFillAsTheWholeTableDoes(t *testing.T) {
	data := shopWeeks(60)
	m, err := Fit(t.Context(), data.Reader(), Plan{Method: Methods[0], ImputeOnly: true, Training: method.Options{Threads: 1, Steps: 20}})
	if err != nil {
		t.Fatal(err)
	}
	defer func(cells int) { windowCells = cells }(windowCells)
	for _, estimate := range []string{"median", DrawEstimate} {
		var filled [2]table.Table
		for k, cells := range []int{1 << 20, 480} {
			windowCells = cells
			if _, err := m.Impute(t.Context(), &filled[k], &smallBatches{source: data}, ImputeOptions{Estimate: estimate}); err != nil {
				t.Fatal(err)
			}
		}
		if !reflect.DeepEqual(filled[0].Rows, filled[1].Rows) {
			t.Errorf("the %s differs in windows of 120 rows", estimate)
		}
	}
}

func TestALargeTableIsSampledByWholeGroups(t *testing.T) {
	s, err := takeSample(t.Context(), shopWeeks(600).Reader(), 1, reservoir.Limits{Rows: 2000, Cells: 1 << 20, Bytes: 1 << 20}, ColumnOptions{}.findRelatives)
	if err != nil {
		t.Fatal(err)
	}
	shops := map[string]bool{}
	for _, row := range s.Rows {
		shops[row[0]] = true
	}
	if len(s.Rows) < 1990 || len(shops) > 203 {
		t.Errorf("%d rows are of %d shops", len(s.Rows), len(shops))
	}
}
