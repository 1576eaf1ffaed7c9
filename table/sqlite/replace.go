package sqlite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/impugen/impugen/table/internal/typed"
)

// checkExisting reports whether the table is there, which is an error unless it may be replaced.
func (w *Writer) checkExisting() (bool, error) {
	kinds, err := w.db.list("SELECT type FROM sqlite_schema WHERE name = ? COLLATE NOCASE AND type != 'trigger'", w.options.Table)
	switch {
	case err != nil || len(kinds) == 0:
		return false, err
	case kinds[0] != "table":
		return false, fmt.Errorf("the name %q is taken by a view or an index", w.options.Table)
	case !w.options.Replace:
		return false, typed.Exists(w.options.Table)
	}
	return true, nil
}

// plan returns the statements that move the staged rows into the table, and a note on what they do.
func (w *Writer) plan() (statements []string, note string, err error) {
	exists, err := w.checkExisting()
	if err != nil {
		return nil, "", err
	}
	definitions := typed.Definitions(w.names, w.types)
	if exists {
		old, err := w.db.list("SELECT name || ' ' || upper(type) FROM pragma_table_xinfo(?, 'main') WHERE hidden != 1 ORDER BY cid", w.options.Table)
		if err != nil {
			return nil, "", err
		}
		if typed.Extends(w.names, w.types, old) {
			statements, err = w.refill(definitions[len(old):])
			return statements, typed.Written(w.options.Table, true, true), err
		}
	}
	return []string{
		"DROP TABLE IF EXISTS " + w.target(),
		fmt.Sprintf("CREATE TABLE %s (%s)", w.target(), strings.Join(definitions, ", ")),
		w.copyRows(w.names),
	}, typed.Written(w.options.Table, exists, false), nil
}

// refill keeps the table's definition. Its triggers are set aside meanwhile, since to them the change would look
// like the deletion of every row. Foreign keys are off on this connection for the same reason.
func (w *Writer) refill(added []string) (statements []string, err error) {
	const ofTriggers = " FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = ? COLLATE NOCASE"
	triggers, err := w.db.list("SELECT name"+ofTriggers, w.options.Table)
	if err != nil {
		return nil, err
	}
	restore, err := w.db.list("SELECT sql"+ofTriggers, w.options.Table)
	if err != nil {
		return nil, err
	}
	generated, err := w.db.list("SELECT name FROM pragma_table_xinfo(?, 'main') WHERE hidden > 1", w.options.Table)
	if err != nil {
		return nil, err
	}
	for _, trigger := range triggers {
		statements = append(statements, "DROP TRIGGER main."+typed.Quote(trigger))
	}
	statements = append(statements, "DELETE FROM "+w.target())
	for _, definition := range added {
		statements = append(statements, "ALTER TABLE "+w.target()+" ADD COLUMN "+definition)
	}
	return slices.Concat(statements, []string{w.copyRows(typed.Without(w.names, generated))}, restore), nil
}

// copyRows aborts on a conflict, whatever the table asks for, so that no row is dropped.
func (w *Writer) copyRows(names []string) string {
	return fmt.Sprintf("INSERT OR ABORT INTO %s (%s) SELECT %[2]s FROM %s", w.target(), typed.Quote(names...), stage)
}
