package privacy

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/privacy/domain"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// maxColumns bounds the pairs of columns that are searched.
const maxColumns = 200

// A header is all that is public of a table.
type header struct {
	columns []table.Column
	dialect table.Dialect
}

// readHeader keeps the names, and how their line is spelled. A stored type, a dictionary and a habit of quoting may follow from the rows.
func readHeader(first *table.Table) (h header, err error) {
	for _, c := range first.Columns {
		h.columns = append(h.columns, table.Column{Name: c.Name})
	}
	d := first.Dialect
	h.dialect = table.Dialect{Delimiter: d.Delimiter, Encoding: d.Encoding, BOM: d.BOM, CRLF: d.CRLF, CR: d.CR, Spaced: d.Spaced, QuoteHeader: d.QuoteHeader}
	switch {
	case first.Guessed():
		err = fault.WithHint(fault.Usagef("a private fit cannot take a table whose layout was guessed from its rows"), "read it with the option Literal")
	case len(h.columns) == 0:
		err = errors.New("the table has no columns")
	case len(h.columns) > maxColumns:
		err = fmt.Errorf("the table has %d columns, and the limit for a private fit is %d", len(h.columns), maxColumns)
	case d.NoHeader || looksLikeData(schema.Names(h.columns)):
		err = fault.WithHint(errors.New("a private fit publishes the first row as the column names, but that row looks like data"),
			"start the table with a row of names that are not numbers")
	case len(h.columns) > 1 && strings.TrimSpace(strings.Join(schema.Names(h.columns[1:]), "")) == "":
		err = fault.WithHint(errors.New("a private fit publishes the first row as the column names, but that row looks like a title"),
			"start the table with a name for each column")
	}
	return h, err
}

// looksLikeData allows numbers as names only if they count upwards, as years and positions do.
func looksLikeData(names []string) bool {
	var numbers []float64
	for _, name := range names {
		if x, err := strconv.ParseFloat(strings.TrimSpace(name), 64); err == nil && strings.ContainsAny(name, "0123456789") {
			numbers = append(numbers, x)
		}
	}
	for i := 1; i < len(numbers); i++ {
		if numbers[i] != numbers[i-1]+1 {
			return true
		}
	}
	return len(numbers) == 1
}

// A personKey stands for a cell of the person column.
type personKey [16]byte

// A row has the cells that are learned from.
type row struct {
	Person personKey
	Cells  []string
}

// A census is the first pass over a table. All of it is secret.
type census struct {
	*spool
	rows, blankRows int64
	// people counts each one's rows. It is nil if the unit is the row.
	people map[personKey]int
	// garbled counts each one's rows that are not UTF-8, which are left out. Without people they have one key.
	garbled map[personKey]int
}

// errUnreadable replaces a reader's own error, which may quote a row or count them.
var errUnreadable = fault.WithHint(errors.New("the table is damaged or past a limit; a private fit does not say where"),
	"%v says where, but what it shows is not private", fault.Inspect)

// takeCensus reads the table from its first batch on. What it does with a row depends on that row alone.
func takeCensus(ctx context.Context, c *census, first *table.Table, data table.Reader, columns []*domain.Column) error {
	person := slices.IndexFunc(columns, func(c *domain.Column) bool { return c.Declared.Person })
	c.garbled = map[personKey]int{}
	if person >= 0 {
		c.people = map[personKey]int{}
	}
	for batch := first; ; {
		var rows []row
		for _, cells := range batch.Rows {
			r := row{Cells: make([]string, len(columns))}
			switch {
			case len(cells) != len(columns) || !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }):
				c.blankRows++
				continue
			case person >= 0 && columns[person].IsGap(cells[person]): // it could be anyone's, beyond their cap
				continue
			case person >= 0:
				hash := sha256.Sum256([]byte(strings.TrimSpace(cells[person])))
				r.Person = personKey(hash[:len(r.Person)])
			}
			for j, column := range columns {
				r.Cells[j] = column.Clip(cells[j])
			}
			if slices.ContainsFunc(r.Cells, func(cell string) bool { return !utf8.ValidString(cell) }) {
				c.garbled[r.Person]++
				continue
			}
			if person >= 0 {
				c.people[r.Person]++
			}
			rows = append(rows, r)
			c.rows++
		}
		err := c.write(rows)
		if err != nil {
			return err
		}
		batch, err = data.Read()
		if err == io.EOF || ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			return errUnreadable
		}
	}
}
