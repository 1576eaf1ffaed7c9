package sqlite

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/link/check"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

const system = "sqlite"

// A Snapshot is a whole database as it was at one moment. It cannot change the file.
type Snapshot struct {
	db      *database
	catalog table.Catalog
	last    *Reader
}

// OpenSnapshot reads the definitions. Close it as soon as the rows have been read, since writers may have to wait for it.
func OpenSnapshot(ctx context.Context, path string) (*Snapshot, error) {
	db, err := open(ctx, path, "ro")
	if err != nil {
		return nil, err
	}
	s := &Snapshot{db: db, catalog: table.Catalog{System: system}}
	if err = db.exec("PRAGMA query_only = 1", "BEGIN"); err == nil {
		err = s.readCatalog()
	}
	if err != nil {
		db.close()
		return nil, err
	}
	return s, nil
}

// Catalog has the definitions.
func (s *Snapshot) Catalog() table.Catalog { return s.catalog }

// Open starts reading a table.
func (s *Snapshot) Open(name string) (table.Reader, error) {
	s.endReading()
	r := &Reader{db: s.db, source: source{file: s.db.file}}
	if err := r.startTable(name); err != nil {
		return nil, err
	}
	s.last = r
	return r, nil
}

func (s *Snapshot) endReading() {
	if s.last != nil {
		s.last.rows.Close()
	}
}

// Close can be called twice.
func (s *Snapshot) Close() error {
	s.endReading()
	return s.db.close()
}

// borrowedContent matches a full-text index that has no rows of its own.
var borrowedContent = regexp.MustCompile(`(?is)\busing\s+fts(?:5vocab|.*[(,]\s*content\s*=\s*(''|""|))`)

func (s *Snapshot) readCatalog() error {
	var objects [][]any
	err := s.db.each(`SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
		AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow') ORDER BY rowid`, func(row []any) { objects = append(objects, row) })
	c := &s.catalog
	for _, object := range objects {
		name, sql := object[1].(string), object[2].(string)
		borrowed := borrowedContent.FindStringSubmatch(sql)
		switch {
		case object[0] != "table":
			c.After = append(c.After, sql)
		case borrowed != nil:
			c.Before = append(c.Before, sql)
			if borrowed[1] == "" && !strings.Contains(strings.ToLower(sql), "fts5vocab") {
				c.After = append(c.After, fmt.Sprintf("INSERT INTO %s (%[1]s) VALUES ('rebuild')", typed.Quote(name)))
			}
		default:
			d := table.Definition{Name: name}
			err = errors.Join(err, s.readColumns(&d), s.readForeignKeys(&d), s.readIndexes(&d))
			readExpressions(&d, sql)
			c.Tables, c.Before = append(c.Tables, d), append(c.Before, sql)
		}
	}
	for _, setting := range []string{"user_version", "application_id"} {
		err = errors.Join(err, s.db.each("PRAGMA "+setting, func(row []any) { c.After = append(c.After, fmt.Sprintf("PRAGMA %s = %d", setting, row[0])) }))
	}
	return err
}

var declaredLength = regexp.MustCompile(`CHAR\w*[\w ]*\( *(\d+) *\)`)

func (s *Snapshot) readColumns(d *table.Definition) (err error) {
	const oneZeroByte = "AA=="
	err = s.db.each(`SELECT name, upper(type), "notnull" OR pk FROM pragma_table_xinfo(?, 'main') WHERE hidden != 1 ORDER BY cid`, func(row []any) {
		c := table.ColumnDefinition{Name: row[0].(string), NotNull: row[2] != int64(0), Neutral: oneZeroByte}
		length := declaredLength.FindStringSubmatch(row[1].(string))
		if length != nil {
			c.Length, _ = strconv.Atoi(length[1])
		}
		d.Columns = append(d.Columns, c)
	}, d.Name)
	if err == nil {
		d.PrimaryKey, err = s.db.list("SELECT name FROM pragma_table_info(?, 'main') WHERE pk ORDER BY pk", d.Name)
	}
	return err
}

func (s *Snapshot) readForeignKeys(d *table.Definition) error {
	return s.db.each(`SELECT seq, "table", "from", "to" FROM pragma_foreign_key_list(?, 'main') ORDER BY id DESC, seq`, func(row []any) {
		if row[0] == int64(0) {
			d.ForeignKeys = append(d.ForeignKeys, table.ForeignKey{Parent: row[1].(string)})
		}
		key := &d.ForeignKeys[len(d.ForeignKeys)-1]
		key.Columns = append(key.Columns, row[2].(string))
		to, named := row[3].(string)
		if named {
			key.To = append(key.To, to)
		}
	}, d.Name)
}

func (s *Snapshot) readIndexes(d *table.Definition) error {
	return s.db.each(`SELECT c.seqno, c.name, upper(c.coll), coalesce(sql, '') FROM pragma_index_list(?, 'main') i JOIN pragma_index_xinfo(i.name, 'main') c
		LEFT JOIN sqlite_schema s ON s.name = i.name WHERE i."unique" AND c.key ORDER BY i.name, c.seqno`, func(row []any) {
		sql := row[3].(string)
		terms, rest := listIn(check.Split(sql, true))
		if row[0] == int64(0) {
			d.Unique = append(d.Unique, table.Unique{})
		}
		u := &d.Unique[len(d.Unique)-1]
		if len(rest) > 1 {
			u.Where = textOf(sql, rest[1:])
		}
		name, isColumn := row[1].(string)
		switch {
		case !isColumn:
			term := slices.DeleteFunc(terms[row[0].(int64)], func(t check.Token) bool { return t.Is("asc") || t.Is("desc") })
			u.Expressions = append(u.Expressions, textOf(sql, term))
		case row[2] == "NOCASE":
			u.Expressions = append(u.Expressions, "lower("+typed.Quote(name)+")")
		default:
			u.Columns = append(u.Columns, name)
		}
	}, d.Name)
}

// listIn cuts the first list in parentheses into its items.
func listIn(tokens []check.Token) (items [][]check.Token, rest []check.Token) {
	start := slices.IndexFunc(tokens, func(t check.Token) bool { return t.Is("(") })
	if start < 0 {
		return nil, nil
	}
	return check.Items(tokens[start:])
}

func textOf(sql string, tokens []check.Token) string {
	return sql[tokens[0].Start:tokens[len(tokens)-1].End]
}

// readExpressions takes the checks and the generated columns from a table's statement, since no pragma has them.
func readExpressions(d *table.Definition, sql string) {
	items, _ := listIn(check.Split(sql, true))
	for _, item := range items {
		for k := 0; k+1 < len(item); k++ {
			if !item[k+1].Is("(") {
				continue
			}
			inside, rest := check.Items(item[k+1:])
			column := slices.IndexFunc(d.Columns, func(c table.ColumnDefinition) bool { return c.Name == item[0].Text })
			switch {
			case item[k].Is("check"):
				d.Checks = append(d.Checks, textOf(sql, inside[0]))
			case item[k].Is("as") && column >= 0:
				d.Columns[column].Generated = textOf(sql, inside[0])
			}
			k = len(item) - len(rest) - 1
		}
	}
}
