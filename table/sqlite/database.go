// Package sqlite reads and writes tables in SQLite files.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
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
	pool *sql.DB
	conn *sql.Conn
}

// open never creates the file. Mode is ro or rw.
func open(ctx context.Context, path, mode string) (*database, error) {
	if _, err := os.Stat(path); err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return nil, err
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "mode=" + mode + "&_pragma=busy_timeout(10000)&_pragma=foreign_keys(0)",
	}
	d := &database{ctx: ctx}
	if d.pool, err = sql.Open("sqlite", address.String()); err != nil {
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

// list runs a query for one column of text.
func (d *database) list(query string, args ...any) (values []string, err error) {
	rows, err := d.conn.QueryContext(d.ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

// tables lists tables and views.
func (d *database) tables() ([]string, error) {
	return d.list(`SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`)
}
