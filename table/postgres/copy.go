package postgres

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

var copyEscaper = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

// copyText spells a batch in the text format of COPY.
func copyText(batch *table.Table, columns []column) (*bytes.Buffer, error) {
	text := new(bytes.Buffer)
	for i := range batch.Rows {
		for j := range columns {
			field, null, err := columns[j].text(batch, i, j)
			if err != nil {
				return nil, typed.At(batch, i, j, err)
			}
			if j > 0 {
				text.WriteByte('\t')
			}
			if null {
				text.WriteString(`\N`)
			} else {
				text.WriteString(copyEscaper.Replace(field))
			}
		}
		text.WriteByte('\n')
	}
	return text, nil
}

// locate restates where the server met a bad value, since it counts from the start of the batch.
func locate(batch *table.Table, err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		var line int
		_, place, _ := strings.Cut(refusal.Where, ", ")
		if n, _ := fmt.Sscanf(place, "line %d", &line); n == 1 {
			_, column, _ := strings.Cut(refusal.Where, fmt.Sprint("line ", line))
			return fmt.Errorf("row %d%s: %w", batch.Offset+line, column, err)
		}
	}
	return err
}
