package sqlite

import (
	"regexp"
	"slices"
	"strings"

	"github.com/impugen/impugen/table/internal/limit"
	"github.com/impugen/impugen/table/internal/typed"
)

// tables lists tables and views.
func (d *database) tables() ([]string, error) {
	return d.list(`SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`)
}

// A definition is what the catalog says of a table or a view.
type definition struct {
	name           string
	columns        []typed.Definition
	isView, strict bool
	// rowid names the rows' hidden number. It is "" if they have none, or if a column is that number.
	rowid string
}

func (d *database) definition(name string) (*definition, error) {
	t := &definition{name: name}
	var numbered bool
	// The primary key of a table with rowids has no index when it is the rowid.
	err := d.conn.QueryRowContext(d.ctx, `SELECT type = 'view', strict, type != 'view' AND NOT wr AND (
			NOT EXISTS (SELECT 1 FROM pragma_table_info(?1, 'main') WHERE pk) OR EXISTS (SELECT 1 FROM pragma_index_list(?1, 'main') WHERE origin = 'pk'))
		FROM pragma_table_list(?1) WHERE schema = 'main'`, name).Scan(&t.isView, &t.strict, &numbered)
	if err != nil {
		return nil, err
	}
	err = d.each(`SELECT name, upper(type), "notnull", hidden > 1 FROM pragma_table_xinfo(?, 'main') WHERE hidden != 1 ORDER BY cid`, func(row []any) {
		t.columns = append(t.columns, typed.Definition{Name: row[0].(string), Type: row[1].(string), NotNull: row[2] != int64(0), Generated: row[3] != int64(0)})
	}, name)
	for _, alias := range []string{"oid", "_rowid_", "rowid"} {
		taken := slices.ContainsFunc(t.columns, func(c typed.Definition) bool { return strings.EqualFold(c.Name, alias) })
		if numbered && !taken && len(t.columns) < limit.Columns {
			t.rowid = alias
		}
	}
	return t, err
}

// selectAll is the query for the stored values of every row, followed by any rowid.
func (t *definition) selectAll() string {
	if t.rowid == "" {
		return stored("SELECT * FROM main."+typed.Quote(t.name), len(t.columns))
	}
	return stored("SELECT *, "+t.rowid+" FROM main."+typed.Quote(t.name), len(t.columns)+1)
}

// digest reads a whole table.
func (d *database) digest(t *definition) (digest typed.Digest, err error) {
	err = d.each(t.selectAll(), func(row []any) { digest.Add(typed.DigestOf(row)) })
	return digest, err
}

// tablesBehind names the tables that a query reads, itself or through their indexes.
func (d *database) tablesBehind(query string) (names []string, err error) {
	const opcode, rootPage, schema = 1, 3, 4 // among the columns of EXPLAIN
	var pages []any
	err = d.each("EXPLAIN "+query, func(row []any) {
		if (row[opcode] == "OpenRead" || row[opcode] == "ReopenIdx") && row[schema] == int64(0) {
			pages = append(pages, row[rootPage])
		}
	})
	if err != nil {
		return nil, err
	}
	err = d.each("SELECT tbl_name, rootpage FROM sqlite_schema", func(row []any) {
		if slices.Contains(pages, row[1]) {
			names = append(names, row[0].(string))
		}
	})
	return names, err
}

// children names the tables that have a foreign key to a table. It may be among them.
func (d *database) children(name string) ([]string, error) {
	return d.list(`SELECT DISTINCT child.name FROM sqlite_schema child, pragma_foreign_key_list(child.name, 'main')
		WHERE child.type = 'table' AND "table" = ? COLLATE NOCASE ORDER BY 1`, name)
}

// foreignKeys names the columns that are in a foreign key, unless their values must all differ.
func (d *database) foreignKeys(name string) ([]string, error) {
	return d.list(`SELECT "from" FROM pragma_foreign_key_list(?1, 'main')
		EXCEPT SELECT name FROM pragma_table_info(?1, 'main') WHERE pk GROUP BY pk > 0 HAVING count(*) = 1
		EXCEPT SELECT c.name FROM pragma_index_list(?1, 'main') i, pragma_index_info(i.name, 'main') c
			WHERE i."unique" GROUP BY i.name HAVING count(*) = 1`, name)
}

// searchIndexes names the full-text indexes that take their content from a table.
func (d *database) searchIndexes(name string) (indexes []string, err error) {
	content := regexp.MustCompile(`(?is)\busing\s+fts.*[(,]\s*content\s*=\s*['"\x60[]?` + regexp.QuoteMeta(name) + `['"\x60\]]?\s*[,)]`)
	err = d.each("SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND rootpage = 0", func(row []any) {
		if content.MatchString(row[1].(string)) {
			indexes = append(indexes, row[0].(string))
		}
	})
	return indexes, err
}
