package table

import (
	"regexp"
	"slices"
	"strings"

	"github.com/impugen/impugen/table/internal/grid"
)

// formula matches text that a spreadsheet would run on opening a CSV file: any after an equals sign, and after
// another sign a call, a link or arithmetic. Phone numbers, "-ve" and "@name" do none of these.
var formula = regexp.MustCompile(`(?s)^\s*(=.*[^=\s]|[-+@](.*(\pL[\w.]*\(|\|.*!)|[\w.$]+[+*/^&!][\w.$(]))`)

// needsGuard reports whether a batch comes from a format that keeps text apart from formulas.
// Text from CSV is no more a formula in the output than it was in the input.
func needsGuard(batch *Table) bool {
	_, fromCSV := batch.Origin.(*csvOrigin)
	return !fromCSV && slices.ContainsFunc(batch.Columns, func(c Column) bool { return c.Native != "" })
}

func readsAsFormula(cell string) bool {
	text := strings.TrimSpace(cell)
	return text != "" && strings.IndexByte("=+-@", text[0]) >= 0 && !grid.Numeric(text) && formula.MatchString(text)
}
