package postgres

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// A Native is this prefix and the type as the server spells it.
const nativePrefix = "postgres "

var (
	modifier = regexp.MustCompile(`\((\d+)(?:,(-?\d+))?\)`)
	typeName = regexp.MustCompile(`^([\pL\w .]|"[^"]*")+(\([\w,-]+\))?[a-z ]*(\[\])?$`)
	interval = regexp.MustCompile(`^interval( [a-z ]+)?$`)
)

// family is a type's name without its size, its precision or an interval's fields.
func family(name string) string {
	return interval.ReplaceAllString(modifier.ReplaceAllString(name, ""), "interval")
}

// familyOf is "" for a column from another format.
func familyOf(column table.Column) string {
	if name, ok := strings.CutPrefix(column.Native, nativePrefix); ok {
		return family(name)
	}
	return ""
}

// tableType takes a type's name and its category in pg_type.
func tableType(name, category string) table.Type {
	switch family(name) {
	case "boolean":
		return table.Boolean
	case "smallint", "integer", "bigint":
		return table.Integer
	case "real", "double precision":
		return table.Float
	case "numeric", "money", "interval":
		return table.Decimal
	case "date":
		return table.Date
	case "time without time zone":
		return table.Time
	case "timestamp without time zone", "timestamp with time zone":
		return table.Timestamp
	}
	if category == "S" || category == "E" || name == "uuid" { // strings and enums
		return table.Text
	}
	return table.Opaque
}

// describe returns the columns of a query. It shows a domain as the type beneath it.
func describe(ctx context.Context, conn *pgx.Conn, query string) (columns []table.Column, err error) {
	statement, err := conn.PgConn().Prepare(ctx, "", query, nil)
	if err != nil {
		return nil, err
	}
	keys, err := foreignKeys(ctx, conn, statement.Fields)
	if err != nil {
		return nil, err
	}
	var oids []uint32
	var modifiers []int32
	for _, field := range statement.Fields {
		oids, modifiers = append(oids, field.DataTypeOID), append(modifiers, field.TypeModifier)
	}
	types, err := list(ctx, conn, `SELECT typcategory::text || format_type(id, modifier)
		FROM unnest($1::oid[], $2::int[]) WITH ORDINALITY AS f(id, modifier, n) JOIN pg_type ON pg_type.oid = id ORDER BY n`, oids, modifiers)
	for j, t := range types {
		category, name := t[:1], t[1:]
		columns = append(columns, table.Column{
			Name:       statement.Fields[j].Name,
			Type:       tableType(name, category),
			Native:     nativePrefix + name,
			ForeignKey: slices.Contains(keys, strconv.Itoa(j)),
			Needs:      table.Needs{Offset: family(name) == "timestamp with time zone"},
		})
	}
	return columns, err
}

// foreignKeys gives the positions, from 0, of the fields that are in a table's foreign key, unless their values must all differ.
func foreignKeys(ctx context.Context, conn *pgx.Conn, fields []pgconn.FieldDescription) ([]string, error) {
	var tables []uint32
	var numbers []int16
	for _, field := range fields {
		tables = append(tables, field.TableOID)
		numbers = append(numbers, int16(field.TableAttributeNumber))
	}
	return list(ctx, conn, `SELECT (n - 1)::text FROM unnest($1::oid[], $2::smallint[]) WITH ORDINALITY AS f(id, number, n)
		WHERE EXISTS (SELECT FROM pg_constraint WHERE conrelid = id AND contype = 'f' AND number = ANY (conkey))
		AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = id AND indisunique AND indnkeyatts = 1 AND indkey[0] = number)`, tables, numbers)
}

// newType is the type for a column of a new table.
func newType(ctx context.Context, conn *pgx.Conn, batch *table.Table, j int) (string, error) {
	// A type from another database, such as an enum, may not exist in this one.
	name, known := strings.CutPrefix(batch.Columns[j].Native, nativePrefix)
	if known && !batch.Columns[j].Needs.Growth && typeName.MatchString(name) {
		err := conn.QueryRow(ctx, "SELECT to_regtype($1) IS NOT NULL", name).Scan(&known)
		if err != nil || known {
			return name, err
		}
	}
	return defaultType(batch, j), nil
}

// defaultType is the type for a column that has none of PostgreSQL's.
func defaultType(batch *table.Table, j int) string {
	switch kind := batch.Columns[j].Type; kind {
	case table.Boolean, table.Date:
		return string(kind)
	case table.Integer:
		if typed.Huge(batch, j) {
			return "numeric"
		}
		return "bigint"
	case table.Float:
		if typed.Precise(batch, j) {
			return "numeric"
		}
		return "double precision"
	case table.Decimal:
		return "numeric"
	case table.Time:
		return "time without time zone"
	case table.Timestamp:
		if typed.Zoned(batch, j) {
			return "timestamp with time zone"
		}
		return "timestamp without time zone"
	}
	return "text"
}

// moneyPlaces is the number of decimals that money has in the server's locale.
func moneyPlaces(ctx context.Context, conn *pgx.Conn) (places int, err error) {
	err = conn.QueryRow(ctx, "SELECT scale(1::money::numeric)").Scan(&places)
	return places, err
}
