package impugen_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

// trial has a price that is twice the dose, give or take 1, and a group that the dose mostly decides.
func trial(rows int, gaps bool) string {
	return csvOf("dose,price,group", rows, func(i int, r *rand.Rand) string {
		dose := 10 + 3*r.NormFloat64()
		cells := []string{fmt.Sprintf("%.2f", dose), fmt.Sprintf("$%.2f", 20+2*dose+r.NormFloat64()), "low"}
		if dose+2*r.NormFloat64() > 10 {
			cells[2] = "high"
		}
		if gaps && i%4 == 0 {
			cells[1+i/4%2] = ""
		}
		return strings.Join(cells, ",")
	})
}

func dollars(cell string) float64 { return number(strings.TrimPrefix(cell, "$")) }

func TestDrawsComeInLongForm(t *testing.T) {
	data := trial(40, true)
	model := fit(t, data, impugen.FitOptions{Steps: 5, Draws: 3})
	text, summary := impute(t, model, data, impugen.ImputeOptions{Draws: 3, Seed: 7, Mark: []int{1}})
	long := parse(text)
	if !strings.HasPrefix(text, ".imp,.id,dose,price,group,price_was_filled\n") || len(long.Rows) != 4*40 || summary.Columns[1].Filled != 5 || len(summary.Notes) > 0 {
		t.Fatalf("got %+v and\n%s", summary, text)
	}
	for imp := range 4 {
		want := parse(data)
		if imp > 0 {
			alone, _ := impute(t, model, data, impugen.ImputeOptions{Estimate: "draw", Seed: 7, Draw: imp - 1})
			want = parse(alone)
		}
		for i, row := range want.Rows {
			for j := range row {
				row[j] = cmp.Or(row[j], "NA")
			}
			row = slices.Concat([]string{strconv.Itoa(imp), strconv.Itoa(i + 1)}, row, []string{strconv.FormatBool(i%8 == 0)})
			if got := long.Rows[40*imp+i]; !slices.Equal(got, row) {
				t.Fatalf("got %q, want %q", got, row)
			}
		}
	}
	_, err := model.Impute(t.Context(), new(table.Table), reader(text), impugen.ImputeOptions{Draws: 2})
	wantError(t, err, `already has a column ".imp"`)
}

func TestTheLongFormSpellsEveryGapAsRDoes(t *testing.T) {
	data := csvOf("id, x, country", 40, func(i int, r *rand.Rand) string {
		cells := []string{strconv.Itoa(100 + i), fmt.Sprintf("%.2f", r.Float64()), []string{"DE", "FR", "NA", "US"}[i%4]}
		if i < 3 {
			cells[i] = []string{"999", "999", ""}[i]
		}
		return strings.Join(cells, ", ")
	})
	options := impugen.FitOptions{Steps: 1, Draws: 2}
	options.Columns.Schema = []byte("columns:\n  id: {missing: ['999']}\n  x: {missing: ['999']}\n  country: {missing: []}\n")
	text, summary := impute(t, fit(t, data, options), data, impugen.ImputeOptions{Draws: 2})
	for _, want := range []string{`0,1,NA,0\.\d\d,DE`, `0,2,101,NA,FR`, `0,3,102,0\.\d\d,NA`, `2,1,NA,0\.\d\d,DE`, `2,2,101,0\.\d\d,FR`} {
		if !regexp.MustCompile("\n" + want + "\n").MatchString(text) {
			t.Errorf("no row %s in\n%s", want, text)
		}
	}
	wantNote(t, summary.Notes, `"country" has the value NA`)
}

func TestReplicasAreSavedAndRepeatable(t *testing.T) {
	data, options := trial(40, true), impugen.ImputeOptions{Draws: 2}
	for _, method := range impugen.Methods() {
		t.Run(method.Name, func(t *testing.T) {
			fitting := impugen.FitOptions{Method: method.Name, Steps: 2, Draws: 2, Threads: 1}
			model := fit(t, data, fitting)
			fitting.Threads = 3
			wantSame(t, "the model at 3 threads", string(saved(t, fit(t, data, fitting))), string(saved(t, model)))

			few := "dose,price,group\n9,,low\n12,,low\n"
			want, _ := impute(t, model, few, options)
			got, _ := impute(t, reloaded(t, model), few, options)
			wantSame(t, "the draws after loading", got, want)

			fitting.Draws = 0
			plain, one := fit(t, data, fitting), impugen.ImputeOptions{Estimate: "draw"}
			got, _ = impute(t, plain, few, one)
			if want, _ = impute(t, model, few, one); got == want {
				t.Error("the replicas change no draw")
			}
			_, err := plain.Impute(t.Context(), new(table.Table), reader(few), options)
			wantError(t, err, "too narrow; the model has 0")
			_, err = model.Impute(t.Context(), new(table.Table), reader(few), impugen.ImputeOptions{Draws: 3})
			wantError(t, err, "too narrow; the model has 2")
		})
	}
}

func TestAResampleKeepsAColumnThatIsSeldomKnown(t *testing.T) {
	data := csvOf("x,rare", 30, func(i int, _ *rand.Rand) string {
		return fmt.Sprintf("%d.5,%s", i*i%17, map[int]string{3: "1.5", 9: "2.5"}[i])
	})
	text, _ := impute(t, fit(t, data, impugen.FitOptions{Steps: 1, Draws: 20}), "x,rare\n1.5,\n", impugen.ImputeOptions{Draws: 20})
	wantWithin(t, column(parse(text), "rare")[1:], 1.5, 2.5)
}

func TestIntervalsCoverAndProbabilitiesAreCalibrated(t *testing.T) {
	model := fit(t, trial(800, true), impugen.FitOptions{Steps: 200})
	text, _ := impute(t, model, trial(4000, true), impugen.ImputeOptions{Interval: 0.8, IntervalColumns: []int{1, 2}})
	if !strings.HasPrefix(text, "dose,price,group,price_lower,price_upper,group_probability\n") {
		t.Fatalf("the table starts %.100q", text)
	}
	var covered, width, stated, right float64
	truth := parse(trial(4000, false))
	for i, row := range parse(text).Rows {
		if (row[3] != "") != (i%8 == 0) || (row[4] != "") != (i%8 == 0) || (row[5] != "") != (i%8 == 4) {
			t.Fatalf("row %d is %q", i, row)
		}
		if row[3] != "" {
			low, high, price := dollars(row[3]), dollars(row[4]), dollars(truth.Rows[i][1])
			if width += (high - low) / 500; low <= price && price <= high {
				covered += 1.0 / 500
			}
		} else if row[5] != "" {
			if stated += number(row[5]) / 500; row[2] == truth.Rows[i][2] {
				right += 1.0 / 500
			}
		}
	}
	// The true interval is 2.56 wide, and that of the price alone 15.6.
	if math.Abs(covered-0.8) > 0.07 || width > 3.5 || math.Abs(stated-right) > 0.06 || right < 0.75 {
		t.Errorf("intervals %.2f wide cover %.2f; fills with probability %.2f are right in %.2f", width, covered, stated, right)
	}
}

func TestBoundsOfTimesAreInOrder(t *testing.T) {
	data := csvOf("start,end", 60, func(i int, r *rand.Rand) string {
		return fmt.Sprintf("2024-03-%02d 10:%02d,2024-03-%02[1]d 11:%02[3]d", 1+i%28, r.IntN(60), r.IntN(60))
	})
	text, _ := impute(t, fit(t, data, quick), "start,end\n,2024-03-09 11:30\n2024-03-09 10:00,\n", impugen.ImputeOptions{Interval: 0.9})
	for j, row := range parse(text).Rows {
		if low, high := row[2+2*j], row[3+2*j]; !strings.HasPrefix(low, "2024-03-09") || low >= row[j] || row[j] >= high {
			t.Errorf("got %q", row)
		}
	}
}

func TestShiftMovesOnlyFills(t *testing.T) {
	data := trial(40, true)
	model, options := fit(t, data, quick), impugen.ImputeOptions{Interval: 0.9, IntervalColumns: []int{1}}
	plain, _ := impute(t, model, data, options)
	options.Shift = map[string]float64{"price": 100.25}
	shifted, _ := impute(t, model, data, options)
	got := parse(shifted)
	for i, want := range parse(plain).Rows {
		for _, j := range []int{1, 3, 4} {
			if i%8 == 0 {
				want[j] = fmt.Sprintf("$%.2f", dollars(want[j])+100.25)
			}
		}
		if !slices.Equal(got.Rows[i], want) {
			t.Errorf("got %q, want %q", got.Rows[i], want)
		}
	}
}

func TestWrongRequestsForUncertainty(t *testing.T) {
	data := trial(40, true)
	model := fit(t, data, quick)
	for want, options := range map[string]impugen.ImputeOptions{
		"at least 2 draws, not 1":  {Draws: 1},
		"the limit is 10000 draws": {Draws: 1e6},
		`the estimate "mean"`:      {Draws: 2, Estimate: "mean"},
		"not both":                 {Draws: 2, Interval: 0.9},
		"such as 0.9, not 90":      {Interval: 90},
		"not NaN":                  {Interval: math.NaN()},
		"column 7 of 3":            {Interval: 0.9, IntervalColumns: []int{7}},
		`"cost"`:                   {Shift: map[string]float64{"cost": 1}},
		"kind category":            {Shift: map[string]float64{"group": 1}},
		"more decimals":            {Shift: map[string]float64{"price": 0.001}},
		"by .Inf":                  {Shift: map[string]float64{"price": math.Inf(1)}},
		"shifted twice":            {Shift: map[string]float64{"price": 1, "#2": 1}},
	} {
		_, err := model.Impute(t.Context(), new(table.Table), reader(data), options)
		wantError(t, err, want)
	}
	_, err := impugen.Fit(t.Context(), reader(data), impugen.FitOptions{Draws: 1})
	wantError(t, err, "at least 2 draws")
}
