package link

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// ImputeOptions are those of the root package, which documents them.
type ImputeOptions struct {
	Estimate         string
	FillInapplicable []string
	Seed             uint64
	Threads          int
	Progress         func(Progress)
}

// An imputation fills a database that it holds in memory. Parents come first, so a child sees its parents' fills.
type imputation struct {
	*data
	ImputeOptions
	ctx     context.Context
	whole   table.Tables
	columns [][]table.Column // by table, as a writer needs them
	// fills has the new cells, by table, and then by row and column.
	fills   []map[[2]int]bool
	refused []map[int]int // by table and column: the fills that a constraint did not allow
}

// FitAndImpute learns a database only to fill it. Each row then has all its siblings and its children for context.
func FitAndImpute(ctx context.Context, dst table.DatabaseWriter, source table.Database, fit Options, options ImputeOptions) ([]Summary, error) {
	a := newAnalysis(ctx, source, fit)
	a.filling, a.keepsAll = true, true
	readings, err := a.prepare(false)
	if err == nil {
		err = a.train(readings)
	}
	if err != nil {
		return nil, err
	}
	return (&imputation{data: a.data, ImputeOptions: options, ctx: ctx, whole: a.whole}).run(dst, a.Catalog)
}

// Impute fills a database that has the model's tables.
func (m *Model) Impute(ctx context.Context, dst table.DatabaseWriter, source table.Database, options ImputeOptions) ([]Summary, error) {
	d, whole, err := m.load(ctx, source)
	if err != nil {
		return nil, err
	}
	d.deriveHidden()
	return (&imputation{data: d, ImputeOptions: options, ctx: ctx, whole: whole}).run(dst, source.Catalog())
}

// load reads every table of a source, and joins those that the model knows. Their columns may be in another order.
func (m *Model) load(ctx context.Context, source table.Database) (d *data, whole table.Tables, err error) {
	d, whole = newData(m), table.Tables{}
	for _, defined := range source.Catalog().Tables {
		whole[defined.Name], err = readWhole(ctx, source, defined.Name)
		if err != nil {
			return nil, nil, err
		}
	}
	for _, t := range m.Tables {
		if whole[t.Name] == nil {
			return nil, nil, fmt.Errorf("there is no table %q", t.Name)
		}
		places, err := t.placesIn(whole[t.Name])
		if err != nil {
			return nil, nil, err
		}
		own := d.tables[t.Index]
		for _, row := range whole[t.Name].Rows {
			own.cells = append(own.cells, pick(row, places))
		}
		own.learned = len(own.cells)
	}
	for _, t := range m.Tables {
		d.join(t)
	}
	return d, whole, nil
}

func (t *Table) placesIn(other *table.Table) (places []int, err error) {
	names := schema.Names(other.Columns)
	if slices.Equal(names, t.Names(upTo(t.Width))) {
		return upTo(t.Width), nil
	}
	for _, c := range t.Columns[:t.Width] {
		places = append(places, find(names, c.Name))
		if slices.Contains(places, -1) {
			return nil, fmt.Errorf("table %q has no column %q", t.Name, c.Name)
		}
	}
	return places, nil
}

func (im *imputation) run(dst table.DatabaseWriter, catalog table.Catalog) (summaries []Summary, err error) {
	if im.Progress == nil {
		im.Progress = func(Progress) {}
	}
	for _, name := range im.FillInapplicable {
		if name != everyColumn && !slices.ContainsFunc(im.Tables, func(t *Table) bool { return t.column(strings.TrimPrefix(name, t.Name+".")) >= 0 }) {
			return nil, fault.Usagef("%v: no table has a column %q", fault.Flag("fill-inapplicable"), name)
		}
	}
	for _, t := range im.Tables {
		im.fills, im.refused = append(im.fills, map[[2]int]bool{}), append(im.refused, map[int]int{})
		im.columns = append(im.columns, nil)
		summaries = append(summaries, Summary{Table: t})
	}
	ordered := only(pick(im.Tables, im.Order), func(t *Table) bool { return t.Action != Skip })
	for _, t := range slices.Backward(ordered) {
		im.fillFromCopies(t, true)
		im.fillSums(t, false)
	}
	for k, t := range ordered {
		im.Progress(Progress{"filling", t.Name, k, len(ordered)})
		im.fillFromCopies(t, false)
		summaries[t.Index].Summary, err = im.fillByModel(t)
		if err != nil {
			return nil, t.blame(err)
		}
	}
	for _, t := range slices.Backward(ordered) {
		im.fillSums(t, true)
		im.keepConstraints(t)
	}
	if err := dst.Start(catalog); err != nil {
		return nil, err
	}
	for _, t := range im.Tables {
		im.apply(t, &summaries[t.Index].Summary)
	}
	for _, defined := range catalog.Tables {
		if err := errors.Join(dst.Write(defined.Name, im.whole[defined.Name]), im.ctx.Err()); err != nil {
			return nil, err
		}
	}
	return summaries, nil
}

func (im *imputation) fill(t *Table, row, column int, cell string) {
	im.tables[t.Index].cells[row][column], im.fills[t.Index][[2]int{row, column}] = cell, true
}

func (im *imputation) isFill(t *Table, row, column int) bool {
	return im.fills[t.Index][[2]int{row, column}]
}

// fillFromCopies fills a column from the ancestor's that it copies, or else upwards.
func (im *imputation) fillFromCopies(t *Table, upwards bool) {
	for _, c := range only(t.Copies, func(c *CopyRule) bool { return !c.Off }) {
		up := im.end(t, c.Path)
		for row, cells := range im.tables[t.Index].cells {
			parent := im.follow(c.Path, row)
			if parent < 0 {
				continue
			}
			own, theirs := cells[c.Column], im.tables[up.Index].cells[parent][c.From]
			lacksOwn, lacksTheirs := t.Columns[c.Column].isGap(own), up.Columns[c.From].isGap(theirs)
			switch {
			case lacksOwn && !lacksTheirs && !t.Columns[c.Column].inferred.NoFill:
				im.fill(t, row, c.Column, theirs)
			case lacksTheirs && !lacksOwn && upwards && up.Columns[c.From].Role != Linked && !up.Columns[c.From].inferred.NoFill:
				im.fill(up, parent, c.From, own)
			}
		}
	}
}

// fillSums solves each sum that has one gap. Once a model has filled the others, it solves for one of the fills: the total if it is one.
func (im *imputation) fillSums(t *Table, afterModel bool) {
	for _, s := range only(t.Sums, func(s *SumRule) bool { return !s.Off }) {
		child, total := im.Tables[im.Links[s.Link].Child], t.Columns[s.Column]
		for row, family := range im.families(s.Link) {
			var open [][2]int
			for _, k := range family {
				for _, j := range s.Factors {
					if afterModel && im.isFill(child, k, j) || child.Columns[j].isGap(im.tables[child.Index].cells[k][j]) {
						open = append(open, [2]int{k, j})
					}
				}
			}
			stated, added := total.value(im.tables[t.Index].cells[row][s.Column]), im.total(s, family)
			isOpen := math.IsNaN(stated) && !total.inferred.NoFill || im.isFill(t, row, s.Column)
			switch {
			case isOpen && !math.IsNaN(added) && (len(family) > 0 || s.ZeroIfNone):
				im.fill(t, row, s.Column, total.spell(added))
			case !math.IsNaN(stated) && (len(open) == 1 || afterModel && len(open) > 1):
				im.solve(s, total, stated, family, open)
			}
		}
	}
}

// solve takes the first open factor that can make up the total exactly, without changing its sign.
func (im *imputation) solve(s *SumRule, total *Column, stated float64, family []int, open [][2]int) {
	child := im.Tables[im.Links[s.Link].Child]
	for _, at := range open {
		c, cells := child.Columns[at[1]], im.tables[child.Index].cells[at[0]]
		if !c.Kind.IsNumber() || c.inferred.NoFill {
			continue
		}
		old := cells[at[1]]
		cells[at[1]] = c.spell(1)
		x := (stated - im.total(s, only(family, func(k int) bool { return k != at[0] }))) / im.term(s, cells)
		if !math.IsNaN(x) && !math.IsInf(x, 0) && !(x*c.value(old) < 0) {
			cells[at[1]] = c.spell(x)
			if total.equals(stated, im.total(s, family)) {
				im.fill(child, at[0], at[1], cells[at[1]])
				return
			}
		}
		cells[at[1]] = old
	}
}

// everyColumn may stand among those whose gaps are filled though they mean "does not apply".
const everyColumn = "all"

func (im *imputation) fillByModel(t *Table) (s engine.Summary, err error) {
	if t.engine == nil {
		return s, nil
	}
	var filled table.Table
	options := engine.ImputeOptions{Estimate: im.Estimate, Threads: im.Threads, Seed: random.Key(im.Seed, tableStream, uint64(t.Index))}
	for _, name := range im.FillInapplicable {
		name = strings.TrimPrefix(name, t.Name+".")
		if name == everyColumn || slices.Contains(t.Names(t.Own), name) {
			options.FillInapplicable = append(options.FillInapplicable, name)
		}
	}
	summary, err := t.engine.Impute(im.ctx, &filled, im.wideTable(t, upTo(len(im.tables[t.Index].cells))).Reader(), options)
	if err != nil {
		return s, err
	}
	for row, cells := range filled.Rows {
		for place, j := range t.Own {
			if filled.Filled(row, place) {
				im.fill(t, row, j, cells[place])
			}
		}
	}
	im.columns[t.Index] = filled.Columns
	return engine.Summary{Columns: summary.Columns[:len(t.Own)], Notes: t.ownNotes(summary.Notes)}, nil
}

// keepConstraints takes back the fills that would break a constraint.
func (im *imputation) keepConstraints(t *Table) {
	cells := im.tables[t.Index].cells
	for _, c := range im.constraints(t) {
		one := constraints{c}
		var filled []int
		for row := range cells {
			if slices.ContainsFunc(c.columns, func(j int) bool { return im.isFill(t, row, j) }) {
				filled = append(filled, row)
			} else {
				one.admit(cells[row])
			}
		}
		for _, row := range filled {
			for _, j := range c.columns {
				if im.isFill(t, row, j) && !c.allows(cells[row]) {
					cells[row][j] = t.Columns[j].Gap
					delete(im.fills[t.Index], [2]int{row, j})
					im.refused[t.Index][j]++
				}
			}
			one.admit(cells[row])
		}
	}
}

// apply writes the fills into the table that was read, and counts them.
func (im *imputation) apply(t *Table, s *engine.Summary) {
	whole, byEngine := im.whole[t.Name], s.Columns
	places, _ := t.placesIn(whole)
	s.Rows, s.Columns = len(whole.Rows), nil
	for j, c := range t.Columns[:t.Width] {
		column := engine.ColumnSummary{Name: c.Name, Why: "its table or column is not learned"}
		output := *c
		output.Column = whole.Columns[places[j]]
		if im.Catalog.System == "" && output.Type == table.Text {
			whole.Columns[places[j]] = output.output()
		}
		place := slices.Index(t.Own, j)
		if place >= 0 && byEngine != nil {
			column = byEngine[place]
			if im.Catalog.System == "" && output.Type == table.Text {
				whole.Columns[places[j]] = im.columns[t.Index][place]
			}
		}
		column.Filled, column.Left = 0, -column.Inapplicable
		for row, cells := range im.tables[t.Index].cells {
			if im.isFill(t, row, j) {
				whole.Fill(row, places[j], cells[j])
				column.Filled++
			} else if c.isGap(cells[j]) {
				column.Left++
			}
		}
		column.Left = max(column.Left, 0)
		switch {
		case column.Left == 0:
			column.Why = ""
		case c.Role == Linked:
			column.Why = "a foreign key"
		case im.refused[t.Index][j] > 0:
			column.Why = "its fill would break a constraint"
		}
		s.Columns = append(s.Columns, column)
	}
}
