package postgres

import (
	"regexp"
	"strings"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// A Native is this prefix and the type as the server spells it.
const nativePrefix = "postgres "

var (
	modifier = regexp.MustCompile(`\(\d+(,-?\d+)?\)`)
	typeName = regexp.MustCompile(`^[\pL\w ."]+(\(\d+(,-?\d+)?\))?[a-z ]*(\[\])?$`)
)

// tableType takes a type's name and its category in pg_type.
func tableType(name, category string) table.Type {
	switch modifier.ReplaceAllString(name, "") {
	case "boolean":
		return table.Boolean
	case "smallint", "integer", "bigint":
		return table.Integer
	case "real", "double precision":
		return table.Float
	case "numeric":
		return table.Decimal
	case "date":
		return table.Date
	case "time without time zone":
		return table.Time
	case "timestamp without time zone", "timestamp with time zone":
		return table.Timestamp
	}
	if category == "S" || category == "E" || name == "uuid" { // strings and enums
		return table.Text
	}
	return table.Opaque
}

// spell turns the server's text into the table's. The server takes either.
func spell(text string, kind table.Type) string {
	switch {
	case kind == table.Boolean && text == "t":
		return "true"
	case kind == table.Boolean:
		return "false"
	case text == "NaN" && (kind == table.Float || kind == table.Decimal):
		return ""
	case kind == table.Timestamp && !strings.HasSuffix(text, " BC"):
		if text = strings.Replace(text, " ", "T", 1); strings.HasSuffix(text, "+00") {
			return strings.TrimSuffix(text, "+00") + "Z"
		}
	}
	return text
}

// defaultType is the type for a column that has none of PostgreSQL's.
func defaultType(batch *table.Table, j int) string {
	switch kind := batch.Columns[j].Type; kind {
	case table.Boolean, table.Date:
		return string(kind)
	case table.Integer:
		if typed.Huge(batch, j) {
			return "numeric"
		}
		return "bigint"
	case table.Float:
		return "double precision"
	case table.Decimal:
		return "numeric"
	case table.Time:
		return "time without time zone"
	case table.Timestamp:
		if typed.Zoned(batch, j) {
			return "timestamp with time zone"
		}
		return "timestamp without time zone"
	}
	return "text"
}
