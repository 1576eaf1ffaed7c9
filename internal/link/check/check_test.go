package check

import (
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen/table"
)

func column(name string, kind table.Type) Column {
	return Column{table.ColumnDefinition{Name: name}, kind}
}

var columns = []Column{
	column("n", table.Integer), column("x", table.Decimal), column("s", table.Text), column("at", table.Timestamp),
	column("on", table.Boolean), column("Day Off", table.Date), column("gap", table.Integer),
	{table.ColumnDefinition{Name: "twice", Generated: "n * 2"}, table.Integer},
}

var row = []string{"7", "0.30", "Ab_c@x.org", "2024-03-01T10:30:00", "true", "2024-02-28", "", ""}

// The texts are as each system prints or stores them.
func TestChecksAreJudgedAsTheDatabaseWould(t *testing.T) {
	for system, cases := range map[string]map[string]bool{
		"sqlite": {
			`n BETWEEN 1 AND 7 AND x > 0`: true, `n NOT BETWEEN 1 AND 7`: false, `n / 2 = 3`: true, `n % 2 == 0`: false, `x = 0.1 + 0.2`: true,
			`gap > 0`: true, `gap > 0 AND n < 0`: false, `gap NOT NULL`: false, `gap IS NOT 3`: true, `n IN (1, NULL)`: true, `n NOT IN (7)`: false,
			`s LIKE 'ab%@%'`: true, `s GLOB 'ab*'`: false, `s GLOB '[A-Z]?_*'`: true, `length(trim(s)) = 10 -- a comment`: true, `s IN ("no", "nor")`: false,
			`[Day Off] < date(at)`: true, `julianday(at) - julianday("Day Off") > 3`: false, `typeof(n) = 'integer'`: true, `twice = 14`: true,
			`CASE n WHEN 7 THEN 0 ELSE 1 END`: false, `(gap IS NULL) + (n IS NULL) = 1`: true, `substr(s, -3) = 'org'`: true, `-n < -7`: false,
		},
		"postgres": {
			`((s)::text = ANY ((ARRAY['a'::character varying, 'b'::character varying])::text[]))`: false,
			`(n <> ALL ('{1,2}'::integer[]))`: true, `((s)::text ~~ 'ab%'::text)`: false, `(s !~* '^ab'::text)`: false, `(s ~~ '%\_c%'::text)`: true,
			`(x >= (0)::numeric(4,2))`: true, `(n > '-8'::integer)`: true, `(at >= '2024-03-01 10:31:00'::timestamp without time zone)`: false,
			`(at <= ("Day Off" + '2 days 11:00:00'::interval))`: true, `(((at)::date - "Day Off") = 2)`: true, `(NOT "on")`: false,
			`(num_nonnulls(n, gap, x) = 2)`: true, `(gap IS DISTINCT FROM n)`: true, `(TRIM(BOTH FROM s) <> ''::text)`: true, `((n)::numeric / 2 = 3.5)`: true,
		},
	} {
		for sql, want := range cases {
			e, err := Parse(sql, system, columns)
			if err != nil || e.Allows(row) != want {
				t.Errorf("%s: %s: want %v; error %v", system, sql, want, err)
			}
		}
	}
}

func TestWhatCannotBeEvaluatedStillNamesItsColumns(t *testing.T) {
	for _, sql := range []string{`luhn(s) AND n > 0`, `EXCLUDE USING gist (n WITH =, s WITH &&)`, `n > (s`, strings.Repeat("(", 1000) + "n = s"} {
		e, err := Parse(sql, "postgres", columns)
		if err == nil || !slices.Equal(e.Columns, []int{0, 2}) {
			t.Errorf("%.40s: columns %v, error %v", sql, e.Columns, err)
		}
	}
}

func TestChecksBecomeRules(t *testing.T) {
	e, err := Parse(`n <= x + 1 AND length(s) > 2 AND (s = 'open') = (gap IS NULL)`, "sqlite", columns)
	name := func(j int) string { return columns[j].Name }
	got := e.Rules(Names{name, func(j int) string { return name(j) + " == nil" }})
	want := []string{`n <= (x + 1)`, `((s == "open") and (gap == nil)) or (not (s == "open") and not (gap == nil))`}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
