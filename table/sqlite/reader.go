package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/limit"
	"github.com/impugen/impugen/table/internal/typed"
)

// ReadOptions name a table or give a query. Neither is needed if the database has one table.
type ReadOptions struct{ Table, Query string }

// A Reader yields the rows of a table or a query. It cannot change the database.
type Reader struct {
	db      *database
	rows    *sql.Rows
	columns []table.Column
	notes   []string
	offset  int
	started bool
}

// origin is the Origin of a batch: each cell's own value, of whatever storage class.
type origin [][]any

// Open starts reading.
func Open(ctx context.Context, path string, options ReadOptions) (*Reader, error) {
	if options.Table != "" && options.Query != "" {
		return nil, typed.ErrTableAndQuery
	}
	db, err := open(ctx, path, "ro")
	if err != nil {
		return nil, err
	}
	r := &Reader{db: db}
	if err := r.start(options); err != nil {
		db.close()
		return nil, err
	}
	return r, nil
}

func (r *Reader) start(options ReadOptions) (err error) {
	query := strings.TrimRight(options.Query, "; \t\r\n")
	if options.Query == "" {
		if query, err = r.tableQuery(options.Table); err != nil {
			return err
		}
	}
	if err := r.db.exec("PRAGMA query_only = 1"); err != nil {
		return err
	}
	if err := r.describe(query); err != nil {
		if options.Query != "" {
			return fault.WithHint(err, "--query takes one SELECT statement")
		}
		return err
	}
	// A unary plus hides the declared type, from which the driver would turn text into times.
	aliases := make([]string, len(r.columns))
	for j := range aliases {
		aliases[j] = fmt.Sprint("c", j)
	}
	r.rows, err = r.db.conn.QueryContext(r.db.ctx, fmt.Sprintf("WITH impugen_rows(%s) AS (%s\n) SELECT +%s FROM impugen_rows",
		strings.Join(aliases, ", "), query, strings.Join(aliases, ", +")))
	return err
}

func (r *Reader) tableQuery(name string) (string, error) {
	tables, err := r.db.tables()
	if err != nil {
		return "", err
	}
	if name == "" || !slices.ContainsFunc(tables, func(t string) bool { return strings.EqualFold(t, name) }) {
		var note string
		if name, note, err = typed.ChooseTable(name, tables); err != nil {
			return "", err
		}
		r.notes = append(r.notes, note)
	}
	return "SELECT * FROM main." + typed.Quote(name), nil
}

// describe finds the columns. The query is a subquery, so it can only be a SELECT.
func (r *Reader) describe(query string) error {
	rows, err := r.db.conn.QueryContext(r.db.ctx, "SELECT * FROM ("+query+"\n) LIMIT 0")
	if err != nil {
		return err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if len(types) > limit.Columns {
		return limit.ErrColumns
	}
	for _, t := range types {
		r.columns = append(r.columns, table.Column{Name: t.Name(), Native: nativePrefix + t.DatabaseTypeName()})
	}
	return err
}

// Read returns the next batch, or io.EOF.
func (r *Reader) Read() (*table.Table, error) {
	values, err := r.scan()
	if err != nil {
		return nil, err
	}
	if r.started && len(values) == 0 {
		return nil, io.EOF
	}
	if !r.started {
		for j, column := range r.columns {
			r.columns[j].Type = tableType(strings.TrimPrefix(column.Native, nativePrefix), values, j)
		}
	}
	batch := &table.Table{Columns: slices.Clone(r.columns), Offset: r.offset, Origin: values}
	for _, stored := range values {
		row := make([]string, len(stored))
		for j, value := range stored {
			row[j] = spell(value, r.columns[j].Type)
		}
		if _, err := typed.Add(batch, row); err != nil {
			return nil, err
		}
	}
	r.started, r.offset = true, r.offset+len(values)
	return batch, nil
}

func (r *Reader) scan() (values origin, err error) {
	targets := make([]any, len(r.columns))
	for bytes := 0; !limit.BatchFull(len(values), len(targets), bytes) && r.rows.Next(); {
		row := make([]any, len(targets))
		for j := range row {
			targets[j] = &row[j]
		}
		if err := r.rows.Scan(targets...); err != nil {
			return nil, err
		}
		values, bytes = append(values, row), bytes+size(row)
	}
	return values, r.rows.Err()
}

func size(row []any) (bytes int) {
	for _, value := range row {
		switch v := value.(type) {
		case string:
			bytes += len(v)
		case []byte:
			bytes += len(v)
		}
	}
	return bytes
}

// Notes says each guess that was made.
func (r *Reader) Notes() []string { return r.notes }

// Close releases the database.
func (r *Reader) Close() error {
	r.rows.Close()
	return r.db.close()
}
