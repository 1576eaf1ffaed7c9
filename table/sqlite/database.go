// Package sqlite reads and writes tables in SQLite files.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// A database is one connection, since temporary tables and transactions belong to one.
type database struct {
	ctx  context.Context
	file fs.FileInfo // nil in memory
	pool *sql.DB
	conn *sql.Conn
}

// open never creates the file. Mode is ro or rw.
func open(ctx context.Context, path, mode string) (*database, error) {
	file, err := os.Stat(path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, cause.Err
	}
	address, err := fileURI(path, mode)
	if err != nil {
		return nil, err
	}
	return connect(ctx, address, file)
}

// inMemory is the address of a database without a file.
const inMemory = "file::memory:?mode=memory"

func fileURI(path, mode string) (string, error) {
	path, err := filepath.Abs(path)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=" + mode}
	return address.String(), err
}

func connect(ctx context.Context, address string, file fs.FileInfo) (_ *database, err error) {
	d := &database{ctx: ctx, file: file}
	if d.pool, err = sql.Open("sqlite", address+"&_pragma=busy_timeout(10000)&_pragma=foreign_keys(0)"); err != nil {
		return nil, err
	}
	if d.conn, err = d.pool.Conn(ctx); err != nil {
		d.pool.Close()
		return nil, err
	}
	return d, nil
}

// close rolls back any open transaction.
func (d *database) close() error {
	d.conn.Close()
	return d.pool.Close()
}

func (d *database) exec(statements ...string) error {
	for _, statement := range statements {
		if _, err := d.conn.ExecContext(d.ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// each passes every row of a query to visit.
func (d *database) each(query string, visit func(row []any), args ...any) error {
	rows, err := d.conn.QueryContext(d.ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	for rows.Next() {
		row, err := scanRow(rows, len(names))
		if err != nil {
			return err
		}
		visit(row)
	}
	return rows.Err()
}

func scanRow(rows *sql.Rows, width int) ([]any, error) {
	row, targets := make([]any, width), make([]any, width)
	for j := range row {
		targets[j] = &row[j]
	}
	return row, rows.Scan(targets...)
}

// list runs a query for one column of text.
func (d *database) list(query string, args ...any) (values []string, err error) {
	err = d.each(query, func(row []any) { values = append(values, fmt.Sprint(row[0])) }, args...)
	return values, err
}

// stored wraps a query so that it gives its values as they are stored.
// A unary plus hides the declared type, from which the driver would turn text into times.
func stored(query string, width int) string {
	aliases := make([]string, width)
	for j := range aliases {
		aliases[j] = fmt.Sprint("c", j)
	}
	return fmt.Sprintf("WITH impugen_rows(%s) AS (%s\n) SELECT +%s FROM impugen_rows", strings.Join(aliases, ", "), query, strings.Join(aliases, ", +"))
}
