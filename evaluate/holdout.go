package evaluate

import (
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

// A holdout is a tenth of the rows, unless that would be too few to tell anything.
const minHoldout, maxHoldout = 10, 5000

// HoldOut sets about a tenth of a table's rows aside, with all of a person's or a group's rows on
// one side. Both keep their order. The holdout is nil if the table has under 100 rows.
func HoldOut(data *table.Table, options Options) (kept, holdout *table.Table, err error) {
	defer fault.Recover(&err)
	size := min(len(data.Rows)/10, maxHoldout)
	if size < minHoldout {
		return data, nil, nil
	}
	r, _, err := newReading(options.input(data, "the table"), options)
	if err != nil {
		return nil, nil, err
	}
	people := r.heldTogether(data.Rows)
	personOf := func(row int) int {
		if people == nil {
			return row
		}
		return people[row]
	}
	rows := make([]int, len(data.Rows)) // by person
	for i := range data.Rows {
		rows[personOf(i)]++
	}
	held, left := make([]bool, len(rows)), size
	for _, person := range random.New(options.Seed).Perm(len(rows)) {
		if left > 0 && rows[person] <= len(data.Rows)/3 {
			held[person] = true
			left -= rows[person]
		}
	}
	kept = &table.Table{Columns: data.Columns, Dialect: data.Dialect}
	holdout = &table.Table{Columns: data.Columns, Dialect: data.Dialect}
	for i, row := range data.Rows {
		if held[personOf(i)] {
			holdout.Rows = append(holdout.Rows, row)
		} else {
			kept.Rows = append(kept.Rows, row)
		}
	}
	return kept, holdout, nil
}
