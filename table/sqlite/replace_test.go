package sqlite

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

func replace(path, name string, data *table.Table) error {
	return write(path, data, WriteOptions{Table: name, Replace: true})
}

var x, y = table.Column{Name: "x"}, table.Column{Name: "Y"}

func TestAReplacedTableKeepsItsDefinition(t *testing.T) {
	path := newDatabase(t, `CREATE TABLE t (x DECIMAL( 10, 2 ) CHECK (x > 0), y VARCHAR(80) NOT NULL DEFAULT 'none'); CREATE UNIQUE INDEX by_x ON t (x)`)
	const definition = "SELECT sql FROM sqlite_schema"
	before := ft.Spell(query(t, path, definition))
	ft.OK(t, replace(path, "t", ft.Made("007,1.5 / _,2", y, x)))
	ft.WantError(t, replace(path, "t", ft.Made("a,-1", y, x)), "CHECK")
	ft.WantError(t, replace(path, "t", ft.Made("1", x)), `no values for its column "y"`)
	ft.WantError(t, replace(path, "t", ft.Made("1,2,3", x, y, table.Column{Name: "z"})), `no column "z"`)
	ft.Want(t, query(t, path, "SELECT quote(x) AS x, quote(y) AS y FROM t"), "x,y / 1.5,'007' / 2,''")
	ft.Want(t, query(t, path, definition), before)
}

func TestForeignKeysAreChecked(t *testing.T) {
	path := newDatabase(t, `CREATE TABLE store (x INTEGER PRIMARY KEY); CREATE TABLE sale (store REFERENCES Store (x) ON DELETE CASCADE);
		INSERT INTO store VALUES (10), (20); INSERT INTO sale VALUES (10), (NULL), (99)`)
	sales := whole(t, path, "sale")
	sales.Fill(1, 0, "15")
	ft.WantError(t, replace(path, "sale", sales), `rows of "sale" would break its foreign key`)
	sales.Fill(1, 0, "20")
	ft.OK(t, replace(path, "sale", sales)) // 99 had no store before, either
	ft.WantError(t, replace(path, "store", ft.Made("10 / 30", x)), `rows of "sale" would break its foreign key`)
	ft.OK(t, replace(path, "store", ft.Made("10 / 20 / 30", x)))
	_, err := Create(t.Context(), path, WriteOptions{Table: "store", Replace: true, NewRows: true})
	ft.WantError(t, err, `"sale" refers to its rows`)
	ft.Want(t, whole(t, path, "sale"), "store / 10 / 20 / 99")
}

func TestRowidsAndSearchIndexesFollowTheRows(t *testing.T) {
	for _, columns := range []string{"x TEXT, y", "x TEXT, y TEXT PRIMARY KEY", "x TEXT, y INT PRIMARY KEY", "x TEXT, rowid", "x TEXT, y INTEGER PRIMARY KEY"} {
		path := newDatabase(t, "CREATE TABLE t ("+columns+`); CREATE VIRTUAL TABLE search USING fts5(x, content='t', content_rowid=oid);
			INSERT INTO t VALUES ('ash', 1), ('birch', 2), (NULL, 3), ('elm', 4); DELETE FROM t WHERE oid = 1; INSERT INTO search (search) VALUES ('rebuild')`)
		data := whole(t, path, "t")
		data.Fill(1, 0, "cedar")
		ft.OK(t, replace(path, "t", data))
		ft.Want(t, query(t, path, "SELECT rowid AS n, x FROM search WHERE search MATCH 'birch OR cedar OR elm'"), "n,x / 2,birch / 3,cedar / 4,elm")
	}
}

func TestTablesWithoutRowidsAndWithCounters(t *testing.T) {
	path := newDatabase(t, `CREATE TABLE keyed (x PRIMARY KEY, y) WITHOUT ROWID; INSERT INTO keyed VALUES ('a', NULL);
		CREATE TABLE counted (x INTEGER PRIMARY KEY AUTOINCREMENT); INSERT INTO counted VALUES (1)`)
	data := whole(t, path, "keyed")
	data.Fill(0, 1, "b")
	ft.OK(t, replace(path, "keyed", data))
	ft.Want(t, whole(t, path, "keyed"), "x,y / a,b")
	ft.OK(t, replace(path, "counted", ft.Made("40", x)))
	ft.Want(t, query(t, path, "SELECT seq FROM sqlite_sequence"), "seq / 40")
}

func TestChangesByOthersAreNotOverwritten(t *testing.T) {
	path := newDatabase(t, "CREATE TABLE t (x); INSERT INTO t VALUES (1), (2)")
	for _, change := range []string{"UPDATE t SET x = '1' WHERE x = 1", "INSERT INTO t VALUES (3)", "DELETE FROM t WHERE x = 2"} {
		stale := whole(t, path, "t")
		w, err := Create(t.Context(), path, WriteOptions{Table: "t", Replace: true})
		ft.OK(t, err)
		ft.OK(t, w.Write(ft.Made("9", x)))
		run(t, path, change)
		ft.WantError(t, w.Commit(), "someone else wrote")
		ft.WantError(t, replace(path, "t", stale), "someone else wrote")
	}
	ft.Want(t, query(t, path, "SELECT quote(x) AS x FROM t"), "x / '1' / 3")
}

func TestAPartCannotReplaceTheWhole(t *testing.T) {
	path := newDatabase(t, `CREATE TABLE t (x UNIQUE); INSERT INTO t VALUES (1), (2); CREATE VIEW v AS SELECT * FROM t WHERE x > 1; CREATE TABLE u (x)`)
	for _, part := range []*table.Table{whole(t, path, "v"), query(t, path, "SELECT * FROM t WHERE x > 1")} {
		ft.WantError(t, replace(path, "t", part), "a query or a view of it")
		ft.OK(t, replace(path, "u", part))
	}
	ft.Want(t, whole(t, path, "t"), "x / 1 / 2")
}

func TestRunsShareANewFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new.db")
	var writers []*Writer
	for i, name := range []string{"a", "b", "c", "a"} {
		w, err := Create(t.Context(), path, WriteOptions{Table: name, Replace: true})
		ft.OK(t, err)
		ft.OK(t, w.Write(ft.Made(fmt.Sprint(i), x)))
		writers = append(writers, w)
	}
	var runs errgroup.Group
	for _, w := range writers[:3] {
		runs.Go(w.Commit)
	}
	ft.OK(t, runs.Wait())
	ft.WantError(t, writers[3].Commit(), "someone else wrote")
	ft.Want(t, query(t, path, "SELECT * FROM a UNION ALL SELECT * FROM b UNION ALL SELECT * FROM c"), "x / 0 / 1 / 2")
}

func TestAFailedCommitLeavesNoNewFile(t *testing.T) {
	folder := t.TempDir()
	w, err := Create(context.Background(), filepath.Join(folder, "new.db"), WriteOptions{Table: "t"})
	ft.OK(t, err)
	ft.OK(t, w.Write(ft.Made("1", x)))
	ft.OK(t, w.db.exec("DELETE FROM "+stage))
	ft.WantError(t, w.Commit(), "kept 0 of the 1 rows")
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestAnyColumnsKeepTheirValues(t *testing.T) {
	path := newDatabase(t, "CREATE TABLE t (x ANY) STRICT; INSERT INTO t VALUES ('007'), ('1e3'), (2.0), (NULL)")
	data := whole(t, path, "t")
	data.Fill(3, 0, "007")
	for _, name := range []string{"u", "t"} {
		ft.OK(t, replace(path, name, data))
		ft.Want(t, query(t, path, "SELECT quote(x) AS x FROM "+name), "x / '007' / '1e3' / 2.0 / '007'")
	}
}

func TestTheLongFormKeepsStoredValues(t *testing.T) {
	path := newDatabase(t, "CREATE TABLE t (x); INSERT INTO t VALUES (x'00'), ('AA=='), (1)")
	r, err := Open(t.Context(), path, ReadOptions{})
	ft.OK(t, err)
	batch, err := r.Read()
	ft.OK(t, err)
	ft.OK(t, r.Close())
	long := ft.Made("0,AA== / 0,AA== / 0,1", table.Column{Name: ".imp"}, batch.Columns[0])
	long.Origin = table.Prepended{Origin: batch.Origin, Columns: 1}
	ft.OK(t, write(path, long, WriteOptions{Table: "long"}))
	ft.Want(t, query(t, path, "SELECT quote(x) AS x FROM long"), "x / X'00' / 'AA==' / 1")
}

func TestValuesAreNeverRounded(t *testing.T) {
	path := newDatabase(t, "SELECT 1")
	decimals := []table.Column{{Name: "long", Type: table.Decimal}, {Name: "whole", Type: table.Decimal}, {Name: "short", Type: table.Decimal}}
	ft.OK(t, replace(path, "t", ft.Made("8020264345.551776271222,12345678901234569,9.50", decimals...)))
	ft.Want(t, query(t, path, "SELECT *, typeof(short) AS kind FROM t"), "long,whole,short,kind / 8020264345.551776271222,12345678901234569,9.5,real")

	for _, c := range []struct{ declared, fits, misfit string }{
		{"REAL", "0.30000000000000004", "9007199254740993"}, {"NUMERIC", "9007199254740993", "0.12345678901234567891"}, {"INTEGER", "7", "007"},
	} {
		run(t, path, "DROP TABLE t; CREATE TABLE t (x "+c.declared+")")
		ft.OK(t, replace(path, "t", ft.Made(c.fits, x)))
		ft.WantError(t, replace(path, "t", ft.Made(c.misfit, x)), "cannot be stored as")
		ft.Want(t, whole(t, path, "t"), "x / "+c.fits)
	}
}
