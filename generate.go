package impugen

import (
	"cmp"
	"context"
	"io"
	"sync/atomic"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/table"
)

// GenerateOptions steer [Model.Generate].
type GenerateOptions struct {
	// Rows defaults to as many as the source had.
	Rows int
	// Sampler is one of the method's Samplers, or "auto" for the first.
	Sampler string
	// Complete gives rows without gaps. Otherwise gaps fall as they do in the source.
	Complete bool
	// Where lists conditions that every row meets, such as `age >= 65 and city in ["Lyon", "Oslo"]`.
	Where []string
	// Given, if set, has some of the source's columns, with any gaps. Each of its rows
	// is completed, and keeps its own cells. Rows must then be 0.
	Given table.Reader
	// Balance, if set, names a column whose classes take turns, row by row.
	Balance string
	// NoProtection lets real names, rare levels, extreme values and copies of real rows appear.
	// Personal fields and free text, which are never learned, still get fakes.
	NoProtection bool
	// Seed and a row's number decide the row. Rows are numbered from Offset,
	// so that the parts of a table can be generated apart.
	Seed   uint64
	Offset int
	// Threads defaults to all cores.
	Threads int
}

// Check reports the options that are wrong whatever the model.
func (o GenerateOptions) Check() error {
	switch {
	case o.Rows < 0 || o.Offset < 0:
		return fault.Usagef("rows and offset cannot be negative")
	case o.Given != nil && o.Rows > 0:
		return fault.Usagef("a given table sets the count of rows, so leave that out")
	case o.Given != nil && o.Balance != "":
		return fault.Usagef("a given table cannot be balanced; put the classes in it")
	}
	return rule.CheckSyntax(rule.Condition, o.Where)
}

// Generate writes synthetic rows to dst, with the source's columns and dialect.
func (m *Model) Generate(ctx context.Context, dst table.Writer, options GenerateOptions) (_ *Summary, err error) {
	defer fault.Recover(&err)
	g, err := m.newGeneration(options)
	switch {
	case err != nil:
		return nil, err
	case m.untrained():
		return nil, errUntrained
	}
	if err := g.limitCopies(ctx); err != nil {
		return nil, err
	}
	g.preparePeople()
	w := m.takeWorker(0)
	for _, a := range g.aims {
		g.prepare(w, a)
	}
	m.workers.put(w)
	if err := runJobs(ctx, threadCount(options.Threads), func() (*job, error) { return g.next(ctx, dst) }); err != nil {
		return nil, err
	}
	return g.summary(), nil
}

// generation is one call of Generate.
type generation struct {
	GenerateOptions
	model     *Model
	generator *codec.Generator
	columns   []table.Column
	aims      []*aim // which rows take in turn
	given     givenRows
	guard     guard
	people    *protect.People // nil if each row is a person
	constants []int           // the columns that one person's rows share
	profiles  *generation     // which draws those
	notes     []Note
	started   int          // rows
	copies    atomic.Int64 // rows that the guard let through, though they equal real ones
}

// newGeneration does all that needs no network.
func (m *Model) newGeneration(options GenerateOptions) (*generation, error) {
	sampler, err := findSampler(m.method, options.Sampler)
	if err = cmp.Or(err, options.Check()); err != nil {
		return nil, err
	}
	options.Rows, options.Sampler = cmp.Or(options.Rows, m.source.Rows), sampler
	options.Complete = options.Complete || options.Given != nil
	g := &generation{GenerateOptions: options, model: m, generator: m.source.Codec.Generator(options.Seed, options.Complete)}
	g.columns = g.generator.Columns()
	if err := g.protect(); err != nil {
		return nil, err
	}
	return g, g.findAims()
}

func (g *generation) next(ctx context.Context, dst table.Writer) (*job, error) {
	orders, err := g.nextOrders(ctx)
	if err != nil {
		return nil, err
	}
	batch := &table.Table{Columns: g.columns, Rows: make([][]string, len(orders)), Offset: g.started, Dialect: g.model.source.Dialect}
	g.started += len(orders)
	return &job{
		rows:  len(orders),
		chunk: func(_, start, end int) error { return g.drawRows(ctx, orders[start:end]) },
		finish: func() error {
			for i, o := range orders {
				batch.Rows[i] = o.row
			}
			return dst.Write(batch)
		},
	}, nil
}

// batchCells is about the size of a generated batch.
const batchCells = 1 << 16

func (g *generation) nextOrders(ctx context.Context) ([]*order, error) {
	switch {
	case g.Given != nil:
		return g.readGiven(ctx)
	case g.started == g.Rows:
		return nil, io.EOF
	}
	return g.newOrders(min(g.Rows-g.started, method.BatchRows*max(1, batchCells/method.BatchRows/len(g.columns)))), nil
}

func (g *generation) newOrders(count int) []*order {
	block, orders := make([]order, count), make([]*order, count)
	for i := range orders {
		number := g.Offset + g.started + i
		block[i], orders[i] = order{number: number, aim: g.aims[number%len(g.aims)]}, &block[i]
	}
	return orders
}
