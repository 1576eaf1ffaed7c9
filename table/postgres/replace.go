package postgres

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table/internal/typed"
)

// checkExisting reports whether the table is there, which is an error unless it may be replaced.
func (w *Writer) checkExisting() (bool, error) {
	found, err := exists(w.ctx, w.conn, w.target)
	if err != nil || !found {
		return false, err
	}
	if !w.options.Replace {
		return false, typed.Exists(w.options.Table)
	}
	// TRUNCATE would also remove the rows that a reader cannot see, or that belong to other tables.
	var blocked bool
	err = w.conn.QueryRow(w.ctx, `SELECT relkind NOT IN ('r', 'p') OR row_security_active(oid) OR relkind = 'r' AND relhassubclass
		OR EXISTS (SELECT FROM pg_constraint WHERE confrelid = pg_class.oid AND conrelid != confrelid)
		FROM pg_class WHERE oid = to_regclass($1)`, w.target).Scan(&blocked)
	if err == nil && blocked {
		err = fmt.Errorf("%q cannot be replaced safely: it is a view, has row security, or other tables refer to it", w.options.Table)
		err = fault.WithHint(err, otherTableHint)
	}
	return true, err
}

const otherTableHint = "write another table with --out-table"

// plan returns the statements that move the staged rows into the table, and a note on what they do.
func (w *Writer) plan() (statements []string, note string, err error) {
	found, err := w.checkExisting()
	if err != nil {
		return nil, "", err
	}
	definitions := typed.Definitions(w.names, w.types)
	if found {
		// A query shows a domain as the type beneath it.
		old, err := w.attributes(`attname || ' ' || CASE WHEN typtype = 'd' THEN format_type(typbasetype, typtypmod) ELSE format_type(atttypid, atttypmod) END`, "true")
		if err != nil {
			return nil, "", err
		}
		if typed.Extends(w.names, w.types, old) {
			statements, err = w.refill(definitions[len(old):])
			return statements, typed.Written(w.options.Table, true, true), err
		}
		statements = []string{"DROP TABLE " + w.target}
	}
	create := fmt.Sprintf("CREATE TABLE %s (%s)", w.target, strings.Join(definitions, ", "))
	return append(statements, create, w.copyRows(w.names)), typed.Written(w.options.Table, found, false), nil
}

// attributes lists an expression for each of the table's columns that meets a condition.
func (w *Writer) attributes(expression, condition string) ([]string, error) {
	return list(w.ctx, w.conn, "SELECT ("+expression+`)::text FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
		WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped AND `+condition+" ORDER BY attnum", w.target)
}

// refill keeps the table's definition. Its triggers are off meanwhile, since to them every row would look new.
func (w *Writer) refill(added []string) (statements []string, err error) {
	generated, err := w.attributes("attname", "attgenerated != ''")
	if err != nil {
		return nil, err
	}
	triggers, err := list(w.ctx, w.conn, "SELECT tgname::text FROM pg_trigger WHERE tgrelid = to_regclass($1) AND NOT tgisinternal AND tgenabled = 'O'", w.target)
	if err != nil {
		return nil, err
	}
	var restore []string
	for _, trigger := range triggers {
		statements = append(statements, "ALTER TABLE "+w.target+" DISABLE TRIGGER "+typed.Quote(trigger))
		restore = append(restore, "ALTER TABLE "+w.target+" ENABLE TRIGGER "+typed.Quote(trigger))
	}
	statements = append(statements, "SET CONSTRAINTS ALL IMMEDIATE", "TRUNCATE "+w.target)
	for _, definition := range added {
		statements = append(statements, "ALTER TABLE "+w.target+" ADD COLUMN "+definition)
	}
	return append(append(statements, w.copyRows(typed.Without(w.names, generated))), restore...), nil
}

func (w *Writer) copyRows(names []string) string {
	return fmt.Sprintf("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %[2]s FROM %s", w.target, typed.Quote(names...), stage)
}

func explainDependents(err error) error {
	const dependentObjects = "2BP01"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == dependentObjects {
		return fault.WithHint(err, otherTableHint)
	}
	return err
}
