package postgres

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/limit"
	"github.com/impugen/impugen/table/internal/typed"
)

// ReadOptions name a table, as name or schema.name, or give a query.
// Neither is needed if the database has one table.
type ReadOptions struct{ Table, Query string }

// A Reader streams the rows of a table or a query, in a read-only transaction.
type Reader struct {
	conn    *pgx.Conn
	result  *pgconn.ResultReader
	columns []table.Column
	notes   []string
	offset  int
	err     error
}

// origin is the Origin of a batch: by row and column, the gaps that are not nulls, such as NaN.
type origin map[[2]int]string

// Open connects to a postgres:// URL and starts reading.
func Open(ctx context.Context, url string, options ReadOptions) (*Reader, error) {
	if options.Table != "" && options.Query != "" {
		return nil, typed.ErrTableAndQuery
	}
	conn, err := connect(ctx, url, "READ ONLY")
	if err != nil {
		return nil, err
	}
	r := &Reader{conn: conn}
	if err := r.start(ctx, options); err != nil {
		_ = disconnect(conn)
		return nil, err
	}
	return r, nil
}

func (r *Reader) start(ctx context.Context, options ReadOptions) (err error) {
	query := options.Query
	if query == "" {
		if query, err = r.tableQuery(ctx, options.Table); err != nil {
			return err
		}
	}
	if err := r.describe(ctx, query); err != nil {
		return err
	}
	r.result = r.conn.PgConn().ExecParams(ctx, query, nil, nil, nil, nil)
	return nil
}

func (r *Reader) tableQuery(ctx context.Context, name string) (string, error) {
	if name != "" {
		quoted, err := identifier(ctx, r.conn, name)
		if err != nil {
			return "", err
		}
		if found, err := exists(ctx, r.conn, quoted); err != nil || found {
			return "SELECT * FROM " + quoted, err
		}
	}
	tables, err := list(ctx, r.conn, `SELECT CASE WHEN table_schema = current_schema() THEN '' ELSE table_schema || '.' END || table_name
		FROM information_schema.tables WHERE table_schema NOT IN ('pg_catalog', 'information_schema') ORDER BY 1`)
	if err != nil {
		return "", err
	}
	name, note, err := typed.ChooseTable(name, tables)
	if err != nil {
		return "", err
	}
	r.notes = append(r.notes, note)
	return r.tableQuery(ctx, name)
}

func (r *Reader) describe(ctx context.Context, query string) error {
	statement, err := r.conn.PgConn().Prepare(ctx, "", query, nil)
	if err != nil {
		return err
	}
	if len(statement.Fields) == 0 {
		return fault.WithHint(errors.New("the query gives no columns"), "--query takes one SELECT statement")
	}
	var oids []uint32
	var modifiers []int32
	for _, field := range statement.Fields {
		oids, modifiers = append(oids, field.DataTypeOID), append(modifiers, field.TypeModifier)
	}
	types, err := list(ctx, r.conn, `SELECT typcategory::text || format_type(id, modifier)
		FROM unnest($1::oid[], $2::int[]) WITH ORDINALITY AS f(id, modifier, n) JOIN pg_type ON pg_type.oid = id ORDER BY n`, oids, modifiers)
	for j, t := range types {
		category, name := t[:1], t[1:]
		r.columns = append(r.columns, table.Column{Name: statement.Fields[j].Name, Type: tableType(name, category), Native: nativePrefix + name})
	}
	return err
}

// Read returns the next batch, or io.EOF.
func (r *Reader) Read() (*table.Table, error) {
	if r.err != nil {
		return nil, r.err
	}
	batch := &table.Table{Columns: slices.Clone(r.columns), Offset: r.offset, Origin: origin{}}
	r.err = r.fill(batch)
	if r.err != nil && (r.err != io.EOF || len(batch.Rows) == 0 && r.offset > 0) {
		return nil, r.err
	}
	r.offset += len(batch.Rows)
	return batch, nil
}

func (r *Reader) fill(batch *table.Table) error {
	for bytes := 0; !limit.BatchFull(len(batch.Rows), len(r.columns), bytes); {
		if !r.result.NextRow() {
			_, err := r.result.Close()
			if _, ok := errors.AsType[*pgproto3.ExceededMaxBodyLenErr](err); ok {
				return limit.ErrRow
			}
			return cmp.Or(err, io.EOF)
		}
		row := make([]string, len(r.columns))
		for j, value := range r.result.Values() {
			if value == nil {
				continue
			}
			if row[j] = spell(string(value), r.columns[j].Type); row[j] == "" {
				batch.Origin.(origin)[[2]int{len(batch.Rows), j}] = string(value)
			}
		}
		size, err := typed.Add(batch, row)
		if err != nil {
			return err
		}
		bytes += size
	}
	return nil
}

// Notes says each guess that was made.
func (r *Reader) Notes() []string { return r.notes }

// Close ends the transaction, and frees the table for a Writer that replaces it.
func (r *Reader) Close() error { return disconnect(r.conn) }
