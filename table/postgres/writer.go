package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// WriteOptions name the table to write, as name or schema.name, and say whether it may replace one.
type WriteOptions struct {
	Table   string
	Replace bool
}

// A Writer gathers rows in a temporary table, and moves them into place on Commit, all in one
// transaction. Until then it holds no lock, so the table that it replaces can be read.
type Writer struct {
	ctx          context.Context
	conn         *pgx.Conn
	options      WriteOptions
	target       string // quoted
	names, types []string
	notes        []string
}

const (
	stage        = "pg_temp.impugen_stage"
	maxNameBytes = 63
)

var naming = typed.Naming{MaxBytes: maxNameBytes, Reserved: []string{"tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"}}

// Create connects to a postgres:// URL. End with Commit or Abort.
func Create(ctx context.Context, url string, options WriteOptions) (*Writer, error) {
	if options.Table == "" {
		return nil, fault.WithHint(fault.Usagef("the output table needs a name"), "pass --out-table")
	}
	conn, err := connect(ctx, url, "READ WRITE")
	if err != nil {
		return nil, err
	}
	w := &Writer{ctx: ctx, conn: conn, options: options}
	if err := w.probe(); err != nil {
		w.Abort()
		return nil, err
	}
	return w, nil
}

// probe finds out now whether the table could be written.
func (w *Writer) probe() (err error) {
	if w.target, err = identifier(w.ctx, w.conn, w.options.Table); err != nil {
		return err
	}
	if name := w.options.Table; len(name) > maxNameBytes && (!strings.Contains(w.target, `"."`) || len(name)-strings.IndexByte(name, '.')-1 > maxNameBytes) {
		return fault.Usagef("the table name %q is longer than the %d bytes that PostgreSQL keeps", name, maxNameBytes)
	}
	if found, err := w.checkExisting(); err != nil || found {
		return err
	}
	return w.exec("SAVEPOINT probe", "CREATE TABLE "+w.target+" ()", "ROLLBACK TO probe")
}

func (w *Writer) exec(statements ...string) error {
	for _, statement := range statements {
		if _, err := w.conn.PgConn().ExecParams(w.ctx, statement, nil, nil, nil, nil).Close(); err != nil {
			return err
		}
	}
	return nil
}

// Write writes a batch, or a whole table.
func (w *Writer) Write(t *table.Table) error { return typed.Each(t, w.write) }

func (w *Writer) write(batch *table.Table) error {
	if w.names == nil {
		if err := w.start(batch); err != nil {
			return err
		}
	}
	if len(batch.Columns) != len(w.types) {
		return typed.OtherWidth(batch, len(w.types))
	}
	text, err := copyText(batch, w.types)
	if err != nil {
		return err
	}
	_, err = w.conn.PgConn().CopyFrom(w.ctx, text, "COPY "+stage+" FROM STDIN")
	return locate(batch, err)
}

func (w *Writer) start(batch *table.Table) error {
	w.names, w.notes = naming.Names(batch.Columns)
	for j, column := range batch.Columns {
		// A type from another database, such as an enum, may not exist in this one.
		name, known := strings.CutPrefix(column.Native, nativePrefix)
		if known = known && typeName.MatchString(name); known {
			if err := w.conn.QueryRow(w.ctx, "SELECT to_regtype($1) IS NOT NULL", name).Scan(&known); err != nil {
				return err
			}
		}
		if !known {
			name = defaultType(batch, j)
		}
		w.types = append(w.types, name)
	}
	return w.exec(fmt.Sprintf("CREATE TABLE %s (%s)", stage, strings.Join(typed.Definitions(w.names, w.types), ", ")))
}

// Commit puts the table in place. If it fails, the database is as it was.
func (w *Writer) Commit() error {
	defer w.Abort()
	if w.names == nil {
		return typed.ErrNoBatch
	}
	statements, note, err := w.plan()
	if err != nil {
		return err
	}
	// A reader that is still open would make the wait endless.
	statements = append([]string{"SET LOCAL lock_timeout = '60s'"}, statements...)
	if err := w.exec(append(statements, "DROP TABLE "+stage, "COMMIT")...); err != nil {
		return explainDependents(err)
	}
	w.notes = append(w.notes, note)
	return nil
}

// Abort discards the rows. After Commit it does nothing.
func (w *Writer) Abort() { _ = disconnect(w.conn) }

// Notes says which table was written, and what had to change to suit the format.
func (w *Writer) Notes() []string { return w.notes }
