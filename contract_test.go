package impugen_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

// orders has a column of most kinds, gaps in each, and more rows than one chunk.
var orders = "\ufeff" + csvOf("id;\"amount\";items;paid;tier;day;memo;unused\r", 400, func(i int, r *rand.Rand) string {
	cells := []string{
		fmt.Sprint(70001 + i),
		fmt.Sprintf("%d,%02d", 10+r.IntN(80), r.IntN(100)),
		fmt.Sprint(1 + r.IntN(12)),
		[]string{"yes", "no"}[r.IntN(2)],
		[]string{"gold", `"silver"`, `"bronze; new"`}[r.IntN(3)],
		time.Date(2024, 2, 1+r.IntN(60), 0, 0, 0, 0, time.UTC).Format("02.01.2006"),
		fmt.Sprintf("called about order %d on line %d", i, r.IntN(1000)),
		"",
	}
	for j := range cells {
		if r.IntN(10) == 0 {
			cells[j] = ""
		}
	}
	return strings.Join(cells, ";") + "\r"
})

var modelled = []string{"amount", "items", "paid", "tier", "day"}

// TestEveryMethodKeepsThePromises is the contract that each method signs.
func TestEveryMethodKeepsThePromises(t *testing.T) {
	for _, method := range impugen.Methods() {
		t.Run(method.Name, func(t *testing.T) {
			options := impugen.FitOptions{Method: method.Name, Steps: 10, Seed: 3, Threads: 1}
			c := contract{model: fit(t, orders, options)}
			c.reloaded = reloaded(t, c.model)
			t.Run("a fit depends on its seed alone", func(t *testing.T) { c.checkFit(t, options) })
			for _, estimate := range method.Estimates {
				t.Run(estimate, func(t *testing.T) { c.checkEstimate(t, estimate) })
			}
			for _, sampler := range method.Samplers {
				t.Run(sampler, func(t *testing.T) { c.checkSampler(t, sampler) })
			}
			t.Run("concurrent use", c.checkConcurrentUse)
		})
	}
}

type contract struct{ model, reloaded *impugen.Model }

func (c contract) checkFit(t *testing.T, options impugen.FitOptions) {
	options.Threads = 3
	if !bytes.Equal(saved(t, fit(t, orders, options)), saved(t, c.model)) {
		t.Error("the thread count changed the model")
	}
	if !bytes.Equal(saved(t, c.reloaded), saved(t, c.model)) {
		t.Error("loading and saving changed the model")
	}
	if options.Seed++; bytes.Equal(saved(t, fit(t, orders, options)), saved(t, c.model)) {
		t.Error("another seed gave the same model")
	}
}

func (c contract) checkEstimate(t *testing.T, estimate string) {
	options := impugen.ImputeOptions{Estimate: estimate, Seed: 5, Threads: 1}
	filled, summary := impute(t, c.model, orders, options)
	checkObservedBytesStay(t, filled)
	checkEveryGapIsAccountedFor(t, parse(filled), summary)
	checkValid(t, parse(filled))

	options.Threads = 3
	again, _ := impute(t, c.reloaded, orders, options)
	wantSame(t, "reloaded, on three threads", again, filled)

	const start, end = 380, 390
	if estimate == "draw" {
		options.Offset = start
	}
	part, _ := impute(t, c.model, linesOf(orders, start, end), options)
	wantSame(t, "a part on its own", part, linesOf(filled, start, end))

	if estimate == "draw" {
		for _, other := range []impugen.ImputeOptions{{Seed: 6, Offset: start}, {Seed: 5, Offset: start, Draw: 1}, {Seed: 5}} {
			other.Estimate = estimate
			if got, _ := impute(t, c.model, linesOf(orders, start, end), other); got == part {
				t.Errorf("%+v drew the same values", other)
			}
		}
	}
}

func (c contract) checkSampler(t *testing.T, sampler string) {
	options := impugen.GenerateOptions{Sampler: sampler, Seed: 5, Threads: 1}
	all, summary := generate(t, c.model, options)
	header, _, _ := strings.Cut(orders, "amount")
	if rows := parse(all); len(rows.Rows) != 400 || summary.Rows != 400 || !rows.Dialect.CRLF || !strings.HasPrefix(all, header[:len(header)-1]) {
		t.Errorf("%d rows in the dialect %+v, want the source's", len(rows.Rows), rows.Dialect)
	}
	options.Threads, options.Offset, options.Rows = 3, 10, 390
	part, _ := generate(t, c.reloaded, options)
	wantSame(t, "a part, reloaded, on three threads", part, linesOf(all, 10, 400))

	complete, _ := generate(t, c.model, impugen.GenerateOptions{Sampler: sampler, Rows: 40, Complete: true})
	checkValid(t, parse(complete))
	if other, _ := generate(t, c.model, impugen.GenerateOptions{Sampler: sampler, Rows: 40, Complete: true, Seed: 1}); slices.Equal(column(parse(other), "amount"), column(parse(complete), "amount")) {
		t.Error("another seed gave the same rows")
	}
}

func (c contract) checkConcurrentUse(t *testing.T) {
	work := func(i int) string {
		var out strings.Builder
		must(c.reloaded.Impute(t.Context(), table.NewCSVWriter(&out), reader(linesOf(orders, 10*i, 10*i+10)), impugen.ImputeOptions{}))
		must(c.reloaded.Generate(t.Context(), table.NewCSVWriter(&out), impugen.GenerateOptions{Rows: 5, Seed: uint64(i)}))
		return out.String()
	}
	var group sync.WaitGroup
	results := make([]string, 4)
	for i := range results {
		group.Go(func() { results[i] = work(i) })
	}
	group.Wait()
	for i, got := range results {
		wantSame(t, "beside other calls", got, work(i))
	}
}

// linesOf returns the header and some of the rows.
func linesOf(csv string, start, end int) string {
	lines := strings.SplitAfter(csv, "\n")
	return lines[0] + strings.Join(lines[1+start:1+end], "")
}

// checkObservedBytesStay demands that each line is the input's, with something put in its gaps.
func checkObservedBytesStay(t *testing.T, filled string) {
	gap := regexp.MustCompile(`;(;|\r)`)
	got, want := strings.Split(filled, "\n"), strings.Split(orders, "\n")
	if len(got) != len(want) {
		t.Fatalf("%d lines, want %d", len(got), len(want))
	}
	for i, line := range want {
		pattern := regexp.QuoteMeta(line)
		for gap.MatchString(pattern) {
			pattern = gap.ReplaceAllString(pattern, `;("[^"]*"|[^;]*)$1`)
		}
		if !regexp.MustCompile("^" + pattern + "$").MatchString(got[i]) {
			t.Fatalf("line %d is %q, from %q", i+1, got[i], line)
		}
	}
}

func checkEveryGapIsAccountedFor(t *testing.T, filled *table.Table, summary *impugen.Summary) {
	gapsIn := func(rows *table.Table, name string) int {
		return len(slices.DeleteFunc(column(rows, name), func(cell string) bool { return cell != "" }))
	}
	reasons := map[string]string{"id": "an identifier", "memo": "free text", "unused": "an empty column"}
	for j, c := range filled.Columns {
		left := gapsIn(filled, c.Name)
		want := impugen.ColumnSummary{Name: c.Name, Filled: gapsIn(parse(orders), c.Name) - left, Left: left, Why: reasons[c.Name]}
		if got := summary.Columns[j]; got != want || (left > 0) == slices.Contains(modelled, c.Name) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func checkValid(t *testing.T, rows *table.Table) {
	t.Helper()
	seen := slices.DeleteFunc(column(parse(orders), "amount"), func(cell string) bool { return cell == "" })
	wantMatch(t, column(rows, "amount"), `\d\d,\d\d`)
	wantAll(t, column(rows, "amount"), "in range", func(cell string) bool { return cell >= slices.Min(seen) && cell <= slices.Max(seen) })
	wantMatch(t, column(rows, "items"), `[1-9]|1[012]`)
	wantMatch(t, column(rows, "paid"), `yes|no`)
	wantMatch(t, column(rows, "tier"), `gold|silver|bronze; new`)
	wantAll(t, column(rows, "day"), "a day of February or March 2024", func(cell string) bool {
		day, err := time.Parse("02.01.2006", cell)
		return err == nil && day.Year() == 2024 && (day.Month() == time.February || day.Month() == time.March)
	})
}
