package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

// gapInR is the one spelling that R's read.csv takes for a gap in every column.
// mice finds the cells that were imputed by it.
const gapInR = "NA"

var numberingColumns = []table.Column{{Name: ".imp", Type: table.Integer}, {Name: ".id", Type: table.Integer}}

// longWriter puts the numbers of the draw and of the row before each row, and makes every gap a null.
type longWriter struct {
	dst       table.Writer
	pass      *imputation
	id, rows  int
	ambiguous []string // the columns in which gapInR is a value
}

func (w *longWriter) Write(batch *table.Table) error {
	for _, column := range batch.Columns {
		name := strings.TrimSpace(column.Name)
		if name == ".imp" || name == ".id" {
			return fault.WithHint(fmt.Errorf("the table already has a column %q", name), "impute the table from which those draws were made, or rename the column")
		}
	}
	long := &table.Table{Columns: slices.Concat(numberingColumns, batch.Columns), Dialect: batch.Dialect, Offset: w.rows}
	long.Dialect.Null = gapInR
	long.Dialect.Spaced = false // R would keep the space, and " NA" is no gap
	if batch.Origin != nil {
		long.Origin = table.Prepended{Origin: batch.Origin, Columns: len(numberingColumns)}
	}
	imp := strconv.Itoa(w.pass.completed)
	for _, row := range batch.Rows {
		w.id++
		long.Rows = append(long.Rows, slices.Concat([]string{imp, strconv.Itoa(w.id)}, row))
	}
	for j := range w.pass.input {
		w.setCells(long, batch, j)
	}
	w.rows += len(batch.Rows)
	return w.dst.Write(long)
}

// setCells carries over the fills of the batch's column j, and empties the gaps that are left in it.
func (w *longWriter) setCells(long, batch *table.Table, j int) {
	column := batch.Columns[j]
	for i, row := range batch.Rows {
		cell := row[j]
		switch {
		case batch.Filled(i, j):
			long.Fill(i, len(numberingColumns)+j, cell)
		case cell == "" || column.Type == table.Opaque:
		case w.pass.binding.IsGap(j, cell):
			long.Fill(i, len(numberingColumns)+j, "")
		case cell == gapInR && !slices.Contains(w.ambiguous, column.Name):
			w.ambiguous = append(w.ambiguous, column.Name)
		}
	}
}
