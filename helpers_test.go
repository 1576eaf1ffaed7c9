package impugen_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

// quick is enough steps for the tests that do not depend on what is learned.
var quick = impugen.FitOptions{Steps: 5}

// csvOf makes a CSV file from a header and a seeded function of the row number.
func csvOf(header string, rows int, row func(i int, r *rand.Rand) string) string {
	r, lines := rand.New(rand.NewPCG(1, 2)), []string{header}
	for i := range rows {
		lines = append(lines, row(i, r))
	}
	return strings.Join(lines, "\n") + "\n"
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func reader(csv string) table.Reader {
	return must(table.NewCSVReader(strings.NewReader(csv), table.CSVOptions{}))
}

func parse(csv string) *table.Table { return must(table.ReadAll(reader(csv))) }

func fit(t testing.TB, csv string, options impugen.FitOptions) *impugen.Model {
	t.Helper()
	model, err := impugen.Fit(context.Background(), reader(csv), options)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func impute(t testing.TB, model *impugen.Model, csv string, options impugen.ImputeOptions) (string, *impugen.Summary) {
	t.Helper()
	var out strings.Builder
	summary, err := model.Impute(context.Background(), table.NewCSVWriter(&out), reader(csv), options)
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), summary
}

func generate(t testing.TB, model *impugen.Model, options impugen.GenerateOptions) (string, *impugen.Summary) {
	t.Helper()
	var out strings.Builder
	summary, err := model.Generate(context.Background(), table.NewCSVWriter(&out), options)
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), summary
}

func saved(t testing.TB, model *impugen.Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := model.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func reloaded(t testing.TB, model *impugen.Model) *impugen.Model {
	return must(impugen.Read(bytes.NewReader(saved(t, model))))
}

func column(t *table.Table, name string) []string {
	j := slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Name == name })
	var cells []string
	for _, row := range t.Rows {
		cells = append(cells, row[j])
	}
	return cells
}

func number(cell string) float64 { return must(strconv.ParseFloat(cell, 64)) }

func shareOf(cells []string, is func(string) bool) float64 {
	n := 0.0
	for _, cell := range cells {
		if is(cell) {
			n++
		}
	}
	return n / float64(len(cells))
}

func wantAll(t *testing.T, cells []string, what string, is func(string) bool) {
	t.Helper()
	if len(cells) == 0 {
		t.Fatalf("no cells that should be %s", what)
	}
	if i := slices.IndexFunc(cells, func(cell string) bool { return !is(cell) }); i >= 0 {
		t.Errorf("row %d: %q is not %s", i+1, cells[i], what)
	}
}

func wantMatch(t *testing.T, cells []string, pattern string) {
	t.Helper()
	wantAll(t, cells, pattern, regexp.MustCompile("^(?:"+pattern+")$").MatchString)
}

func wantWithin(t *testing.T, cells []string, low, high float64) {
	t.Helper()
	wantAll(t, cells, "in range", func(cell string) bool { return number(cell) >= low && number(cell) <= high })
}

func wantNote(t *testing.T, notes []impugen.Note, pattern string) {
	t.Helper()
	if !slices.ContainsFunc(notes, func(n impugen.Note) bool { return regexp.MustCompile(pattern).MatchString(n.String()) }) {
		t.Errorf("no note matches %q in %q", pattern, notes)
	}
}

func wantError(t *testing.T, err error, pattern string) {
	t.Helper()
	if err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		t.Errorf("got the error %v, want %q", err, pattern)
	}
}

func wantSame(t *testing.T, what, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("%s: line %d is %q, want %q", what, i+1, gotLines[i], wantLines[i])
			return
		}
	}
	if got != want {
		t.Errorf("%s: %d lines, want %d", what, len(gotLines), len(wantLines))
	}
}
