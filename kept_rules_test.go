package impugen_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

// A ruledBlock is a few columns with a rule between them, which holds says without the product's own rules.
type ruledBlock struct {
	header, rule string
	row          func(r *rand.Rand) string
	holds        func(cells []string) bool
}

func anyGap(cells []string) bool { return slices.Contains(cells, "") }

func sumOfCents(cells []string) (sum int) {
	for _, cell := range cells {
		if cell != "" {
			sum += cents(cell)
		}
	}
	return sum
}

var provinces = map[string]string{"Lyon": "Rhone", "Nice": "Alpes", "Pune": "Deccan", "Agra": "Doab", "Oslo": "", "Bodo": ""}

var ruledBlocks = []ruledBlock{
	{"units,price,amount", "amount == units * price", func(r *rand.Rand) string {
		units, price := 1+r.IntN(9), 100+r.IntN(3000)
		return fmt.Sprintf("%d,%.2f,%.2f", units, float64(price)/100, float64(units*price)/100)
	}, func(c []string) bool { return anyGap(c) || cents(c[0])/100*cents(c[1]) == cents(c[2]) }},

	{"tall,mass,bmi", "bmi == mass / tall ** 2", func(r *rand.Rand) string {
		tall, mass := float64(150+r.IntN(45))/100, float64(500+r.IntN(500))/10
		return fmt.Sprintf("%.2f,%.1f,%.1f", tall, mass, mass/tall/tall)
	}, func(c []string) bool {
		return anyGap(c) || math.Abs(number(c[1])/number(c[0])/number(c[0])-number(c[2])) < 0.0501
	}},

	{"sand,silt,clay", "sand + silt + clay == 100", func(r *rand.Rand) string {
		silt, clay := r.IntN(40), r.IntN(40)
		return fmt.Sprintf("%d,%d,%d", 100-silt-clay, silt, clay)
	}, func(c []string) bool { return anyGap(c) || sumOfCents(c) == 100_00 }},

	{"red,green,blue", "red + green + blue == 1", func(r *rand.Rand) string {
		return []string{"1,0,0", "0,1,0", "0,0,1"}[r.IntN(3)]
	}, func(c []string) bool { return anyGap(c) || sumOfCents(c) == 1_00 }},

	{"score,grade", `grade == band(score, "fail", 40, "pass", 70, "merit")`, func(r *rand.Rand) string {
		score := 20 + r.IntN(70)
		return fmt.Sprintf("%d,%s", score, []string{"fail", "pass", "merit"}[(score-10)/30])
	}, func(c []string) bool {
		return anyGap(c) || c[1] == []string{"fail", "pass", "merit"}[(int(number(c[0]))-10)/30]
	}},

	{"town,province", "together(town, province)", func(r *rand.Rand) string {
		town := []string{"Lyon", "Nice", "Pune", "Agra", "Oslo", "Bodo"}[r.IntN(6)]
		return town + "," + provinces[town]
	}, func(c []string) bool { return anyGap(c) || c[1] == provinces[c[0]] }},

	{"smoked,daily", `if smoked == "no" then daily == nil`, func(r *rand.Rand) string {
		return []string{"no,", "no,", fmt.Sprint("yes,", 1+r.IntN(30))}[r.IntN(3)]
	}, func(c []string) bool { return c[0] != "no" || c[1] == "" }},

	{"lawn,mown", `if lawn == "none" then mown == 0 else mown != 0`, func(r *rand.Rand) string {
		return []string{"none,0", fmt.Sprint("front,", 1+r.IntN(90)), fmt.Sprint("back,", 1+r.IntN(90))}[r.IntN(3)]
	}, func(c []string) bool { return anyGap(c) || (c[0] == "none") == (c[1] == "0") }},

	{"state,opened,closed", `(state == "open" ? closed == nil : opened <= closed)`, func(r *rand.Rand) string {
		opened := time.Date(2024, 1, 1+r.IntN(90), 0, 0, 0, 0, time.UTC)
		closed := opened.AddDate(0, 0, r.IntN(20)).Format(time.DateOnly)
		return fmt.Sprintf([]string{"open,%[1]s,", "done,%s,%s"}[r.IntN(2)], opened.Format(time.DateOnly), closed)
	}, func(c []string) bool { return c[2] == "" || c[0] != "open" && (c[0] == "" || c[1] <= c[2]) }},
}

// ruledTable hides each cell with its column's chance.
func ruledTable(blocks []ruledBlock, rows int, gapRate func(column int) float64, r *rand.Rand) string {
	var headers []string
	for _, b := range blocks {
		headers = append(headers, b.header)
	}
	return csvOf(strings.Join(headers, ","), rows, func(int, *rand.Rand) string {
		var cells []string
		for _, b := range blocks {
			cells = append(cells, strings.Split(b.row(r), ",")...)
		}
		for j := range cells {
			if r.Float64() < gapRate(j) {
				cells[j] = ""
			}
		}
		return strings.Join(cells, ",")
	})
}

func wantBlocksHold(t *testing.T, what string, blocks []ruledBlock, csv string) {
	t.Helper()
	start := 0
	for _, b := range blocks {
		end := start + strings.Count(b.header, ",") + 1
		for i, row := range parse(csv).Rows {
			if !b.holds(row[start:end]) {
				t.Errorf("%s: row %d has %q, which breaks %s", what, i+1, row[start:end], b.rule)
				break
			}
		}
		start = end
	}
}

// The models have learned so little that the rules do all the work.
func TestRulesHoldInRandomTablesWithRandomGaps(t *testing.T) {
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 5))
		var blocks []ruledBlock
		options := impugen.FitOptions{Steps: 3, Method: impugen.Methods()[seed%4/3].Name}
		for _, k := range r.Perm(len(ruledBlocks))[:4] {
			blocks = append(blocks, ruledBlocks[k])
			if seed%2 == 1 {
				options.Columns.Rules = append(options.Columns.Rules, ruledBlocks[k].rule)
				options.Columns.DropRules = []string{"all"}
			}
		}
		rates := []float64{0, 0.3 * r.Float64(), 0, 0.3 * r.Float64(), 0.05}
		source := ruledTable(blocks, 500, func(j int) float64 { return rates[j%len(rates)] }, r)
		partial := ruledTable(blocks, 100, func(int) float64 { return 0.45 }, r)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			model := reloaded(t, fit(t, source, options))
			for what, options := range map[string]impugen.GenerateOptions{
				"generated": {Rows: 200}, "given": {Given: reader(partial)},
				"complete": {Rows: 100, Complete: options.Columns.Rules != nil}, // which turns the found rules about gaps off
			} {
				csv, _ := generate(t, model, options)
				wantBlocksHold(t, what, blocks, csv)
			}
			for _, estimate := range []string{"", "draw"} {
				csv, _ := impute(t, model, partial, impugen.ImputeOptions{Estimate: estimate})
				wantBlocksHold(t, "filled "+estimate, blocks, csv)
			}
		})
	}
}

// parcels have a reason only if they were returned, a code only once they were sent, and no weight from one depot.
var parcels = csvOf("status,depot,reason,code,weight", 600, func(i int, r *rand.Rand) string {
	status, reason, code := "delivered", "", fmt.Sprintf("PX-%07d", 7919*i)
	depot, weight := []string{"East", "West", "North"}[r.IntN(3)], fmt.Sprint(1+r.IntN(40))
	switch i % 10 {
	case 0:
		status, reason = "returned", []string{"late", "broken"}[r.IntN(2)]
	case 1, 2:
		status, code = "pending", ""
	}
	if depot == "East" {
		weight = ""
	}
	return strings.Join([]string{status, depot, reason, code, weight}, ",")
})

func TestAGapRuleKeepsTheSharesOfWhatDecidesIt(t *testing.T) {
	found := fit(t, parcels, impugen.FitOptions{Steps: 150})
	declared := fit(t, parcels, impugen.FitOptions{Steps: 150, Columns: impugen.ColumnOptions{
		Rules: []string{`if status == "returned" then reason != nil else reason == nil`, `if status == "pending" then code == nil else code != nil`}, DropRules: []string{"all"},
	}})
	for model, complete := range map[*impugen.Model]bool{found: false, declared: true} {
		for _, options := range []impugen.GenerateOptions{{Rows: 600, Complete: complete}, {Given: reader("depot\n" + strings.Repeat("West\n", 600))}} {
			csv, _ := generate(t, model, options)
			rows := parse(csv)
			for _, row := range rows.Rows {
				if (row[0] == "returned") != (row[2] != "") || (row[0] == "pending") == strings.HasPrefix(row[3], "PX-") {
					t.Fatalf("%+v gave %q", options, row)
				}
			}
			if share := shareOf(column(rows, "status"), func(s string) bool { return s == "returned" }); math.Abs(share-0.1) > 0.04 {
				t.Errorf("%+v: %.2f were returned, and a tenth in the source", options, share)
			}
		}
	}
}

func TestOnlyGapsThatDoNotApplyStay(t *testing.T) {
	model := reloaded(t, fit(t, parcels, quick))
	counts := func(options impugen.ImputeOptions) string {
		_, s := impute(t, model, parcels, options)
		reason, weight := s.Columns[2], s.Columns[4]
		return fmt.Sprint(reason.Filled, reason.Left, reason.Inapplicable, weight.Filled > 0, weight.Filled-weight.Extrapolated, weight.Left+weight.Inapplicable)
	}
	wantSame(t, "by default", counts(impugen.ImputeOptions{}), "0 0 540 true 0 0")
	wantSame(t, "draws", counts(impugen.ImputeOptions{Estimate: "draw", Interval: 0.9}), "0 0 540 true 0 0")
	wantSame(t, "another column", counts(impugen.ImputeOptions{FillInapplicable: []string{"weight"}}), "0 0 540 true 0 0")
	for _, name := range []string{"reason", "all"} {
		wantSame(t, name, counts(impugen.ImputeOptions{FillInapplicable: []string{name}}), "540 0 0 true 0 0")
	}
	_, err := model.Impute(t.Context(), new(table.Table), reader(parcels), impugen.ImputeOptions{FillInapplicable: []string{"raeson"}})
	wantError(t, err, `no column is named "raeson"`)

	csv, _ := generate(t, model, impugen.GenerateOptions{Rows: 300})
	for _, row := range parse(csv).Rows {
		if (row[1] == "East") != (row[4] == "") {
			t.Fatalf("generated %q", row)
		}
	}
	csv, summary := generate(t, model, impugen.GenerateOptions{Rows: 100, Complete: true})
	wantNote(t, summary.Notes, `"reason".*filled even where`)
	wantAll(t, slices.Concat(parse(csv).Rows...), "filled", func(cell string) bool { return cell != "" })
}

func TestKnownSharesBesideAGapDoNotPassTheirTotal(t *testing.T) {
	shares := ruledBlocks[2:4]
	source := ruledTable(shares, 400, func(int) float64 { return 0.15 }, rand.New(rand.NewPCG(1, 1)))
	csv, _ := generate(t, fit(t, source, quick), impugen.GenerateOptions{Rows: 600})
	for _, row := range parse(csv).Rows {
		if sumOfCents(row[:3]) > 100_00 || sumOfCents(row[3:]) > 1_00 {
			t.Fatalf("generated %q", row)
		}
	}
}

func TestAnOfferedRuleYieldsToACondition(t *testing.T) {
	model := reloaded(t, fit(t, sales, quick))
	i := slices.IndexFunc(model.Describe().Rules, func(r impugen.Rule) bool { return r.Text == "placed <= shipped" && r.Offered && r.Broken == 1 })
	if i < 0 {
		t.Fatalf("the rules are %+v", model.Describe().Rules)
	}
	for where, inOrder := range map[string]bool{"net > 0": true, "shipped < placed": false} {
		csv, _ := generate(t, model, impugen.GenerateOptions{Rows: 30, Where: []string{where}})
		for _, row := range parse(csv).Rows {
			if (row[5] <= row[6]) != inOrder {
				t.Fatalf("%s gave %q", where, row)
			}
		}
	}
}

// A filled age at the first birth would mean a child, but it is a guess too.
func TestAnIntervalAllowsForAFillThatMightNotApply(t *testing.T) {
	families := csvOf("children,first_birth", 400, func(i int, r *rand.Rand) string {
		switch {
		case i%4 == 0:
			return "0,"
		case i%3 == 0:
			return fmt.Sprint(1+r.IntN(4), ",")
		}
		return fmt.Sprint(1+r.IntN(4), ",", 18+r.IntN(20))
	})
	rules := impugen.ColumnOptions{Rules: []string{"if children == 0 then first_birth == nil"}}
	model := fit(t, families, impugen.FitOptions{Steps: 30, Columns: rules})
	csv, _ := impute(t, model, "children,first_birth\n\"\",\n,25\n", impugen.ImputeOptions{Interval: 0.9, IntervalColumns: []int{0}})
	wantSame(t, "the lower bounds", strings.Join(column(parse(csv), "children_lower"), " "), "0 1")
}
