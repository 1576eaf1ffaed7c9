package impugen

import (
	"context"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

// ImputeOptions steer [Model.Impute].
type ImputeOptions struct {
	// Estimate is one of the method's Estimates. "draw" draws each row's gaps
	// jointly; the others give a point fill that depends on the row alone.
	Estimate string
	// Mark lists columns by position, from 0. Each gets a NAME_was_filled column
	// after the table's own. [Model.GapColumns] finds those that have gaps.
	Mark []int
	// Seed, Draw and a row's number decide what the row draws. Rows are numbered
	// from Offset, so that the parts of a table can be filled apart.
	Seed         uint64
	Draw, Offset int
	// Threads defaults to all cores.
	Threads int
}

// Impute copies src to dst with its gaps filled, and changes no other cell.
// Columns are matched to the model's by name; others pass through.
// It takes over the batches that it reads.
func (m *Model) Impute(ctx context.Context, dst table.Writer, src table.Reader, options ImputeOptions) (*Summary, error) {
	estimate, err := findEstimate(m.method, options.Estimate)
	if err != nil {
		return nil, err
	}
	if options.Offset < 0 || options.Draw < 0 {
		return nil, fault.Usagef("offset and draw cannot be negative")
	}
	options.Estimate = estimate
	im := &imputation{model: m, ImputeOptions: options, dst: dst}
	err = runJobs(ctx, threadCount(options.Threads), func() (*job, error) { return im.next(ctx, src) })
	if err != nil {
		return nil, err
	}
	return im.summary(), nil
}

// imputation is one call of Impute.
type imputation struct {
	ImputeOptions
	model *Model
	dst   table.Writer

	// Set by the first batch:
	input, output []table.Column
	binding       *codec.Binding

	rows   int // read so far
	tally  codec.Tally
	filled []int // by column
}

// outcome is what one chunk found.
type outcome struct {
	fills []fill
	tally codec.Tally
}

type fill struct {
	row, column int
	cell        string
}

func (im *imputation) next(ctx context.Context, src table.Reader) (*job, error) {
	batch, err := readBatch(ctx, src, im.input)
	if err == nil && im.binding == nil {
		err = im.bind(batch)
	}
	if err != nil {
		return nil, err
	}
	firstRow, outcomes := im.Offset+im.rows, make([]outcome, chunkCount(len(batch.Rows)))
	im.rows += len(batch.Rows)
	return &job{
		rows:   len(batch.Rows),
		chunk:  func(i, start, end int) error { return im.fillChunk(batch, firstRow, start, end, &outcomes[i]) },
		finish: func() error { return im.write(batch, outcomes) },
	}, nil
}

func (im *imputation) bind(first *table.Table) (err error) {
	if im.binding, err = im.model.source.Codec.Bind(first); err != nil {
		return err
	}
	im.input, im.tally, im.filled = first.Columns, make(codec.Tally, len(first.Columns)), make([]int, len(first.Columns))
	im.output, err = withMarkColumns(im.binding.Columns(), im.Mark)
	return err
}

func (im *imputation) fillChunk(batch *table.Table, firstRow, start, end int, out *outcome) error {
	w := im.model.takeWorker(end - start)
	out.tally = make(codec.Tally, len(batch.Columns))
	im.binding.Encode(batch, start, end, w.cells, w.wanted, out.tally)
	if im.model.untrained() && w.wantsAny() {
		return errUntrained
	}
	var drawKeys []uint64
	if im.Estimate == drawSampler {
		w.keyRows(im.Seed, im.Draw, firstRow+start)
		drawKeys = w.keys
	} else {
		for i := range w.keys {
			w.keys[i] = random.Key(im.Seed) // for a method whose point fills average draws
		}
	}
	w.fill(im.Estimate, valueStream)
	im.binding.Decode(batch, start, end, w.cells, drawKeys, func(row, column int, cell string) {
		out.fills = append(out.fills, fill{row, column, cell})
	})
	im.model.workers.put(w)
	return nil
}

func (im *imputation) write(batch *table.Table, outcomes []outcome) error {
	for _, o := range outcomes {
		im.tally.Add(o.tally)
		for _, f := range o.fills {
			batch.Fill(f.row, f.column, f.cell)
			im.filled[f.column]++
		}
	}
	appendMarks(batch, im.Mark)
	batch.Columns = im.output
	return im.dst.Write(batch)
}
