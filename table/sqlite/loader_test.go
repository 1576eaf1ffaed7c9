package sqlite

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/impugen/impugen"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

const library = `
CREATE TABLE shelf (code TEXT PRIMARY KEY, label TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE reader (id INTEGER PRIMARY KEY AUTOINCREMENT, email VARCHAR(22) NOT NULL COLLATE NOCASE UNIQUE CHECK (email LIKE '%_@_%'),
	photo BLOB NOT NULL, level TEXT NOT NULL, CONSTRAINT levels CHECK (level IN ('new', 'old')));
CREATE TABLE [a loan] (reader INT NOT NULL REFERENCES READER, shelf TEXT REFERENCES shelf (code), main BOOLEAN NOT NULL, days INT, fine REAL,
	weeks INT AS (days / 7), note TEXT, CHECK (weeks <= 3), CHECK (fine IS NULL OR fine <= days));
CREATE TABLE setting (name TEXT PRIMARY KEY, mode TEXT NOT NULL CHECK (mode IN ('on', 'off')), since DATE NOT NULL);
CREATE TABLE log (what TEXT);
CREATE UNIQUE INDEX one_main ON [a loan] (reader) WHERE main;
CREATE VIEW busy AS SELECT reader, count(*) FROM [a loan] GROUP BY 1;
INSERT INTO shelf VALUES ('h', 'history'), ('p', 'poetry');
INSERT INTO setting VALUES ('secret', 'on', '2021-05-06');
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40) INSERT INTO reader SELECT i, 'r' || i || '@mail.test', x'0102', iif(i % 3, 'new', 'old') FROM n;
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 119)
	INSERT INTO [a loan] (rowid, reader, shelf, main, days, fine, note) SELECT 2 * i, i / 3 + 1, iif(i % 5, iif(i % 2, 'h', 'p'), NULL), i % 3 = 0, iif(i % 9, 1 + i * 7 % 26, NULL), i * 7 % 26 / 2.0, iif(i % 2, '', NULL) FROM n;
CREATE VIRTUAL TABLE search USING fts5(email, content='reader');
CREATE TRIGGER logged AFTER INSERT ON reader BEGIN INSERT INTO log VALUES ('new'); END;
PRAGMA user_version = 7`

func openBoth(t *testing.T, path string) (*Snapshot, *Loader, string) {
	source, err := OpenSnapshot(t.Context(), path)
	ft.OK(t, err)
	t.Cleanup(func() { source.Close() })
	made := filepath.Join(t.TempDir(), "made.db")
	loader, err := NewLoader(t.Context(), made, false)
	ft.OK(t, err)
	t.Cleanup(loader.Abort)
	ft.OK(t, loader.Check(source.Catalog()))
	return source, loader, made
}

var quickFit = impugen.DatabaseOptions{Fit: impugen.FitOptions{Steps: 5}}

func TestAGeneratedDatabaseHasTheSourcesDefinitions(t *testing.T) {
	path := newDatabase(t, library)
	source, loader, made := openBoth(t, path)
	model, err := impugen.FitDatabase(t.Context(), source, quickFit)
	ft.OK(t, err)
	_, err = model.Generate(t.Context(), loader, impugen.DatabaseGenerateOptions{Scale: 3})
	ft.OK(t, err)
	ft.OK(t, loader.Commit())
	const definitions = "SELECT name, sql FROM sqlite_schema UNION SELECT 'version', user_version FROM pragma_user_version ORDER BY 1"
	ft.Want(t, query(t, made, definitions), ft.Spell(query(t, path, definitions)))
	figures := `SELECT (SELECT count(*) FROM pragma_foreign_key_check) || ' orphans, ' || (SELECT count(*) FROM reader) || ' readers, ' || (SELECT count(*) FROM [a loan]) || ' loans, ' ||
		(SELECT count(*) FROM log) || ' logged, ' || (SELECT count(*) FROM search('example')) || ' found, ' || (SELECT max(length(email)) FROM reader) || ' long, ' ||
		(SELECT count(*) FROM setting WHERE name != 'secret' AND since != '2021-05-06') || ' settings'`
	got := query(t, made, figures).Rows[0][0]
	if got != "0 orphans, 120 readers, 360 loans, 0 logged, 120 found, 22 long, 3 settings" {
		t.Error(got)
	}
}

func TestAFilledDatabaseKeepsEveryStoredValue(t *testing.T) {
	path := newDatabase(t, library)
	source, loader, made := openBoth(t, path)
	_, err := impugen.ImputeDatabase(t.Context(), loader, source, quickFit, impugen.DatabaseImputeOptions{})
	ft.OK(t, err)
	ft.OK(t, loader.Commit())
	for _, kept := range []string{"SELECT quote(photo), * FROM reader", "SELECT rowid, reader, quote(shelf), quote(note), iif(rowid % 18, days, 0), days IS NULL AND rowid % 18 FROM [a loan]"} {
		ft.Want(t, query(t, made, kept), ft.Spell(query(t, path, kept)))
	}
	got := query(t, made, "SELECT count(days) FROM [a loan]").Rows[0][0]
	if got != "120" {
		t.Errorf("%s loans have days", got)
	}
}

func TestASnapshotDoesNotSeeLaterRows(t *testing.T) {
	path := newDatabase(t, "PRAGMA journal_mode = WAL; CREATE TABLE a (x); INSERT INTO a VALUES (1)")
	source, _, _ := openBoth(t, path)
	run(t, path, "INSERT INTO a VALUES (2)")
	r, err := source.Open("a")
	ft.OK(t, err)
	batch, err := r.Read()
	if err != nil || len(batch.Rows) != 1 {
		t.Errorf("read %v, %v", batch, err)
	}
}

func TestALoaderLosesNothing(t *testing.T) {
	path := newDatabase(t, library)
	_, err := NewLoader(t.Context(), path, false)
	ft.WantError(t, err, "already has tables")
	source, loader, made := openBoth(t, path)
	ft.OK(t, loader.Start(source.Catalog()))
	rows := whole(t, path, "shelf")
	ft.OK(t, loader.Write("shelf", rows))
	ft.WantError(t, loader.Write("shelf", rows), `table "shelf": row 1`)
	loader.Abort()
	left, _ := os.ReadDir(filepath.Dir(made))
	if len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
