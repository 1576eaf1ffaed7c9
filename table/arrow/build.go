package arrow

import (
	"slices"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/schema/calendar"
	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// The garbage collector frees what this allocates, so nothing here needs releasing.
var heap = memory.NewGoAllocator()

// build parses some rows of a batch's column into an array. A dictionary starts from the given levels, if any.
func build(batch *table.Table, j int, rows []int, t arrow.DataType, levels arrow.Array) (arrow.Array, error) {
	_, nested := t.(arrow.NestedType)
	if nested && !slices.ContainsFunc(rows, func(i int) bool { return batch.Rows[i][j] != "" }) {
		return array.MakeArrayOfNull(heap, t, len(rows)), nil // the library has no builder for a list of Polars' or pandas' categories
	}
	builder, asText := array.NewBuilder(heap, valueType(t)), isText(t) && batch.Columns[j].Native != ""
	builder.Reserve(len(rows))
	for _, i := range rows {
		cell, err := typed.Cell(batch.Columns[j], batch.Rows[i][j], asText)
		switch {
		case err != nil:
			return nil, typed.At(batch, i, j, err)
		case cell == "":
			builder.AppendNull()
		case !batch.Filled(i, j) && changes(t, cell):
			return nil, typed.At(batch, i, j, fault.WithHint(typed.Misfit(cell, t),
				"the first rows chose the type, and none is like this one: move its row to the top, or write CSV"))
		case appendCell(builder, cell) != nil:
			return nil, typed.At(batch, i, j, typed.Misfit(cell, valueType(t)))
		}
	}
	dictionary, ok := t.(*arrow.DictionaryType)
	if !ok {
		return builder.NewArray(), nil
	}
	return dictionaryOf(builder.NewArray(), dictionary, levels)
}

// changes reports whether a type would round a cell, or drop a part of it.
func changes(t arrow.DataType, cell string) bool {
	switch t.ID() {
	case arrow.FLOAT64:
		return numeral.FloatRounds(cell, 64)
	case arrow.DATE32:
		return calendar.IsInfinite(cell)
	case arrow.TIME64, arrow.TIMESTAMP:
		instant, zoned, _ := typed.ParseTime(cell)
		return calendar.IsInfinite(cell) || zoned && !isZoned(t) || instant.Nanosecond()%int(unitOf(t).Multiplier()) != 0
	}
	return false
}

func appendCell(builder array.Builder, cell string) error {
	switch b := builder.(type) {
	case interface{ Append(string) }:
		b.Append(cell)
		return nil
	case *array.NullBuilder:
		return errInexact
	case *array.DurationBuilder:
		n, err := strconv.ParseInt(typed.Plain(cell), 10, 64)
		b.Append(arrow.Duration(n))
		return err
	case *array.Decimal32Builder:
		n, err := parseDecimal(cell, b.Type().(arrow.DecimalType))
		b.Append(decimal.Decimal32(n.LowBits()))
		return err
	case *array.Decimal64Builder:
		n, err := parseDecimal(cell, b.Type().(arrow.DecimalType))
		b.Append(decimal.Decimal64(n.LowBits()))
		return err
	case *array.Decimal128Builder:
		n, err := parseDecimal(cell, b.Type().(arrow.DecimalType))
		b.Append(n)
		return err
	case *array.Date32Builder:
		t, _, err := typed.ParseTime(cell)
		b.Append(arrow.Date32FromTime(t))
		return err
	case *array.Time32Builder:
		n, err := parseTicks(cell, b.Type())
		b.Append(arrow.Time32(n))
		return err
	case *array.Time64Builder:
		n, err := parseTicks(cell, b.Type())
		b.Append(arrow.Time64(n))
		return err
	case *array.TimestampBuilder:
		n, err := parseTicks(cell, b.Type())
		b.Append(n)
		return err
	}
	if arrow.IsInteger(builder.Type().ID()) {
		cell = typed.Plain(cell)
	}
	return builder.AppendValueFromString(cell)
}

// parseTicks counts the type's units since 1970, or since midnight.
func parseTicks(cell string, t arrow.DataType) (arrow.Timestamp, error) {
	instant, _, err := typed.ParseTime(cell)
	if err != nil {
		return 0, err
	}
	return ticksOf(instant, unitOf(t))
}

func ticksOf(instant time.Time, unit arrow.TimeUnit) (arrow.Timestamp, error) {
	ticks, err := arrow.TimestampFromTime(instant, unit)
	if err == nil && instant.Sub(ticks.ToTime(unit)).Abs() >= time.Second { // nanoseconds overflow outside 1678 to 2262
		err = errInexact
	}
	return ticks, err
}

// splice returns old with the given rows, which ascend, taken from fills.
func splice(old, fills arrow.Array, rows []int) (arrow.Array, error) {
	if encoded, ok := old.(*array.Dictionary); ok {
		grown := fills.(*array.Dictionary)
		indices, err := splice(encoded.Indices(), grown.Indices(), rows)
		if err != nil {
			return nil, err
		}
		return array.NewDictionaryArray(old.DataType(), indices, grown.Dictionary()), nil
	}
	var runs []arrow.Array
	done := 0
	for start, end := 0, 0; start < len(rows); start = end {
		for end = start + 1; end < len(rows) && rows[end] == rows[end-1]+1; {
			end++
		}
		runs = append(runs, array.NewSlice(old, int64(done), int64(rows[start])), array.NewSlice(fills, int64(start), int64(end)))
		done = rows[end-1] + 1
	}
	return array.Concatenate(append(runs, array.NewSlice(old, int64(done), int64(old.Len()))), heap)
}
