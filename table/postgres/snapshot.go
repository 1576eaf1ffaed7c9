package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/impugen/impugen/internal/link/check"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

const system = "postgres"

// A Snapshot is a whole database as it was at one moment, in a read-only transaction. A table's partitions are a part of
// it. So is a table that inherits from it, if that has a CHECK of its own and no more columns.
type Snapshot struct {
	ctx     context.Context
	conn    *pgx.Conn
	catalog table.Catalog
	queries map[string]string // by table
}

// OpenSnapshot reads the definitions of every schema. Close it as soon as the rows have been read.
func OpenSnapshot(ctx context.Context, url string) (*Snapshot, error) {
	conn, err := connect(ctx, url, "ISOLATION LEVEL REPEATABLE READ READ ONLY")
	if err != nil {
		return nil, err
	}
	s := &Snapshot{ctx, conn, table.Catalog{System: system}, map[string]string{}}
	if err := s.readCatalog(); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// Catalog has the definitions. A table outside the current schema is named schema.name.
func (s *Snapshot) Catalog() table.Catalog { return s.catalog }

// Open starts reading a table.
func (s *Snapshot) Open(name string) (table.Reader, error) {
	if s.queries[name] == "" {
		return nil, fmt.Errorf("there is no table %q", name)
	}
	r := &Reader{conn: s.conn, borrowed: true}
	return r, r.start(s.ctx, ReadOptions{Query: s.queries[name]})
}

// Close ends the transaction. It can be called twice.
func (s *Snapshot) Close() error { return disconnect(s.conn) }

// A relation is a table, or a part of one.
type relation struct {
	ID           uint32
	Name, Quoted string
	// Whole is the table that it is a part of, or 0.
	Whole       uint32
	Partitioned bool
	// Check is what the rows of a part that inherits must meet, and Bounds what those of a partition must.
	Check, Bounds string
}

func readRelations(ctx context.Context, conn *pgx.Conn) ([]relation, error) {
	rows, _ := conn.Query(ctx, expand(`SELECT c.oid, CASE WHEN nspname = current_schema() THEN '' ELSE nspname || '.' END || relname, format('%I.%I', nspname, relname),
			coalesce((SELECT inhparent FROM pg_inherits WHERE inhrelid = c.oid AND inhseqno = 1 AND (relispartition OR own.checks IS NOT NULL AND NOT EXISTS (
				SELECT FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attinhcount = 0))), 0::oid),
			relkind = 'p', coalesce(own.checks, ''), coalesce(pg_get_partition_constraintdef(c.oid), '')
		FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace,
			LATERAL (SELECT string_agg(pg_get_expr(conbin, conrelid), ' AND ' ORDER BY oid) AS checks FROM pg_constraint WHERE conrelid = c.oid AND contype = 'c' AND conislocal) AS own
		WHERE OWN(c.oid, relnamespace) AND relkind IN ('r', 'p') ORDER BY nspname, relname`))
	return pgx.CollectRows(rows, pgx.RowToStructByPos[relation])
}

// withParts lists a table's parts, the innermost first, and then the table.
func withParts(all []relation, whole relation) (tree []relation) {
	for _, r := range all {
		if r.Whole == whole.ID {
			tree = append(tree, withParts(all, r)...)
		}
	}
	return append(tree, whole)
}

func (s *Snapshot) readCatalog() error {
	// With one schema on the path, the statements name all that is outside it in full.
	path, err := list(s.ctx, s.conn, "SELECT 'SET LOCAL search_path = ' || quote_ident(coalesce(current_schema(), 'public'))")
	if err != nil {
		return err
	}
	if _, err := s.conn.Exec(s.ctx, path[0]); err != nil {
		return err
	}
	c := &s.catalog
	c.Before = path
	for into, queries := range map[*[]string][]string{&c.Before: beforeRows, &c.After: afterRows} {
		for _, query := range queries {
			statements, err := list(s.ctx, s.conn, expand(query))
			if err != nil {
				return err
			}
			*into = append(*into, statements...)
		}
	}
	all, err := readRelations(s.ctx, s.conn)
	names := map[uint32]string{}
	wholes := slices.DeleteFunc(slices.Clone(all), func(r relation) bool { return r.Whole != 0 })
	for _, whole := range wholes {
		for _, part := range withParts(all, whole) {
			names[part.ID] = whole.Name
		}
	}
	for _, whole := range wholes {
		d, tree := table.Definition{Name: whole.Name}, withParts(all, whole)
		if err := errors.Join(s.readColumns(&d, whole), s.readConstraints(&d, tree, names), s.readIndexes(&d, tree)); err != nil {
			return err
		}
		c.Tables, s.queries[d.Name] = append(c.Tables, d), queryOf(d, tree)
	}
	return err
}

func queryOf(d table.Definition, tree []relation) string {
	var names, parts []string
	for _, c := range d.Columns {
		names = append(names, c.Name)
	}
	whole := tree[len(tree)-1]
	if whole.Partitioned {
		return "TABLE " + whole.Quoted
	}
	for _, r := range tree {
		parts = append(parts, fmt.Sprintf("SELECT %s FROM ONLY %s", typed.Quote(names...), r.Quoted))
	}
	return strings.Join(parts, " UNION ALL ")
}

// neutral has, by a type's name or else its category, a value that says nothing.
var neutral = map[string]string{
	"bytea": "AA==", "json": "{}", "jsonb": "{}", "tsvector": " ", "xml": "<a/>", "hstore": " ", "macaddr": "02:00:00:00:00:00", "point": "(0,0)", "timetz": "00:00:00+00",
	"A": "{}", "I": "192.0.2.0", "R": "empty",
}

// readColumns goes down through domains to the type beneath, and takes their checks and an enum's values for the column's.
func (s *Snapshot) readColumns(d *table.Definition, whole relation) error {
	var c table.ColumnDefinition
	var name, category string
	var checks, labels []string
	rows, _ := s.conn.Query(s.ctx, `WITH RECURSIVE types(number, id, modifier) AS (
			SELECT attnum, atttypid, atttypmod FROM pg_attribute WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped
			UNION ALL SELECT number, typbasetype, typtypmod FROM types JOIN pg_type ON oid = id WHERE typtype = 'd')
		SELECT attname::text, attnotnull OR EXISTS (SELECT FROM types d JOIN pg_type ON oid = d.id WHERE d.number = attnum AND typnotnull),
			CASE WHEN typname IN ('varchar', 'bpchar') THEN greatest(modifier - 4, 0) ELSE 0 END, CASE typname WHEN 'int2' THEN 32767 WHEN 'int4' THEN 2147483647 ELSE 0 END,
			coalesce((SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum AND attgenerated <> ''), ''), typname::text, typcategory::text,
			ARRAY(SELECT pg_get_expr(conbin, 0) FROM types d JOIN pg_constraint ON contypid = d.id WHERE d.number = attnum AND contype = 'c' ORDER BY oid),
			ARRAY(SELECT '''' || replace(enumlabel, '''', '''''') || '''' FROM pg_enum WHERE enumtypid = id ORDER BY enumsortorder)
		FROM types JOIN pg_type t ON t.oid = id AND typtype <> 'd' JOIN pg_attribute ON attrelid = $1 AND attnum = number ORDER BY attnum`, whole.ID)
	_, err := pgx.ForEachRow(rows, []any{&c.Name, &c.NotNull, &c.Length, &c.Greatest, &c.Generated, &name, &category, &checks, &labels}, func() error {
		c.Neutral = neutral[name]
		if c.Neutral == "" {
			c.Neutral = neutral[category]
		}
		d.Columns = append(d.Columns, c)
		for _, sql := range checks {
			d.Checks = append(d.Checks, withValue(sql, typed.Quote(c.Name)))
		}
		if len(labels) > 0 {
			d.Checks = append(d.Checks, fmt.Sprintf("%s IN (%s)", typed.Quote(c.Name), strings.Join(labels, ", ")))
		}
		return nil
	})
	return err
}

// withValue puts a column in place of VALUE in a domain's check.
func withValue(sql, column string) string {
	for _, t := range slices.Backward(check.Split(sql, false)) {
		if t.Is("value") {
			sql = sql[:t.Start] + column + sql[t.End:]
		}
	}
	return sql
}

func idsOf(tree []relation) (ids []uint32) {
	for _, r := range tree {
		ids = append(ids, r.ID)
	}
	return ids
}

// readConstraints takes the keys of every part for the whole table's. A row of a partitioned table must also have a partition.
func (s *Snapshot) readConstraints(d *table.Definition, tree []relation, names map[uint32]string) error {
	const namesOf = `ARRAY(SELECT attname::text FROM unnest(%s) WITH ORDINALITY AS k(number, place) JOIN pg_attribute ON attrelid = %s AND attnum = number ORDER BY place)`
	var kind, sql string
	var owner, parent uint32
	var columns, to []string
	whole := tree[len(tree)-1]
	rows, _ := s.conn.Query(s.ctx, `SELECT contype::text, conrelid, confrelid, coalesce(pg_get_expr(conbin, conrelid), pg_get_constraintdef(oid)), `+
		fmt.Sprintf(namesOf, "conkey", "conrelid")+", "+fmt.Sprintf(namesOf, "confkey", "confrelid")+` FROM pg_constraint WHERE conrelid = ANY ($1) ORDER BY oid`, idsOf(tree))
	_, err := pgx.ForEachRow(rows, []any{&kind, &owner, &parent, &sql, &columns, &to}, func() error {
		key := table.ForeignKey{Columns: slices.Clone(columns), Parent: names[parent], To: slices.Clone(to)}
		isKnown := slices.ContainsFunc(d.ForeignKeys, func(k table.ForeignKey) bool { return k.Parent == key.Parent && slices.Equal(k.Columns, key.Columns) })
		switch {
		case kind == "p" && (owner == whole.ID || d.PrimaryKey == nil):
			d.PrimaryKey = key.Columns
		case kind == "f" && !isKnown:
			d.ForeignKeys = append(d.ForeignKeys, key)
		case kind == "c" && owner == whole.ID, kind == "x":
			d.Checks = append(d.Checks, sql)
		}
		return nil
	})
	var bounds []string
	for _, r := range tree {
		if !r.Partitioned && r.Bounds != "" && !strings.Contains(r.Bounds, "satisfies_hash_partition") {
			bounds = append(bounds, r.Bounds)
		}
	}
	if bounds != nil {
		d.Checks = append(d.Checks, strings.Join(bounds, " OR "))
	}
	return err
}

func (s *Snapshot) readIndexes(d *table.Definition, tree []relation) error {
	var columns, expressions []string
	var where string
	rows, _ := s.conn.Query(s.ctx, `SELECT DISTINCT
			ARRAY(SELECT attname::text FROM generate_series(1, indnkeyatts) AS k JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[k - 1] ORDER BY k),
			ARRAY(SELECT pg_get_indexdef(indexrelid, k, false) FROM generate_series(1, indnkeyatts) AS k WHERE indkey[k - 1] = 0 ORDER BY k),
			coalesce(pg_get_expr(indpred, indrelid), '')
		FROM pg_index WHERE indisunique AND NOT indisprimary AND indrelid = ANY ($1) ORDER BY 1, 2, 3`, idsOf(tree))
	_, err := pgx.ForEachRow(rows, []any{&columns, &expressions, &where}, func() error {
		d.Unique = append(d.Unique, table.Unique{Columns: append([]string(nil), columns...), Expressions: append([]string(nil), expressions...), Where: where})
		return nil
	})
	return err
}
