package link

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// Options steer a fit. The Plan is each table's, apart from its Columns, which are the database's.
type Options struct {
	engine.Plan
	// Described, if set, is called once the source has been read for the last time, and before any training.
	Described func(*Model) error
	Progress  func(Progress)
}

// Progress is a moment in the work on one table. Total is 0 if it is not known.
type Progress struct {
	Stage, Table string
	Done, Total  int
}

// An analysis is all of a fit that comes before training.
type analysis struct {
	*Model
	ctx     context.Context
	source  table.Database
	options Options
	// keepsAll reads every row, into whole, and takes no sample.
	keepsAll bool
	whole    table.Tables

	surveys []*survey
	plans   []*tablePlan
	data    *data
}

func newAnalysis(ctx context.Context, source table.Database, options Options) *analysis {
	if options.Progress == nil {
		options.Progress = func(Progress) {}
	}
	return &analysis{Model: &Model{Catalog: source.Catalog()}, ctx: ctx, source: source, options: options, whole: table.Tables{}}
}

// each does some work for every table, in their order once they have one.
func (a *analysis) each(work func(t *Table) error) error {
	order := a.Order
	if order == nil {
		order = upTo(len(a.Tables))
	}
	for _, k := range order {
		if err := errors.Join(work(a.Tables[k]), a.ctx.Err()); err != nil {
			return a.Tables[k].blame(err)
		}
	}
	return nil
}

// readKeys surveys the tables, and says how they are linked.
func (a *analysis) readKeys() error {
	if len(a.Catalog.Tables) == 0 {
		return errors.New("the database has no tables")
	}
	for k, d := range a.Catalog.Tables {
		a.options.Progress(Progress{"reading", d.Name, k, len(a.Catalog.Tables)})
		t := &Table{Name: d.Name, Index: k}
		s, err := takeSurvey(a.ctx, a.source, t)
		if err != nil {
			return err
		}
		a.Tables, a.surveys = append(a.Tables, t), append(a.surveys, s)
	}
	if err := a.readPlan(a.options.Columns); err != nil {
		return err
	}
	err := a.each(func(t *Table) error {
		if err := errors.Join(a.readColumns(t), a.infer(t, a.surveys[t.Index].Rows)); err != nil {
			return err
		}
		a.findPrimaryKey(t)
		return nil
	})
	for _, t := range a.Tables {
		if err == nil {
			err = a.readLinks(t)
			a.findLinks(t)
		}
	}
	a.nameLinks()
	a.noteFoundLinks()
	return err
}

// infer says what a table's columns are. A table that will not be read takes any cells.
func (a *analysis) infer(t *Table, rows [][]string) error {
	s, plan := a.surveys[t.Index], a.plans[t.Index]
	inferred, err := schema.Infer(&table.Table{Columns: s.Columns, Dialect: s.Dialect, Rows: rows}, plan.overrides)
	if err != nil && plan.Action == Skip {
		return a.infer(t, nil)
	}
	if cell, ok := errors.AsType[*schema.CellError](err); ok && len(rows) < t.Rows {
		return cmp.Or(a.locate(t, cell), err)
	}
	if err != nil {
		return err
	}
	for j, c := range inferred.Columns {
		t.Columns[j].adopt(c)
	}
	return nil
}

// locate gives an error about a cell of a sample the first row of the table that has that cell.
func (a *analysis) locate(t *Table, cell *schema.CellError) error {
	j := t.column(cell.Column)
	cell.Row = t.Rows
	return a.eachRow(t, func(number int, row []string) {
		if normal(row[j]) == normal(cell.Cell) {
			cell.Row = min(cell.Row, number+1)
		}
	})
}

// study reads the source, and finds all that holds across its tables.
func (a *analysis) study() error {
	if err := a.readKeys(); err != nil {
		return err
	}
	if err := a.chooseActions(); err != nil {
		return err
	}
	a.orderTables()
	if err := a.takeSample(); err != nil {
		return err
	}
	err := a.each(func(t *Table) (err error) {
		cells := a.data.tables[t.Index].cells
		if len(cells) > len(a.surveys[t.Index].Rows) {
			err = a.infer(t, cells)
		}
		a.assignRoles(t)
		if t.Action == Generate {
			a.findPaths(t)
			a.findUniquePairs(t)
		}
		return err
	})
	if err != nil {
		return err
	}
	a.planHidden()
	a.data.deriveHidden()
	if err := errors.Join(a.each(a.countChildren), a.placeRules(a.options.Columns.Rules)); err != nil {
		return err
	}
	return a.findRules()
}

// assignRoles sets the keys apart from the columns that a model will learn.
func (a *analysis) assignRoles(t *Table) {
	links := only(a.Links, func(l *Link) bool { return l.Child == t.Index })
	isReferred := slices.ContainsFunc(a.Links, func(l *Link) bool { return l.Parent == t.Index })
	for j, c := range t.Columns {
		s := a.surveys[t.Index].columns[j]
		isOwnKey := slices.ContainsFunc(a.uniqueColumns(t), func(key []int) bool {
			return slices.Equal(key, []int{j}) && (namesAnyKey(c.Name) || slices.Equal(t.Key, key))
		})
		endsKey := isReferred && len(t.Key) > 1 && t.Key[len(t.Key)-1] == j && (squeeze(c.Name) == "id" || namesKeyOf(c.Name, t))
		c.Gap = commonestGap(c, a.surveys[t.Index].Rows, j)
		c.Required = (c.Defined.NotNull || slices.Contains(t.Key, j)) && c.inferred.Gaps == 0 && c.Defined.Generated == ""
		sharing := only(links, func(l *Link) bool { return slices.Contains(l.Columns, j) })
		switch {
		case len(sharing) > 0:
			c.Role = Linked
		case (isOwnKey || endsKey) && s.whole && s.present == t.Rows && s.highest < math.MaxInt64/2:
			c.Role, c.First = Counter, s.highest+1
		case isOwnKey && c.Kind == schema.Category && !c.inferred.Public && c.inferred.Why != "declared":
			c.inferred.Kind, c.Kind = schema.Identifier, schema.Identifier
		}
		isLearned := c.isQuantity() || c.Kind.HasLevels() && c.inferred.Distinct <= maxLookupRows
		c.Usable = c.Role == Drawn && isLearned && c.inferred.Distinct > 1 && (t.Action != Copy || !slices.Equal(t.Key, []int{j}))
	}
}

func commonestGap(c *Column, rows [][]string, j int) (gap string) {
	counts := map[string]int{}
	for _, row := range rows {
		if c.isGap(row[j]) {
			counts[row[j]]++
		}
		if counts[row[j]] > counts[gap] {
			gap = row[j]
		}
	}
	return gap
}

// findRules finds copies before sums, which must not count a column's own copies.
func (a *analysis) findRules() error {
	isLearned := func(t *Table) bool { return t.Action == Generate || a.filling && t.Action == Copy }
	searches := func(t *Table) bool {
		return isLearned(t) && !slices.Contains(a.plans[t.Index].rules.Dropped, everyFoundRule)
	}
	err := a.each(func(t *Table) error {
		if !isLearned(t) {
			return nil
		}
		err := a.declareRules(t)
		if searches(t) {
			a.findCopies(t)
		}
		if !a.filling {
			a.findPosition(t)
		}
		return err
	})
	for _, t := range only(a.Tables, searches) {
		a.findSums(t)
	}
	for _, t := range only(a.Tables, func(*Table) bool { return !a.filling }) {
		for _, c := range only(t.Copies, func(c *CopyRule) bool { return !c.Off }) {
			t.Columns[c.Column].Role = Copied
		}
	}
	return err
}

// everyFoundRule, among the rules to drop, turns the search off.
const everyFoundRule = "all"

func readWhole(ctx context.Context, source table.Database, name string) (*table.Table, error) {
	whole := new(table.Table)
	return whole, read(ctx, source, name, whole.Write)
}

// AreLinked reports whether any key joins the tables of a source.
func AreLinked(ctx context.Context, source table.Database, columns engine.ColumnOptions) (bool, error) {
	a := newAnalysis(ctx, source, Options{Plan: engine.Plan{Columns: columns}})
	if err := a.readKeys(); err != nil {
		return false, err
	}
	return slices.ContainsFunc(a.Links, func(l *Link) bool { return l.Child != l.Parent }), nil
}
