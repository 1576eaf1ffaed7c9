package schema

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// A private fit may use what the user knows, but not what inspect read in the data. So a schema file
// repeats the latter under from_data, and a setting is the user's own only if it is not there.

// Declared returns what the user, and not the data, says of each column.
func (o Overrides) Declared(columns []table.Column) ([]Declaration, error) {
	if o.File != nil && o.File.unmarked {
		return nil, fault.WithHint(fault.Usagef("%s: it was written from the data, but has no from_data to say which settings were, so a private fit cannot take them as public", o.File.name),
			"pass it to %v, which writes it again with the marks; then delete from from_data what is public", fault.WriteSchema)
	}
	declarations, err := o.resolve(columns)
	for j, d := range declarations {
		declarations[j] = d.own()
	}
	return declarations, err
}

// inspectsText matches what inspect has always written: its header, its found rules, and its commonest reasons for a kind.
var inspectsText = regexp.MustCompile(`(?m)# Edit this file and pass it back|# What new values must keep|\b` + foundRulesKey + `"?:|` +
	`kind: \w+ # (\d+ levels|whole numbers|numbers with \d+ decimals?|written as .*|only ".*|unique codes|declared)\r?$`)

// isUnmarked is true of a file from a release that had no marks. A later one names from_data in its header, even if no column has any.
func isUnmarked(data []byte) bool {
	return inspectsText.Match(data) && !bytes.Contains(data, []byte("from_data"))
}

// markAll takes every setting that inspect can read for one that it did, so that to write the file again does not make it public.
func (f *File) markAll() {
	f.unmarked = true
	for i, e := range f.entries {
		f.entries[i].FromData = &Declaration{Kind: e.Kind, Missing: e.Missing, Levels: e.Levels, Decimal: e.Decimal, DateOrder: e.DateOrder, FirstYear: e.FirstYear}
	}
}

// own takes out what came from the data. A single value that was edited since is the user's, but a list may still hold some of the data's.
func (d Declaration) own() Declaration {
	found := d.FromData
	if found == nil {
		return d
	}
	d.FromData = nil
	if found.Missing != nil {
		d.Missing = nil
	}
	if found.Levels != nil {
		d.Levels = nil
	}
	d.Kind = unless(found.Kind, d.Kind)
	d.Decimal = unless(found.Decimal, d.Decimal)
	d.DateOrder = unless(found.DateOrder, d.DateOrder)
	d.FirstYear = unless(found.FirstYear, d.FirstYear)
	if d.Levels != nil && d.Kind == "" {
		d.Kind = Category
	}
	return d
}

// unless returns a value, or zero if it is the excepted one.
func unless[T comparable](excepted, value T) (zero T) {
	if value == excepted {
		return zero
	}
	return value
}

// marked is the column's declaration, in which all that the user did not say is marked.
func (c Column) marked() Declaration {
	d, own := c.declaration(), c.own
	switch {
	case own.Kind == anyPersonal:
		d.Kind = anyPersonal
	case c.Kind == Ignored && c.Why == "declared": // even in a model's file, or a private fit would learn the column
		own.Kind = Ignored
	}
	found := Declaration{
		Kind: unless(own.Kind, d.Kind), Decimal: unless(own.Decimal, d.Decimal),
		DateOrder: unless(own.DateOrder, d.DateOrder), FirstYear: unless(own.FirstYear, d.FirstYear),
	}
	if own.Levels == nil {
		found.Levels = d.Levels
	}
	if own.Missing == nil || !slices.Equal(*own.Missing, c.Missing) {
		found.Missing = d.Missing
	}
	if found.String() != "" {
		d.FromData = &found
	}
	return d
}

// String lists the settings that are given.
func (d Declaration) String() string {
	var parts []string
	add := func(given bool, format string, args ...any) {
		if given {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(d.Kind != "", "kind %s", d.Kind)
	add(d.Levels != nil, "levels %q", d.Levels)
	add(d.Missing != nil, "missing %q", *cmp.Or(d.Missing, new([]string)))
	add(d.Min != "", "min %s", d.Min)
	add(d.Max != "", "max %s", d.Max)
	add(d.Decimal != "", "decimal %q", d.Decimal)
	add(d.DateOrder != "", "date_order %s", d.DateOrder)
	add(d.FirstYear != 0, "first_year %d", d.FirstYear)
	add(d.Public, "public")
	return strings.Join(parts, ", ")
}

// CheckBounds refuses a bound that is neither a number nor a date, before the column's kind is known.
func (d Declaration) CheckBounds(name string) error {
	for _, bound := range []string{d.Min, d.Max} {
		point, comma := numeral.Learn([]string{bound}, "."), numeral.Learn([]string{bound}, ",")
		_, withPoint := point.Parse(bound)
		_, withComma := comma.Parse(bound)
		if bound != "" && !withPoint && !withComma && readDates([]string{bound}) == nil {
			return fault.WithHint(fault.Usagef("column %q: the bound %q is not a number, a date or a time", name, bound), "write one as in -1234.5, 2024-03-31 or 18:30")
		}
	}
	return nil
}

// NewFile returns the file that declares each of some columns.
func NewFile(columns []table.Column, declarations []Declaration) *File {
	f := &File{name: "the private schema"}
	for j, d := range declarations {
		f.entries = append(f.entries, entry{column: columns[j].Name, line: j + 1, Declaration: d})
	}
	return f
}

// NamesCodes reports whether a column's name says that it holds keys or codes. A column without a name labels the rows.
func NamesCodes(name string) bool {
	in := inference{Column: Column{Name: name}}
	return in.namesCodes() || strings.TrimSpace(name) == ""
}
