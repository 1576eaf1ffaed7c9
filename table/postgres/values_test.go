//go:build unix

package postgres

import (
	"testing"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

func (d database) gapsWithoutNulls(t *testing.T) {
	d.exec(t, "CREATE TABLE strict (s text NOT NULL, x float8 NOT NULL, free text); INSERT INTO strict VALUES ('', 'NaN', NULL)")
	ft.OK(t, d.replace("strict", ft.Made("_,_,_", d.whole(t, "strict").Columns...)))
	ft.Want(t, d.query(t, "SELECT quote_nullable(s) AS s, x::text, quote_nullable(free) AS free FROM strict"), "s,x,free / '',NaN,NULL")
}

func (d database) valuesAreNeverRounded(t *testing.T) {
	long := ft.Made("772106243843769.18,0.1", table.Column{Name: "long", Type: table.Float}, table.Column{Name: "short", Type: table.Float})
	ft.OK(t, d.write(long, WriteOptions{Table: "digits"}))
	ft.Want(t, d.query(t, "SELECT *, pg_typeof(short) FROM digits"), "long,short,pg_typeof / 772106243843769.18,0.1,double precision")

	for _, c := range []struct{ declared, fits, misfit string }{
		{"numeric(8,2)", "1.50", "1.505"}, {"numeric(8)", "20", "0.5"}, {"money", "-1234.50", "0.001"},
		{"real", "0.1", "16777217"}, {"float8", "0.30000000000000004", "12345678901234569"},
		{"date", "2024-01-05", "2024-01-05T10:00:00"}, {"time(0)", "10:00:01", "10:00:01.5"},
		{"timestamp", "2024-01-05T10:00:00.25", "2024-01-05T10:00:00+01:00"},
	} {
		d.exec(t, "DROP TABLE digits; CREATE TABLE digits (x "+c.declared+")")
		ft.OK(t, d.replace("digits", ft.Made(c.fits, named("x")...)))
		ft.WantError(t, d.replace("digits", ft.Made(c.misfit, named("x")...)), "cannot be stored as")
		ft.Want(t, d.whole(t, "digits"), "x / "+c.fits)
	}
}

func (d database) timeZones(t *testing.T) {
	local := d.as(t, "local")
	d.exec(t, "ALTER ROLE local SET TimeZone = 'America/St_Johns'")
	local.exec(t, `CREATE TABLE events (at timestamptz);
		INSERT INTO events VALUES ('2024-01-01 22:00'), ('2024-07-01 22:00:00.5'), ('1850-01-01 12:00Z'), ('infinity'), ('-infinity')`)
	ft.Want(t, local.query(t, "SELECT at::date FROM events WHERE at::date = '2024-01-01'"), "at / 2024-01-01")
	const want = "at / 2024-01-01T22:00:00-03:30 / 2024-07-01T22:00:00.5-02:30 / 1850-01-01T12:00:00Z / infinity / -infinity"
	ft.Want(t, local.whole(t, "events"), want)
	ft.OK(t, local.replace("events", local.whole(t, "events")))
	ft.Want(t, local.whole(t, "events"), want)
}

func (d database) moneyIntervalsAndBytes(t *testing.T) {
	d.exec(t, `CREATE TABLE odd (price money, took interval, term interval, data bytea);
		INSERT INTO odd VALUES (-1234.5, '36:00:00.5', '1 year', '\xfbff'), (0.07, '-2 days 01:00', '14 days', ''), (NULL, NULL, NULL, NULL)`)
	data := d.whole(t, "odd")
	ft.Want(t, data, "price,took,term,data / -1234.50,129600.5,1 year,+/8= / 0.07,-169200,14 days,_ / _,_,_,_")
	for j, kind := range []table.Type{table.Decimal, table.Decimal, table.Text, table.Opaque} {
		if data.Columns[j].Type != kind {
			t.Errorf("got %+v", data.Columns[j])
		}
	}
	for j, cell := range []string{"12.30", "90000", "1 year"} {
		data.Fill(2, j, cell)
	}
	for _, name := range []string{"odd_copy", "odd"} {
		ft.OK(t, d.replace(name, data))
		ft.Want(t, d.query(t, "SELECT concat_ws('|', price, took, term, data) AS r FROM "+name),
			`r / -$1,234.50|36:00:00.5|1 year|\xfbff / $0.07|-2 days +01:00:00|14 days|\x / $12.30|1 day 01:00:00|1 year`)
	}
}

func (d database) monthsInTheLastRow(t *testing.T) {
	data := d.query(t, "SELECT i, CASE i WHEN 5000 THEN '1 mon' ELSE interval '2 days' END FROM generate_series(1, 5000) i;")
	if first, last := data.Rows[0][1], data.Rows[4999][1]; data.Columns[1].Type != table.Text || first != "2 days" || last != "1 mon" {
		t.Errorf("got %s and %s in %+v", first, last, data.Columns[1])
	}
}

func (d database) foreignKeysAreMarked(t *testing.T) {
	d.exec(t, `CREATE TABLE depot (n int PRIMARY KEY);
		CREATE TABLE trip (own int PRIMARY KEY REFERENCES depot, depot int REFERENCES depot, km int, UNIQUE (depot, km))`)
	for _, data := range []*table.Table{d.whole(t, "trip"), d.query(t, "SELECT depot + 1 AS next, depot FROM trip")} {
		for _, column := range data.Columns {
			if column.ForeignKey != (column.Name == "depot") {
				t.Errorf("got %+v", column)
			}
		}
	}
}

func TestMoneyInOtherLocales(t *testing.T) {
	for _, c := range []struct {
		text   string
		places int
		want   string
	}{{"-1.234,50 €", 2, "-1234.50"}, {"($0.05)", 2, "-0.05"}, {"￥1,200", 0, "1200"}} {
		if got := spellMoney(c.text, c.places); got != c.want {
			t.Errorf("%s became %s", c.text, got)
		}
	}
}
