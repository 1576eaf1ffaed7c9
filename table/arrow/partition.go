package arrow

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// nullPartition is the value in a folder's name that stands for a null.
const nullPartition = "__HIVE_DEFAULT_PARTITION__"

// partitionOf reads the columns that a path such as year=2024/city=Oslo/part-0.parquet gives its rows.
func partitionOf(file string) (names, cells []string) {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		name, cell, ok := strings.Cut(folder, "=")
		if !ok {
			continue
		}
		if cell == nullPartition {
			cell = ""
		}
		names = append(names, unescape(name))
		cells = append(cells, unescape(cell))
	}
	return names, cells
}

// unescape leaves a stray percent sign as it is, as Spark does.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// partitionTypes are tried in turn. Each test holds only for a cell that the type gives back, so 007 stays text.
var partitionTypes = []struct {
	kind  arrow.DataType
	holds func(cell string) bool
}{
	{arrow.PrimitiveTypes.Int32, func(cell string) bool { return isInteger(cell, 32) }},
	{arrow.PrimitiveTypes.Int64, func(cell string) bool { return isInteger(cell, 64) }},
	{arrow.PrimitiveTypes.Float64, func(cell string) bool {
		x, err := strconv.ParseFloat(cell, 64)
		return err == nil && (typed.Float(x, 64) == cell || typed.Float(x, 64)+".0" == cell)
	}},
	{arrow.FixedWidthTypes.Date32, func(cell string) bool {
		_, err := time.Parse(typed.DateLayout, cell)
		return err == nil
	}},
	{arrow.BinaryTypes.String, func(string) bool { return true }},
}

func isInteger(cell string, bits int) bool {
	n, err := strconv.ParseInt(cell, 10, bits)
	return err == nil && strconv.FormatInt(n, 10) == cell
}

// partitionFields types the columns of a table that has a row for each file.
func partitionFields(partitions *table.Table) []arrow.Field {
	fields := make([]arrow.Field, len(partitions.Columns))
	for j, column := range partitions.Columns {
		cells := typed.Values(partitions, j)
		for _, t := range partitionTypes {
			if !slices.ContainsFunc(cells, func(cell string) bool { return !t.holds(cell) }) {
				fields[j] = arrow.Field{Name: column.Name, Type: t.kind, Nullable: true}
				break
			}
		}
	}
	return fields
}
