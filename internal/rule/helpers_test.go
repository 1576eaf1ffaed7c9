package rule

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// tableOf makes a table from a header and a seeded function that gives each row's cells, with commas between them.
func tableOf(header string, rows int, row func(i int, r *rand.Rand) string) *table.Table {
	t, r := new(table.Table), rand.New(rand.NewPCG(1, 2))
	for name := range strings.SplitSeq(header, ",") {
		t.Columns = append(t.Columns, table.Column{Name: name})
	}
	for i := range rows {
		t.Rows = append(t.Rows, strings.Split(row(i, r), ","))
	}
	return t
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// termsOf reads a table as a fit does.
func termsOf(t testing.TB, data *table.Table) []codec.Term {
	t.Helper()
	inferred, err := schema.Infer(data, schema.Overrides{})
	check(t, err)
	c, _, err := codec.Fit(inferred, data, codec.Options{})
	check(t, err)
	study, err := protect.Examine(c.Terms(), data)
	check(t, err)
	return study.Plan.Hide(c.Terms())
}

func discovered(t testing.TB, data *table.Table) []Entry {
	t.Helper()
	entries, _, err := Fit(termsOf(t, data), data.Rows, make([]int, len(data.Rows)), Options{Discover: true})
	check(t, err)
	return entries
}

// listed has a line for each entry, with what is special about it.
func listed(entries []Entry) string {
	var lines []string
	for _, e := range entries {
		switch {
		case e.Offered:
			lines = append(lines, "offered: "+e.Text)
		case e.Gaps != "":
			lines = append(lines, string(e.Gaps)+": "+e.Text)
		default:
			lines = append(lines, e.Text)
		}
	}
	return strings.Join(lines, "\n")
}

// A discovery is a table, and all that should be found in it.
type discovery struct {
	name, header string
	rows         int
	row          func(i int, r *rand.Rand) string
	want         string
}

func (d discovery) run(t *testing.T) {
	t.Run(d.name, func(t *testing.T) {
		if got := listed(discovered(t, tableOf(d.header, d.rows, d.row))); got != d.want {
			t.Errorf("found\n%s\nwant\n%s", got, d.want)
		}
	})
}

func pick(r *rand.Rand, values ...string) string { return values[r.IntN(len(values))] }

// unless is a cell, or a gap.
func unless(isGap bool, cell string) string {
	if isGap {
		return ""
	}
	return cell
}
