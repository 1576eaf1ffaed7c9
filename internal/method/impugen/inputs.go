package impugen

import (
	"github.com/impugen/impugen/internal/edm"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method/paper"
	"github.com/impugen/impugen/internal/nn"
)

// inputs are some rows as the network takes them.
type inputs struct {
	*network
	rows []paper.Row
	// Each of these two is an encoded row, then a bit for each cell that is in it.
	given kernel.Matrix // x_obs and m
	noisy kernel.Matrix // c_in·x
	// The bins of the numbers in those two, by row.
	givenBins, noisyBins [][]kernel.Entry
	// levels holds the sinusoids of each row's c_noise.
	levels kernel.Matrix
}

// list sets all that does not depend on the noise.
func (x *inputs) list(d *kernel.Device, rows []paper.Row) {
	x.resize(len(rows))
	d.Zero(x.given)
	d.Zero(x.noisy)
	x.rows = rows
	for i, row := range rows {
		for j, state := range row.States {
			if state == paper.Visible && x.columns[j].Levels == 0 {
				x.givenBins[i] = x.observedBins.Append(x.givenBins[i], j, row.Codes[j], 1)
			}
			if state == paper.Visible {
				addClean(&x.columns[j], x.given.Row(i), row.Codes[j])
				x.given.Row(i)[x.columns.Size()+j] = 1
			}
			if x.noised(state) {
				x.noisy.Row(i)[x.columns.Size()+j] = 1
			}
		}
	}
}

// addClean adds a cell to an encoded row: a number's code, or a level's one-hot vector.
func addClean(c *paper.Column, row []float32, code float32) {
	if c.Levels > 0 {
		c.Of(row)[int(code)]++
	} else {
		row[c.Start] += code
	}
}

func (x *inputs) resize(rows int) {
	x.given.Resize(rows, x.columns.Size()+len(x.columns))
	x.noisy.Resize(rows, x.given.Cols)
	x.givenBins = emptyLists(x.givenBins, rows, 2*len(x.columns))
	x.noisyBins = emptyLists(x.noisyBins, rows, 2*len(x.columns))
	x.levels.Resize(rows, nn.SinusoidCount)
}

// emptyLists returns so many lists, each with room for so many entries.
func emptyLists(lists [][]kernel.Entry, count, entries int) [][]kernel.Entry {
	lists = nn.Resized(lists, count)
	for i := range lists {
		lists[i] = nn.Resized(lists[i], entries)[:0]
	}
	return lists
}

// listNoisyBins reads row i of noisy.
func (x *inputs) listNoisyBins(i int, factors edm.Preconditioning) {
	x.noisyBins[i] = x.noisyBins[i][:0]
	for j, state := range x.rows[i].States {
		c := &x.columns[j]
		if c.Levels == 0 && x.noised(state) {
			x.noisyBins[i] = x.inputBins.Append(x.noisyBins[i], j, x.noisy.Row(i)[c.Start], factors.Skip)
		}
	}
}
