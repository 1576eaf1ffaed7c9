package postgres

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// examine describes the table that is to be replaced, unless that would not be safe.
func (w *Writer) examine() (*target, error) {
	reasons, err := list(w.ctx, w.conn, obstacles, w.quoted)
	if err != nil {
		return nil, err
	}
	if len(reasons) > 0 {
		return nil, typed.Refuse(w.options.Table, "%s", reasons[0])
	}
	t, err := findTarget(w.ctx, w.conn, w.quoted)
	if err != nil {
		return nil, err
	}
	needed := []string{"SELECT", "TRUNCATE", "INSERT"}
	if len(t.children) > 0 {
		needed = []string{"SELECT", "UPDATE"}
	}
	lacking, err := list(w.ctx, w.conn, "SELECT p FROM unnest($2::text[]) AS p WHERE NOT has_table_privilege($1::text, p)", w.quoted, needed)
	switch {
	case err != nil:
		return nil, err
	case len(lacking) > 0:
		return nil, typed.Refuse(w.options.Table, "this role lacks the privilege %s on it", lacking[0])
	case len(t.children) > 0 && w.options.NewRows:
		return nil, typed.HasChildren(w.options.Table, t.children[0])
	}
	return t, nil
}

// Check says, from the first batch of the input, whether the output could replace the table's rows.
// It lets a caller fail before any long work.
func (w *Writer) Check(input *table.Table) error {
	if !w.replaces {
		return nil
	}
	matched, err := naming.Match(w.options.Table, w.target.columns, input.Columns, w.options.MoreColumns)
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
	from, ok := batch.Origin.(*origin)
	isPart := func(id string) bool { return slices.Contains(w.target.parts, id) }
	if ok && from.table != w.target.id && slices.ContainsFunc(from.reads, isPart) {
		return typed.ReadInPart(w.options.Table)
	}
	return nil
}

// replace swaps the table's rows for the staged ones. Its triggers are off meanwhile, since to them every row would look new.
func (w *Writer) replace() (err error) {
	if err := w.exec("LOCK TABLE "+w.quoted+" IN EXCLUSIVE MODE", "SET CONSTRAINTS ALL IMMEDIATE"); err != nil {
		return err
	}
	if w.target, err = w.examine(); err != nil {
		return err
	}
	now, err := digestOf(w.ctx, w.conn, w.quoted)
	if err != nil {
		return err
	}
	if now != w.before || w.read != nil && now != *w.read {
		return typed.Changed(w.options.Table)
	}
	disable, err := w.alterTriggers("DISABLE")
	if err != nil {
		return err
	}
	enable, err := w.alterTriggers("ENABLE")
	if err != nil {
		return err
	}
	if err := w.exec(disable...); err != nil {
		return err
	}
	if err := w.refill(); err != nil {
		return w.explainViolation(err)
	}
	if err := w.exec(enable...); err != nil {
		return err
	}
	if w.read != nil {
		return nil // the rows keep their numbers
	}
	return w.advanceSequences()
}

// alterTriggers returns a statement for each trigger that now fires, on the table or on a partition.
func (w *Writer) alterTriggers(action string) ([]string, error) {
	return list(w.ctx, w.conn, "SELECT format('ALTER TABLE ONLY %s "+action+" TRIGGER %I', tgrelid::regclass, tgname) FROM pg_trigger "+
		"WHERE tgenabled = 'O' AND "+userTrigger+" AND tgrelid IN "+tree, w.quoted)
}

// refill keeps the order of the rows, unless other tables refer to them and so they cannot be removed.
func (w *Writer) refill() error {
	if len(w.target.children) > 0 {
		return w.update()
	}
	if err := w.exec("TRUNCATE " + w.quoted); err != nil {
		return err
	}
	return w.insert()
}

// update writes each staged row over the row that has its key. No value that is referred to
// may change, so no foreign key's action runs.
func (w *Writer) update() error {
	key, err := attributes(w.ctx, w.conn, w.quoted, `attnum IN (SELECT unnest(columns) FROM (
		SELECT CASE contype WHEN 'p' THEN conkey ELSE confkey END AS columns FROM pg_constraint
		WHERE contype = 'p' AND conrelid = attrelid OR confrelid = attrelid ORDER BY contype DESC, conname LIMIT 1) AS first)`)
	if err != nil {
		return err
	}
	fixed, err := attributes(w.ctx, w.conn, w.quoted, `(attidentity = 'a' OR attname IN (SELECT referred.attname FROM pg_constraint
		JOIN pg_attribute referred ON referred.attrelid = confrelid AND referred.attnum = ANY (confkey) WHERE confrelid IN `+tree+"))")
	if err != nil {
		return err
	}
	if key == nil {
		return typed.Refuse(w.options.Table, "table %q refers to a partition of it, and it has no primary key", w.target.children[0])
	}
	var same, set []string
	for _, c := range w.columns {
		name := typed.Quote(c.Name)
		switch {
		case slices.Contains(key, c.Name):
			same = append(same, fmt.Sprintf("held.%s = staged.%[1]s", name))
		case slices.Contains(fixed, c.Name):
			same = append(same, fmt.Sprintf("held.%s IS NOT DISTINCT FROM staged.%[1]s", name))
		case !c.Generated:
			set = append(set, fmt.Sprintf("%s = staged.%[1]s", name))
		}
	}
	statement := fmt.Sprintf("UPDATE %s held SET %s FROM %s staged WHERE %s", w.quoted, strings.Join(set, ", "), stage, strings.Join(same, " AND "))
	if set == nil {
		statement = fmt.Sprintf("SELECT FROM %s held WHERE EXISTS (SELECT FROM %s staged WHERE %s)", w.quoted, stage, strings.Join(same, " AND "))
	}
	matched, err := w.count(statement)
	if err == nil && (matched != w.rows || matched != w.before.Rows) {
		return typed.Refuse(w.options.Table, "table %q refers to it, so the output must have the same keys, and %d of its %d rows are among the output's %d",
			w.target.children[0], matched, w.before.Rows, w.rows)
	}
	return err
}

// advanceSequences moves each sequence that numbers a column past that column's values. None
// goes back, since other tables may share it. A rollback does not undo this, so it comes last.
func (w *Writer) advanceSequences() error {
	statements, err := list(w.ctx, w.conn, `
		SELECT format('SELECT setval(%1$L, last) FROM %1$s, (SELECT %2$s(%3$I)::bigint AS last FROM %4$s) AS used
				WHERE last %5$s last_value OR last = last_value AND NOT is_called', seqrelid::regclass,
			CASE WHEN seqincrement > 0 THEN 'max' ELSE 'min' END, attname, attrelid::regclass, CASE WHEN seqincrement > 0 THEN '>' ELSE '<' END)
		FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid JOIN pg_sequence ON seqrelid IN (
			SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND refobjid = attrelid AND refobjsubid = attnum AND deptype IN ('a', 'i')
			UNION SELECT refobjid FROM pg_depend JOIN pg_attrdef ON classid = 'pg_attrdef'::regclass AND objid = pg_attrdef.oid
			WHERE adrelid = attrelid AND adnum = attnum AND pg_get_expr(adbin, adrelid) LIKE 'nextval(%')
		WHERE attrelid = $1::text::regclass AND typcategory = 'N' AND NOT attisdropped`, w.quoted)
	if err != nil {
		return err
	}
	return w.exec(statements...)
}

// explainViolation says what to do about rows that break a constraint.
func (w *Writer) explainViolation(err error) error {
	const integrityViolation, foreignKeyViolation = "23", "23503"
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok || !strings.HasPrefix(refusal.Code, integrityViolation):
		return err
	case refusal.Code == foreignKeyViolation:
		return typed.BrokenReference(w.options.Table, refusal.Message, w.options.NewRows)
	}
	return typed.Refuse(w.options.Table, "%s", refusal.Message)
}
