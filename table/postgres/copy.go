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

const null = `\N`

var copyEscaper = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

// copyText spells a batch in the text format of COPY, for columns of the given types.
func copyText(batch *table.Table, types []string) (*bytes.Buffer, error) {
	native, asText := make([]bool, len(types)), make([]bool, len(types))
	for j, name := range types {
		native[j] = batch.Columns[j].Native == nativePrefix+name
		asText[j] = native[j] && tableType(name, "S") == table.Text
	}
	text := new(bytes.Buffer)
	for i, row := range batch.Rows {
		for j := range row {
			field, err := copyField(batch, i, j, native[j], asText[j])
			if err != nil {
				return nil, typed.At(batch, i, j, err)
			}
			if j > 0 {
				text.WriteByte('\t')
			}
			text.WriteString(field)
		}
		text.WriteByte('\n')
	}
	return text, nil
}

func copyField(batch *table.Table, i, j int, native, asText bool) (_ string, err error) {
	cell := batch.Rows[i][j]
	if notNull, ok := batch.Origin.(origin); !ok || !native || batch.Filled(i, j) {
		cell, err = typed.Cell(batch.Columns[j], cell, asText)
	} else if cell == "" {
		if value, ok := notNull[[2]int{i, j}]; ok {
			return value, nil
		}
	}
	if cell == "" {
		return null, err
	}
	return copyEscaper.Replace(cell), err
}

// locate restates where the server met a bad value, since it counts from the start of the batch.
func locate(batch *table.Table, err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		var line int
		if n, _ := fmt.Sscanf(refusal.Where, "COPY impugen_stage, line %d", &line); n == 1 {
			_, column, _ := strings.Cut(refusal.Where, fmt.Sprint("line ", line))
			return fmt.Errorf("row %d%s: %w", batch.Offset+line, column, err)
		}
	}
	return err
}
