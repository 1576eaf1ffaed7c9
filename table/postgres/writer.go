package postgres

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// WriteOptions name the table to write, as name or schema.name.
type WriteOptions struct {
	Table string
	// Replace lets the rows replace those of an existing table, whose definition stays as it is.
	Replace bool
	// NewRows says that the rows are generated, and MoreColumns that the output has columns
	// besides the input's. They let Create and Check refuse early what Commit would refuse.
	NewRows, MoreColumns bool
}

// A Writer gathers rows in a temporary table, and moves them into place on Commit, all in one
// transaction. That starts with the first rows, and keeps nobody from the table until Commit.
type Writer struct {
	ctx      context.Context
	url      string
	conn     *pgx.Conn
	options  WriteOptions
	quoted   string // the table's name
	stage    string // the temporary table's
	target   *target
	replaces bool
	before   typed.Digest  // of the table at Create
	read     *typed.Digest // of the rows as they were read, if that was from this table
	columns  []column
	rows     int
	notes    []string
}

const (
	stage        = "pg_temp.impugen_stage"
	maxNameBytes = 63
)

var naming = typed.Naming{MaxBytes: maxNameBytes, Reserved: []string{"tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"}}

// Create checks that a table at a postgres:// URL can be written. End with Commit or Abort.
func Create(ctx context.Context, url string, options WriteOptions) (_ *Writer, err error) {
	if options.Table == "" {
		return nil, fault.WithHint(fault.Usagef("the output table needs a name"), "pass %v", fault.OutTable)
	}
	w := &Writer{ctx: ctx, url: url, options: options, stage: stage}
	if err := w.connect(); err != nil {
		return nil, err
	}
	defer w.Abort() // the server may not let a connection sit idle while a model trains
	if err := w.probe(); err != nil {
		return nil, err
	}
	return w, nil
}

// connect asks for an isolation level at which Commit sees what others have written meanwhile.
func (w *Writer) connect() error {
	conn, err := connect(w.ctx, w.url, "ISOLATION LEVEL READ COMMITTED READ WRITE")
	if err != nil {
		return err
	}
	w.conn = conn
	// A reader that is still open would make the wait endless.
	return w.exec("SET LOCAL lock_timeout = '60s'")
}

// probe finds out now whether the table could be written.
func (w *Writer) probe() (err error) {
	if w.quoted, err = identifier(w.ctx, w.conn, w.options.Table); err != nil {
		return err
	}
	if name := w.options.Table; len(name) > maxNameBytes && (!strings.Contains(w.quoted, `"."`) || len(name)-strings.IndexByte(name, '.')-1 > maxNameBytes) {
		return fault.Usagef("the table name %q is longer than the %d bytes that PostgreSQL keeps", name, maxNameBytes)
	}
	if err := w.exec("CREATE TABLE " + stage + " ()"); err != nil {
		return err
	}
	w.replaces, err = exists(w.ctx, w.conn, w.quoted)
	switch {
	case err != nil:
		return err
	case !w.replaces:
		return w.exec("CREATE TABLE " + w.quoted + " ()")
	case !w.options.Replace:
		return typed.Exists(w.options.Table)
	}
	if w.target, err = w.examine(); err != nil {
		return err
	}
	w.before, err = digestOf(w.ctx, w.conn, w.quoted)
	return err
}

func (w *Writer) exec(statements ...string) error {
	for _, statement := range statements {
		if _, err := w.count(statement); err != nil {
			return err
		}
	}
	return nil
}

// count runs a statement, and returns the number of rows that it reached.
func (w *Writer) count(statement string) (int, error) {
	tag, err := w.conn.PgConn().ExecParams(w.ctx, statement, nil, nil, nil, nil).Close()
	return int(tag.RowsAffected()), err
}

// Write writes a batch, or a whole table.
func (w *Writer) Write(t *table.Table) error { return typed.Each(t, w.write) }

func (w *Writer) write(batch *table.Table) error {
	if w.columns == nil {
		if err := w.start(batch); err != nil {
			return err
		}
	}
	if len(batch.Columns) != len(w.columns) {
		return typed.OtherWidth(batch, len(w.columns))
	}
	if from, ok := batch.Origin.(*origin); ok && from.table == w.target.id {
		w.read = cmp.Or(w.read, new(typed.Digest))
		w.read.Add(from.digest)
	}
	text, err := copyText(batch, w.columns)
	if err != nil {
		return err
	}
	w.rows += len(batch.Rows)
	_, err = w.conn.PgConn().CopyFrom(w.ctx, text, "COPY "+w.stage+" FROM STDIN")
	return locate(batch, err)
}

func (w *Writer) start(batch *table.Table) (err error) {
	if err := w.connect(); err != nil {
		return err
	}
	var names []string
	names, w.notes = naming.Names(batch.Columns)
	if w.replaces {
		err = w.checkWhole(batch)
	} else {
		err = w.createTable(batch, names)
	}
	if err != nil {
		return err
	}
	if w.target, err = findTarget(w.ctx, w.conn, w.quoted); err != nil {
		return err
	}
	return w.createStage(batch)
}

func (w *Writer) createTable(batch *table.Table, names []string) (err error) {
	types := make([]string, len(names))
	for j := range types {
		if types[j], err = newType(w.ctx, w.conn, batch, j); err != nil {
			return err
		}
	}
	return w.exec(fmt.Sprintf("CREATE TABLE %s (%s)", w.quoted, strings.Join(typed.Definitions(names, types), ", ")))
}

// createStage makes the temporary table, with the output's columns in the table's own types.
func (w *Writer) createStage(batch *table.Table) error {
	matched, err := naming.Match(w.options.Table, w.target.columns, batch.Columns, false)
	if err != nil {
		return err
	}
	places, err := moneyPlaces(w.ctx, w.conn)
	if err != nil {
		return err
	}
	var selected []string
	for j, defined := range matched {
		c := newColumn(defined, w.target.kinds[defined.Name], batch.Columns[j], places)
		expression := typed.Quote(c.Name)
		if c.family == "money" {
			expression += "::numeric" // money would be parsed in the server's locale
		}
		w.columns, selected = append(w.columns, c), append(selected, expression)
	}
	return w.exec(fmt.Sprintf("CREATE TABLE %s AS SELECT %s FROM %s WITH NO DATA", w.stage, strings.Join(selected, ", "), w.quoted))
}

// insert copies the staged rows into the table, which is empty.
func (w *Writer) insert() error {
	names := typed.Quote(typed.Writable(w.target.columns)...)
	inserted, err := w.count(fmt.Sprintf("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %[2]s FROM %s", w.quoted, names, stage))
	if err != nil {
		return err
	}
	return typed.CheckCount(w.options.Table, inserted, w.rows)
}

// Commit puts the rows in place. If it fails, the database is as it was.
func (w *Writer) Commit() error {
	defer w.Abort()
	if w.columns == nil {
		return typed.ErrNoBatch
	}
	move := w.insert
	if w.replaces {
		move = w.replace
	}
	if err := move(); err != nil {
		return err
	}
	if err := w.exec("DROP TABLE "+stage, "COMMIT"); err != nil {
		return err
	}
	w.notes = append(w.notes, typed.Written(w.options.Table, w.replaces))
	return nil
}

// Abort discards the rows. After Commit it does nothing.
func (w *Writer) Abort() { _ = disconnect(w.conn) }

// Notes says which table was written, and what had to change to suit the format.
func (w *Writer) Notes() []string { return w.notes }
