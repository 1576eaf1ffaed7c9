package impugen_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

var countries = map[string]string{"Lyon": "FR", "Nice": "FR", "Oslo": "NO", "Pune": "IN"}

// sales keeps one rule of each kind. Row 8 breaks the ordering.
var sales = csvOf("city,country,net,tax,total,placed,shipped,pack,status,closed", 400, func(i int, r *rand.Rand) string {
	city := []string{"Lyon", "Nice", "Oslo", "Pune"}[r.IntN(4)]
	net, tax := 100+r.IntN(9000), r.IntN(2000)
	placed := time.Date(2024, 1, 1+r.IntN(200), 0, 0, 0, 0, time.UTC)
	shipped := placed.AddDate(0, 0, r.IntN(9))
	if i == 7 {
		shipped = placed.AddDate(0, 0, -3)
	}
	status, closed := "open", ""
	if r.IntN(3) > 0 {
		status, closed = "done", fmt.Sprint(r.IntN(500))
	}
	return fmt.Sprintf("%s,%s,%.2f,%.2f,%.2f,%s,%s,%d,%s,%s", city, countries[city], float64(net)/100, float64(tax)/100, float64(net+tax)/100,
		placed.Format(time.DateOnly), shipped.Format(time.DateOnly), 6*(1+r.IntN(150)), status, closed)
})

var salesRules = []string{"placed <= shipped", "total == net + tax", "together(city, country)", "pack % 6 == 0", `if status == "open" then closed == nil`}

// salesModel has learned so little that its rules do all the work.
var salesModel = sync.OnceValue(func() *impugen.Model {
	options := impugen.FitOptions{Steps: 5, Columns: impugen.ColumnOptions{Rules: salesRules, DropRules: []string{"all"}}}
	return must(impugen.Fit(context.Background(), reader(sales), options))
})

func cents(cell string) int { return int(math.Round(100 * number(cell))) }

// salesChecker judges rows without the product's own rules.
type salesChecker struct {
	rows int
}

func (c *salesChecker) Write(batch *table.Table) error {
	for _, r := range batch.Rows {
		if c.rows++; countries[r[0]] != r[1] || cents(r[2])+cents(r[3]) != cents(r[4]) || r[5] > r[6] || cents(r[7])%600 != 0 || r[8] == "open" && r[9] != "" {
			return fmt.Errorf("row %d breaks a rule: %q", c.rows, r)
		}
	}
	return nil
}

func wantRulesKept(t testing.TB, model *impugen.Model, options impugen.GenerateOptions) {
	t.Helper()
	checker := new(salesChecker)
	if _, err := model.Generate(t.Context(), checker, options); err != nil || checker.rows != options.Rows {
		t.Errorf("%d rows of %d: %v", checker.rows, options.Rows, err)
	}
}

func TestGeneratedRowsKeepEveryKindOfRule(t *testing.T) {
	for _, method := range impugen.Methods() {
		t.Run(method.Name, func(t *testing.T) {
			options := briefly(method.Name)
			options.Columns.Rules = salesRules
			model := reloaded(t, fit(t, sales, options))
			wantRulesKept(t, model, impugen.GenerateOptions{Rows: 1000})
			wantRulesKept(t, model, impugen.GenerateOptions{Rows: 100, Where: []string{`total > 80 and country == "FR" and shipped < "2024-03-01"`}})
		})
	}
}

func BenchmarkAMillionRowsKeepTheirRules(b *testing.B) {
	for b.Loop() {
		wantRulesKept(b, salesModel(), impugen.GenerateOptions{Rows: 1_000_000})
	}
}

func TestAFormulaWithOneGapIsSolved(t *testing.T) {
	csv := csvOf("city,country,a,b,total", 60, func(i int, r *rand.Rand) string {
		city, a, b := []string{"Lyon", "Nice", "Oslo", "Pune"}[i%4], r.IntN(9), r.IntN(9)
		return fmt.Sprintf("%s,%s,%d,%d,%d", city, countries[city], a, b, a+b)
	})
	const header = "city,country,a,b,total\n"
	model := fit(t, csv, quick)
	for _, estimate := range impugen.Methods()[0].Estimates {
		filled, _ := impute(t, model, header+"Lyon,,7,,9\nOslo,,50,60,\n", impugen.ImputeOptions{Estimate: estimate})
		wantSame(t, estimate, filled, header+"Lyon,FR,7,2,9\nOslo,NO,50,60,110\n")
	}
	filled, _ := impute(t, model, header+"Lyon,,7,,9\n", impugen.ImputeOptions{Interval: 0.9, IntervalColumns: []int{3}})
	wantSame(t, "bounds", filled, "city,country,a,b,total,b_lower,b_upper\nLyon,FR,7,2,9,2,2\n")
}

func TestFillsKeepRulesAndObservedCellsStay(t *testing.T) {
	whole, r := parse(sales), rand.New(rand.NewPCG(3, 4))
	lines := []string{strings.SplitN(sales, "\n", 2)[0]}
	for _, row := range whole.Rows[8:] {
		for j := range row {
			if r.IntN(3) == 0 {
				row[j] = ""
			}
		}
		lines = append(lines, strings.Join(row, ","))
	}
	gaps := strings.Join(lines, "\n") + "\n"
	for _, estimate := range []string{"median", "draw"} {
		output, summary := impute(t, salesModel(), gaps, impugen.ImputeOptions{Estimate: estimate})
		filled := parse(output)
		if err := new(salesChecker).Write(filled); err != nil {
			t.Errorf("%s: %v", estimate, err)
		}
		for i, row := range parse(gaps).Rows {
			if !slices.EqualFunc(row, filled.Rows[i], func(before, after string) bool { return before == "" || before == after }) {
				t.Fatalf("%q became %q", row, filled.Rows[i])
			}
		}
		if closed := summary.Columns[9]; closed.Left == 0 || closed.Why != "a rule leaves it empty" {
			t.Errorf("the summary has %+v", closed)
		}
	}
}

func TestRowsThatBreakARuleAreCounted(t *testing.T) {
	d := salesModel().Describe()
	if r := d.Rules[0]; r.Broken != 1 || r.Rows != 400 || !slices.Equal(r.Examples, []int{8}) {
		t.Errorf("got %+v", r)
	}
	wantNote(t, d.Notes, `'placed <= shipped' is broken by 1 of 400 rows \(row 8\)`)
	_, err := impugen.Fit(t.Context(), reader(sales), impugen.FitOptions{Columns: impugen.ColumnOptions{Rules: []string{"net > total"}}})
	wantError(t, err, `'net > total' is broken by 400 of the 400 rows`)
}

func foundRules(t *testing.T, csv string, options impugen.ColumnOptions) (kept []string, schema string) {
	d := must(impugen.Inspect(t.Context(), reader(csv), impugen.InspectOptions{Columns: options}))
	for _, r := range d.Rules {
		if r.Found && !r.Dropped && !r.Offered {
			kept = append(kept, r.Text)
		}
	}
	return kept, string(must(d.Schema()))
}

func TestRulesAreFoundAndCanBeDropped(t *testing.T) {
	lines := strings.SplitAfter(sales, "\n")
	tidy := strings.Join(slices.Delete(lines, 8, 9), "")
	want := []string{"total == net + tax", "together(city, country)", "placed <= shipped", `if status == "open" then closed == nil else closed != nil`}
	kept, schema := foundRules(t, tidy, impugen.ColumnOptions{})
	if !slices.Equal(kept, want) {
		t.Fatalf("found %q, want %q", kept, want)
	}
	edited := strings.Replace(schema, "tax: true", "tax: false", 1)
	for _, options := range []impugen.ColumnOptions{{DropRules: []string{"tax+net==total"}}, {Schema: []byte(edited)}} {
		if kept, _ := foundRules(t, tidy, options); !slices.Equal(kept, want[1:]) {
			t.Errorf("kept %q", kept)
		}
	}
	if kept, _ := foundRules(t, sales, impugen.ColumnOptions{}); !slices.Equal(kept, []string{want[0], want[1], want[3]}) {
		t.Errorf("with a row out of order, found %q", kept)
	}
}

func TestAnOrderingSurvivesARareSlip(t *testing.T) {
	csv := csvOf("built,rebuilt", 2500, func(i int, r *rand.Rand) string {
		built := 1900 + r.IntN(100)
		if i == 7 {
			return "1990,1909"
		}
		return fmt.Sprintf("%d,%d", built, built+r.IntN(2010-built))
	})
	if kept, _ := foundRules(t, csv, impugen.ColumnOptions{}); !slices.Equal(kept, []string{"built <= rebuilt"}) {
		t.Errorf("found %q", kept)
	}
}

func TestAConditionCannotBreakAFoundRule(t *testing.T) {
	_, err := fit(t, sales, quick).Generate(t.Context(), new(table.Table), impugen.GenerateOptions{Rows: 3, Where: []string{"total < net"}})
	if wantError(t, err, "too rare"); !strings.Contains(err.Error()+impugen.Hint(err), "total == net + tax") {
		t.Errorf("the rule is not named: %v", err)
	}
}

func TestUnrelatedColumnsHaveNoRules(t *testing.T) {
	for _, rows := range []int{12, 40, 2000} {
		csv := csvOf("a,b,c,d,e,f", rows, func(_ int, r *rand.Rand) string {
			return fmt.Sprintf("%d,%d,%d,%.1f,%c,%c", r.IntN(5), r.IntN(50), 40+r.IntN(900), r.NormFloat64(), 'a'+r.IntN(6), 'a'+r.IntN(2))
		})
		if kept, _ := foundRules(t, csv, impugen.ColumnOptions{}); kept != nil {
			t.Errorf("%d rows gave %q", rows, kept)
		}
	}
}

func TestDeclaredRulesPassThroughASchemaFile(t *testing.T) {
	_, schema := foundRules(t, sales, impugen.ColumnOptions{Rules: salesRules})
	d := must(impugen.Inspect(t.Context(), reader(sales), impugen.InspectOptions{Columns: impugen.ColumnOptions{Schema: []byte(schema)}}))
	if !slices.EqualFunc(d.Rules, salesRules, func(r impugen.Rule, text string) bool { return r.Text == text && !r.Found }) {
		t.Errorf("got %+v from\n%s", d.Rules, schema)
	}
}

func TestABadRulePointsAtThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"net <= ":             `'net <= ▸', at character 8: it ends too soon`,
		"net = tax":           `'net ▸= tax'`,
		"net <= totl":         `'net <= ▸totl'.*no column is named "totl"`,
		"1 < 2":               `it names no column`,
		"net + tax":           `not true or false`,
		"placed < net":        `a number cannot be compared with a date or time`,
		`city >= "Oslo"`:      `categories that have no order`,
		"city < 3":            `categories that have no order`,
		`placed > "soon"`:     `▸"soon".*not a value for column "placed"`,
		"together(city)":      `two columns or more`,
		"len(city) > 2":       `len cannot be used like this`,
		`city matches "(ab"`:  `missing closing`,
		"placed + 3 > placed": `"\+" does not apply`,
	} {
		_, err := impugen.Fit(t.Context(), reader(sales), impugen.FitOptions{Steps: 1, Columns: impugen.ColumnOptions{Rules: []string{text}}})
		if wantError(t, err, want); !fault.IsUsage(err) {
			t.Errorf("%q is no usage error", text)
		}
	}
}

// FuzzStatements checks that whatever is accepted as a condition or a rule runs.
func FuzzStatements(f *testing.F) {
	for _, text := range slices.Concat(salesRules, []string{"round(net * 0.2, 2) >= tax", "shipped - placed in days(1)..days(3)", "not (`#3` ** 2 < 9 or closed != nil)"}) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, asCondition := salesModel().Generate(t.Context(), new(table.Table), impugen.GenerateOptions{Rows: 1, Where: []string{text}})
		_, asRule := impugen.Inspect(t.Context(), reader(sales), impugen.InspectOptions{Columns: impugen.ColumnOptions{Rules: []string{text}}})
		if got := fmt.Sprint(asCondition, asRule); strings.Contains(got, "internal error") {
			t.Error(got)
		}
	})
}

func TestARatioOfCloseNumbersKeepsItsOwnSpread(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	text := "gross,net,share\n"
	for range 500 {
		gross := math.Round(50_000 * math.Exp(0.5*r.NormFloat64()))
		net := math.Round(gross * (0.98 + 0.002*r.NormFloat64()))
		text += fmt.Sprintf("%.0f,%.0f,%.9f\n", gross, net, net/gross)
	}
	model := fit(t, text, impugen.FitOptions{Steps: 30})
	output, _ := generate(t, model, impugen.GenerateOptions{Rows: 1000})
	near := 0
	for _, cell := range column(parse(output), "share") {
		if math.Abs(must(strconv.ParseFloat(cell, 64))-0.98) < 0.002 {
			near++
		}
	}
	if near < 600 || near > 760 {
		t.Errorf("%d of 1,000 shares are within a deviation of their mean, and 683 should be", near)
	}
}
