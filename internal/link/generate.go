package link

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// GenerateOptions are those of the root package, which documents them.
type GenerateOptions struct {
	Scale        float64
	Sampler      string
	NoProtection bool
	Seed         uint64
	Threads      int
	Progress     func(Progress)
}

// A Summary says what became of one table.
type Summary struct {
	*Table
	engine.Summary
}

// A generation makes a database in pieces of about pieceRows, or as large as the source. Each piece is a whole
// database by itself, so memory does not grow with the scale. The piece of a sampled source is made in parts.
type generation struct {
	*data
	GenerateOptions
	ctx    context.Context
	dst    table.DatabaseWriter
	makers []*maker // by table

	// The piece runs between these multiples of the source.
	from, to float64
	part     int
	// round counts the parts so far, for their random streams.
	round      uint64
	done, rows int
}

var pieceRows = 100_000

// A maker is what lasts of one table's generation from piece to piece.
type maker struct {
	*Table
	drawer  *engine.Drawer
	columns []table.Column
	first   []int64 // by column, where a counter starts
	// tests has the constraints by the link that completes them, or by drawing.
	tests   map[int]constraints
	all     constraints
	totals  [][]float64 // by sum and row; NaN for a row without children
	next    int         // number
	written int
	dropped map[string]int // by the cause
}

// Generate writes a synthetic database.
func (m *Model) Generate(ctx context.Context, dst table.DatabaseWriter, options GenerateOptions) ([]Summary, error) {
	g := &generation{data: newData(m), GenerateOptions: options, ctx: ctx, dst: dst}
	if options.Progress == nil {
		g.Progress = func(Progress) {}
	}
	g.Threads, g.makers = engine.ThreadCount(g.Threads), make([]*maker, len(m.Tables))
	if err := g.start(); err != nil {
		return nil, err
	}
	step := max(1, math.Floor(float64(pieceRows)*g.Scale/float64(max(g.rows, 1))))
	for g.to < g.Scale {
		g.from, g.to = g.to, g.to+step
		if g.to+1 > g.Scale {
			g.to = g.Scale
		}
		for g.part = 0; g.part < m.Parts; g.part++ {
			if err := g.makePart(); err != nil {
				return nil, err
			}
		}
	}
	return g.finish()
}

// CheckScale refuses a scale at which some table's keys would run out.
func (m *Model) CheckScale(scale float64) error {
	for _, t := range only(m.Tables, func(t *Table) bool { return t.Action == Generate }) {
		for _, c := range t.Columns {
			most := c.Defined.Greatest
			if c.Role == Counter && most > 0 && float64(t.Rows)*scale > float64(most) {
				return fault.WithHint(fault.Usagef("table %q cannot have so many rows: its key %q goes up to %s", t.Name, c.Name, humanize.Comma(most)),
					"give %v at most %.4g", fault.Flag("scale"), math.Floor(10*float64(most)/float64(t.Rows))/10)
			}
		}
	}
	return nil
}

// start writes the tables that are not generated.
func (g *generation) start() error {
	if err := g.CheckScale(g.Scale); err != nil {
		return err
	}
	for _, k := range g.Order {
		t := g.Tables[k]
		if err := g.newMaker(t); err != nil {
			return t.blame(err)
		}
		switch t.Action {
		case Generate:
			g.rows += int(math.Round(float64(t.Rows) * g.Scale))
		case Copy:
			g.tables[k] = &rows{cells: t.Copied, shown: t.Copied}
		}
	}
	if err := g.dst.Start(g.withKeys()); err != nil {
		return err
	}
	for _, t := range only(g.Tables, func(t *Table) bool { return t.Action == Copy }) {
		g.join(t)
		if err := g.write(t); err != nil {
			return err
		}
	}
	return nil
}

func (g *generation) newMaker(t *Table) (err error) {
	mk := &maker{Table: t, all: g.constraints(t), tests: map[int]constraints{}, dropped: map[string]int{}}
	g.makers[t.Index] = mk
	mk.all = only(mk.all, func(c *constraint) bool {
		return !slices.ContainsFunc(c.key, func(j int) bool { return t.Columns[j].Role == Counter })
	})
	for _, c := range mk.all {
		mk.tests[g.testedAt(c)] = append(mk.tests[g.testedAt(c)], c)
	}
	for _, c := range t.Columns[:t.Width] {
		first := c.First
		most := c.Defined.Greatest
		if c.Role == Counter && most > 0 && float64(first)+1.01*float64(t.Rows)*g.Scale > float64(most) {
			first = 1
		}
		mk.columns, mk.first = append(mk.columns, c.output()), append(mk.first, first)
	}
	if t.engine != nil {
		options := engine.GenerateOptions{Sampler: g.Sampler, NoProtection: g.NoProtection, Threads: g.Threads, Seed: random.Key(g.Seed, tableStream, uint64(t.Index))}
		mk.drawer, err = t.engine.NewDrawer(options, random.Key(g.Seed, identityStream, uint64(g.end(t, t.Person).Index)), t.Trial)
	}
	if err == nil && g.Catalog.System == "" {
		g.typeColumns(mk)
	}
	return err
}

// typeColumns gives the columns of a source without definitions the types of their new values. A key or a copy has that of its origin.
func (g *generation) typeColumns(mk *maker) {
	for place, j := range mk.Own {
		mk.columns[j] = mk.drawer.Columns()[place]
	}
	like := func(j int, origin *Table, from int) {
		mk.columns[j] = origin.Columns[from].output()
		theirs := g.makers[origin.Index]
		if theirs != nil {
			mk.columns[j] = theirs.columns[from]
		}
		own, respell := mk.Columns[j], mk.columns[j].Canonical
		mk.columns[j].Name = own.Name
		mk.columns[j].Canonical = func(cell string) (string, error) {
			switch {
			case own.isGap(cell):
				return "", nil
			case respell == nil:
				return cell, nil
			}
			return respell(cell)
		}
	}
	for _, k := range only(mk.Links, func(int) bool { return mk.Action == Generate }) {
		for place, j := range g.Links[k].Columns {
			like(j, g.parent(k), g.Links[k].To[place])
		}
	}
	for _, c := range only(mk.Copies, func(c *CopyRule) bool { return !c.Off }) {
		like(c.Column, g.end(mk.Table, c.Path), c.From)
	}
}

// size is how many of some rows of the source a table has in the present piece, or part of it.
func (g *generation) size(t *Table, rows int) int {
	from, to := g.from, g.to
	if t.InParts {
		width := (g.to - g.from) / float64(g.Parts)
		from, to = g.from+width*float64(g.part), g.from+width*float64(g.part+1)
	}
	return int(math.Round(float64(rows)*to) - math.Round(float64(rows)*from))
}

// linkedRows is how many of a link's children have a parent, among as many as a table's share. A small scale leaves at least one.
func (g *generation) linkedRows(l *Link, share *Table) int {
	child := g.Tables[l.Child]
	n := g.size(share, child.Rows-l.Nulls)
	if n == 0 && l.Nulls == 0 && !share.InParts {
		return 1
	}
	return n
}

func (g *generation) key(stream uint64, of int) uint64 {
	return random.Key(g.Seed, stream, uint64(of), g.round)
}

func (g *generation) makePart() error {
	g.round++
	generated := only(pick(g.Tables, g.Order), func(t *Table) bool { return t.Action == Generate && t.Rows > 0 })
	made := only(generated, func(t *Table) bool { return t.InParts || g.part == 0 })
	finished := only(generated, func(t *Table) bool { return t.InParts || g.part == g.Parts-1 })
	for _, t := range made {
		if err := g.makeTable(g.makers[t.Index]); err != nil {
			return t.blame(err)
		}
	}
	for _, t := range made {
		if err := g.matchDeferred(g.makers[t.Index]); err != nil {
			return t.blame(err)
		}
	}
	for _, t := range slices.Backward(generated) {
		if err := g.addUp(g.makers[t.Index], made, slices.Contains(finished, t)); err != nil {
			return t.blame(err)
		}
	}
	for _, t := range finished {
		if err := g.write(t); err != nil {
			return err
		}
	}
	return nil
}

func (g *generation) write(t *Table) error {
	mk, own := g.makers[t.Index], g.tables[t.Index]
	batch := &table.Table{Columns: mk.columns, Dialect: t.Dialect, Offset: mk.written, Rows: make([][]string, len(own.shown))}
	checks := mk.all.checks()
	for row, shown := range own.shown {
		g.copyCells(t, row)
		broken := checks.broken(shown)
		if broken != nil && t.Action == Generate {
			return fault.WithHint(fmt.Errorf("a new row breaks %s, once its sums are added up", broken), "turn the sum off with %v", fault.DropRule)
		}
		batch.Rows[row] = slices.Clone(shown[:t.Width])
	}
	mk.written += len(batch.Rows)
	return g.dst.Write(t.Name, batch)
}

func (g *generation) finish() (summaries []Summary, err error) {
	for _, mk := range g.makers {
		if mk.written == 0 {
			err = g.dst.Write(mk.Name, &table.Table{Columns: mk.columns, Dialect: mk.Dialect})
		}
		if err != nil {
			return nil, err
		}
		s := Summary{Table: mk.Table}
		if mk.drawer != nil {
			s.Summary = *mk.drawer.Summary(mk.written)
			s.Summary.Columns, s.Notes = s.Summary.Columns[:len(mk.Own)], mk.ownNotes(s.Notes)
		}
		s.Summary.Rows = mk.written
		for place, j := range mk.Own {
			c := &s.Summary.Columns[place]
			if c.Left > 0 && mk.Columns[j].Required {
				c.Left, c.Why, c.Fakes = 0, "", "placeholder"
			}
		}
		for _, cause := range slices.Sorted(maps.Keys(mk.dropped)) {
			s.Notes = append(s.Notes, schema.Note{Text: fmt.Sprintf("rows left out, since none could be made that keeps %s: %s", cause, humanize.Comma(int64(mk.dropped[cause])))})
		}
		summaries = append(summaries, s)
	}
	return summaries, nil
}
