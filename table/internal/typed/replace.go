package typed

import (
	"fmt"
	"slices"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

// A Definition is what replacing a table's rows needs to know of one of its columns.
type Definition struct {
	Name, Type         string
	NotNull, Generated bool
}

// Refuse explains why a table's rows cannot be replaced.
func Refuse(name, format string, args ...any) error {
	err := fmt.Errorf("the rows of table %q cannot be replaced: %s", name, fmt.Sprintf(format, args...))
	return fault.WithHint(err, "nothing was changed; write another table with %v", fault.OutTable)
}

// Changed refuses to overwrite what someone else wrote.
func Changed(name string) error {
	err := fmt.Errorf("someone else wrote to table %q during this run", name)
	return fault.WithHint(err, "nothing was written; run it again, or write another table with %v", fault.OutTable)
}

// ReadInPart refuses to replace a table with rows that were selected from it.
func ReadInPart(name string) error {
	return Refuse(name, "the input is a query or a view of it, so whatever that leaves out would be lost; read it whole with %v", fault.Table)
}

// HasChildren refuses to put unrelated rows under the rows that refer to a table.
func HasChildren(name, child string) error {
	return Refuse(name, "table %q refers to its rows, and generated rows are new ones", child)
}

// BrokenReference refuses rows that would break a foreign key.
func BrokenReference(name, problem string, generated bool) error {
	if !generated {
		return Refuse(name, "%s", problem)
	}
	err := fmt.Errorf("the rows of table %q cannot be replaced: %s", name, problem)
	return fault.WithHint(err, "nothing was changed; protection makes up keys in place of people's and rare ones, so write another table with %v", fault.OutTable)
}

// CheckCount compares the rows that a table holds with those that were written to it.
func CheckCount(name string, held, written int) error {
	if held != written {
		return Refuse(name, "it kept %d of the %d rows that were written", held, written)
	}
	return nil
}

// Match returns the definition of each of the output's columns, and refuses unless they are all
// of the table's. Generated columns may be absent. If the output will have more columns, whose
// names are not known yet, the table must have some left over for them.
func (n Naming) Match(name string, defined []Definition, columns []table.Column, more bool) ([]Definition, error) {
	names, _ := n.Names(columns)
	left := slices.Clone(defined)
	var matched []Definition
	for _, column := range names {
		k := slices.IndexFunc(left, func(d Definition) bool { return n.key(d.Name) == n.key(column) })
		if k < 0 {
			return nil, Refuse(name, "it has no column %q, and %v never changes a definition", column, fault.Replace)
		}
		matched = append(matched, left[k])
		left = slices.Delete(left, k, k+1)
	}
	lacking := Writable(left)
	switch {
	case more && lacking == nil:
		return nil, Refuse(name, "it lacks the columns that %v, %v and %v add, and %v never changes a definition", fault.Mark, fault.Interval, fault.Draws, fault.Replace)
	case !more && lacking != nil:
		return nil, Refuse(name, "the output has no values for its column %q", lacking[0])
	}
	return matched, nil
}

// CheckBlanks refuses to generate rows for a table that needs a value where they have none.
func CheckBlanks(name string, matched []Definition, columns []table.Column) error {
	for j, d := range matched {
		if d.NotNull && !d.Generated && columns[j].Type == table.Opaque {
			return Refuse(name, "its column %q is NOT NULL, and generated rows have no bytes, lists or records", d.Name)
		}
	}
	return nil
}

// Writable names the columns that the database does not compute.
func Writable(defined []Definition) (names []string) {
	for _, d := range defined {
		if !d.Generated {
			names = append(names, d.Name)
		}
	}
	return names
}
