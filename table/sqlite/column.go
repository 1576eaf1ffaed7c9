package sqlite

import (
	"encoding/base64"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// An affinity is what SQLite converts a column's values to, where it can.
type affinity int

const (
	noAffinity affinity = iota
	textAffinity
	numericAffinity // also that of INTEGER, which stores values alike
	realAffinity
)

// affinityOf follows the rules of "Datatypes In SQLite", section 3.1.
func affinityOf(declared string, strict bool) affinity {
	has := func(word string) bool { return strings.Contains(declared, word) }
	switch {
	case has("INT"):
		return numericAffinity
	case has("CHAR") || has("CLOB") || has("TEXT"):
		return textAffinity
	case has("BLOB") || declared == "" || strict && declared == "ANY":
		return noAffinity
	case has("REAL") || has("FLOA") || has("DOUB"):
		return realAffinity
	}
	return numericAffinity
}

// A column is one of the output table's.
type column struct {
	typed.Definition
	affinity affinity
}

// value parses a cell of a source column.
func (c column) value(source table.Column, cell string) (any, error) {
	cell, err := typed.Stored(source, cell, c.affinity == textAffinity)
	switch kind := source.Type; {
	case err != nil:
		return nil, err
	case cell == "" && c.NotNull && kind == table.Text && c.affinity <= textAffinity:
		return "", nil
	case cell == "":
		return nil, nil
	case c.holdsBytes(source):
		if value, err := base64.StdEncoding.DecodeString(cell); err == nil {
			return value, nil
		}
	case c.affinity == textAffinity:
	case kind == table.Boolean && (cell == "true" || cell == "false"):
		return cell == "true", nil
	case kind == table.Integer || kind == table.Float || kind == table.Decimal || kind == table.Boolean:
		return number(cell), nil
	}
	return cell, nil
}

// holdsBytes reports whether the source's cells are base64.
func (c column) holdsBytes(source table.Column) bool {
	if strings.HasPrefix(source.Native, nativePrefix) {
		return source.Type == table.Opaque
	}
	return strings.Contains(c.Type, "BLOB") && (source.Type == table.Opaque || source.Type == table.Text)
}

func number(cell string) any {
	if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
		return n
	}
	if x, err := strconv.ParseFloat(cell, 64); err == nil && !math.IsNaN(x) {
		return x
	}
	return cell
}

var paddedCode = regexp.MustCompile(`^(0|\+)\d+$`)

// changes reports whether storing a value, spelled as the cell, would round it or make a code into a number.
func (c column) changes(value any, cell string) bool {
	converts := c.affinity == numericAffinity || c.affinity == realAffinity
	if text, ok := value.(string); ok && converts {
		if paddedCode.MatchString(text) {
			return true
		}
		value = number(text)
	}
	switch value.(type) {
	case int64:
		return c.affinity == realAffinity && numeral.FloatRounds(cell, 64)
	case float64:
		return numeral.FloatRounds(cell, 64)
	}
	return false
}

// valueRead returns a cell's value in the Origin, if the batch still has the rows and the columns that were read.
func valueRead(batch *table.Table, i, j int) (value any, known bool) {
	from, prepended := typed.OriginOf[origin](batch)
	if from == nil || len(from.values) != len(batch.Rows) {
		return nil, false
	}
	row := from.values[i]
	if j < prepended || j >= prepended+len(row) || prepended+len(row) > len(batch.Columns) {
		return nil, false
	}
	return row[j-prepended], true
}

// take returns the value for a cell: the one that was read, or else the one that it spells.
func (c column) take(batch *table.Table, i, j int) (value any, err error) {
	source, filled := batch.Columns[j], batch.Filled(i, j)
	value, known := valueRead(batch, i, j)
	if filled || !known {
		if value, err = c.value(source, batch.Rows[i][j]); err != nil {
			return nil, err
		}
	}
	if filled || source.Native == nativePrefix+c.Type {
		return value, nil
	}
	if cell, _ := typed.Cell(source, batch.Rows[i][j], false); c.changes(value, cell) {
		return nil, typed.Misfit(cell, c.Type)
	}
	return value, nil
}
