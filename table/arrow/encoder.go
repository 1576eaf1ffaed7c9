package arrow

import (
	"context"
	"fmt"
	"slices"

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
	schema        *arrow.Schema
	notes         []string
	orderedLevels []arrow.Array // by column, so far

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
		e.orderedLevels = make([]arrow.Array, len(batch.Columns))
	}
	if len(batch.Columns) != e.schema.NumFields() {
		return nil, typed.OtherWidth(batch, e.schema.NumFields())
	}
	columns := make([]arrow.Array, len(batch.Columns))
	for j, field := range e.schema.Fields() {
		if columns[j], err = e.encodeColumn(batch, j, field.Type); err != nil {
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
			*field = newField(batch, j)
			if isText(field.Type) && typed.Infinite(batch, j) {
				e.notes = append(e.notes, fmt.Sprintf("column %q is stored as text, since the format has no infinite dates", column.Name))
			}
		}
		if field.Name = column.Name; names != nil {
			field.Name = names[j]
		}
		levelsKnown := isOrdered(field.Type) && column.Levels != nil || o.sharedLevels && o.column(j) != nil
		if e.fixedLevels && field.Type.ID() == arrow.DICTIONARY && !levelsKnown {
			field.Type = valueType(field.Type)
			e.notes = append(e.notes, fmt.Sprintf("column %q is stored as plain %v, not as a dictionary", field.Name, field.Type))
		}
	}
	if o.record == nil {
		return gatherPandas(fields)
	}
	metadata := without(o.record.Schema().Metadata(), schemaKey)
	if !slices.EqualFunc(fields, o.record.Schema().Fields(), func(a, b arrow.Field) bool { return a.Name == b.Name && arrow.TypeEqual(a.Type, b.Type) }) {
		metadata = without(metadata, columnListKeys...)
	}
	return arrow.NewSchema(fields, &metadata)
}

func filledRows(batch *table.Table, j int) (rows []int) {
	for i := range batch.Rows {
		if batch.Filled(i, j) {
			rows = append(rows, i)
		}
	}
	return rows
}

func allRows(batch *table.Table) []int {
	rows := make([]int, len(batch.Rows))
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// encodeColumn works on plain text and bytes: a piece of an array of views keeps
// the buffers of the whole, and a file would hold those once for each piece.
func (e *Encoder) encodeColumn(batch *table.Table, j int, t arrow.DataType) (arrow.Array, error) {
	if t.ID() == arrow.DICTIONARY {
		return e.encodeDictionary(batch, j, t)
	}
	old, err := plainValues(originOf(batch).column(j))
	if err != nil {
		return nil, err
	}
	column, err := withFills(old, batch, j, withoutViews(t), nil)
	if err != nil {
		return nil, err
	}
	return convert(column, t)
}

// plainValues returns an array without its dictionary or views.
func plainValues(column arrow.Array) (arrow.Array, error) {
	if column == nil {
		return nil, nil
	}
	encoded, ok := column.(*array.Dictionary)
	if !ok {
		return convert(column, withoutViews(column.DataType()))
	}
	levels, err := plainValues(encoded.Dictionary())
	if err != nil {
		return nil, err
	}
	return compute.TakeArray(context.Background(), levels, encoded.Indices())
}

// encodeDictionary gives each batch of an ordered column the levels of those before it, in their order.
func (e *Encoder) encodeDictionary(batch *table.Table, j int, t arrow.DataType) (_ arrow.Array, err error) {
	old, levels := originOf(batch).column(j), e.orderedLevels[j]
	encoded, ok := old.(*array.Dictionary)
	switch {
	case ok && (levels == nil || array.Equal(levels, encoded.Dictionary())):
		levels = encoded.Dictionary()
	case levels == nil && isOrdered(t):
		if levels, err = buildLevels(batch.Columns[j], t); err != nil {
			return nil, err
		}
	default:
		old = nil
	}
	column, err := withFills(old, batch, j, t, levels)
	if err != nil {
		return nil, err
	}
	if grown := column.(*array.Dictionary).Dictionary(); isOrdered(t) && grown.Len() > 0 {
		e.orderedLevels[j] = grown
	}
	return column, nil
}

// withFills returns old with the batch's fills. Unless old has the type, it parses every cell.
func withFills(old arrow.Array, batch *table.Table, j int, t arrow.DataType, levels arrow.Array) (arrow.Array, error) {
	if old == nil || !arrow.TypeEqual(old.DataType(), t) {
		return build(batch, j, allRows(batch), t, levels)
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
