package privacy

import (
	"errors"
	"slices"

	"github.com/impugen/impugen/internal/privacy/domain"
	"github.com/impugen/impugen/internal/privacy/graphical"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// Sample draws a table from the release, and says how to read it. The seed only picks among public rows.
func (r *Release) Sample(rows int, seed uint64) (*table.Table, []schema.Declaration) {
	sample := &table.Table{Columns: slices.Clone(r.columns), Dialect: r.dialect, Rows: draw(r.domains, r.model, rows, seed)}
	var declarations []schema.Declaration
	for j, column := range r.domains {
		declarations = append(declarations, column.Describe(&sample.Columns[j]))
	}
	return sample, declarations
}

func draw(columns []*domain.Column, model *graphical.Model, count int, seed uint64) [][]string {
	stream := random.New(seed)
	var levels [][]int32
	if model != nil {
		levels = model.Sample(count, stream.Rand)
	}
	rows := make([][]string, count)
	for i := range rows {
		rows[i] = make([]string, len(columns))
	}
	for j, column := range columns {
		own := make([]int32, count)
		if column.Varies() {
			own, levels = levels[0], levels[1:]
		}
		for i, cell := range column.Draw(own, stream.Rand) {
			rows[i][j] = cell
		}
		column.AddBase(rows, j)
	}
	return rows
}

// A Distribution is what a model file keeps of a release, so as to draw rows from it.
type Distribution struct {
	Columns []domain.Stored   `json:"columns"`
	Model   *graphical.Stored `json:"model,omitempty"`
}

// Distribution writes a column's stand-in, unless that is "", for each of its cells that is no gap.
// It is nil if another column's dates count from such a column.
func (r *Release) Distribution(standIns []string, isGap func(column int, cell string) bool) *Distribution {
	d := new(Distribution)
	for j, column := range r.domains {
		stored := column.Store(standIns[j], func(cell string) bool { return isGap(j, cell) })
		if stored.Base != nil && standIns[*stored.Base] != "" {
			return nil
		}
		d.Columns = append(d.Columns, stored)
	}
	if r.model != nil {
		d.Model = r.model.Store()
	}
	return d
}

// Check is for a distribution that was read from a file. It may also panic.
func (d *Distribution) Check(width int) error {
	var sizes []int
	for _, c := range d.Columns {
		if len(c.Levels) > 1 {
			sizes = append(sizes, len(c.Levels))
		}
	}
	if len(d.Columns) != width || (d.Model == nil) != (sizes == nil) || d.Model != nil && !slices.Equal(sizes, d.Model.Sizes) {
		return errors.New("its private distribution does not suit its columns")
	}
	if d.Model != nil {
		if err := d.Model.Check(); err != nil {
			return err
		}
	}
	d.Draw(1, 0)
	return nil
}

// Draw is safe for concurrent use.
func (d *Distribution) Draw(rows int, seed uint64) [][]string {
	var model *graphical.Model
	if d.Model != nil {
		model = d.Model.Model()
	}
	return draw(domain.Restore(d.Columns), model, rows, seed)
}
