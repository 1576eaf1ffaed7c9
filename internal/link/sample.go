package link

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

// sampleLimits bound what a fit holds in memory. A table of up to whole rows is never thinned.
var sampleLimits = struct{ rows, cells, whole int }{400_000, 4_000_000, 20_000}

// divide says into how many parts the source falls, of which a fit learns one.
func (a *analysis) divide() {
	rows, cells := 0.0, 0.0
	for _, t := range a.Tables {
		if t.Action == Generate && t.Rows > sampleLimits.whole && !a.keepsAll {
			rows, cells = rows+float64(t.Rows), cells+float64(t.Rows*t.Width)
		}
	}
	a.Parts = int(math.Ceil(max(1, rows/float64(sampleLimits.rows), cells/float64(sampleLimits.cells))))
	for _, k := range a.Order {
		t := a.Tables[k]
		t.InParts = a.isThinned(t) || slices.ContainsFunc(a.early(t), func(l int) bool { return a.parent(l).InParts })
	}
	if a.Parts > 1 {
		a.note(fmt.Sprintf("a fit learns from one family in %s of the large tables", humanize.Comma(int64(a.Parts))), "")
	}
}

func (a *analysis) isThinned(t *Table) bool {
	return a.Parts > 1 && t.Action == Generate && t.Rows > sampleLimits.whole
}

func (a *analysis) eachRow(t *Table, visit func(number int, row []string)) error {
	number := 0
	return read(a.ctx, a.source, t.Name, func(batch *table.Table) error {
		for _, row := range batch.Rows {
			visit(number, row)
			number++
		}
		return nil
	})
}

// takeSample keeps some rows of the tables that have no owner, and then the rows that those own, and so on.
func (a *analysis) takeSample() error {
	a.data = newData(a.Model)
	a.divide()
	for _, k := range a.Order {
		if err := a.sampleTable(a.Tables[k]); err != nil {
			return err
		}
	}
	for _, k := range slices.Backward(a.Order) {
		if err := a.addParents(a.Tables[k]); err != nil {
			return err
		}
	}
	for _, t := range a.Tables {
		a.data.join(t)
	}
	return nil
}

func (a *analysis) sampleTable(t *Table) error {
	kept := a.data.tables[t.Index]
	if a.keepsAll {
		whole, err := readWhole(a.ctx, a.source, t.Name)
		a.whole[t.Name] = whole
		a.data.take(t, whole.Rows)
		return err
	}
	if t.Action == Skip {
		return nil
	}
	var owners map[string]int32
	if a.isThinned(t) && t.Owner >= 0 && a.isThinned(a.parent(t.Owner)) {
		owners = a.data.index(a.Links[t.Owner])
	}
	err := a.eachRow(t, func(number int, row []string) {
		keep := !a.isThinned(t) || random.Key(a.options.Training.Seed, sampleStream, uint64(t.Index), uint64(number))%uint64(a.Parts) == 0
		if owners != nil {
			owner := a.data.find(a.Links[t.Owner], owners, row)
			if owner != noParent {
				keep = owner >= 0
			}
		}
		if keep {
			kept.cells = append(kept.cells, detach(row))
		}
	})
	kept.learned = len(kept.cells)
	return err
}

// detach copies a row, so that it does not keep its whole batch in memory.
func detach(row []string) []string {
	own := make([]string, len(row))
	for j, cell := range row {
		own[j] = strings.Clone(cell)
	}
	return own
}

// take makes all of some rows a table's.
func (d *data) take(t *Table, cells [][]string) {
	r := d.tables[t.Index]
	r.cells, r.learned = nil, len(cells)
	for _, row := range cells {
		r.cells = append(r.cells, slices.Clone(row))
	}
}

// addParents adds the rows that the sample refers to and lacks.
func (a *analysis) addParents(t *Table) error {
	links := a.incoming(t)
	if !a.isThinned(t) || links == nil {
		return nil
	}
	wanted := make([]map[string]bool, len(links))
	for k, l := range links {
		wanted[k] = map[string]bool{}
		index := a.data.index(l)
		for _, row := range a.data.tables[l.Child].cells {
			if a.data.find(l, index, row) == unknownParent {
				wanted[k][a.Tables[l.Child].keyOf(row, l.Columns)] = true
			}
		}
	}
	if every(wanted, func(keys map[string]bool) bool { return len(keys) == 0 }) {
		return nil
	}
	kept := a.data.tables[t.Index]
	return a.eachRow(t, func(_ int, row []string) {
		if slices.ContainsFunc(upTo(len(links)), func(k int) bool { return wanted[k][t.keyOf(row, links[k].To)] }) {
			kept.cells = append(kept.cells, detach(row))
		}
	})
}
