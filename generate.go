package impugen

import (
	"cmp"
	"context"
	"io"
	"math"
	"sync/atomic"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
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
	// NoProtection lets rare levels, extreme values and copies of real rows appear.
	// Personal fields still get fakes.
	NoProtection bool
	// Seed and a row's number decide the row. Rows are numbered from Offset,
	// so that the parts of a table can be generated apart.
	Seed   uint64
	Offset int
	// Threads defaults to all cores.
	Threads int
}

// Generate writes synthetic rows to dst, with the source's columns and dialect.
func (m *Model) Generate(ctx context.Context, dst table.Writer, options GenerateOptions) (*Summary, error) {
	sampler, err := findSampler(m.method, options.Sampler)
	options.Rows, options.Sampler = cmp.Or(options.Rows, m.source.Rows), sampler
	switch {
	case err != nil:
		return nil, err
	case options.Rows < 0 || options.Offset < 0:
		return nil, fault.Usagef("rows and offset cannot be negative")
	case m.untrained():
		return nil, errUntrained
	}
	g := &generation{GenerateOptions: options, model: m, dst: dst, generator: m.source.Codec.Generator(options.Seed, options.Complete)}
	g.columns = g.generator.Columns()
	if err := g.protect(ctx); err != nil {
		return nil, err
	}
	if err := runJobs(ctx, threadCount(options.Threads), g.next); err != nil {
		return nil, err
	}
	return g.summary(), nil
}

// generation is one call of Generate.
type generation struct {
	GenerateOptions
	model     *Model
	dst       table.Writer
	generator *codec.Generator
	columns   []table.Column
	started   int // rows
	guard     guard
	copies    atomic.Int64 // rows that the guard let through, though they equal real ones
}

// batchCells is about the size of a generated batch.
const batchCells = 1 << 16

func (g *generation) next() (*job, error) {
	if g.started == g.Rows {
		return nil, io.EOF
	}
	rows := min(g.Rows-g.started, method.BatchRows*max(1, batchCells/method.BatchRows/len(g.columns)))
	batch := &table.Table{Columns: g.columns, Rows: make([][]string, rows), Offset: g.started, Dialect: g.model.source.Dialect}
	g.started += rows
	return &job{
		rows: rows,
		chunk: func(_, start, end int) error {
			g.drawRows(batch.Rows[start:end], g.Offset+batch.Offset+start)
			return nil
		},
		finish: func() error { return g.dst.Write(batch) },
	}, nil
}

// drawRows draws which cells are gaps, and then the others.
func (g *generation) drawRows(rows [][]string, firstRow int) {
	w := g.model.takeWorker(len(rows))
	for i := range w.cells.Values {
		w.cells.Values[i] = math.NaN()
	}
	w.keyRows(g.Seed, 0, firstRow)
	if g.generator.WantFlags(w.wanted) {
		w.fill(drawSampler, flagStream)
	}
	g.generator.WantValues(w.cells, w.keys, w.wanted)
	w.fill(g.Sampler, valueStream)
	copy(rows, g.generator.Decode(w.cells, w.keys, firstRow))
	g.model.workers.put(w)
}
