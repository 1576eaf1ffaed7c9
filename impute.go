package impugen

import (
	"cmp"
	"context"
	"slices"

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
	// Draws, if 2 or more, writes the table with its gaps and then so many drawn copies,
	// as in mice's long form: the first columns are .imp, from 0, and .id. A Reader with a
	// method Rewind() error is read once for each, and any other is held in memory.
	// A model with too few replicas first gets them as in [Model.WithReplicas].
	Draws int
	// Progress, if set, is called while those replicas are tuned, from one goroutine at a time.
	Progress func(Progress)
	// Interval, such as 0.9, appends NAME_lower and NAME_upper for a column of numbers or
	// times, and NAME_probability for one of categories. They are blank where nothing was filled.
	Interval float64
	// IntervalColumns, unless nil, limits Interval to these positions.
	IntervalColumns []int
	// Shift adds a number to the fills of each named column, which may then leave its range.
	Shift map[string]float64
	// Seed, Draw and a row's number and values decide what the row draws. Rows are numbered
	// from Offset, so that the parts of a table can be filled apart.
	Seed         uint64
	Draw, Offset int
	// Key, if set, names a column whose cell stands for the row's number, so that
	// a row draws the same wherever it is. Its cells should all differ.
	Key string
	// Threads defaults to all cores.
	Threads int
}

// Check reports the options that are wrong whatever the model and the table.
func (o ImputeOptions) Check() error {
	switch {
	case o.Offset < 0 || o.Draw < 0:
		return fault.Usagef("offset and draw cannot be negative")
	case o.Interval != 0 && !(o.Interval >= 0.01 && o.Interval <= 0.999):
		return fault.Usagef("an interval's level must be from 0.01 to 0.999, such as 0.9, not %v", o.Interval)
	case o.Draws > 0 && o.Interval > 0:
		return fault.Usagef("ask for draws or for intervals, not both")
	case o.Draws > 0 && o.Estimate != "" && o.Estimate != drawSampler:
		return fault.Usagef("multiple imputation draws its values, and cannot use the estimate %q", o.Estimate)
	}
	return checkDraws(o.Draws)
}

// Impute copies src to dst with its gaps filled, and changes no other cell.
// Columns are matched to the model's by name; others pass through.
// It takes over the batches that it reads.
func (m *Model) Impute(ctx context.Context, dst table.Writer, src table.Reader, options ImputeOptions) (*Summary, error) {
	estimate, err := findEstimate(m.method, options.Estimate)
	if err = cmp.Or(err, options.Check()); err != nil {
		return nil, err
	}
	if options.Estimate = estimate; options.Draws > 0 {
		options.Estimate = drawSampler
		return m.imputeDraws(ctx, dst, src, options)
	}
	im := &imputation{model: m, ImputeOptions: options, dst: dst}
	if err := im.run(ctx, src); err != nil {
		return nil, err
	}
	return im.summary(), nil
}

// imputation is one pass over a table.
type imputation struct {
	ImputeOptions
	model *Model
	dst   table.Writer
	// keepsGaps makes the pass for .imp 0, in which each gap is filled with a null.
	keepsGaps bool

	// Set by the first batch:
	input, output []table.Column
	binding       *codec.Binding
	keyColumn     int
	rules         fillRules
	intervals     intervalColumns
	shifts        map[int]func(fill string) string

	rows   int // read so far
	tally  codec.Tally
	filled []int // by column
}

// outcome is what one chunk found.
type outcome struct {
	fills     []fill
	tally     codec.Tally
	broken    int      // rows that still break a declared rule
	intervals []string // the appended cells, row by row
}

type fill struct {
	row, column int
	cell        string
}

func (im *imputation) run(ctx context.Context, src table.Reader) error {
	return runJobs(ctx, threadCount(im.Threads), func() (*job, error) { return im.next(ctx, src) })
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
	if im.output, err = withMarkColumns(im.binding.Columns(), im.Mark); err != nil {
		return err
	}
	im.bindRules()
	return cmp.Or(im.findKey(), im.addIntervalColumns(), im.findShifts())
}

func (im *imputation) fillChunk(batch *table.Table, firstRow, start, end int, out *outcome) error {
	if im.keepsGaps {
		out.fills = im.gapsOf(batch, start, end)
		return nil
	}
	w := im.model.takeWorkerOf(im.model.networkFor(im.Estimate, im.Draw), end-start)
	out.tally = make(codec.Tally, len(batch.Columns))
	im.binding.Encode(batch, start, end, w.cells, w.wanted, out.tally)
	if im.model.untrained() && w.wantsAny() {
		return errUntrained
	}
	gaps := w.cells
	if im.intervals.width > 0 {
		gaps.Values = slices.Clone(gaps.Values)
	}
	var drawKeys []uint64
	if im.Estimate == drawSampler {
		im.keyDraws(w, batch, firstRow, start)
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
	ruled := im.keepRules(w, batch, start, out)
	if im.intervals.width > 0 {
		im.bound(w, gaps, batch.Rows[start:end], start, ruled, out)
	}
	for i, f := range out.fills {
		out.fills[i].cell = im.shifted(f.column, f.cell)
	}
	im.model.workers.put(w)
	return nil
}

func (im *imputation) write(batch *table.Table, outcomes []outcome) error {
	for _, o := range outcomes {
		im.tally.Add(o.tally)
		im.rules.broken += o.broken
		for _, f := range o.fills {
			batch.Fill(f.row, f.column, f.cell)
			im.filled[f.column]++
		}
	}
	appendMarks(batch, im.Mark)
	im.intervals.appendTo(batch, outcomes)
	batch.Columns = im.output
	return im.dst.Write(batch)
}
