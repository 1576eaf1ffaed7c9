//go:build unix

package postgres

import (
	"context"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

// A database is the URL of the test's server.
type database string

func (d database) exec(t *testing.T, script string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), string(d))
	ft.OK(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), script)
	ft.OK(t, err)
}

func (d database) read(options ReadOptions) (*table.Table, error) {
	r, err := Open(context.Background(), string(d), options)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return table.ReadAll(r)
}

func (d database) query(t *testing.T, query string) *table.Table {
	t.Helper()
	data, err := d.read(ReadOptions{Query: query})
	ft.OK(t, err)
	return data
}

func (d database) whole(t *testing.T, name string) *table.Table {
	t.Helper()
	data, err := d.read(ReadOptions{Table: name})
	ft.OK(t, err)
	return data
}

func (d database) write(data *table.Table, options WriteOptions) error {
	w, err := Create(context.Background(), string(d), options)
	if err != nil {
		return err
	}
	defer w.Abort()
	if err := w.Write(data); err != nil {
		return err
	}
	return w.Commit()
}

func TestServer(t *testing.T) {
	d := database(startServer(t))
	t.Run("round trips", d.roundTrips)
	t.Run("types and values are kept", d.typesAndValuesAreKept)
	t.Run("names", d.names)
	t.Run("replacing the table being read", d.replacingTheTableBeingRead)
	t.Run("a failed write changes nothing", d.aFailedWriteChangesNothing)
	t.Run("a replaced table keeps its definition", d.definitionIsKept)
	t.Run("other columns are refused", d.otherColumnsAreRefused)
	t.Run("sequences move on", d.sequencesMoveOn)
	t.Run("a table that others refer to", d.parentIsUpdated)
	t.Run("rules and triggers", d.rulesAndTriggers)
	t.Run("changes by others", d.changesByOthers)
	t.Run("a part cannot replace the whole", d.partCannotReplaceWhole)
	t.Run("privileges", d.privileges)
	t.Run("nothing idles while a model trains", d.nothingIdles)
	t.Run("gaps where there can be no null", d.gapsWithoutNulls)
	t.Run("values are never rounded", d.valuesAreNeverRounded)
	t.Run("time zones", d.timeZones)
	t.Run("money, intervals and bytes", d.moneyIntervalsAndBytes)
	t.Run("months in the last row", d.monthsInTheLastRow)
	t.Run("foreign keys are marked", d.foreignKeysAreMarked)
	t.Run("reading refusals", d.readingRefusals)
	t.Run("whole databases", d.wholeDatabases)
}

func (d database) roundTrips(t *testing.T) {
	tables := 0
	sameFloat := func(a, b string) bool { // the server has its own rule for exponents
		x, err := strconv.ParseFloat(a, 64)
		y, _ := strconv.ParseFloat(b, 64)
		return a == b || err == nil && x == y && strings.Contains(a, "e")
	}
	ft.RoundTrips(t, 20, func(data *table.Table) (*table.Table, error) {
		tables++
		name := `odd"; DROP TABLE x; --` + strconv.Itoa(tables)
		for range 2 { // into a new table, and then over its rows
			if err := d.write(data, WriteOptions{Table: name, Replace: true}); err != nil {
				return nil, err
			}
		}
		return d.read(ReadOptions{Table: name})
	}, sameFloat)
}

func (d database) typesAndValuesAreKept(t *testing.T) {
	d.exec(t, `CREATE TYPE mood AS ENUM ('sad', 'ok'); CREATE SCHEMA "Other";
		CREATE TABLE typed (n numeric(20,2), x real, s varchar(5), m mood, at timestamptz, j jsonb, a int[], b bytea);
		INSERT INTO typed VALUES (9007199254740993.5, 'NaN', '', 'ok', '2024-03-31 01:30+01', '{"a": 1}', '{1,2}', '\x00'), (NULL, 0.1, NULL, NULL, NULL, NULL, NULL, NULL)`)
	data, err := d.read(ReadOptions{Table: "typed"})
	ft.OK(t, err)
	ft.Want(t, data, `n,x,s,m,at,j,a,b / 9007199254740993.50,_,_,ok,2024-03-31T00:30:00Z,{"a": 1},{1,2},AA== / _,0.1,_,_,_,_,_,_`)
	data.Fill(1, 3, "sad")
	ft.OK(t, d.write(data, WriteOptions{Table: "Other.copy"}))
	changed := d.query(t, `SELECT * FROM "Other".copy EXCEPT SELECT * FROM typed`)
	ft.Want(t, changed, "n,x,s,m,at,j,a,b / _,0.1,_,sad,_,_,_,_")
	copied, err := d.read(ReadOptions{Table: "Other.copy"})
	ft.OK(t, err)
	for j, column := range copied.Columns {
		if column.Native != data.Columns[j].Native {
			t.Errorf("%s became %s", data.Columns[j].Native, column.Native)
		}
	}
}

func (d database) names(t *testing.T) {
	data := &table.Table{Columns: []table.Column{{Name: "xmin", Native: "postgres unknown_enum"}, {Name: "a", Native: "postgres int); DROP TABLE typed; --"}, {Name: "a"}, {}}}
	ft.OK(t, d.write(data, WriteOptions{Table: "v1.2"}))
	ft.Want(t, d.query(t, `TABLE "v1.2"`), "xmin_2,a,a_2,column4")
}

func (d database) replacingTheTableBeingRead(t *testing.T) {
	d.exec(t, `CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, x float8, y float8 GENERATED ALWAYS AS (2 * x) STORED);
		CREATE VIEW v AS TABLE t; INSERT INTO t (x) SELECT NULL FROM generate_series(1, 5000);
		CREATE FUNCTION stamp() RETURNS trigger AS 'BEGIN NEW.x = 0; RETURN NEW; END' LANGUAGE plpgsql;
		CREATE TRIGGER stamp BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION stamp()`)
	r, err := Open(t.Context(), string(d), ReadOptions{Table: "t"})
	ft.OK(t, err)
	w, err := Create(t.Context(), string(d), WriteOptions{Table: "t", Replace: true})
	ft.OK(t, err)
	for range 2 {
		batch, err := r.Read()
		ft.OK(t, err)
		batch.Fill(0, 1, "1.5")
		ft.OK(t, w.Write(batch))
	}
	ft.OK(t, r.Close())
	ft.OK(t, w.Commit())
	ft.Want(t, d.query(t, `SELECT count(*), max(id), sum(y), to_regclass('t_pkey') AS key, (SELECT tgenabled FROM pg_trigger WHERE tgname = 'stamp') FROM v`),
		"count,max,sum,key,tgenabled / 5000,5000,6,t_pkey,O")
}

func (d database) aFailedWriteChangesNothing(t *testing.T) {
	d.exec(t, "CREATE TABLE kept (id int UNIQUE); INSERT INTO kept VALUES (1), (2)")
	data, replace := d.whole(t, "kept"), WriteOptions{Table: "kept", Replace: true}
	ft.WantError(t, d.write(data, WriteOptions{Table: "kept"}), `table "kept" already exists`)
	data.Fill(1, 0, "1")
	ft.WantError(t, d.write(data, replace), "duplicate key")
	data.Fill(1, 0, "x")
	ft.WantError(t, d.write(data, replace), "row 2, column id")
	ft.WantError(t, d.write(data, WriteOptions{Table: "never"}), "row 2")
	d.exec(t, "CREATE TABLE child (id int REFERENCES kept (id) ON DELETE CASCADE)")
	data.Fill(1, 0, "3")
	ft.WantError(t, d.write(data, replace), `table "child" refers to it`)
	ft.Want(t, d.query(t, "SELECT id, to_regclass('never') AS never FROM kept"), "id,never / 1,_ / 2,_")
}

func (d database) readingRefusals(t *testing.T) {
	d.exec(t, "CREATE TABLE safe (id int); CREATE TABLE second (id int); INSERT INTO safe VALUES (1)")
	for want, options := range map[string]ReadOptions{
		"tables": {}, `no table "absent"`: {Table: "absent"}, "read-only": {Query: "DELETE FROM safe RETURNING id"},
		"multiple commands": {Query: "COMMIT; DELETE FROM safe"}, "no columns": {Query: "DROP TABLE safe"},
		"larger than 1 MiB": {Query: "SELECT repeat('a', 2000000)"}, "row is larger": {Query: "SELECT repeat('a', 40000000)"},
	} {
		_, err := d.read(options)
		ft.WantError(t, err, want)
	}
	ft.Want(t, d.query(t, "TABLE safe"), "id / 1")
	_, err := database(strings.Replace(string(d), "s3cret", "s3cret-wrong", 1)).read(ReadOptions{})
	if ft.WantError(t, err, "password authentication failed"); err != nil && strings.Contains(err.Error(), "s3cret") {
		t.Errorf("the password shows in %v", err)
	}
}
