package postgres

import (
	"fmt"
	"regexp"
)

// These queries give the statements that make a database again, without its owners, grants and policies. They need
// PostgreSQL 13. Their order is only a good guess, so a statement that fails is tried again after the others.

// ownMarker stands for the test that an object, by its oid and its schema's, is a user's and not an extension's.
var ownMarker = regexp.MustCompile(`OWN\(([\w.]+), ([\w.]+)\)`)

func expand(query string) string {
	return ownMarker.ReplaceAllString(query, `($2 IN (SELECT oid FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema')
		AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = $1 AND deptype = 'e'))`)
}

// collation spells that of the column a, if it is not its type's.
const collation = `(SELECT ' COLLATE ' || a.attcollation::regcollation FROM pg_type WHERE oid = a.atttypid AND typcollation <> a.attcollation)`

const sequenceOptions = `format('INCREMENT %s MINVALUE %s MAXVALUE %s START %s CACHE %s %s CYCLE', seqincrement, seqmin, seqmax, seqstart, seqcache, CASE WHEN NOT seqcycle THEN 'NO' END)`

const columnDefinitions = `(SELECT string_agg(concat(quote_ident(attname), ' ', format_type(atttypid, atttypmod), ` + collation + `,
		CASE WHEN attgenerated = 's' THEN ' GENERATED ALWAYS AS (' || pg_get_expr(adbin, adrelid) || ') STORED'
			WHEN attgenerated <> '' THEN ' GENERATED ALWAYS AS (' || pg_get_expr(adbin, adrelid) || ')'
			ELSE ' DEFAULT ' || pg_get_expr(adbin, adrelid) END,
		(SELECT format(' GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s)', CASE attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, seqrelid::regclass, ` + sequenceOptions + `)
			FROM pg_sequence JOIN pg_depend ON objid = seqrelid AND deptype = 'i' WHERE refobjid = attrelid AND refobjsubid = attnum),
		CASE WHEN attnotnull THEN ' NOT NULL' END), ', ' ORDER BY attnum)
	FROM pg_attribute a LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attislocal)`

const parentNames = `(SELECT string_agg(inhparent::regclass::text, ', ' ORDER BY inhseqno) FROM pg_inherits WHERE inhrelid = c.oid)`

func constraintStatements(condition string) string {
	return fmt.Sprintf(`SELECT format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, pg_get_constraintdef(oid))
		FROM pg_constraint WHERE conrelid <> 0 AND conislocal AND conparentid = 0 AND OWN(conrelid, connamespace) AND %s ORDER BY oid`, condition)
}

var beforeRows = []string{
	`SELECT format('CREATE SCHEMA IF NOT EXISTS %I', nspname) FROM pg_namespace n WHERE OWN(n.oid, n.oid) AND nspname <> 'public' ORDER BY oid`,
	`SELECT format('CREATE EXTENSION IF NOT EXISTS %I SCHEMA %s', extname, extnamespace::regnamespace) FROM pg_extension WHERE extname <> 'plpgsql' ORDER BY oid`,
	`SELECT CASE typtype
		WHEN 'e' THEN format('CREATE TYPE %s AS ENUM (%s)', t.oid::regtype,
			(SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid))
		WHEN 'd' THEN concat('CREATE DOMAIN ', t.oid::regtype, ' AS ', format_type(typbasetype, typtypmod), ' DEFAULT ' || typdefault, CASE WHEN typnotnull THEN ' NOT NULL' END,
			(SELECT string_agg(format(' CONSTRAINT %I %s', conname, replace(pg_get_constraintdef(oid), ') NOT VALID', ')')), '' ORDER BY oid) FROM pg_constraint WHERE contypid = t.oid AND contype = 'c'))
		ELSE format('CREATE TYPE %s AS (%s)', t.oid::regtype, (SELECT string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' ORDER BY attnum)
			FROM pg_attribute WHERE attrelid = typrelid AND NOT attisdropped)) END
	FROM pg_type t WHERE OWN(t.oid, typnamespace) AND (typtype IN ('e', 'd') OR typrelid IN (SELECT oid FROM pg_class WHERE relkind = 'c')) ORDER BY t.oid`,
	`SELECT format('CREATE SEQUENCE %s AS %s %s', seqrelid::regclass, seqtypid::regtype, ` + sequenceOptions + `) FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid
	WHERE OWN(c.oid, relnamespace) AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = seqrelid AND deptype = 'i') ORDER BY c.oid`,
	`SELECT pg_get_functiondef(p.oid) FROM pg_proc p WHERE OWN(p.oid, pronamespace) AND prokind <> 'a'
		AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = p.oid AND deptype = 'i') ORDER BY oid`,
	`SELECT concat('CREATE AGGREGATE ', p.oid::regprocedure, ' (SFUNC = ', aggtransfn, ', STYPE = ', aggtranstype::regtype,
		', FINALFUNC = ' || nullif(aggfinalfn::text, '-'), ', INITCOND = ' || quote_literal(agginitval), ')')
	FROM pg_aggregate JOIN pg_proc p ON p.oid = aggfnoid WHERE OWN(p.oid, pronamespace) ORDER BY p.oid`,
	`SELECT concat('CREATE ', CASE relpersistence WHEN 'u' THEN 'UNLOGGED ' END, 'TABLE ', c.oid::regclass,
		CASE WHEN relispartition THEN ' PARTITION OF ' || ` + parentNames + ` || ' ' || pg_get_expr(relpartbound, c.oid)
		ELSE concat(' (', ` + columnDefinitions + `, ')', ' INHERITS (' || ` + parentNames + ` || ')') END, ' PARTITION BY ' || pg_get_partkeydef(c.oid))
	FROM pg_class c WHERE OWN(c.oid, relnamespace) AND relkind IN ('r', 'p') ORDER BY c.oid`,
	`SELECT format('ALTER SEQUENCE %s OWNED BY %s.%I', seqrelid::regclass, attrelid::regclass, attname) FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid
		JOIN pg_depend ON objid = seqrelid AND deptype = 'a' JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid WHERE OWN(c.oid, relnamespace) ORDER BY c.oid`,
	constraintStatements("contype = 'c' AND convalidated"),
}

var afterRows = []string{
	constraintStatements("contype IN ('p', 'u', 'x')"),
	`SELECT replace(pg_get_indexdef(indexrelid), ' ON ONLY ', ' ON ') FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE OWN(indrelid, relnamespace) AND NOT relispartition
		AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND contype <> 'f') ORDER BY c.oid`,
	constraintStatements("(contype = 'f' OR contype = 'c' AND NOT convalidated)"),
	`SELECT concat('CREATE ', CASE relkind WHEN 'm' THEN 'MATERIALIZED ' END, 'VIEW ', c.oid::regclass, ' WITH (' || array_to_string(reloptions, ', ') || ')',
		' AS ', rtrim(pg_get_viewdef(c.oid), ';')) FROM pg_class c WHERE OWN(c.oid, relnamespace) AND relkind IN ('v', 'm') ORDER BY c.oid`,
	`SELECT statement FROM pg_trigger t JOIN pg_class c ON c.oid = tgrelid, LATERAL (VALUES (1, pg_get_triggerdef(t.oid)),
		(2, 'ALTER TABLE ' || tgrelid::regclass || CASE tgenabled WHEN 'D' THEN ' DISABLE' WHEN 'A' THEN ' ENABLE ALWAYS' WHEN 'R' THEN ' ENABLE REPLICA' END || ' TRIGGER ' || quote_ident(tgname))
		) AS s(step, statement) WHERE OWN(c.oid, relnamespace) AND NOT tgisinternal AND tgparentid = 0 AND statement IS NOT NULL ORDER BY t.oid, step`,
	`SELECT pg_get_ruledef(r.oid) FROM pg_rewrite r JOIN pg_class c ON c.oid = ev_class WHERE OWN(c.oid, relnamespace) AND rulename <> '_RETURN' ORDER BY r.oid`,
}
