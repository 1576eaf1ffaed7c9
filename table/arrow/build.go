package arrow

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// The garbage collector frees what this allocates, so nothing here needs releasing.
var heap = memory.NewGoAllocator()

var errInexact = errors.New("the value would change")

// build parses some rows of a batch's column into an array. A dictionary starts from the given levels, if any.
func build(batch *table.Table, j int, rows []int, t arrow.DataType, levels arrow.Array) (arrow.Array, error) {
	builder, asText := array.NewBuilder(heap, valueType(t)), isText(t) && batch.Columns[j].Native != ""
	builder.Reserve(len(rows))
	for _, i := range rows {
		cell, err := typed.Cell(batch.Columns[j], batch.Rows[i][j], asText)
		switch {
		case err != nil:
			return nil, typed.At(batch, i, j, err)
		case cell == "":
			builder.AppendNull()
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

// dictionaryOf encodes values, and adds those that the levels lack. The library's own builder
// refuses large strings and string views, which pandas and Polars use.
func dictionaryOf(values arrow.Array, t *arrow.DictionaryType, levels arrow.Array) (arrow.Array, error) {
	if levels == nil {
		levels = array.NewSlice(values, 0, 0)
	}
	places, parts, count := map[string]string{}, []arrow.Array{levels}, levels.Len()
	for k := range count {
		if levels.IsValid(k) {
			places[levels.ValueStr(k)] = strconv.Itoa(k)
		}
	}
	indices := array.NewBuilder(heap, t.IndexType)
	for i := range values.Len() {
		if values.IsNull(i) {
			indices.AppendNull()
			continue
		}
		level := values.ValueStr(i)
		if places[level] == "" {
			places[level], parts = strconv.Itoa(count), append(parts, array.NewSlice(values, int64(i), int64(i+1)))
			count++
		}
		if indices.AppendValueFromString(places[level]) != nil {
			return nil, fmt.Errorf("a dictionary has more levels than its %v indices can count", t.IndexType)
		}
	}
	var err error
	if len(parts) > 1 {
		levels, err = array.Concatenate(parts, heap)
	}
	if err != nil {
		return nil, err
	}
	return array.NewDictionaryArray(t, indices.NewArray(), levels), nil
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
	case *array.Decimal128Builder:
		n, err := parseDecimal(cell, b.Type().(*arrow.Decimal128Type))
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

// parseDecimal refuses what the library would round.
func parseDecimal(cell string, t *arrow.Decimal128Type) (n decimal128.Num, err error) {
	value, ok := new(big.Rat).SetString(cell)
	shift, known := new(big.Rat).SetString("1e" + strconv.Itoa(int(t.Scale)))
	if !ok || !known || !value.Mul(value, shift).IsInt() || value.Num().BitLen() > 127 {
		return n, errInexact
	}
	if n = decimal128.FromBigInt(value.Num()); !n.FitsInPrecision(t.Precision) {
		return n, errInexact
	}
	return n, nil
}

// parseTicks counts the type's units since 1970, or since midnight.
func parseTicks(cell string, t arrow.DataType) (arrow.Timestamp, error) {
	instant, _, err := typed.ParseTime(cell)
	if err != nil {
		return 0, err
	}
	unit := unitOf(t)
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
