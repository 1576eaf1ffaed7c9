package sqlite

import (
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

// WriteOptions name the table to write, and say whether it may replace one.
type WriteOptions struct {
	Table   string
	Replace bool
}

// A Writer gathers rows in a temporary table, and moves them into the database in one
// transaction on Commit. Until then it holds no lock, so the table that it replaces can be read.
type Writer struct {
	db           *database
	newFile      *atomicfile.File // nil if the database was there already
	options      WriteOptions
	insert       *sql.Stmt
	names, types []string
	notes        []string
}

const stage = "temp.impugen_stage"

// Create opens the database, or starts a new one. End with Commit or Abort.
func Create(ctx context.Context, path string, options WriteOptions) (_ *Writer, err error) {
	if options.Table == "" {
		return nil, errors.New("the table needs a name")
	}
	w := &Writer{options: options}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if w.newFile, err = atomicfile.Create(path); err != nil {
			return nil, err
		}
		path = w.newFile.Path()
	}
	if w.db, err = open(ctx, path, "rw"); err == nil {
		_, err = w.checkExisting()
	}
	if err == nil {
		err = w.probe()
	}
	if err != nil {
		w.Abort()
		return nil, err
	}
	return w, nil
}

// probe finds out now whether the database can be written and the name is allowed.
func (w *Writer) probe() error {
	return w.db.exec("BEGIN", "CREATE TABLE IF NOT EXISTS "+w.target()+" (x)", "CREATE TABLE main.impugen_probe (x)", "ROLLBACK")
}

func (w *Writer) target() string { return "main." + typed.Quote(w.options.Table) }

// Write writes a batch, or a whole table.
func (w *Writer) Write(t *table.Table) error { return typed.Each(t, w.write) }

func (w *Writer) write(batch *table.Table) (err error) {
	if w.insert == nil {
		if err := w.start(batch); err != nil {
			return err
		}
	}
	if len(batch.Columns) != len(w.types) {
		return typed.OtherWidth(batch, len(w.types))
	}
	old, _ := batch.Origin.(origin)
	values := make([]any, len(batch.Columns))
	for i, row := range batch.Rows {
		for j, cell := range row {
			if len(old) == len(batch.Rows) && len(old[i]) <= len(row) && j < len(old[i]) && !batch.Filled(i, j) {
				values[j] = old[i][j]
			} else if values[j], err = storedValue(batch.Columns[j], w.types[j], cell); err != nil {
				return typed.At(batch, i, j, err)
			}
		}
		// Watching a context costs a goroutine a row, and Commit sees a cancellation anyway.
		if _, err := w.insert.Exec(values...); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) start(batch *table.Table) (err error) {
	w.names, w.notes = typed.Naming{IgnoreCase: true}.Names(batch.Columns)
	for j := range batch.Columns {
		w.types = append(w.types, newType(batch, j))
	}
	if err := w.db.exec("BEGIN", fmt.Sprintf("CREATE TABLE %s (%s)", stage, typed.Quote(w.names...))); err != nil {
		return err
	}
	w.insert, err = w.db.conn.PrepareContext(w.db.ctx, fmt.Sprintf("INSERT INTO %s VALUES (?%s)", stage, strings.Repeat(", ?", len(w.names)-1)))
	return err
}

// Commit puts the table in place. If it fails, the database is as it was.
func (w *Writer) Commit() error {
	defer w.Abort()
	if w.insert == nil || w.db == nil {
		return typed.ErrNoBatch
	}
	if err := w.db.exec("COMMIT", "BEGIN IMMEDIATE"); err != nil {
		return err
	}
	statements, note, err := w.plan()
	if err != nil {
		return err
	}
	if err := w.db.exec(append(statements, "COMMIT")...); err != nil {
		return err
	}
	w.notes = append(w.notes, note)
	if w.closeDatabase(); w.newFile != nil {
		return w.newFile.Commit()
	}
	return nil
}

func (w *Writer) closeDatabase() {
	if w.insert != nil {
		w.insert.Close()
	}
	if w.db != nil {
		w.db.close()
		w.db = nil
	}
}

// Abort discards the rows. After Commit it does nothing.
func (w *Writer) Abort() {
	if w.closeDatabase(); w.newFile != nil {
		w.newFile.Abort()
	}
}

// Notes says which table was written, and what had to change to suit the format.
func (w *Writer) Notes() []string { return w.notes }
