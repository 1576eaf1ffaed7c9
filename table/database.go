package table

import (
	"fmt"
	"maps"
	"slices"
)

// A Database is several tables that are read together. Package store opens one by name, and [Tables] is one in memory.
type Database interface {
	Catalog() Catalog
	// Open starts at a table's first row. It is called several times for a table, and each Reader is read to its end before the next.
	Open(name string) (Reader, error)
}

// A DatabaseWriter takes the tables of a database. Their batches come in any order, and each table gets at least one.
type DatabaseWriter interface {
	Start(catalog Catalog) error
	Write(name string, batch *Table) error
}

// A Catalog is what a database declares of itself.
type Catalog struct {
	Tables []Definition `json:"tables"`
	// System is "sqlite" or "postgres" if the database has statements of its own.
	// Those Before make its empty tables, and those After make all that should not see the rows go in.
	System string   `json:"system,omitempty"`
	Before []string `json:"before,omitempty"`
	After  []string `json:"after,omitempty"`
}

// A Definition is what is declared of one table. Only the name is needed.
type Definition struct {
	Name string `json:"name"`
	// File is the table's own name in a folder, such as orders.csv.
	File        string             `json:"file,omitempty"`
	Columns     []ColumnDefinition `json:"columns,omitempty"`
	PrimaryKey  []string           `json:"primary_key,omitempty"`
	Unique      []Unique           `json:"unique,omitempty"`
	ForeignKeys []ForeignKey       `json:"foreign_keys,omitempty"`
	// Checks are SQL expressions that no row may make false. An enum is one too.
	Checks []string `json:"checks,omitempty"`
}

// A ColumnDefinition is what is declared of one column, besides its type.
type ColumnDefinition struct {
	Name    string `json:"name"`
	NotNull bool   `json:"not_null,omitempty"`
	// Length is the most characters, and Greatest the highest whole number, that the type holds. 0 is no limit.
	Length   int   `json:"length,omitempty"`
	Greatest int64 `json:"greatest,omitempty"`
	// Generated is the SQL expression by which the database computes the column, if it does.
	Generated string `json:"generated,omitempty"`
	// Neutral is a cell that an [Opaque] type takes and that says nothing, such as an empty list.
	Neutral string `json:"neutral,omitempty"`
}

// Unique says that no two rows agree in some columns and SQL expressions, among the rows that meet Where.
type Unique struct {
	Columns     []string `json:"columns,omitempty"`
	Expressions []string `json:"expressions,omitempty"`
	Where       string   `json:"where,omitempty"`
}

// A ForeignKey says that some columns name a row of the Parent. To defaults to the parent's primary key.
type ForeignKey struct {
	Columns []string `json:"columns"`
	Parent  string   `json:"parent"`
	To      []string `json:"to,omitempty"`
}

// Tables is a [Database] in memory that declares no keys. An empty one is a [DatabaseWriter] that collects.
type Tables map[string]*Table

// Catalog lists the tables by name.
func (t Tables) Catalog() (c Catalog) {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		c.Tables = append(c.Tables, Definition{Name: name})
	}
	return c
}

// Open reads one of the tables.
func (t Tables) Open(name string) (Reader, error) {
	if t[name] == nil {
		return nil, fmt.Errorf("there is no table %q", name)
	}
	return t[name].Reader(), nil
}

// Start empties the catalog's tables.
func (t Tables) Start(catalog Catalog) error {
	for _, d := range catalog.Tables {
		t[d.Name] = new(Table)
	}
	return nil
}

// Write appends a batch to one of them.
func (t Tables) Write(name string, batch *Table) error { return t[name].Write(batch) }
