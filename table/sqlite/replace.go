package sqlite

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// examine describes the table if it is there, which is an error unless it may be replaced.
func (w *Writer) examine() error {
	kinds, err := w.db.list("SELECT type FROM sqlite_schema WHERE name = ? COLLATE NOCASE AND type != 'trigger'", w.options.Table)
	switch {
	case err != nil || len(kinds) == 0:
		return err
	case kinds[0] != "table":
		return fmt.Errorf("the name %q is taken by a view or an index", w.options.Table)
	case !w.options.Replace:
		return typed.Exists(w.options.Table)
	}
	if w.old, err = w.db.definition(w.options.Table); err != nil {
		return err
	}
	if _, err := w.orphans(); err != nil { // a foreign key that cannot be checked
		return err
	}
	if w.options.NewRows {
		if err := w.checkChildless(); err != nil {
			return err
		}
	}
	w.before, err = w.db.digest(w.old)
	return err
}

func (w *Writer) checkChildless() error {
	children, err := w.db.children(w.options.Table)
	if err != nil {
		return err
	}
	for _, child := range children {
		rows, err := w.db.list("SELECT 1 FROM main." + typed.Quote(child) + " LIMIT 1")
		if err != nil {
			return err
		}
		if rows != nil && !w.isTarget(child) {
			return typed.HasChildren(w.options.Table, child)
		}
	}
	return nil
}

func (w *Writer) isTarget(name string) bool { return strings.EqualFold(name, w.options.Table) }

// Check says, from the first batch of the input, whether the output could replace the table's rows.
// It lets a caller fail before any long work.
func (w *Writer) Check(input *table.Table) error {
	if w.old == nil {
		return nil
	}
	matched, err := naming.Match(w.options.Table, w.old.columns, input.Columns, w.options.MoreColumns)
	if err != nil {
		return err
	}
	if w.options.NewRows {
		return typed.CheckBlanks(w.options.Table, matched, input.Columns)
	}
	return w.checkWhole(input)
}

// checkWhole refuses rows that were selected from the table.
func (w *Writer) checkWhole(batch *table.Table) error {
	if from, ok := batch.Origin.(*origin); ok && os.SameFile(from.file, w.db.file) && slices.ContainsFunc(from.reads, w.isTarget) {
		return typed.ReadInPart(w.options.Table)
	}
	return nil
}

// replace swaps the table's rows for the staged ones. Foreign keys are off on this connection, since to
// them that would look like the deletion of every row, so they are checked afterwards.
func (w *Writer) replace() error {
	now, err := w.db.digest(w.old)
	if err != nil {
		return err
	}
	if now != w.before || w.read != nil && now != *w.read {
		return typed.Changed(w.options.Table)
	}
	known, err := w.orphans()
	if err != nil {
		return err
	}
	if err := w.refill(); err != nil {
		if refusal, ok := errors.AsType[*driver.Error](err); ok && refusal.Code()&0xff == codes.SQLITE_CONSTRAINT {
			return typed.Refuse(w.options.Table, "%v", err)
		}
		return err
	}
	if err := w.checkOrphans(known); err != nil {
		return err
	}
	return w.rebuildSearchIndexes()
}

// refill sets the table's triggers aside meanwhile, since to them every row would look new.
func (w *Writer) refill() error {
	var drop, restore []string
	err := w.db.each("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = ? COLLATE NOCASE ORDER BY rowid", func(row []any) {
		drop = append(drop, "DROP TRIGGER main."+typed.Quote(row[0].(string)))
		restore = append(restore, row[1].(string))
	}, w.options.Table)
	if err != nil {
		return err
	}
	if err := w.db.exec(append(drop, "DELETE FROM "+w.target())...); err != nil {
		return err
	}
	if err := w.insertStaged(); err != nil {
		return err
	}
	return w.db.exec(restore...)
}

// An orphan is a row whose foreign key refers to nothing.
type orphan struct{ child, rowid, parent, key any }

// orphans counts them in the table and in its children. Rows without a rowid look alike.
func (w *Writer) orphans() (map[orphan]int, error) {
	children, err := w.db.children(w.options.Table)
	if err != nil {
		return nil, err
	}
	found := map[orphan]int{}
	for _, name := range append(slices.DeleteFunc(children, w.isTarget), w.options.Table) {
		err := w.db.each("SELECT * FROM pragma_foreign_key_check(?, 'main')", func(row []any) { found[orphan{row[0], row[1], row[2], row[3]}]++ }, name)
		if err != nil {
			return nil, typed.Refuse(w.options.Table, "the foreign keys cannot be checked: %v", err)
		}
	}
	return found, nil
}

// checkOrphans refuses those that the database did not have already.
func (w *Writer) checkOrphans(known map[orphan]int) error {
	found, err := w.orphans()
	var problems []string
	for o, count := range found {
		if count > known[o] {
			problems = append(problems, fmt.Sprintf("rows of %q would break its foreign key to %q", o.child, o.parent))
		}
	}
	if problems != nil {
		return typed.BrokenReference(w.options.Table, slices.Min(problems), w.options.NewRows)
	}
	return err
}

// rebuildSearchIndexes does what the triggers that were set aside would have done for them.
func (w *Writer) rebuildSearchIndexes() error {
	indexes, err := w.db.searchIndexes(w.options.Table)
	if err != nil {
		return err
	}
	for _, index := range indexes {
		if err := w.db.exec(fmt.Sprintf("INSERT INTO main.%s (%[1]s) VALUES ('rebuild')", typed.Quote(index))); err != nil {
			return typed.Refuse(w.options.Table, "its full-text index %q cannot be rebuilt: %v", index, err)
		}
	}
	return nil
}
