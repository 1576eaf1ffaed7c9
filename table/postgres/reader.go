package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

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

// A Reader streams the rows of a table or a query, in a read-only transaction that ends with them.
type Reader struct {
	conn        *pgx.Conn
	borrowed    bool // the connection is a Snapshot's
	result      *pgconn.ResultReader
	source      source
	columns     []table.Column
	families    []string // "" for a column that keeps the server's text
	moneyPlaces int
	notes       []string
	offset      int
	err         error
}

// A source is where rows were read from, by the ids of tables.
type source struct {
	table string   // "" for a query
	reads []string // every table behind the query or the view
}

// origin is the Origin of a batch.
type origin struct {
	source
	digest typed.Digest
	// verbatim has, by row and column, the values that their cells do not give back:
	// gaps that are not nulls, such as NaN, and intervals.
	verbatim map[[2]int]string
}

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
		found, err := exists(ctx, r.conn, quoted)
		if err != nil {
			return "", err
		}
		if found {
			r.source.table, err = findID(ctx, r.conn, quoted)
			return "TABLE " + quoted, err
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

func (r *Reader) describe(ctx context.Context, query string) (err error) {
	if r.columns, err = describe(ctx, r.conn, query); err != nil {
		return err
	}
	if len(r.columns) == 0 {
		return fault.WithHint(errors.New("the query gives no columns"), "%v takes one SELECT statement", fault.Query)
	}
	for _, column := range r.columns {
		r.families = append(r.families, familyOf(column))
	}
	if err := r.settleIntervals(ctx, query); err != nil {
		return err
	}
	if r.moneyPlaces, err = moneyPlaces(ctx, r.conn); err != nil {
		return err
	}
	// Preparing the query has locked every table that it reads.
	r.source.reads, err = list(ctx, r.conn, "SELECT "+relationID("relation")+" FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'relation'")
	return err
}

// Read returns the next batch, or io.EOF.
func (r *Reader) Read() (*table.Table, error) {
	if r.err != nil {
		return nil, r.err
	}
	from := &origin{source: r.source, verbatim: map[[2]int]string{}}
	batch := &table.Table{Columns: slices.Clone(r.columns), Offset: r.offset, Origin: from}
	if r.err = r.fill(batch, from); r.err != nil && !r.borrowed {
		_ = r.Close() // training may follow, and should hold no lock
	}
	if r.err != nil && (r.err != io.EOF || len(batch.Rows) == 0 && r.offset > 0) {
		return nil, r.err
	}
	r.offset += len(batch.Rows)
	return batch, nil
}

func (r *Reader) fill(batch *table.Table, from *origin) error {
	for bytes := 0; !limit.BatchFull(len(batch.Rows), len(r.columns), bytes); {
		if !r.result.NextRow() {
			_, err := r.result.Close()
			if _, ok := errors.AsType[*pgproto3.ExceededMaxBodyLenErr](err); ok {
				return limit.ErrRow
			}
			return cmp.Or(err, io.EOF)
		}
		from.digest.Add(typed.DigestOf(r.result.Values()))
		row := make([]string, len(r.columns))
		for j, value := range r.result.Values() {
			if value == nil {
				continue
			}
			row[j] = spell(string(value), r.families[j], r.moneyPlaces)
			if row[j] == "" || r.families[j] == "interval" {
				from.verbatim[[2]int{len(batch.Rows), j}] = string(value)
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

// settleIntervals leaves a column of intervals as text if any has months, which are no number of seconds.
func (r *Reader) settleIntervals(ctx context.Context, query string) error {
	var aliases []string
	for j, family := range r.families {
		aliases = append(aliases, fmt.Sprint("c", j))
		if family != "interval" {
			continue
		}
		var hasMonths bool
		probe := fmt.Sprintf("SELECT EXISTS (SELECT FROM (%s\n) AS q(%s) WHERE date_trunc('month', c%d) <> '0')",
			strings.TrimRight(query, "; \t\r\n"), strings.Join(aliases, ", "), j)
		if err := r.conn.QueryRow(ctx, probe).Scan(&hasMonths); err != nil {
			return err
		}
		if hasMonths {
			r.families[j], r.columns[j].Type = "", table.Text
		} else {
			r.notes = append(r.notes, fmt.Sprintf("the intervals of column %q are read as seconds", r.columns[j].Name))
		}
	}
	return nil
}

// Notes says each guess that was made.
func (r *Reader) Notes() []string { return r.notes }

// Close ends the transaction, and frees the table for a Writer that replaces it.
func (r *Reader) Close() error { return disconnect(r.conn) }
