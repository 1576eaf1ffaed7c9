package engine

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

// GapColumns reads a table, and returns the positions of the columns in which
// Impute would fill a gap.
func (m *Model) GapColumns(ctx context.Context, data table.Reader) ([]int, error) {
	batch, err := readBatch(ctx, data, nil)
	if err != nil {
		return nil, err
	}
	binding, err := m.source.Codec.Bind(batch)
	if err != nil {
		return nil, err
	}
	found := []int{}
	for columns := batch.Columns; err == nil; batch, err = readBatch(ctx, data, columns) {
		for j := range columns {
			isGap := func(row []string) bool { return binding.IsGap(j, row[j]) }
			if m.whyUnfilled(binding, j) == "" && !slices.Contains(found, j) && slices.ContainsFunc(batch.Rows, isGap) {
				found = append(found, j)
			}
		}
	}
	if err != io.EOF {
		return nil, err
	}
	slices.Sort(found)
	return found, nil
}

// whyUnfilled says why the gaps of an input column are left, or "" if they are filled.
func (m *Model) whyUnfilled(binding *codec.Binding, column int) string {
	source := binding.Source(column)
	if source >= 0 {
		return m.source.Codec.Schema().Columns[source].WhyUnfilled()
	}
	return "not in the model"
}

func withMarkColumns(columns []table.Column, marked []int) ([]table.Column, error) {
	all := slices.Clip(columns)
	for _, j := range marked {
		if j < 0 || j >= len(columns) {
			return nil, fault.Usagef("cannot mark column %d of %d", j, len(columns))
		}
		all = append(all, table.Column{Name: unusedName(all, nameStem(columns[j], j)+"_was_filled"), Type: table.Boolean})
	}
	return all, nil
}

// nameStem starts the names of the columns that are appended for column j.
func nameStem(column table.Column, j int) string {
	return cmp.Or(strings.TrimSpace(column.Name), "column"+strconv.Itoa(j+1))
}

func unusedName(columns []table.Column, wanted string) string {
	name := wanted
	for n := 2; slices.ContainsFunc(columns, func(c table.Column) bool { return c.Name == name }); n++ {
		name = wanted + "_" + strconv.Itoa(n)
	}
	return name
}

func appendMarks(batch *table.Table, marked []int) {
	if len(marked) == 0 {
		return
	}
	for i, row := range batch.Rows {
		row = append(make([]string, 0, len(row)+len(marked)), row...) // rows may share an array
		for _, j := range marked {
			row = append(row, strconv.FormatBool(batch.Filled(i, j)))
		}
		batch.Rows[i] = row
	}
}
