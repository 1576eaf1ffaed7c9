package evaluate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/parallel"
	"github.com/impugen/impugen/internal/report"
	"github.com/impugen/impugen/table"
)

// largest bounds values, so that sums of their squares stay finite.
const largest = 1e100

// layout is how an input's columns answer to the real table's.
type layout struct {
	positions []int // where each of the real table's is in the input, or -1
	binding   *codec.Binding
}

func (l *layout) has(j int) bool { return l.positions[j] >= 0 }

// frame is a table, or a batch of one, lined up with the real one.
type frame struct {
	*layout
	table *table.Table  // with the real table's columns
	gaps  []bool        // by row, then j
	cells encoded.Cells // the compared columns; NaN is a gap or an unreadable cell
	// people has the same number, below that of the rows, for one person's. A batch has none.
	people []int
}

func (f *frame) rows() int            { return len(f.table.Rows) }
func (f *frame) text(i, j int) string { return f.table.Rows[i][j] }
func (f *frame) isGap(i, j int) bool  { return f.gaps[i*len(f.positions)+j] }

func (f *frame) gapRate(j int) float64 {
	gaps := 0
	for i := range f.rows() {
		if f.isGap(i, j) {
			gaps++
		}
	}
	return float64(gaps) / float64(f.rows())
}

func (t input) check() error {
	if t.Table == nil || len(t.Rows) == 0 {
		return fmt.Errorf("%s has no rows", t.name)
	}
	if err := t.Check(); err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	return nil
}

func (r *reading) read(t input) (*frame, error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	l, err := r.findLayout(t)
	if err != nil {
		return nil, err
	}
	f := r.encode(l, t.Table)
	f.people = r.findPeople(f)
	return f, nil
}

// readAll reads tables side by side, and keeps their notes in order.
func (r *reading) readAll(tables ...input) ([]*frame, error) {
	frames, errs, readings := make([]*frame, len(tables)), make([]error, len(tables)), make([]reading, len(tables))
	parallel.For(r.suite.Threads, len(tables), func(k int) {
		readings[k] = *r
		readings[k].notes = nil
		frames[k], errs[k] = readings[k].read(tables[k])
	})
	for _, own := range readings {
		r.notes = append(r.notes, own.notes...)
	}
	return frames, cmp.Or(errs...)
}

// findLayout takes a table, or its first batch.
func (r *reading) findLayout(t input) (*layout, error) {
	positions, err := r.match(t)
	if err != nil {
		return nil, err
	}
	binding, err := r.codec.Bind(r.rearrange(t.Table, positions))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.name, err)
	}
	return &layout{positions, binding}, nil
}

func (r *reading) encode(l *layout, t *table.Table) *frame {
	f := &frame{layout: l, table: r.rearrange(t, l.positions)}
	var values encoded.Cells
	values, f.gaps = l.binding.Values(f.table)
	f.cells = encoded.NewCells(f.rows(), len(r.compared))
	for c, j := range r.compared {
		levels := r.literal[j]
		for i := range f.rows() {
			x := max(-largest, min(values.Row(i)[j], largest))
			if levels != nil && !f.isGap(i, j) {
				x = literalLevel(levels, f.text(i, j))
			}
			f.cells.Row(i)[c] = x
		}
	}
	return f
}

func literalLevel(levels map[string]int, cell string) float64 {
	if level, ok := levels[canonical(cell)]; ok {
		return float64(level)
	}
	return float64(len(levels))
}

// canonical gives one spelling to 3 and 3.0, and to TRUE and True.
func canonical(cell string) string {
	cell = strings.TrimSpace(cell)
	lower := strings.ToLower(cell)
	if lower == "true" || lower == "false" {
		return lower
	}
	x, err := strconv.ParseFloat(cell, 64)
	if err == nil && math.Abs(x) < 1<<53 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return cell
}

// match finds the real table's columns by name, and repeated names in order.
// Only those that are not compared may be absent.
func (r *reading) match(t input) ([]int, error) {
	unclaimed := map[string][]int{}
	for position, column := range t.Columns {
		name := strings.TrimSpace(column.Name)
		unclaimed[name] = append(unclaimed[name], position)
	}
	positions := slices.Repeat([]int{-1}, len(r.sources))
	var absent, extra []string
	for j, source := range r.sources {
		name := strings.TrimSpace(source.Name)
		found := unclaimed[name]
		_, compared := r.comparedIndex(j)
		if len(found) > 0 {
			positions[j], unclaimed[name] = found[0], found[1:]
		} else if compared {
			absent = append(absent, strconv.Quote(source.Name))
		}
	}
	if absent != nil {
		return nil, fault.WithHint(fmt.Errorf("%s lacks %s: %s", t.name, english.Plural(len(absent), "column", ""), report.List(absent)),
			"check that it is the right file, or leave columns out with %v", fault.Ignore)
	}
	for position, column := range t.Columns {
		if !slices.Contains(positions, position) {
			extra = append(extra, strconv.Quote(column.Name))
		}
	}
	if extra != nil {
		r.notef("Extra columns, not compared: %s.", report.List(extra))
	}
	return positions, nil
}

// rearrange leaves absent columns blank.
func (r *reading) rearrange(t *table.Table, positions []int) *table.Table {
	out := &table.Table{Columns: make([]table.Column, len(positions)), Rows: make([][]string, len(t.Rows)), Dialect: t.Dialect}
	for i := range out.Rows {
		out.Rows[i] = make([]string, len(positions))
	}
	for j, position := range positions {
		if position >= 0 {
			out.Columns[j] = t.Columns[position]
			for i, row := range t.Rows {
				out.Rows[i][j] = row[position]
			}
		}
		out.Columns[j].Name = r.sources[j].Name
	}
	return out
}
