package main

import (
	"fmt"
	"strings"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/fault"
)

var publicAdvice = fault.Textf("if a column's values point to no one, %v releases them\n", fault.Public.With("COLUMN"))

// formatReplaced names every column of a generated table in which no value is a real one.
func formatReplaced(s *impugen.Summary) string {
	var fakes, blurred []string
	advice := ""
	for j, column := range s.Columns {
		name := displayName(column.Name, j)
		switch {
		case column.Fakes != "":
			fakes = append(fakes, name)
		case column.Blurred:
			blurred = append(blurred, name)
		default:
			continue
		}
		if s.Privacy == nil { // values that the budget could not buy stay out, whatever is declared
			advice = publicAdvice.String()
		}
	}
	text := ""
	if fakes != nil {
		text += wrapAll("fakes in place of real values: ", fakes)
	}
	if blurred != nil {
		text += wrapAll("blurred, so that no value is a real one: ", blurred)
	}
	return text + advice
}

// formatProtection says whom protection counts, and why it replaces or releases each column that it judged.
func formatProtection(p impugen.Protection) string {
	rows := [][]string{{"column", "when generated", "why"}}
	advice := ""
	for j, c := range p.Columns {
		treatment := "as learned"
		switch {
		case c.Fakes != "":
			treatment, advice = "fakes ("+c.Fakes+")", publicAdvice.String()
		case c.Blurred:
			treatment, advice = "blurred", publicAdvice.String()
		case c.Why == "":
			continue
		}
		rows = append(rows, []string{displayName(c.Name, j), treatment, c.Why})
	}
	text := ""
	if len(p.Person) > 0 {
		text = printable(fmt.Sprintf("%s people, told apart by %s", commas(p.People), strings.Join(p.Person, ", "))) + "\n"
	}
	if advice != "" || text != "" {
		text += grid(rows) + advice
	}
	return text
}
