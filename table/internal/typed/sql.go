package typed

import (
	"errors"
	"fmt"
	"strings"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

// Quote makes names into a list of SQL identifiers.
func Quote(names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return strings.Join(quoted, ", ")
}

// Definitions spells the columns of a CREATE TABLE.
func Definitions(names, types []string) []string {
	definitions := make([]string, len(names))
	for j, name := range names {
		definitions[j] = Quote(name) + " " + types[j]
	}
	return definitions
}

// ErrTableAndQuery refuses a request for both.
var ErrTableAndQuery = fault.Usagef("pass %v or %v, not both", fault.Table, fault.Query)

// ErrNoBatch is a writer's error when it is closed before it knows the columns.
var ErrNoBatch = errors.New("no table was written")

// ChooseTable picks the table to read when none, or an unknown one, was asked for.
func ChooseTable(asked string, tables []string) (name, note string, err error) {
	const shown = 20
	switch {
	case len(tables) == 0:
		return "", "", errors.New("the database has no tables")
	case asked != "":
		err = fmt.Errorf("there is no table %q", asked)
	case len(tables) == 1:
		return tables[0], fmt.Sprintf("reading the only table, %q", tables[0]), nil
	default:
		err = fault.Usagef("the database has %d tables", len(tables))
	}
	return "", "", fault.WithHint(err, "pass %v, or %v with a name such as %s", fault.Query, fault.Table, Quote(tables[:min(shown, len(tables))]...))
}

// Exists refuses to write over a table.
func Exists(name string) error {
	return fault.WithHint(fmt.Errorf("table %q already exists", name), "name another with %v, or pass %v", fault.OutTable, fault.Replace)
}

// Written says what became of the output table.
func Written(name string, replaced bool) string {
	if replaced {
		return fmt.Sprintf("replaced the rows of table %q, and kept its definition", name)
	}
	return fmt.Sprintf("created table %q", name)
}

// OriginOf returns a batch's Origin, if it is a T, and the number of columns that were put before those it knows.
func OriginOf[T any](batch *table.Table) (origin *T, prepended int) {
	moved, ok := batch.Origin.(table.Prepended)
	if !ok {
		moved.Origin = batch.Origin
	}
	origin, _ = moved.Origin.(*T)
	return origin, moved.Columns
}

// Stored returns a cell for a database, or "" for a gap. In a column of text it keeps its own spelling.
func Stored(column table.Column, cell string, isText bool) (string, error) {
	canonical, err := Cell(column, cell, false)
	if isText && (canonical != "" || err != nil) {
		return cell, nil
	}
	return canonical, err
}
