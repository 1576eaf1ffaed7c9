//go:build unix

package postgres

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

const firmTables = `
CREATE SCHEMA "Sales";
CREATE TYPE grade AS ENUM ('junior', 'it''s senior');
CREATE DOMAIN percent AS numeric(4,1) NOT NULL CHECK (VALUE BETWEEN 0 AND 100);
CREATE TABLE unit (id smallint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, head int NOT NULL UNIQUE, tags text[] NOT NULL);
CREATE TABLE staff (id serial PRIMARY KEY, token uuid NOT NULL UNIQUE, unit smallint NOT NULL REFERENCES unit, email varchar(30) NOT NULL, grade grade NOT NULL, share percent);
ALTER TABLE unit ADD FOREIGN KEY (head) REFERENCES staff;
CREATE UNIQUE INDEX ON staff (lower(email));
CREATE TABLE "Sales".deal (id int, staff int NOT NULL REFERENCES staff, day date, net money, units int, twice int GENERATED ALWAYS AS (2 * units) STORED, PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
CREATE TABLE "Sales".early PARTITION OF "Sales".deal FOR VALUES FROM ('2020-01-01') TO ('2020-03-01');
CREATE TABLE "Sales".late PARTITION OF "Sales".deal FOR VALUES FROM ('2020-06-01') TO ('2021-01-01');
CREATE INDEX ON "Sales".deal (staff);
CREATE TABLE pay (staff int NOT NULL, amount int NOT NULL);
CREATE TABLE pay_low (CHECK (amount < 50), FOREIGN KEY (staff) REFERENCES staff) INHERITS (pay);
CREATE TABLE pay_high (CHECK (amount >= 50), FOREIGN KEY (staff) REFERENCES staff) INHERITS (pay);
CREATE VIEW heads AS SELECT email FROM staff JOIN unit ON head = staff.id;
CREATE MATERIALIZED VIEW counted AS SELECT count(*) FROM heads;
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'a trigger fired'; END$$;`

const firmRows = `
WITH u AS (INSERT INTO unit (head, tags) SELECT i, '{a}' FROM generate_series(1, 12) AS i)
	INSERT INTO staff (token, unit, email, grade, share) SELECT md5(i::text)::uuid, (i - 1) % 12 + 1, 'p' || i || '@mail.test', (enum_range(NULL::grade))[1 + (i <= 12)::int], i * 1.5 FROM generate_series(1, 60) AS i;
INSERT INTO "Sales".deal SELECT i, i % 50 + 1, '2020-01-01'::date + i % 55 + i % 2 * 200, (i % 17)::numeric, nullif(i % 7, 0) FROM generate_series(1, 200) AS i;
INSERT INTO pay_low SELECT i % 60 + 1, i % 50 FROM generate_series(1, 70) AS i;
INSERT INTO pay_high SELECT i % 60 + 1, 50 + i % 50 FROM generate_series(1, 70) AS i;`

const firmTriggers = `
CREATE TRIGGER refused BEFORE INSERT ON staff FOR EACH ROW EXECUTE FUNCTION refuse();
CREATE TRIGGER refused BEFORE INSERT ON "Sales".deal FOR EACH ROW EXECUTE FUNCTION refuse();
CREATE RULE ignored AS ON INSERT TO pay_low DO INSTEAD NOTHING;`

func (d database) another(t *testing.T, name, script string) database {
	d.exec(t, "CREATE DATABASE "+name)
	other := database(strings.Replace(string(d), "/postgres?", "/"+name+"?", 1))
	other.exec(t, script)
	return other
}

func (d database) load(t *testing.T, catalog table.Catalog, write func(table.DatabaseWriter) error) error {
	loader, err := NewLoader(t.Context(), string(d))
	ft.OK(t, err)
	defer loader.Abort()
	if err := loader.Check(catalog); err != nil {
		return err
	}
	if err := write(loader); err != nil {
		return err
	}
	return loader.Commit()
}

func (d database) snapshot(t *testing.T) *Snapshot {
	s, err := OpenSnapshot(t.Context(), string(d))
	ft.OK(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func (d database) wholeDatabases(t *testing.T) {
	real := d.another(t, "firm", firmTables+firmRows+firmTriggers)
	source, quick := real.snapshot(t), impugen.DatabaseOptions{Fit: impugen.FitOptions{Steps: 5}}
	real.exec(t, "INSERT INTO pay_high VALUES (1, 99)") // after the snapshot
	model, err := impugen.FitDatabase(t.Context(), source, quick)
	ft.OK(t, err)
	generate := func(dst table.DatabaseWriter) error {
		_, err := model.Generate(t.Context(), dst, impugen.DatabaseGenerateOptions{Scale: 2})
		return err
	}
	const figures = `SELECT concat_ws(' ', (SELECT count(*) FROM staff), (SELECT count(*) FROM "Sales".deal), (SELECT count(*) FROM pay), (SELECT count(*) FROM ONLY pay),
		(SELECT count(*) > 50 FROM pay_low), (SELECT count(*) FROM heads), (SELECT last_value >= max(id) FROM staff, staff_id_seq GROUP BY last_value),
		(SELECT last_value >= max(id) FROM unit, unit_id_seq GROUP BY last_value), (SELECT count(*) FROM pg_trigger WHERE tgenabled = 'D'))`
	for name, script := range map[string]string{"empty": "", "prepared": firmTables + firmTriggers} {
		made := d.another(t, name, script)
		ft.OK(t, made.load(t, source.Catalog(), generate))
		if got := made.query(t, figures).Rows[0][0]; got != "120 400 280 0 t 24 t t 0" {
			t.Errorf("%s: %s", name, got)
		}
		want, got := source.Catalog(), made.snapshot(t).Catalog()
		a, b := statementsOf(want), statementsOf(got)
		if a != b {
			t.Errorf("%s has the definitions\n%s\nand the source\n%s", name, b, a)
		}
		ft.WantError(t, made.load(t, want, generate), "has rows")
	}

	failed := d.another(t, "failed", "")
	ft.WantError(t, failed.load(t, source.Catalog(), func(dst table.DatabaseWriter) error {
		return errors.Join(generate(dst), dst.Write("pay", ft.Made("99999,1", table.Column{Name: "staff"}, table.Column{Name: "amount"})))
	}), "foreign key")
	left := failed.snapshot(t).Catalog()
	if len(left.Tables) > 0 || len(left.Before) > 1 {
		t.Errorf("a failure left %v", left)
	}

	filled := d.another(t, "filled", "")
	ft.OK(t, filled.load(t, source.Catalog(), func(dst table.DatabaseWriter) error {
		_, err := impugen.ImputeDatabase(t.Context(), dst, source, quick, impugen.DatabaseImputeOptions{})
		return err
	}))
	const kept = `SELECT s.*, d.id, day, net, CASE WHEN d.id % 7 > 0 THEN units END FROM "Sales".deal d JOIN staff s ON s.id = staff ORDER BY d.id`
	ft.Want(t, filled.query(t, kept), ft.Spell(real.query(t, kept)))
	ft.Want(t, filled.query(t, `SELECT count(units) FROM "Sales".deal`), ft.Spell(real.query(t, `SELECT count(*) FROM "Sales".deal`)))
}

func statementsOf(c table.Catalog) string {
	return strings.Join(slices.Sorted(slices.Values(slices.Concat(c.Before, c.After))), "\n")
}
