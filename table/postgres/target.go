package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// A target is the output table as the catalog describes it.
type target struct {
	columns []typed.Definition
	kinds   map[string]table.Type // by column
	id      string
	parts   []string // the ids of the table and its partitions
	// children are the other tables whose foreign keys refer to it.
	children []string
}

// tree lists the table that $1 names, and its partitions.
const tree = "(SELECT $1::text::regclass::oid UNION SELECT relid FROM pg_partition_tree($1::text::regclass))"

// relationID spells an oid so that it stands for one table of one database on one server.
func relationID(oid string) string {
	return "concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), current_database(), " + oid + ")"
}

func findID(ctx context.Context, conn *pgx.Conn, quoted string) (id string, err error) {
	err = conn.QueryRow(ctx, "SELECT "+relationID("$1::text::regclass::oid"), quoted).Scan(&id)
	return id, err
}

func findTarget(ctx context.Context, conn *pgx.Conn, quoted string) (t *target, err error) {
	t = new(target)
	if err := t.findColumns(ctx, conn, quoted); err != nil {
		return nil, err
	}
	if t.id, err = findID(ctx, conn, quoted); err != nil {
		return nil, err
	}
	if t.parts, err = list(ctx, conn, "SELECT "+relationID("oid")+" FROM pg_class WHERE oid IN "+tree, quoted); err != nil {
		return nil, err
	}
	t.children, err = list(ctx, conn, "SELECT conrelid::regclass::text FROM pg_constraint WHERE confrelid IN "+tree+" AND conrelid NOT IN "+tree+" ORDER BY 1", quoted)
	return t, err
}

func (t *target) findColumns(ctx context.Context, conn *pgx.Conn, quoted string) error {
	columns, err := describe(ctx, conn, "TABLE "+quoted)
	if err != nil {
		return err
	}
	notNull, err := attributes(ctx, conn, quoted, "(attnotnull OR typnotnull)")
	if err != nil {
		return err
	}
	generated, err := attributes(ctx, conn, quoted, "attgenerated != ''")
	t.kinds = map[string]table.Type{}
	for _, c := range columns {
		t.kinds[c.Name] = c.Type
		t.columns = append(t.columns, typed.Definition{
			Name: c.Name, Type: c.Native[len(nativePrefix):],
			NotNull: slices.Contains(notNull, c.Name), Generated: slices.Contains(generated, c.Name),
		})
	}
	return err
}

// attributes names those of a table's columns that meet a condition.
func attributes(ctx context.Context, conn *pgx.Conn, quoted, condition string) ([]string, error) {
	return list(ctx, conn, `SELECT attname::text FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
		WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped AND `+condition+" ORDER BY attnum", quoted)
}

// userTrigger leaves out the triggers that enforce constraints.
const userTrigger = "(NOT tgisinternal OR tgconstraint = 0)"

// obstacles lists the reasons why a table's rows cannot be replaced safely.
const obstacles = `SELECT reason FROM pg_class, LATERAL (VALUES
	(relkind NOT IN ('r', 'p'), 'it is a view or a foreign table'),
	(row_security_active(oid), 'its row security may hide rows from this role'),
	(relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = pg_class.oid), 'other tables inherit from it'),
	(EXISTS (SELECT FROM pg_rewrite WHERE ev_class = pg_class.oid AND ev_enabled != 'D'), 'it has a rule, which could divert or drop rows'),
	(EXISTS (SELECT FROM pg_trigger WHERE tgrelid = pg_class.oid AND tgenabled = 'A' AND ` + userTrigger + `), 'it has a trigger that must always fire'),
	(EXISTS (SELECT FROM pg_trigger WHERE tgrelid = pg_class.oid AND tgenabled = 'O' AND ` + userTrigger + `) AND NOT pg_has_role(relowner, 'USAGE'),
		'only its owner can keep its triggers from firing'),
	(current_setting('session_replication_role') = 'replica', 'session_replication_role turns off the checks of its foreign keys')
	) AS reasons(holds, reason) WHERE holds AND oid IN ` + tree

// digestOf reads a whole table.
func digestOf(ctx context.Context, conn *pgx.Conn, quoted string) (digest typed.Digest, err error) {
	result := conn.PgConn().ExecParams(ctx, "TABLE "+quoted, nil, nil, nil, nil)
	for result.NextRow() {
		digest.Add(typed.DigestOf(result.Values()))
	}
	_, err = result.Close()
	return digest, err
}
