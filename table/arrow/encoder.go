package arrow

import (
	"context"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// An Encoder turns the batches of one table into record batches of one schema, which the first
// batch settles. Cells that came from Arrow and were not filled are copied, not parsed.
// The zero value is ready to use.
type Encoder struct {
	schema *arrow.Schema
	notes  []string

	uniqueNames bool // as Parquet needs
	fixedLevels bool // as an IPC file needs: one dictionary for all batches
}

// Encode converts a batch, or a whole table, which may give several record batches.
// They are garbage collected, and need no Release.
func (e *Encoder) Encode(t *table.Table) (records []arrow.RecordBatch, err error) {
	err = typed.Each(t, func(batch *table.Table) error {
		record, err := e.encode(batch)
		records = append(records, record)
		return err
	})
	if err != nil {
		return nil, err
	}
	return records, nil
}

func (e *Encoder) encode(batch *table.Table) (_ arrow.RecordBatch, err error) {
	defer recoverAs(&err, "the table cannot be stored in Arrow")
	if e.schema == nil {
		e.schema = e.newSchema(batch)
	}
	if len(batch.Columns) != e.schema.NumFields() {
		return nil, typed.OtherWidth(batch, e.schema.NumFields())
	}
	columns := make([]arrow.Array, len(batch.Columns))
	for j, field := range e.schema.Fields() {
		if columns[j], err = encodeColumn(batch, j, field.Type); err != nil {
			return nil, err
		}
		if !field.Nullable && columns[j].NullN() > 0 {
			return nil, fmt.Errorf("column %q allows no nulls, but has a gap", field.Name)
		}
	}
	return array.NewRecordBatch(e.schema, columns, int64(len(batch.Rows))), nil
}

func (e *Encoder) newSchema(batch *table.Table) *arrow.Schema {
	o, fields := originOf(batch), make([]arrow.Field, len(batch.Columns))
	var names []string
	if e.uniqueNames {
		names, e.notes = typed.Naming{}.Names(batch.Columns)
	}
	for j, column := range batch.Columns {
		field, filled := &fields[j], len(filledRows(batch, j)) > 0
		if old := o.column(j); old != nil && (old.DataType().ID() != arrow.NULL || !filled) {
			*field = o.record.Schema().Field(j - o.prepended)
			field.Nullable = field.Nullable || filled || o.prepended > 0 // the long form makes NaNs null
		} else {
			*field = arrow.Field{Type: newType(batch, j), Nullable: true}
		}
		if field.Name = column.Name; names != nil {
			field.Name = names[j]
		}
		if e.fixedLevels && field.Type.ID() == arrow.DICTIONARY && (!o.sharedLevels || o.column(j) == nil) {
			field.Type = valueType(field.Type)
			e.notes = append(e.notes, fmt.Sprintf("column %q is stored as plain %v, not as a dictionary", field.Name, field.Type))
		}
	}
	if o.record == nil {
		return arrow.NewSchema(fields, nil)
	}
	return arrow.NewSchema(fields, new(without(o.record.Schema().Metadata(), schemaKey)))
}

func filledRows(batch *table.Table, j int) (rows []int) {
	for i := range batch.Rows {
		if batch.Filled(i, j) {
			rows = append(rows, i)
		}
	}
	return rows
}

func encodeColumn(batch *table.Table, j int, t arrow.DataType) (_ arrow.Array, err error) {
	old := originOf(batch).column(j)
	var levels arrow.Array
	if encoded, ok := old.(*array.Dictionary); ok {
		if levels = encoded.Dictionary(); t.ID() != arrow.DICTIONARY {
			if old, err = compute.TakeArray(context.Background(), levels, encoded.Indices()); err != nil {
				return nil, err
			}
		}
	}
	if old == nil || !arrow.TypeEqual(old.DataType(), t) {
		all := make([]int, len(batch.Rows))
		for i := range all {
			all[i] = i
		}
		return build(batch, j, all, t, nil)
	}
	rows := filledRows(batch, j)
	if len(rows) == 0 {
		return old, nil
	}
	fills, err := build(batch, j, rows, t, levels)
	if err != nil {
		return nil, err
	}
	return splice(old, fills, rows)
}
