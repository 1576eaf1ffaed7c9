package sqlite

import (
	"context"
	"database/sql"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/limit"
	"github.com/impugen/impugen/table/internal/typed"
)

// ReadOptions name a table or give a query. Neither is needed if the database has one table.
type ReadOptions struct {
	Table, Query string
	// Literal gives each cell as text, without finding its column's type from the other rows, as a differentially private fit needs.
	Literal bool
}

// A Reader yields the rows of a table or a query. It cannot change the database.
type Reader struct {
	db        *database
	rows      *sql.Rows
	source    source
	hasRowids bool
	literal   bool
	columns   []table.Column
	notes     []string
	offset    int
	started   bool
}

// A source is where rows were read from.
type source struct {
	file  fs.FileInfo
	table string   // "" for a query or a view
	reads []string // the tables behind those
}

// origin is the Origin of a batch.
type origin struct {
	source
	values [][]any // each cell's own, of whatever storage class
	rowids []any   // nil if the rows have none
	digest typed.Digest
}

// Guessed marks the Origin for [table.Table.Guessed].
func (*origin) Guessed() {}

// Open starts reading.
func Open(ctx context.Context, path string, options ReadOptions) (*Reader, error) {
	if options.Table != "" && options.Query != "" {
		return nil, typed.ErrTableAndQuery
	}
	db, err := open(ctx, path, "ro")
	if err != nil {
		return nil, err
	}
	r := &Reader{db: db, source: source{file: db.file}, literal: options.Literal}
	if err := r.start(options); err != nil {
		db.close()
		return nil, err
	}
	return r, nil
}

func (r *Reader) start(options ReadOptions) error {
	if err := r.db.exec("PRAGMA query_only = 1"); err != nil {
		return err
	}
	if options.Query == "" {
		return r.startTable(options.Table)
	}
	query := strings.TrimRight(options.Query, "; \t\r\n")
	if err := r.describe(query); err != nil {
		return fault.WithHint(err, "%v takes one SELECT statement", fault.Query)
	}
	return r.startQuery(stored(query, len(r.columns)))
}

func (r *Reader) startQuery(query string) (err error) {
	if r.source.table == "" {
		if r.source.reads, err = r.db.tablesBehind(query); err != nil {
			return err
		}
	}
	if err := r.findTypes(query); err != nil {
		return err
	}
	r.rows, err = r.db.conn.QueryContext(r.db.ctx, query)
	return err
}

// findTypes reads every row, since the last may be the first with a fraction or a word.
func (r *Reader) findTypes(query string) error {
	if r.literal {
		return nil
	}
	surveys := make([]survey, len(r.columns))
	for j, column := range r.columns {
		surveys[j].declared = strings.TrimPrefix(column.Native, nativePrefix)
	}
	err := r.db.each(query, func(row []any) {
		for j := range surveys {
			surveys[j].see(row[j])
		}
	})
	for j := range surveys {
		r.columns[j].Type = surveys[j].tableType()
	}
	return err
}

func (r *Reader) startTable(name string) error {
	tables, err := r.db.tables()
	if err != nil {
		return err
	}
	if name == "" || !slices.ContainsFunc(tables, func(t string) bool { return strings.EqualFold(t, name) }) {
		var note string
		if name, note, err = typed.ChooseTable(name, tables); err != nil {
			return err
		}
		r.notes = append(r.notes, note)
	}
	if err := r.describe("SELECT * FROM main." + typed.Quote(name)); err != nil {
		return err
	}
	defined, err := r.db.definition(name)
	if err != nil {
		return err
	}
	if !defined.isView {
		r.source.table, r.hasRowids = name, defined.rowid != ""
	}
	keys, err := r.db.foreignKeys(name)
	if err != nil {
		return err
	}
	for j, column := range r.columns {
		r.columns[j].ForeignKey = slices.Contains(keys, column.Name)
	}
	return r.startQuery(defined.selectAll())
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
	from, err := r.scan()
	if err != nil {
		return nil, err
	}
	values := from.values
	if r.started && len(values) == 0 {
		return nil, io.EOF
	}
	batch := &table.Table{Columns: slices.Clone(r.columns), Offset: r.offset, Origin: from}
	if r.literal {
		batch.Origin = nil
	}
	for _, cells := range values {
		row := make([]string, len(cells))
		for j, value := range cells {
			row[j] = spell(value, r.columns[j].Type)
		}
		if _, err := typed.Add(batch, row); err != nil {
			return nil, err
		}
	}
	r.started, r.offset = true, r.offset+len(values)
	return batch, nil
}

func (r *Reader) scan() (*origin, error) {
	from, width := &origin{source: r.source}, len(r.columns)
	selected := width
	if r.hasRowids {
		selected++
	}
	for bytes := 0; !limit.BatchFull(len(from.values), width, bytes) && r.rows.Next(); {
		row, err := scanRow(r.rows, selected)
		if err != nil {
			return nil, err
		}
		from.digest.Add(typed.DigestOf(row))
		from.values = append(from.values, row[:width])
		from.rowids = append(from.rowids, row[width:]...)
		bytes += size(row)
	}
	return from, r.rows.Err()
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
