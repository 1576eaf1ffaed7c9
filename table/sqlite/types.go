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

// A survey finds what a column holds, since SQLite holds it to nothing that it declares.
type survey struct {
	declared                       string
	bytes, text, floats, integers  bool
	otherThanFlags, otherThanTimes bool
}

func (s *survey) see(value any) {
	switch v := value.(type) {
	case []byte:
		s.bytes = true
	case string:
		s.text = s.text || v != ""
	case float64:
		s.floats = true
	case int64:
		s.integers = true
		s.otherThanFlags = s.otherThanFlags || v != 0 && v != 1
	}
	if claimed, ok := timeTypes[s.declared]; ok && !s.otherThanTimes {
		text := spell(value, table.Text)
		_, err := time.Parse(claimed.layout, text)
		s.otherThanTimes = text != "" && err != nil
	}
}

// tableType goes by the values. Where those are all null, the declaration is the best guess.
func (s *survey) tableType() table.Type {
	declaresInteger := strings.Contains(s.declared, "INT")
	switch {
	case s.bytes:
		return table.Opaque
	case s.text && s.otherThanTimes:
		return table.Text
	case s.text:
		return timeTypes[s.declared].kind
	case s.floats:
		return table.Float
	case strings.HasPrefix(s.declared, "BOOL") && !s.otherThanFlags:
		return table.Boolean
	case s.integers && !declaresInteger && (s.declared == "NUMERIC" || strings.Contains(s.declared, "(")):
		return table.Float // a decimal column stores its whole values as integers
	case s.integers || declaresInteger:
		return table.Integer
	case affinityOf(s.declared, false) == realAffinity:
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
	if declared, ok := declaredType(batch.Columns[j]); ok && !batch.Columns[j].Needs.Growth {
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
