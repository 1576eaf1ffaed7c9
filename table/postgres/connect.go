// Package postgres reads and writes tables in PostgreSQL. No error that it returns holds a password.
package postgres

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table/internal/limit"
)

var (
	passwordSetting = regexp.MustCompile(`(?is)[?&;\s]*\w*(password|pwd)\s*=.*`)
	scheme          = regexp.MustCompile(`^[^:/@]*:/+`)
	port            = regexp.MustCompile(`^\d{1,5}(/|$)`)
)

// Redact returns a database URL without its password or parameters, however malformed it is.
func Redact(url string) string {
	prefix, user, password, rest := splitURL(url)
	rest, _, _ = strings.Cut(rest, "?")
	if user != "" || password != "" {
		return prefix + user + "@" + rest
	}
	// Without a host, what looks like a port may be a password.
	if host, after, ok := strings.Cut(rest, ":"); ok && !strings.HasPrefix(host, "[") && !port.MatchString(after) {
		rest = host
	}
	return prefix + rest
}

// splitURL takes everything from the first colon to the last @ for the password.
func splitURL(url string) (prefix, user, password, rest string) {
	prefix = scheme.FindString(url)
	rest = url[len(prefix):]
	if setting := passwordSetting.FindStringIndex(rest); setting != nil {
		if colon := strings.IndexByte(rest[:setting[0]], ':'); colon >= 0 && strings.Contains(rest[setting[0]:], "@") {
			return prefix, rest[:colon], rest[colon+1:], "" // either part could be the password
		}
		rest = rest[:setting[0]]
	}
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		user, password, _ = strings.Cut(rest[:at], ":")
		rest = rest[at+1:]
	}
	return prefix, user, password, rest
}

func parse(url string) (*pgx.ConnConfig, error) {
	// A stray separator would pass a piece of the password off as a host or a database, which errors name.
	_, _, password, _ := splitURL(url)
	config, err := pgx.ParseConfig(url)
	if err != nil || strings.ContainsAny(password, "/?#@") || strings.ContainsAny(config.Host+config.Database, "@=") {
		return nil, fault.WithHint(errors.New("the URL is not valid"),
			"write postgres://user:password@host:5432/database, with %%40 for @, %%2F for /, %%23 for # and %%3F for ? in a password, or set PGPASSWORD")
	}
	return config, nil
}

// settings fix how the server spells values, keep two passes over a table in one order, and let a
// transaction wait for the next batch. They are local to it, so they are safe behind a connection pooler.
// The time zone stays the server's, since queries and views depend on it.
const settings = `SET LOCAL DateStyle = 'ISO'; SET LOCAL IntervalStyle = 'postgres'; SET LOCAL bytea_output = 'hex';
	SET LOCAL extra_float_digits = 3; SET LOCAL client_encoding = 'UTF8'; SET LOCAL synchronize_seqscans = off;
	SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL idle_in_transaction_session_timeout = 0`

// connect opens a connection, and begins a transaction in the given mode.
func connect(ctx context.Context, url, mode string) (*pgx.Conn, error) {
	config, err := parse(url)
	if err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 20 * time.Second
	}
	config.MaxProtocolMessageBodyLen = 2 * limit.RowBytes
	config.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, "BEGIN "+mode+"; "+settings); err != nil {
		_ = disconnect(conn)
		return nil, err
	}
	return conn, nil
}

// disconnect rolls back any open transaction.
func disconnect(conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return conn.Close(ctx)
}

// list runs a query for one column of text.
func list(ctx context.Context, conn *pgx.Conn, query string, args ...any) ([]string, error) {
	rows, _ := conn.Query(ctx, query, args...) // rows carries the error
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

// identifier quotes a table's name. What is before its first dot is a schema, if there is such a schema.
func identifier(ctx context.Context, conn *pgx.Conn, name string) (string, error) {
	if schema, rest, ok := strings.Cut(name, "."); ok {
		found, err := list(ctx, conn, "SELECT nspname::text FROM pg_namespace WHERE nspname::text = $1", schema)
		if err != nil || len(found) > 0 {
			return pgx.Identifier{schema, rest}.Sanitize(), err
		}
	}
	return pgx.Identifier{name}.Sanitize(), nil
}

func exists(ctx context.Context, conn *pgx.Conn, identifier string) (found bool, err error) {
	err = conn.QueryRow(ctx, "SELECT to_regclass($1) IS NOT NULL", identifier).Scan(&found)
	return found, err
}
