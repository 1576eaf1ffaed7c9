package sqlite

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/impugen/impugen/table/internal/typed"
)

// Commit puts the rows in place. If it fails, the database is as it was.
func (w *Writer) Commit() error {
	defer w.Abort()
	if w.insert == nil || w.db == nil {
		return typed.ErrNoBatch
	}
	if err := w.db.exec("COMMIT"); err != nil {
		return err
	}
	var err error
	switch {
	case w.old != nil:
		err = w.transact(w.replace)
	case w.newPath != "":
		err = w.createFile()
	default:
		err = w.transact(w.createTable)
	}
	if err == nil {
		w.notes = append(w.notes, typed.Written(w.options.Table, w.old != nil))
	}
	return err
}

func (w *Writer) transact(change func() error) error {
	if err := w.db.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	return w.db.exec("COMMIT")
}

// createFile lets SQLite make the file, so that its locks settle a race with another program that does the same.
func (w *Writer) createFile() error {
	address, err := fileURI(w.newPath, "rwc")
	if err != nil {
		return err
	}
	w.schema = "output"
	if _, err := w.db.conn.ExecContext(w.db.ctx, "ATTACH ? AS output", address); err != nil {
		return err
	}
	if err = w.transact(w.createTable); err != nil {
		w.removeIfEmpty()
	}
	return err
}

// removeIfEmpty holds a lock, so that nobody is writing to the file that it removes.
func (w *Writer) removeIfEmpty() {
	w.db.ctx = context.WithoutCancel(w.db.ctx)
	_ = w.db.exec("ROLLBACK") // the failure may have done it
	if err := w.db.exec("PRAGMA output.journal_mode = MEMORY", "BEGIN IMMEDIATE"); err != nil {
		return
	}
	if file, err := os.Stat(w.newPath); err == nil && file.Size() == 0 {
		os.Remove(w.newPath)
	}
}

func (w *Writer) createTable() error {
	taken, err := w.db.list("SELECT name FROM "+w.schema+".sqlite_schema WHERE name = ? COLLATE NOCASE AND type != 'trigger'", w.options.Table)
	if err != nil {
		return err
	}
	if taken != nil {
		return typed.Changed(w.options.Table)
	}
	var names, types []string
	for _, c := range w.columns {
		names, types = append(names, c.Name), append(types, c.Type)
	}
	if err := w.db.exec(fmt.Sprintf("CREATE TABLE %s (%s)", w.target(), strings.Join(typed.Definitions(names, types), ", "))); err != nil {
		return err
	}
	return w.insertStaged()
}

// insertStaged fills the table, which is empty. It aborts on a conflict, whatever the table asks for, so that no row is dropped.
func (w *Writer) insertStaged() error {
	var names, staged []string
	for j, c := range w.columns {
		if !c.Generated {
			names, staged = append(names, c.Name), append(staged, fmt.Sprint("c", j))
		}
	}
	if w.keepsRowids {
		names, staged = append(names, w.old.rowid), append(staged, "rowid")
	}
	err := w.db.exec(fmt.Sprintf("INSERT OR ABORT INTO %s (%s) SELECT %s FROM %s", w.target(), typed.Quote(names...), strings.Join(staged, ", "), stage))
	if err != nil {
		return err
	}
	var held int
	if err := w.db.conn.QueryRowContext(w.db.ctx, "SELECT count(*) FROM "+w.target()).Scan(&held); err != nil {
		return err
	}
	return typed.CheckCount(w.options.Table, held, w.rows)
}
