package evaluate_test

import (
	"fmt"
	"io"
	"runtime"
	"strconv"
	"testing"

	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

// madeRows makes a table batch by batch, and never holds it.
type madeRows struct {
	rows, batch, next int
	row               func(i int) []string
}

func (m *madeRows) Read() (*table.Table, error) {
	if m.next == m.rows {
		return nil, io.EOF
	}
	batch := parse("x,k")
	batch.Offset = m.next
	for ; m.next < m.rows && len(batch.Rows) < m.batch; m.next++ {
		batch.Rows = append(batch.Rows, m.row(m.next))
	}
	return batch, nil
}

func made(rows, batch int, row func(i int) []string) evaluate.Source {
	return evaluate.Source{Name: "made", Open: func() (table.Reader, error) { return &madeRows{rows: rows, batch: batch, row: row}, nil }}
}

func whole(s evaluate.Source) *table.Table { return must(table.ReadAll(must(s.Open()))) }

// longRow has a level of its own in one row of 5,000, which a sample may miss.
func longRow(i int) []string {
	level := []string{"a", "b", "c"}[i%3]
	if i%5000 == 2 {
		level = fmt.Sprint("rare", i)
	}
	return []string{strconv.FormatFloat(random.Uniform(random.Key(uint64(i))), 'f', 2, 64), level}
}

func TestCountsAndErrorsCoverTheRowsThatASampleMisses(t *testing.T) {
	const rows = 200_000
	incomplete := made(rows, 1000, func(i int) []string {
		if i%4 == 0 {
			return []string{"", ""}
		}
		return longRow(i)
	})
	filled := made(rows, 777, func(i int) []string {
		switch {
		case i%4 == 0:
			return []string{"0.25", "a"}
		case i%5000 == 2:
			return []string{longRow(i)[0], "other"}
		}
		return longRow(i)
	})
	truth := made(rows, 4096, longRow)
	got := must(evaluate.ImputedFrom(t.Context(), evaluate.ImputedSources{Filled: filled, Incomplete: incomplete, Truth: truth}, evaluate.Options{}))
	if want := (evaluate.Counts{Gaps: rows / 2, ScoredCells: rows / 2, ChangedCells: rows / 5000}); got.Counts != want {
		t.Errorf("counts are %+v, want %+v", got.Counts, want)
	}
	held := imputed(t, whole(filled), whole(incomplete), whole(truth))
	equals(t, "MAE", got.MAE, *held.MAE)
	equals(t, "accuracy", got.Accuracy, *held.Accuracy)
	between(t, "shape", got.Shape, *held.Shape-0.01, *held.Shape+0.01)
}

// heapWatcher is a Writer that notes the most memory in use, and keeps no row.
type heapWatcher struct{ most uint64 }

func (w *heapWatcher) Write(batch *table.Table) error {
	if batch.Offset%200_000 == 0 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		w.most = max(w.most, stats.HeapAlloc)
	}
	return nil
}

func TestAMaskHoldsNoTable(t *testing.T) {
	const rows = 1_000_000 // about 70 MB in memory
	var before, during heapWatcher
	_ = before.Write(new(table.Table))
	source := made(rows, 1000, func(i int) []string { return []string{strconv.Itoa(i % 7), "ab"[i%2:][:1]} })
	masked := must(evaluate.MaskTo(t.Context(), &during, source, evaluate.MaskOptions{Mechanism: evaluate.MNAR, Rate: 0.3}))
	between(t, "rate", new(float64(masked.Hidden)/(2*rows)), 0.295, 0.305)
	if during.most > before.most+20<<20 {
		t.Errorf("it held %d MiB", (during.most-before.most)>>20)
	}
}

func TestABadCellOfASampleIsNamedByItsRowInTheTable(t *testing.T) {
	const rows = 120_000
	source := made(rows, 1000, func(i int) []string {
		if i == rows-1 {
			return []string{"0.5x", "a"}
		}
		return longRow(i)
	})
	_, err := evaluate.MaskTo(t.Context(), new(table.Table), source, evaluate.MaskOptions{})
	wantError(t, err, "made: row 120000")
}
