package impugen_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen"
)

// bills add up, but for one in 64. That one is disputed, if some are.
func bills(someDisputed bool) string {
	return csvOf("goods,freight,total,state", 1280, func(i int, r *rand.Rand) string {
		goods, freight, state := 100+r.IntN(900), r.IntN(200), []string{"fine", "late"}[r.IntN(2)]
		total := goods + freight
		if i%64 == 0 {
			total += 50 + r.IntN(100)
			if someDisputed {
				state = "disputed"
			}
		}
		return fmt.Sprintf("%d,%d,%d,%s", goods, freight, total, state)
	})
}

// shareOff is the share of the bills in some states that do not add up.
func shareOff(csv string, states ...string) float64 {
	rows := slices.DeleteFunc(parse(csv).Rows, func(row []string) bool { return !slices.Contains(states, row[3]) })
	all := len(rows)
	rows = slices.DeleteFunc(rows, func(row []string) bool { return number(row[0])+number(row[1]) == number(row[2]) })
	return float64(len(rows)) / float64(all)
}

func TestAnOfferedRuleIsBrokenAsOftenAsInTheSource(t *testing.T) {
	model := reloaded(t, fit(t, bills(false), quick))
	csv, _ := generate(t, model, impugen.GenerateOptions{Rows: 4000})
	if off := shareOff(csv, "fine", "late"); math.Abs(off-1.0/64) > 0.006 {
		t.Errorf("%.4f of the bills do not add up, and 1 in 64 in the source", off)
	}
	csv, _ = impute(t, model, "goods,freight,total,state\n"+strings.Repeat("500,100,,fine\n", 300), impugen.ImputeOptions{Estimate: "draw"})
	wantMatch(t, column(parse(csv), "total"), "600")

	declared := fit(t, bills(false), impugen.FitOptions{Steps: 5, Columns: impugen.ColumnOptions{Rules: []string{"total == goods + freight"}}})
	csv, _ = generate(t, declared, impugen.GenerateOptions{Rows: 1000})
	if off := shareOff(csv, "fine", "late"); off != 0 {
		t.Errorf("%.4f of the bills break the declared rule", off)
	}
}

func TestExceptionsStayWithTheirClass(t *testing.T) {
	csv, _ := generate(t, reloaded(t, fit(t, bills(true), quick)), impugen.GenerateOptions{Rows: 3000})
	disputed, others := shareOff(csv, "disputed"), shareOff(csv, "fine", "late")
	if !(disputed > 0.8) || others != 0 {
		t.Errorf("%.2f of the disputed bills do not add up, and %.4f of the others", disputed, others)
	}
}

func TestGapsBesideARuleKeepTheirRate(t *testing.T) {
	source := csvOf("age,wage,smoked,daily", 800, func(i int, r *rand.Rand) string {
		age, wage, smoking := 5+r.IntN(60), fmt.Sprint(10+r.IntN(50)), "no,"
		if age < 16 || i%20 == 3 {
			wage = ""
		}
		if i%2 == 0 {
			smoking = "yes,"
		}
		if i%2 == 0 && i%40 > 0 {
			smoking += fmt.Sprint(1 + r.IntN(30))
		}
		return fmt.Sprintf("%d,%s,%s", age, wage, smoking)
	})
	csv, _ := generate(t, reloaded(t, fit(t, source, impugen.FitOptions{Steps: 30})), impugen.GenerateOptions{Rows: 4000})
	cells := map[string][]string{}
	for _, row := range parse(csv).Rows {
		group := map[bool]string{false: "adults", true: "children"}[number(row[0]) < 16]
		cells[group] = append(cells[group], row[1])
		cells[row[2]] = append(cells[row[2]], row[3])
	}
	for group, want := range map[string]float64{"children": 1, "adults": 0.05, "no": 1, "yes": 0.05} {
		got := shareOf(cells[group], func(cell string) bool { return cell == "" })
		if math.Abs(got-want) > 0.4*min(want, 1-want) {
			t.Errorf("%s: %.3f are gaps, and %.2f in the source", group, got, want)
		}
	}
}

// No formula gives the sides of a plot alone, but its area and shape do together.
func TestInterlockingFormulasAreSolvedTogether(t *testing.T) {
	plot := func(r *rand.Rand) (length, width, area, shape string) {
		a, b := 2000+r.IntN(7000), 1000+r.IntN(3000)
		return fmt.Sprint(a), fmt.Sprint(b), fmt.Sprint(a * b), fmt.Sprintf("%.7f", float64(a)/float64(b))
	}
	const header = "length,width,area,shape"
	source := csvOf(header, 500, func(_ int, r *rand.Rand) string {
		length, width, area, shape := plot(r)
		return strings.Join([]string{length, width, area, shape}, ",")
	})
	masked := csvOf(header, 500, func(_ int, r *rand.Rand) string {
		_, _, area, shape := plot(r)
		return ",," + area + "," + shape
	})
	model := fit(t, source, quick)
	for _, estimate := range []string{"", "draw"} {
		csv, _ := impute(t, model, masked, impugen.ImputeOptions{Estimate: estimate})
		wantSame(t, "the plots", csv, source)
	}
}
