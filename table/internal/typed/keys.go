package typed

import (
	"fmt"

	"github.com/impugen/impugen/table"
)

// Keys spells a definition's primary key and its plain unique ones, for a database of another system than its own.
func Keys(d table.Definition) (clauses []string) {
	if len(d.PrimaryKey) > 0 {
		clauses = append(clauses, "PRIMARY KEY ("+Quote(d.PrimaryKey...)+")")
	}
	for _, u := range d.Unique {
		if u.Expressions == nil && u.Where == "" {
			clauses = append(clauses, "UNIQUE ("+Quote(u.Columns...)+")")
		}
	}
	return clauses
}

// ForeignKey spells one likewise, given its parent's quoted name.
func ForeignKey(key table.ForeignKey, parent string) string {
	clause := fmt.Sprintf("FOREIGN KEY (%s) REFERENCES %s", Quote(key.Columns...), parent)
	if len(key.To) > 0 {
		clause += " (" + Quote(key.To...) + ")"
	}
	return clause
}

// NotNull is the end of a column's definition.
func NotNull(d table.Definition, column string) string {
	for _, c := range d.Columns {
		if c.Name == column && c.NotNull {
			return " NOT NULL"
		}
	}
	return ""
}

// DefinitionOf finds a table in a catalog.
func DefinitionOf(catalog table.Catalog, name string) (table.Definition, error) {
	for _, d := range catalog.Tables {
		if d.Name == name {
			return d, nil
		}
	}
	return table.Definition{}, fmt.Errorf("there is no table %q", name)
}
