package sqlite

import (
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// A Native is this prefix and the column's declared type, which may be empty.
const nativePrefix = "sqlite "

var typeName = regexp.MustCompile(`^[\w ]*(\( *\d+ *(, *\d+ *)?\))?$`)

// declaredType returns the type that a column from SQLite was declared with, if it is safe to put in a statement.
func declaredType(column table.Column) (string, bool) {
	declared, ok := strings.CutPrefix(column.Native, nativePrefix)
	return declared, ok && typeName.MatchString(declared)
}

// tableType goes by the first values, since SQLite holds a column to nothing that it declares.
// Where those are all null, the declaration is the best guess.
func tableType(declared string, values [][]any, j int) table.Type {
	kind, flags := table.Integer, strings.HasPrefix(declared, "BOOL")
	seen := false
	for _, row := range values {
		switch value := row[j].(type) {
		case []byte:
			return table.Opaque
		case string:
			if value != "" {
				kind, seen = table.Text, true
			}
		case float64:
			if seen = true; kind == table.Integer {
				kind = table.Float
			}
		case int64:
			seen, flags = true, flags && (value == 0 || value == 1)
		}
	}
	switch {
	case kind == table.Integer && flags:
		return table.Boolean
	case kind == table.Text:
		return timeType(declared, values, j)
	case seen && kind == table.Integer && !strings.Contains(declared, "INT") && (declared == "NUMERIC" || strings.Contains(declared, "(")):
		return table.Float // a decimal column stores its whole values as integers
	case seen || strings.Contains(declared, "INT"):
		return kind
	case affinityOf(declared, false) == realAffinity:
		return table.Float
	}
	return table.Text
}

var timeTypes = map[string]struct {
	kind   table.Type
	layout string
}{
	"DATE":      {table.Date, typed.DateLayout},
	"TIME":      {table.Time, typed.TimeLayout},
	"DATETIME":  {table.Timestamp, typed.TimestampLayout},
	"TIMESTAMP": {table.Timestamp, typed.TimestampLayout},
}

// timeType takes a column of text at its word only where the text is spelled as the type demands.
func timeType(declared string, values [][]any, j int) table.Type {
	claimed := timeTypes[declared]
	for _, row := range values {
		if text := spell(row[j], table.Text); text != "" {
			if _, err := time.Parse(claimed.layout, text); err != nil {
				return table.Text
			}
		}
	}
	return claimed.kind
}

func spell(value any, kind table.Type) string {
	switch v := value.(type) {
	case int64:
		if kind == table.Boolean && (v == 0 || v == 1) {
			return strconv.FormatBool(v == 1)
		}
		return strconv.FormatInt(v, 10)
	case float64:
		return typed.Float(v, 64)
	case string:
		return v
	case []byte:
		return base64.StdEncoding.EncodeToString(v)
	}
	return ""
}

// newType is the declared type for a column of the output.
func newType(batch *table.Table, j int) string {
	if declared, ok := declaredType(batch.Columns[j]); ok {
		if declared == "ANY" {
			return "" // outside a STRICT table, ANY would turn '007' into 7
		}
		return declared
	}
	switch batch.Columns[j].Type {
	case table.Integer:
		if !typed.Huge(batch, j) {
			return "INTEGER"
		}
	case table.Float, table.Decimal:
		if !typed.Precise(batch, j) {
			return "REAL"
		}
	case table.Boolean, table.Date, table.Time, table.Timestamp:
		return strings.ToUpper(string(batch.Columns[j].Type))
	}
	return "TEXT"
}
