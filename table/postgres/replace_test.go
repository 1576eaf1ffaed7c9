//go:build unix

package postgres

import (
	"net/url"
	"strings"
	"testing"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

func (d database) replace(name string, data *table.Table) error {
	return d.write(data, WriteOptions{Table: name, Replace: true})
}

// early returns the error that comes before any training.
func (d database) early(t *testing.T, input *table.Table, options WriteOptions) error {
	options.Replace = true
	w, err := Create(t.Context(), string(d), options)
	if err != nil {
		return err
	}
	defer w.Abort()
	return w.Check(input)
}

func named(names ...string) (columns []table.Column) {
	for _, name := range names {
		columns = append(columns, table.Column{Name: name})
	}
	return columns
}

func (d database) definitionIsKept(t *testing.T) {
	d.exec(t, `CREATE TYPE "order-status" AS ENUM ('new', 'paid'); CREATE DOMAIN amount AS int CHECK (VALUE > 0); CREATE DOMAIN small AS amount CHECK (VALUE < 9);
		CREATE TABLE orders (id serial PRIMARY KEY, email varchar(80) DEFAULT 'none', status "order-status", n small);
		ALTER TABLE orders ENABLE ROW LEVEL SECURITY; CREATE POLICY nobody ON orders USING (false); GRANT SELECT ON orders TO PUBLIC;
		INSERT INTO orders (status, n) VALUES ('new', NULL), (NULL, 2), ('paid', 3)`)
	const definition = `SELECT pg_class.oid, relacl, relrowsecurity, attname, atttypid, atttypmod, atthasdef,
		(SELECT count(*) FROM pg_constraint WHERE conrelid = attrelid) AS constraints, (SELECT count(*) FROM pg_policy WHERE polrelid = attrelid) AS policies
		FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid WHERE relname = 'orders' ORDER BY attnum`
	before := ft.Spell(d.query(t, definition))

	data := d.whole(t, "orders")
	data.Fill(0, 3, "1")
	data.Fill(1, 2, "paid")
	ft.OK(t, d.replace("orders", data))
	ft.Want(t, d.whole(t, "orders"), "id,email,status,n / 1,none,new,1 / 2,none,paid,2 / 3,none,paid,3")
	ft.OK(t, d.write(data, WriteOptions{Table: "orders_copy"}))
	ft.Want(t, d.query(t, "SELECT DISTINCT pg_typeof(status) FROM orders_copy"), `pg_typeof / "order-status"`)

	untyped := named("n", "status", "email", "id")
	ft.WantError(t, d.replace("orders", ft.Made("9,new,a@example.org,7", untyped...)), "row 1, column n")
	ft.OK(t, d.replace("orders", ft.Made("8,new,a@example.org,7", untyped...)))
	ft.Want(t, d.whole(t, "orders"), "id,email,status,n / 7,a@example.org,new,8")
	ft.Want(t, d.query(t, definition), before)
}

func (d database) otherColumnsAreRefused(t *testing.T) {
	d.exec(t, "CREATE TABLE pair (a int, b jsonb NOT NULL); INSERT INTO pair VALUES (1, '2')")
	for want, data := range map[string]*table.Table{
		`no column "c"`:                ft.Made("1,2,3", named("a", "b", "c")...),
		`no values for its column "b"`: ft.Made("1", named("a")...),
	} {
		ft.WantError(t, d.early(t, data, WriteOptions{Table: "pair"}), want)
		ft.WantError(t, d.replace("pair", data), want)
	}
	ft.WantError(t, d.early(t, d.whole(t, "pair"), WriteOptions{Table: "pair", MoreColumns: true}), "ImputeOptions.Mark")
	ft.OK(t, d.early(t, ft.Made("1", named("a")...), WriteOptions{Table: "pair", MoreColumns: true}))
	ft.WantError(t, d.early(t, d.whole(t, "pair"), WriteOptions{Table: "pair", NewRows: true}), `"b" is NOT NULL`)
	ft.Want(t, d.whole(t, "pair"), "a,b / 1,2")
}

func (d database) sequencesMoveOn(t *testing.T) {
	d.exec(t, `CREATE SEQUENCE shared START 5000; CREATE SEQUENCE own;
		CREATE TABLE counted (a bigserial PRIMARY KEY, b int GENERATED ALWAYS AS IDENTITY (INCREMENT -1), c int DEFAULT nextval('shared'), d int DEFAULT nextval('own'))`)
	ft.OK(t, d.replace("counted", ft.Made("40,-7,3,1 / 12,-2,4,1", named("a", "b", "c", "d")...)))
	d.exec(t, "INSERT INTO counted DEFAULT VALUES")
	ft.Want(t, d.query(t, "TABLE counted ORDER BY a DESC LIMIT 1"), "a,b,c,d / 41,-8,5000,2")
}

func (d database) parentIsUpdated(t *testing.T) {
	d.exec(t, `CREATE TABLE shop (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, code text UNIQUE, size int);
		CREATE TABLE sale (shop int REFERENCES shop ON DELETE CASCADE, code text REFERENCES shop (code) ON UPDATE CASCADE);
		INSERT INTO shop (code, size) VALUES ('a', NULL), (NULL, 20); INSERT INTO sale VALUES (1, 'a'), (NULL, NULL)`)
	shops := d.whole(t, "shop")
	shops.Fill(0, 2, "15")
	ft.OK(t, d.replace("shop", shops))
	columns := named("id", "code", "size")
	for _, rows := range []string{"1,b,1 / 2,_,1", "1,a,1 / 3,_,1", "1,a,1 / 1,a,1", "1,a,1", "1,a,1 / 2,_,1 / 3,_,1"} {
		ft.WantError(t, d.replace("shop", ft.Made(rows, columns...)), "must have the same keys")
	}
	ft.WantError(t, d.early(t, shops, WriteOptions{Table: "shop", NewRows: true}), `"sale" refers to its rows`)
	sales := d.whole(t, "sale")
	sales.Fill(1, 0, "3")
	ft.WantError(t, d.replace("sale", sales), "foreign key")
	ft.Want(t, d.query(t, "TABLE shop ORDER BY id"), "id,code,size / 1,a,15 / 2,_,20")
	ft.Want(t, d.whole(t, "sale"), "shop,code / 1,a / _,_")
}

func (d database) rulesAndTriggers(t *testing.T) {
	d.exec(t, `CREATE TABLE fired (name text);
		CREATE FUNCTION tell() RETURNS trigger AS 'BEGIN INSERT INTO fired VALUES (TG_NAME); RETURN NEW; END' LANGUAGE plpgsql;
		CREATE TABLE parted (id int) PARTITION BY RANGE (id);
		CREATE TABLE low PARTITION OF parted FOR VALUES FROM (0) TO (10); CREATE TABLE high PARTITION OF parted DEFAULT;
		CREATE TRIGGER everywhere AFTER INSERT ON parted FOR EACH ROW EXECUTE FUNCTION tell(); ALTER TABLE high DISABLE TRIGGER everywhere;
		CREATE TRIGGER own BEFORE INSERT ON low FOR EACH ROW EXECUTE FUNCTION tell()`)
	ft.OK(t, d.replace("parted", ft.Made("1 / 50", named("id")...)))
	ft.Want(t, d.query(t, "SELECT tgrelid::regclass, tgname, tgenabled FROM pg_trigger WHERE tgfoid = 'tell'::regproc ORDER BY 1, 2"),
		"tgrelid,tgname,tgenabled / parted,everywhere,O / low,everywhere,O / low,own,O / high,everywhere,D")

	other := ft.Made("2 / 60", named("id")...)
	d.exec(t, "ALTER TABLE low ENABLE ALWAYS TRIGGER own")
	ft.WantError(t, d.early(t, other, WriteOptions{Table: "parted"}), "must always fire")
	d.exec(t, "DROP TRIGGER own ON low; CREATE RULE skip AS ON INSERT TO parted WHERE new.id < 10 DO INSTEAD NOTHING")
	ft.WantError(t, d.early(t, other, WriteOptions{Table: "parted"}), "has a rule")
	ft.Want(t, d.query(t, "SELECT id, (SELECT count(*) FROM fired) FROM parted ORDER BY id"), "id,count / 1,0 / 50,0")
}

func (d database) changesByOthers(t *testing.T) {
	d.exec(t, "CREATE TABLE busy (id int, note text); INSERT INTO busy VALUES (1, NULL), (2, 'b')")
	for _, change := range []string{"UPDATE busy SET note = '' WHERE id = 1", "INSERT INTO busy VALUES (3, 'c')", "DELETE FROM busy WHERE id = 2"} {
		stale := d.whole(t, "busy")
		w, err := Create(t.Context(), string(d), WriteOptions{Table: "busy", Replace: true})
		ft.OK(t, err)
		ft.OK(t, w.Write(ft.Made("9,new", named("id", "note")...)))
		d.exec(t, change)
		ft.WantError(t, w.Commit(), "someone else wrote")
		ft.WantError(t, d.replace("busy", stale), "someone else wrote")
	}
	ft.Want(t, d.query(t, "SELECT id, note IS NULL AS absent FROM busy ORDER BY id"), "id,absent / 1,false / 3,false")
}

func (d database) partCannotReplaceWhole(t *testing.T) {
	d.exec(t, `CREATE TABLE years (n int); INSERT INTO years VALUES (2023), (2024);
		CREATE VIEW recent AS SELECT * FROM years WHERE n > 2023; CREATE TABLE extract (n int)`)
	for _, part := range []*table.Table{d.whole(t, "recent"), d.query(t, "SELECT * FROM years WHERE n > 2023")} {
		ft.WantError(t, d.replace("years", part), "a query or a view of it")
		ft.OK(t, d.replace("extract", part))
	}
	ft.Want(t, d.whole(t, "years"), "n / 2023 / 2024")
}

// as makes a role, and returns its URL.
func (d database) as(t *testing.T, role string) database {
	d.exec(t, "CREATE ROLE "+role+" LOGIN PASSWORD 'p'; GRANT CREATE ON SCHEMA public TO "+role)
	return database(strings.Replace(string(d), url.UserPassword("tester", password).String(), role+":p", 1))
}

func (d database) privileges(t *testing.T) {
	clerk, data := d.as(t, "clerk"), ft.Made("1", named("n")...)
	d.exec(t, "CREATE TABLE guarded (n int); GRANT SELECT, INSERT ON guarded TO clerk")
	ft.WantError(t, clerk.early(t, data, WriteOptions{Table: "guarded"}), "lacks the privilege TRUNCATE")
	d.exec(t, "GRANT TRUNCATE ON guarded TO clerk")
	ft.OK(t, clerk.replace("guarded", data))
	d.exec(t, "ALTER TABLE guarded ENABLE ROW LEVEL SECURITY")
	ft.WantError(t, clerk.early(t, data, WriteOptions{Table: "guarded"}), "row security")
}

func (d database) nothingIdles(t *testing.T) {
	hasty := d.as(t, "hasty")
	d.exec(t, "ALTER ROLE hasty SET idle_in_transaction_session_timeout = '100ms'")
	w, err := Create(t.Context(), string(hasty), WriteOptions{Table: "patient"})
	ft.OK(t, err)
	defer w.Abort()
	r, err := Open(t.Context(), string(hasty), ReadOptions{Query: "SELECT 1 AS n"})
	ft.OK(t, err)
	data, err := table.ReadAll(r)
	ft.OK(t, err)
	if !w.conn.IsClosed() || !r.conn.IsClosed() {
		t.Error("a connection is open")
	}
	for range 2 {
		d.exec(t, "SELECT pg_sleep(0.3)")
		ft.OK(t, w.Write(data))
	}
	ft.OK(t, w.Commit())
	ft.Want(t, d.whole(t, "patient"), "n / 1 / 1")
}
