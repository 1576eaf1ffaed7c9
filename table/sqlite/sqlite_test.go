package sqlite

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

func newDatabase(t *testing.T, script string) string {
	path := filepath.Join(t.TempDir(), "my data #1%.db")
	ft.OK(t, os.WriteFile(path, nil, 0o600))
	run(t, path, script)
	return path
}

func run(t *testing.T, path, script string) {
	t.Helper()
	db, err := open(t.Context(), path, "rw")
	ft.OK(t, err)
	defer db.close()
	ft.OK(t, db.exec(script))
}

func read(path string, options ReadOptions) (*table.Table, error) {
	r, err := Open(context.Background(), path, options)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return table.ReadAll(r)
}

func write(path string, data *table.Table, options WriteOptions) error {
	w, err := Create(context.Background(), path, options)
	if err != nil {
		return err
	}
	defer w.Abort()
	if err := w.Write(data); err != nil {
		return err
	}
	return w.Commit()
}

func query(t *testing.T, path, query string) *table.Table {
	t.Helper()
	data, err := read(path, ReadOptions{Query: query})
	ft.OK(t, err)
	return data
}

func whole(t *testing.T, path, name string) *table.Table {
	t.Helper()
	data, err := read(path, ReadOptions{Table: name})
	ft.OK(t, err)
	return data
}

func TestRoundTrips(t *testing.T) {
	const name = `odd"; DROP TABLE x; --`
	ft.RoundTrips(t, 40, func(data *table.Table) (*table.Table, error) {
		path := filepath.Join(t.TempDir(), "new #1%.db")
		for range 2 { // into a new table, and then over its rows
			if err := write(path, data, WriteOptions{Table: name, Replace: true}); err != nil {
				return nil, err
			}
		}
		return read(path, ReadOptions{Table: name})
	}, nil)
}

func TestStoredValuesAreKept(t *testing.T) {
	path := newDatabase(t, `CREATE TABLE t (n INTEGER, day DATETIME, s VARCHAR(9), b BLOB, v, flag BOOLEAN);
		INSERT INTO t VALUES (9007199254740993, '2024-01-05 10:00:00', '', x'', 1.0, 1), (NULL, NULL, '007', x'0001', '1', NULL)`)
	data, err := read(path, ReadOptions{})
	ft.OK(t, err)
	ft.Want(t, data, "n,day,s,b,v,flag / 9007199254740993,2024-01-05 10:00:00,_,_,1,true / _,_,007,AAE=,1,_")
	data.Fill(1, 0, "5")
	data.Fill(1, 5, "false")
	ft.OK(t, write(path, data, WriteOptions{Table: "u"}))
	ft.Want(t, query(t, path, "SELECT concat_ws(' ', quote(n), quote(day), quote(s), quote(b), quote(v), quote(flag)) AS r FROM u;"),
		"r / 9007199254740993 '2024-01-05 10:00:00' '' X'' 1.0 1 / 5 NULL '007' X'0001' '1' 0")
	ft.Want(t, query(t, path, "SELECT group_concat(type) AS t FROM pragma_table_info('u')"), "t / INTEGER,DATETIME,VARCHAR(9),BLOB,,BOOLEAN")
}

func TestReplacingTheTableBeingRead(t *testing.T) {
	path := newDatabase(t, `CREATE TABLE t (id INTEGER PRIMARY KEY, x REAL, y REAL AS (2 * x));
		CREATE TABLE child (id REFERENCES t ON DELETE CASCADE);
		CREATE INDEX by_x ON t (x);
		CREATE TRIGGER tidy AFTER DELETE ON t BEGIN DELETE FROM child; END;
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000) INSERT INTO t (id) SELECT i FROM n;
		INSERT INTO child VALUES (1)`)
	r, err := Open(t.Context(), path, ReadOptions{Table: "t"})
	ft.OK(t, err)
	w, err := Create(t.Context(), path, WriteOptions{Table: "T", Replace: true})
	ft.OK(t, err)
	for range 2 {
		batch, err := r.Read()
		ft.OK(t, err)
		batch.Fill(0, 1, "1.5")
		ft.OK(t, w.Write(batch))
	}
	ft.OK(t, r.Close())
	ft.OK(t, w.Commit())
	ft.Want(t, query(t, path, `SELECT count(*) AS n, sum(y) AS y, (SELECT count(*) FROM child) AS children,
		(SELECT count(*) FROM sqlite_schema WHERE name IN ('by_x', 'tidy')) AS kept FROM t`), "n,y,children,kept / 5000,6,1,2")
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	path := newDatabase(t, "CREATE TABLE t (id INTEGER UNIQUE ON CONFLICT REPLACE); INSERT INTO t VALUES (1), (2)")
	data := whole(t, path, "t")
	ft.WantError(t, write(path, data, WriteOptions{Table: "t"}), `table "t" already exists`)
	data.Fill(1, 0, "1")
	ft.WantError(t, write(path, data, WriteOptions{Table: "t", Replace: true}), "UNIQUE")
	ft.Want(t, query(t, path, "SELECT * FROM t"), "id / 1 / 2")

	folder := t.TempDir()
	w, err := Create(t.Context(), filepath.Join(folder, "new.db"), WriteOptions{Table: "t"})
	ft.OK(t, err)
	ft.OK(t, w.Write(data))
	w.Abort()
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestReadingRefusals(t *testing.T) {
	path := newDatabase(t, "CREATE TABLE a (x); CREATE TABLE b (x); INSERT INTO a VALUES (1)")
	for want, options := range map[string]ReadOptions{
		"has 2 tables": {}, `no table "c"`: {Table: "c"}, "not both": {Table: "a", Query: "SELECT 1"},
		"syntax error": {Query: "DELETE FROM a RETURNING x"}, "larger than 1 MiB": {Query: "SELECT hex(zeroblob(600000))"},
	} {
		_, err := read(path, options)
		ft.WantError(t, err, want)
	}
	ft.Want(t, query(t, path, "SELECT * FROM a -- still there"), "x / 1")
	_, err := read(path+".missing", ReadOptions{})
	if !os.IsNotExist(err) {
		t.Errorf("a missing file gave %v", err)
	}
	ft.OK(t, os.WriteFile(path, []byte(strings.Repeat("a,b\n", 100)), 0o600))
	_, err = read(path, ReadOptions{})
	ft.WantError(t, err, "not a database")
}

func TestNumbersThatStartWithABatchOfNulls(t *testing.T) {
	path := newDatabase(t, `CREATE TABLE t (n BIGINT, x DOUBLE);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000) INSERT INTO t SELECT NULL, NULL FROM n;
		INSERT INTO t VALUES (1, 1.5)`)
	if columns := whole(t, path, "t").Columns; columns[0].Type != table.Integer || columns[1].Type != table.Float {
		t.Errorf("got %+v", columns)
	}
}

func TestTheLastRowHasASayInTheTypes(t *testing.T) {
	data := whole(t, newDatabase(t, `CREATE TABLE late (n INT, bare, flag BOOLEAN, day DATE, word INT);
		WITH RECURSIVE counter(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM counter WHERE i < 5000)
		INSERT INTO late SELECT i, NULL, i % 2, '2024-01-05', i FROM counter;
		INSERT INTO late VALUES (0.5, 7, 2, '2024-01-05 10:00', 'none')`), "late")
	for j, want := range []table.Type{table.Float, table.Integer, table.Integer, table.Text, table.Text} {
		if got := data.Columns[j]; got.Type != want {
			t.Errorf("column %s has the type %q, want %q", got.Name, got.Type, want)
		}
	}
}

func TestForeignKeysThatMayRepeatAreMarked(t *testing.T) {
	path := newDatabase(t, `CREATE TABLE shop (n INTEGER PRIMARY KEY);
		CREATE TABLE sale (own INTEGER PRIMARY KEY REFERENCES shop, once INT UNIQUE REFERENCES shop, Shop INT, units INT,
			UNIQUE (shop, units), FOREIGN KEY (SHOP) REFERENCES shop)`)
	for _, column := range whole(t, path, "sale").Columns {
		if column.ForeignKey != (column.Name == "Shop") {
			t.Errorf("got %+v", column)
		}
	}
}
