package arrow

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/impugen/impugen/table/internal/typed"
)

// speller returns a function that gives the cell at a row. Cells share no memory with the array.
func speller(column arrow.Array) func(int) string {
	spell := valueSpeller(column)
	return func(i int) string {
		if column.IsNull(i) {
			return ""
		}
		return spell(i)
	}
}

func valueSpeller(column arrow.Array) func(int) string {
	switch a := column.(type) {
	case *array.Null:
		return func(int) string { return "" }
	case *array.Dictionary:
		level := speller(a.Dictionary())
		return func(i int) string { return level(a.GetValueIndex(i)) }
	case interface{ Value(int) string }:
		return func(i int) string { return strings.Clone(a.Value(i)) }
	case *array.Float64:
		return func(i int) string { return typed.Float(a.Value(i), 64) }
	case *array.Float32:
		return func(i int) string { return typed.Float(float64(a.Value(i)), 32) }
	case *array.Float16:
		return func(i int) string { return typed.Float(float64(a.Value(i).Float32()), 32) }
	case *array.Decimal32:
		return func(i int) string { return spellDecimal(big.NewInt(int64(a.Value(i))), a) }
	case *array.Decimal64:
		return func(i int) string { return spellDecimal(big.NewInt(int64(a.Value(i))), a) }
	case *array.Decimal128:
		return func(i int) string { return spellDecimal(a.Value(i).BigInt(), a) }
	case *array.Decimal256:
		return func(i int) string { return spellDecimal(a.Value(i).BigInt(), a) }
	case *array.Duration:
		return func(i int) string { return strconv.FormatInt(int64(a.Value(i)), 10) }
	case *array.Time32:
		return func(i int) string { return a.Value(i).ToTime(unitOf(a.DataType())).Format(typed.TimeLayout) }
	case *array.Time64:
		return func(i int) string { return a.Value(i).ToTime(unitOf(a.DataType())).Format(typed.TimeLayout) }
	case *array.Date32:
		return withInfinities(a.Value, math.MaxInt32, a.ValueStr)
	case *array.Timestamp:
		return withInfinities(a.Value, math.MaxInt64, timestampSpeller(a))
	}
	return column.ValueStr
}

// withInfinities follows DuckDB, which stores an infinite date as the greatest count or its negative.
func withInfinities[T arrow.Date32 | arrow.Timestamp](value func(int) T, greatest T, spell func(int) string) func(int) string {
	return func(i int) string {
		switch value(i) {
		case greatest:
			return "infinity"
		case -greatest:
			return "-infinity"
		}
		return spell(i)
	}
}

func unitOf(t arrow.DataType) arrow.TimeUnit { return t.(arrow.TemporalWithUnit).TimeUnit() }

// spellDecimal gives unscaled / 10^scale, exactly.
func spellDecimal(unscaled *big.Int, column arrow.Array) string {
	scale := column.DataType().(arrow.DecimalType).GetScale()
	value, ok := new(big.Rat).SetString(unscaled.String() + "e" + strconv.Itoa(-int(scale)))
	if !ok {
		panic("a decimal's scale is out of range")
	}
	return value.FloatString(max(0, int(scale)))
}

func timestampSpeller(a *array.Timestamp) func(int) string {
	t := a.DataType().(*arrow.TimestampType)
	if t.TimeZone == "" {
		return func(i int) string { return a.Value(i).ToTime(t.Unit).Format(typed.TimestampLayout) }
	}
	zone, err := t.GetZone()
	if err != nil {
		zone = time.UTC // the same instants, where the system does not know the zone
	}
	return func(i int) string {
		instant := a.Value(i).ToTime(t.Unit).In(zone)
		if _, offset := instant.Zone(); offset%60 != 0 { // old local mean times, which the layout would round
			instant = instant.UTC()
		}
		return instant.Format(time.RFC3339Nano)
	}
}
