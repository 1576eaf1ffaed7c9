package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/impugen/impugen/internal/atomicfile"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// WriteOptions name the table to write.
type WriteOptions struct {
	Table string
	// Replace lets the rows replace those of an existing table, whose definition stays as it is.
	Replace bool
	// NewRows says that the rows are generated, and MoreColumns that the output has columns
	// besides the input's. They let Create and Check refuse early what Commit would refuse.
	NewRows, MoreColumns bool
}

// A Writer gathers rows in a temporary table, and moves them into the database in one
// transaction on Commit. Until then it holds no lock, so the table that it replaces can be read.
type Writer struct {
	db          *database
	options     WriteOptions
	newPath     string        // of a file that Commit is to make
	schema      string        // the file's name in statements
	old         *definition   // nil unless the table is there
	before      typed.Digest  // of that table at Create
	read        *typed.Digest // of the rows as they were read, if that was from this table
	insert      *sql.Stmt
	columns     []column
	keepsRowids bool
	rows        int
	notes       []string
}

const stage = "temp.impugen_stage"

var naming = typed.Naming{IgnoreCase: true}

// Create checks that the table can be written. A file that is not there is made by Commit. End with Commit or Abort.
func Create(ctx context.Context, path string, options WriteOptions) (_ *Writer, err error) {
	if options.Table == "" {
		return nil, errors.New("the table needs a name")
	}
	w := &Writer{options: options, schema: "main"}
	if w.db, err = open(ctx, path, "rw"); errors.Is(err, fs.ErrNotExist) {
		w.newPath = path
		w.db, err = standIn(ctx, path)
	}
	if err != nil {
		return nil, err
	}
	if err := w.probe(); err != nil {
		w.Abort()
		return nil, err
	}
	return w, nil
}

// standIn returns an empty database, if a file could be made at the path.
func standIn(ctx context.Context, path string) (*database, error) {
	file, err := atomicfile.Create(path)
	if err != nil {
		return nil, err
	}
	file.Abort()
	return connect(ctx, inMemory, nil)
}

// probe finds out now whether the database can be written and the name is allowed.
func (w *Writer) probe() error {
	if err := w.examine(); err != nil {
		return err
	}
	return w.db.exec("BEGIN IMMEDIATE", "CREATE TABLE IF NOT EXISTS "+w.target()+" (x)", "CREATE TABLE main.impugen_probe (x)", "ROLLBACK")
}

func (w *Writer) target() string { return w.schema + "." + typed.Quote(w.options.Table) }

// Write writes a batch, or a whole table.
func (w *Writer) Write(t *table.Table) error { return typed.Each(t, w.write) }

func (w *Writer) write(batch *table.Table) (err error) {
	if w.insert == nil {
		if err := w.start(batch); err != nil {
			return err
		}
	}
	if len(batch.Columns) != len(w.columns) {
		return typed.OtherWidth(batch, len(w.columns))
	}
	from, _ := batch.Origin.(*origin)
	if from != nil && w.isTarget(from.table) && os.SameFile(from.file, w.db.file) {
		w.read = cmp.Or(w.read, new(typed.Digest))
		w.read.Add(from.digest)
	}
	values := make([]any, len(w.columns), len(w.columns)+1)
	for i := range batch.Rows {
		for j, c := range w.columns {
			if values[j], err = c.take(batch, i, j); err != nil {
				return typed.At(batch, i, j, err)
			}
		}
		row := values
		if w.keepsRowids {
			row = append(row, from.rowid(i))
		}
		// Watching a context costs a goroutine a row, and Commit sees a cancellation anyway.
		if _, err := w.insert.Exec(row...); err != nil {
			return err
		}
	}
	w.rows += len(batch.Rows)
	return nil
}

// rowid is nil for a row that had none, so that SQLite chooses one.
func (o *origin) rowid(row int) any {
	if o == nil || row >= len(o.rowids) {
		return nil
	}
	return o.rowids[row]
}

// start makes the temporary table. Its columns have no types, so they keep values as they are given.
func (w *Writer) start(batch *table.Table) error {
	if err := w.chooseColumns(batch); err != nil {
		return err
	}
	var staged []string
	for j := range w.columns {
		staged = append(staged, fmt.Sprint("c", j))
	}
	if err := w.db.exec("BEGIN", fmt.Sprintf("CREATE TABLE %s (%s)", stage, strings.Join(staged, ", "))); err != nil {
		return err
	}
	if w.keepsRowids {
		staged = append(staged, "rowid")
	}
	var err error
	statement := fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", stage, strings.Join(staged, ", "), strings.Repeat(", ?", len(staged)-1))
	w.insert, err = w.db.conn.PrepareContext(w.db.ctx, statement)
	return err
}

func (w *Writer) chooseColumns(batch *table.Table) error {
	var names []string
	names, w.notes = naming.Names(batch.Columns)
	if w.old == nil {
		for j, name := range names {
			declared := newType(batch, j)
			w.columns = append(w.columns, column{typed.Definition{Name: name, Type: declared}, affinityOf(declared, false)})
		}
		return nil
	}
	if err := w.checkWhole(batch); err != nil {
		return err
	}
	matched, err := naming.Match(w.options.Table, w.old.columns, batch.Columns, false)
	for _, defined := range matched {
		w.columns = append(w.columns, column{defined, affinityOf(defined.Type, w.old.strict)})
	}
	from, _ := batch.Origin.(*origin)
	w.keepsRowids = w.old.rowid != "" && from != nil && w.isTarget(from.table)
	return err
}

// Abort discards the rows. After Commit it does nothing.
func (w *Writer) Abort() {
	if w.insert != nil {
		w.insert.Close()
	}
	if w.db != nil {
		w.db.close()
		w.db = nil
	}
}

// Notes says which table was written, and what had to change to suit the format.
func (w *Writer) Notes() []string { return w.notes }
