package engine

import (
	"context"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/table"
)

// ImputeOptions are those of the root package, which documents them.
type ImputeOptions struct {
	Estimate         string
	Columns          []string
	Draws            int
	Mark             []int
	Interval         float64
	IntervalColumns  []int
	Probabilities    bool
	Shifts           []Shift
	FillInapplicable []string
	PastOnly         bool
	Seed             uint64
	Draw, Offset     int
	Key              string
	Threads          int
	Progress         func(method.Progress)
	Filled           func(FilledBatch)
}

// A FilledBatch is that of the root package, which documents it.
type FilledBatch struct {
	Draw                  int
	Table                 *table.Table
	Bounds, Probabilities map[int]int
}

// Impute copies src to dst with its gaps filled.
func (m *Model) Impute(ctx context.Context, dst table.Writer, src table.Reader, options ImputeOptions) (_ *Summary, err error) {
	options.Estimate, err = FindEstimate(m.Method, options.Estimate)
	if err != nil {
		return nil, err
	}
	if options.Draws > 0 {
		options.Estimate = DrawEstimate
		return m.imputeDraws(ctx, dst, src, options)
	}
	im := &imputation{ImputeOptions: options, model: m, dst: dst}
	return im.run(ctx, src)
}

// An imputation is one pass over a table.
type imputation struct {
	ImputeOptions
	model *Model
	dst   table.Writer
	// completed counts the tables of a multiple imputation, from 1. The pass before them keeps the gaps.
	completed int

	// The first batch sets these.
	input, output []table.Column
	binding       *codec.Binding
	chosen        chosenColumns
	keys          rowKeys
	rules         fillRules
	intervals     intervals
	shifts        shifts

	// These are set for related rows. Head fills the constants that whole groups lack.
	reader *groupReader
	head   *imputation

	counts  fillCounts
	shifted shiftCounts
}

// A chunk is the rows of a batch that one worker fills, and what it found.
type chunk struct {
	batch      *table.Table
	start, end int
	firstRow   int           // the batch's number in the table
	related    *relatedBatch // nil for independent rows

	fills     []fill
	tally     codec.Tally
	broken    int      // rows that still break a rule
	intervals []string // the appended cells, row by row
	// extrapolated has the column of each fill that lies where that column was never observed.
	extrapolated []int
	// inapplicable has the column of each gap that was left since it does not apply.
	inapplicable []int
	// shiftedRows says, by shift, which rows it applies to.
	shiftedRows [][]bool
	shifted     []shiftedFill
}

// number is that of a row of the batch in the table.
func (c *chunk) number(row int) int {
	if c.related != nil && c.related.numbers != nil {
		return c.related.numbers[row]
	}
	return c.firstRow + row
}

// A fill is the new cell for a gap of a batch.
type fill struct {
	row, column int
	cell        string
	dropped     bool // a rule wants the cell empty
}

func (im *imputation) run(ctx context.Context, src table.Reader) (*Summary, error) {
	if im.model.guide != nil && (im.Draws == 0 || im.completed > 0) {
		im.reader = &groupReader{im: im, src: src}
	}
	err := runJobs(ctx, ThreadCount(im.Threads), func() (*job, error) { return im.read(ctx, src) })
	if err != nil {
		return nil, err
	}
	return im.summary(), nil
}

// read makes the job for the next batch.
func (im *imputation) read(ctx context.Context, src table.Reader) (*job, error) {
	batch, related, err := im.nextBatch(ctx, src)
	if err != nil {
		return nil, err
	}
	seen := batch
	if related != nil {
		seen = related.seen
	}
	firstRow := im.Offset + im.counts.rows
	im.counts.rows += len(batch.Rows)
	chunks := make([]chunk, chunkCount(len(batch.Rows)))
	return &job{
		rows: len(batch.Rows),
		chunk: func(i, start, end int) error {
			chunks[i] = chunk{batch: seen, start: start, end: end, firstRow: firstRow, related: related}
			return im.fill(&chunks[i])
		},
		finish: func() error { return im.write(batch, chunks) },
	}, nil
}

func (im *imputation) nextBatch(ctx context.Context, src table.Reader) (*table.Table, *relatedBatch, error) {
	if im.reader != nil {
		related, err := im.reader.next(ctx)
		return related.Table, &related, err
	}
	batch, err := im.readBatch(ctx, src)
	return batch, nil, err
}

func (im *imputation) readBatch(ctx context.Context, src table.Reader) (*table.Table, error) {
	batch, err := readBatch(ctx, src, im.input)
	if err == nil && im.binding == nil {
		err = im.bind(batch)
	}
	return batch, err
}

// bind matches the table's columns to the model's, and readies each stage for them.
func (im *imputation) bind(first *table.Table) (err error) {
	im.binding, err = im.model.source.Codec.Bind(first)
	if err != nil {
		return err
	}
	im.input = first.Columns
	im.counts.tally = make(codec.Tally, len(im.input))
	im.counts.filled = make([]int, len(im.input))
	im.counts.extrapolated = make([]int, len(im.input))
	im.counts.inapplicable = make([]int, len(im.input))
	im.rules, err = newFillRules(im.model, im.binding, im.ImputeOptions)
	if err != nil {
		return err
	}
	im.chosen, err = chooseColumns(im.Columns, im.input)
	if err != nil {
		return err
	}
	im.Mark = slices.DeleteFunc(slices.Clone(im.Mark), im.chosen.excludes)
	im.output, err = withMarkColumns(im.binding.Columns(), im.Mark)
	if err != nil {
		return err
	}
	im.keys, err = newRowKeys(im.ImputeOptions, im.input, im.model.source.KeysByValues)
	if err != nil {
		return err
	}
	im.intervals, im.output, err = newIntervals(im.ImputeOptions, im.chosen, im.binding, im.output)
	if err != nil {
		return err
	}
	if im.shifted == nil {
		im.shifted = shiftCounts{}
	}
	im.shifts, err = newShifts(im.Shifts, im.binding, im.input)
	if err != nil || im.model.head == nil {
		return err
	}
	im.head = &imputation{ImputeOptions: im.ImputeOptions, model: im.model.head, completed: im.completed}
	im.head.Shifts = nil
	return im.head.bind(first)
}

// fill takes a chunk through the stages.
func (im *imputation) fill(c *chunk) error {
	if im.Draws > 0 && im.completed == 0 {
		c.fills = gapsAsNulls(c, im.binding)
		return nil
	}
	w := im.model.takeWorkerOf(im.model.networkFor(im.Estimate, im.Draw), c.end-c.start)
	c.tally = make(codec.Tally, len(im.input))
	im.binding.Encode(c.batch, c.start, c.end, w.values, w.wanted, c.tally)
	if im.model.untrained() && w.wantsAny() {
		return errUntrained
	}
	values := len(im.model.columns) - im.model.contextCells
	c.takeContext(w, values, len(im.model.columns))
	var unfilled encoded.Cells
	if im.intervals.width > 0 || len(im.model.source.Unobserved) > 0 {
		unfilled = encoded.Cells{Width: w.values.Width, Values: slices.Clone(w.values.Values)}
	}
	c.takeContext(w, 0, values)
	drawKeys := im.keys.set(w, c)
	c.fills = make([]fill, 0, c.tally.Gaps())
	w.fillInStages(im.Estimate, im.rules.stages)
	im.binding.Decode(c.batch, c.start, c.end, w.values, drawKeys, func(row, column int, cell string) {
		if im.predicts(column) {
			c.fills = append(c.fills, fill{row: row, column: column, cell: cell})
		}
	})
	ruled := im.rules.keep(w, c, drawKeys != nil, im.intervals.width > 0)
	c.extrapolated = im.findExtrapolated(c, unfilled)
	im.shifts.choose(c)
	if im.intervals.width > 0 {
		im.findIntervals(w, c, unfilled, ruled)
	}
	im.addSettled(c)
	im.shifts.apply(c)
	im.model.workers.put(w)
	return nil
}

func (im *imputation) write(batch *table.Table, chunks []chunk) error {
	for _, c := range chunks {
		im.chosen.limit(&c)
		im.counts.add(c)
		for _, f := range c.shifted {
			im.shifted[f]++
		}
		for _, f := range c.fills {
			batch.Fill(f.row, f.column, f.cell)
		}
	}
	appendMarks(batch, im.Mark)
	im.intervals.appendTo(batch, chunks)
	batch.Columns = im.output
	if im.Filled != nil && (im.Draws == 0 || im.completed > 0) {
		im.Filled(FilledBatch{Draw: im.completed, Table: batch, Bounds: im.intervals.bounds, Probabilities: im.intervals.probabilities})
	}
	return im.dst.Write(batch)
}
