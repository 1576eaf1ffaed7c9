package link

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

// conform makes the cells that protection has left in a row suit the definitions. It cuts text to its
// length, and invents the values that cannot stay blank or that a CHECK refuses as made-up labels.
func (t *Table) conform(row []string, number int, checks constraints) {
	for j, c := range t.Columns[:t.Width] {
		if c.Role != Drawn && c.Role != Copied {
			continue
		}
		if c.Required && c.isGap(row[j]) {
			row[j] = c.neutral(number)[0]
		}
		row[j] = c.cut(row[j], "")
	}
	const tries = 40
	for try := range uint64(tries) {
		broken := checks.broken(row)
		if broken == nil || !slices.ContainsFunc(broken.columns, func(j int) bool { return t.Columns[j].Withheld }) {
			return
		}
		for _, j := range broken.columns {
			c := t.Columns[j]
			if c.Withheld {
				choices := slices.Concat(c.neutral(number), only(broken.check.Literals, c.takes))
				row[j] = c.cut(choices[random.Key(inventStream, uint64(number), try, uint64(j))%uint64(len(choices))], "")
			}
		}
	}
}

// cut shortens a cell until it fits the column's length with a suffix, which it adds. An email address keeps its domain.
func (c *Column) cut(cell, suffix string) string {
	length := c.Defined.Length
	if suffix == "" && (length == 0 || utf8.RuneCountInString(cell) <= length) {
		return cell
	}
	at := strings.LastIndexByte(cell, '@')
	if at > 0 && (length == 0 || len(suffix)+len(cell)-at < length) {
		cell, suffix = cell[:at], suffix+cell[at:]
	}
	runes := []rune(cell)
	if length > 0 {
		cell = strings.TrimSpace(string(runes[:min(len(runes), max(length-len(suffix), 0))]))
	}
	return cell + suffix[max(len(suffix)-length, 0)*min(length, 1):]
}

// takes reports whether a literal of a CHECK could be one of the column's cells.
func (c *Column) takes(literal string) bool {
	switch c.Type {
	case table.Text:
		return literal != ""
	case table.Integer:
		_, err := strconv.Atoi(literal)
		return err == nil
	case table.Float, table.Decimal:
		_, err := strconv.ParseFloat(literal, 64)
		return err == nil
	case table.Date, table.Timestamp:
		_, err := time.Parse(time.DateOnly, literal[:min(len(literal), len(time.DateOnly))])
		return err == nil
	}
	return false
}

// neutral lists values of the column's type that say nothing of anyone. It is empty if none is known.
func (c *Column) neutral(number int) []string {
	switch {
	case c.Type == table.Opaque:
		return only([]string{c.Defined.Neutral}, func(cell string) bool { return cell != "" })
	case c.Type == table.Boolean:
		return []string{"false", "true"}
	case c.Layout != nil:
		return []string{c.Layout.Format(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)), c.Layout.Format(time.Date(2001, 1, 1, 12, 0, 0, 0, time.UTC))}
	case c.Type == table.Date || c.Type == table.Timestamp:
		return []string{"2000-01-01", "2001-01-01"}
	case c.Type == table.Time:
		return []string{"00:00:00", "12:00:00"}
	case c.Type != table.Text || c.Kind.IsNumber():
		return []string{"0", "1", "2"}
	case strings.HasSuffix(c.Native, "uuid"):
		return []string{fmt.Sprintf("00000000-0000-4000-8000-%012d", number+1)}
	}
	return []string{c.cut(strings.ToLower(c.Name), "_"+strconv.Itoa(number+1))}
}

// vary makes a row unique that no draw has: it goes on from the greatest number or date, or numbers text.
// It leaves alone a learned column that is only a part of the key, since a value out of its range would be no real one.
func (c *constraint) vary(row []string, number int) {
	for _, j := range slices.Backward(slices.Concat(c.columns, c.key)) {
		column := c.Columns[j]
		switch {
		case column.Role != Drawn || len(c.key)+len(c.terms) > 1 && !column.Faked && !column.Withheld || c.where != nil && slices.Contains(c.where.Columns, j):
			continue
		case column.isQuantity() && len(c.key) == 1:
			step := 1.0
			if column.Layout != nil && column.Layout.HasDate() {
				step = 24 * 60 * 60
			}
			row[j] = column.spell(c.highest + step)
		case column.Type == table.Integer:
			row[j] = strconv.Itoa(number + 1)
		case column.Type == table.Text && !column.isQuantity():
			row[j] = column.cut(row[j], strconv.Itoa(number+1))
		}
		return
	}
}
