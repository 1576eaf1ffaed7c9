package typed

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/fault"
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
var ErrTableAndQuery = fault.Usagef("pass --table or --query, not both")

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
	return "", "", fault.WithHint(err, "pass --query, or --table with a name such as %s", Quote(tables[:min(shown, len(tables))]...))
}

// Exists refuses to write over a table.
func Exists(name string) error {
	return fault.WithHint(fmt.Errorf("table %q already exists", name), "name another with --out-table, or pass --replace")
}

// Written says what became of the output table.
func Written(name string, existed, keptDefinition bool) string {
	switch {
	case keptDefinition:
		return fmt.Sprintf("replaced the rows of table %q, and kept its keys and indexes", name)
	case existed:
		return fmt.Sprintf("replaced table %q; it had other columns, so its keys and indexes are gone", name)
	}
	return fmt.Sprintf("created table %q", name)
}

// Extends reports whether a table's columns, each given as "name type", are the first of these.
func Extends(names, types, old []string) bool {
	for j, definition := range old {
		if j >= len(names) || definition != names[j]+" "+types[j] {
			return false
		}
	}
	return true
}

// Without returns the names that are not among the unwanted.
func Without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}
