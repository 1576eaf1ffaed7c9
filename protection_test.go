package impugen_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/impugen/impugen"
)

// planted has one outlier of each kind in row 7, and rare levels in the first rows.
var planted = csvOf("id,email,city,sku,member,income,joined,memo", 300, func(i int, r *rand.Rand) string {
	city, member := []string{"Lyon", "Oslo", "Pune"}[r.IntN(3)], "no"
	income, joined := fmt.Sprintf("%.2f", 1000+4000*r.Float64()), time.Date(2024, 1, 1+r.IntN(300), 0, 0, 0, 0, time.UTC)
	switch {
	case i < 4:
		city, member = "Zzyzx", "yes"
	case i < 9:
		city = "Quito"
	}
	if i == 7 {
		income, joined = "9876543.00", oldestDay
	}
	return fmt.Sprintf("%d,planted%d@corp.test,%s,Kq%c%c,%s,%s,%s,please write to planted%d@corp.test about it",
		70001+i, i, city, 'a'+i%100/10, 'a'+i%10, member, income, joined.Format(time.DateOnly), i)
})

var oldestDay = time.Date(1903, 12, 17, 0, 0, 0, 0, time.UTC)

// briefly fits a method for a few steps, and has it sample in few.
func briefly(method string) impugen.FitOptions {
	settings := map[string]map[string]string{"impugen": {"solver_steps": "4"}, "tabgenddpm": {"timesteps": "4", "denoiser": "mlp"}}
	return impugen.FitOptions{Method: method, Steps: 5, Settings: settings[method], Threads: 1}
}

func wantNothingPlanted(t *testing.T, output string) {
	t.Helper()
	rows := parse(output)
	wantMatch(t, column(rows, "email"), `[a-z.]+\d+@example\.(com|net|org)`)
	wantMatch(t, column(rows, "city"), "Lyon|Oslo|Pune|Quito")
	wantMatch(t, column(rows, "sku"), `rare_\d+`)
	wantMatch(t, column(rows, "member"), "no")
	wantWithin(t, column(rows, "income"), 1000, 5000)
	wantMatch(t, column(rows, "joined"), `2024-.*`)
	if strings.Contains(output, "planted") || !strings.Contains(output, "Quito") {
		t.Error("an email is in the output, or a level of five rows is not")
	}
}

func wantWithheld(t *testing.T, summary *impugen.Summary) {
	t.Helper()
	want := []impugen.ColumnSummary{
		{Name: "city", RareLevels: 1}, {Name: "sku", RareLevels: 100, MadeUp: true}, {Name: "member", RareLevels: 1}, {Name: "income", Extremes: 8},
	}
	if got := summary.Columns[2:6]; !slices.Equal(got, want) {
		t.Errorf("the summary has %+v, want %+v", got, want)
	}
}

func TestPlantedValuesStayOutOfGeneratedRows(t *testing.T) {
	for _, method := range impugen.Methods() {
		t.Run(method.Name, func(t *testing.T) {
			model := reloaded(t, fit(t, planted, briefly(method.Name)))
			output, summary := generate(t, model, impugen.GenerateOptions{Rows: 1000})
			wantNothingPlanted(t, output)
			wantWithheld(t, summary)

			output, summary = generate(t, model, impugen.GenerateOptions{Rows: 1000, NoProtection: true})
			if !strings.Contains(output, "Zzyzx") || !strings.Contains(output, "Kq") || summary.Columns[2].RareLevels > 0 {
				t.Error("something is withheld without protection")
			}
			if strings.Contains(output, "planted") {
				t.Error("an email is in the output without protection")
			}
		})
	}
}

func TestPlantedValuesStayOutOfAShareableModel(t *testing.T) {
	secrets := []string{"Zzyzx", "Kqaa", "Kqjj", `yes`, "9876543", fmt.Sprint(oldestDay.Unix()), "70301", "single"}
	for _, method := range impugen.Methods() {
		t.Run(method.Name, func(t *testing.T) {
			options := briefly(method.Name)
			plain := saved(t, fit(t, planted, options))
			options.Shareable = true
			model := reloaded(t, fit(t, planted, options))
			file := saved(t, model)
			for _, secret := range secrets {
				if inPlain, inShareable := inHeader(plain, secret), inHeader(file, secret); !inPlain || inShareable {
					t.Errorf("%q is in the plain model: %v; in the shareable one: %v", secret, inPlain, inShareable)
				}
			}
			if bytes.Contains(file, binary.LittleEndian.AppendUint32(nil, math.Float32bits(9876543))) {
				t.Error("a tensor holds the outlier")
			}
			if bytes.Contains(plain, []byte("planted")) || bytes.Contains(file, []byte("planted")) {
				t.Error("a model holds an email")
			}
			output, summary := generate(t, model, impugen.GenerateOptions{Rows: 1000, NoProtection: true})
			wantNothingPlanted(t, output)
			wantWithheld(t, summary)
			wantNote(t, model.Describe().Notes, `"city", "member": rare levels are left out`)
		})
	}
}

// inHeader looks for a whole word or number, since a short one may occur by chance within others.
func inHeader(file []byte, word string) bool {
	header := string(file[8 : 8+binary.LittleEndian.Uint64(file)])
	return slices.Contains(strings.FieldsFunc(header, func(r rune) bool { return strings.ContainsRune(`\":,[]{} `, r) }), word)
}

// A shareable model cannot hold a value that it does not depend on, in any encoding.
func TestAShareableModelIsTheSameWhateverWasWithheld(t *testing.T) {
	other := strings.NewReplacer("Zzyzx", "Ouagadougou", "9876543.00", "12345.67", "1903-12-17", "1999-01-02", "planted", "someone").Replace(planted)
	options := impugen.FitOptions{Steps: 5, Shareable: true, Draws: 2}
	if !bytes.Equal(saved(t, fit(t, planted, options)), saved(t, fit(t, other, options))) {
		t.Error("the withheld values changed the file")
	}
}

func TestAShareableFitLeavesTheCallersTableAlone(t *testing.T) {
	data := parse(planted)
	must(impugen.Fit(t.Context(), data.Reader(), impugen.FitOptions{Steps: 1, Shareable: true}))
	if !slices.EqualFunc(data.Rows, parse(planted).Rows, slices.Equal) {
		t.Error("the table changed")
	}
}

func TestOutliersAppearWithoutProtection(t *testing.T) {
	output, _ := generate(t, fit(t, planted, quick), impugen.GenerateOptions{Rows: 3000, NoProtection: true})
	if shareOf(column(parse(output), "income"), func(cell string) bool { return number(cell) > 5000 }) == 0 {
		t.Error("no income is above 5,000")
	}
}

func TestWithheldValuesAreRedrawnAndNotClipped(t *testing.T) {
	csv := csvOf("x,y", 200, func(i int, r *rand.Rand) string { return fmt.Sprintf("%d.%03d,%.3f", i, r.IntN(1000), r.Float64()) })
	output, _ := generate(t, fit(t, csv, quick), impugen.GenerateOptions{Rows: 4000})
	x := column(parse(output), "x")
	wantWithin(t, x, 4, 196)
	if ends := shareOf(x, func(cell string) bool { return number(cell) < 6 || number(cell) > 194 }); ends > 0.03 {
		t.Errorf("%.3f of the values lie at the ends, where 0.02 of the source's do, and clipping would put 0.06", ends)
	}
}

func TestMadeUpLabelsKeepTheFrequencies(t *testing.T) {
	csv := csvOf("code,x", 4000, func(i int, r *rand.Rand) string {
		if i < 1000 {
			i = 1
		} else if i < 3000 {
			i /= 4
		}
		return fmt.Sprintf("%05d,%.5f", i, r.Float64())
	})
	model := fit(t, csv, impugen.FitOptions{Steps: 5, Columns: impugen.ColumnOptions{Categorical: []string{"code"}}})
	protected, _ := generate(t, model, impugen.GenerateOptions{Rows: 4000})
	plain, _ := generate(t, model, impugen.GenerateOptions{Rows: 4000, NoProtection: true})
	wantMatch(t, column(parse(protected), "code"), `00001|9\d{5}`)
	frequencies := func(csv string) (shares [3]float64) {
		counts := map[string]int{}
		for _, cell := range column(parse(csv), "code") {
			counts[cell]++
		}
		for _, count := range counts {
			shares[min(count/3, 2)] += float64(count) / 4000
		}
		return shares
	}
	got, want := frequencies(protected), frequencies(plain)
	for i := range want {
		if math.Abs(got[i]-want[i]) > 0.05 {
			t.Errorf("rows with a label drawn under 3, under 6 and more times are %.2f of all, want %.2f", got, want)
		}
	}
}

func TestImputationStillUsesRareLevels(t *testing.T) {
	csv := csvOf("city,country", 64, func(i int, _ *rand.Rand) string {
		if i < 4 {
			return "Vaduz,LI"
		}
		return []string{"Lyon,FR", "Oslo,NO"}[i%2]
	})
	filled, _ := impute(t, fit(t, csv, impugen.FitOptions{Steps: 150}), "city,country\nVaduz,\n", impugen.ImputeOptions{})
	wantSame(t, "filled", filled, "city,country\nVaduz,LI\n")
}

func TestAColumnOfTooFewValuesIsLeftBlank(t *testing.T) {
	csv := csvOf("x,bonus", 40, func(i int, r *rand.Rand) string {
		return fmt.Sprintf("%.2f,%s", r.Float64(), map[int]string{3: "4321", 9: "8765", 20: "4321"}[i])
	})
	for _, shareable := range []bool{false, true} {
		output, summary := generate(t, fit(t, csv, impugen.FitOptions{Steps: 5, Shareable: shareable}), impugen.GenerateOptions{Rows: 200})
		wantMatch(t, column(parse(output), "bonus"), "")
		if bonus := summary.Columns[1]; bonus.Left != 200 || !strings.Contains(bonus.Why, "too few") {
			t.Errorf("the summary has %+v", bonus)
		}
	}
}

func copied(source, output string) float64 {
	real := strings.Split(source, "\n")[1:]
	return shareOf(strings.Split(strings.TrimSpace(output), "\n")[1:], func(row string) bool { return slices.Contains(real, row) })
}

func TestAModelThatKnowsATableByHeartCopiesNoRow(t *testing.T) {
	csv := csvOf("a,b,c,pay", 30, func(i int, _ *rand.Rand) string {
		pay := 10 * (1 + i%6)
		if i == 0 {
			pay = 5000
		}
		return fmt.Sprintf("%c,%c,%c,%d", 'p'+i%6, 'a'+i/6, 'u'+i/6, pay)
	})
	for _, method := range impugen.Methods() {
		t.Run(method.Name, func(t *testing.T) {
			options := briefly(method.Name)
			options.Steps = 150
			model := fit(t, csv, options)
			plain, _ := generate(t, model, impugen.GenerateOptions{Rows: 200, NoProtection: true})
			protected, _ := generate(t, model, impugen.GenerateOptions{Rows: 200})
			if copied(csv, plain) < 0.05 || copied(csv, protected) > 0 {
				t.Errorf("copies are %.2f of the rows, and %.2f without protection", copied(csv, protected), copied(csv, plain))
			}
			wantWithin(t, column(parse(protected), "pay"), 10, 60)
		})
	}
}

func dice(columns int) func(int, *rand.Rand) string {
	return func(_ int, r *rand.Rand) string {
		var cells []string
		for range columns {
			cells = append(cells, string(rune('a'+r.IntN(6))))
		}
		return strings.Join(cells, ",")
	}
}

func TestCopiesThatAHoldoutWouldHaveAreKept(t *testing.T) {
	lines := strings.SplitAfter(csvOf("w,x,y,z", 4000, dice(4)), "\n")
	source, holdout := strings.Join(lines[:1001], ""), lines[0]+strings.Join(lines[1001:], "")
	model := fit(t, source, quick)
	whole, summary := generate(t, model, impugen.GenerateOptions{Rows: 2000, Threads: 3})
	if got, want := copied(source, whole), copied(source, holdout); got > want+0.03 || got < want-0.08 || len(summary.Notes) > 0 {
		t.Errorf("copies are %.3f of the rows and %.3f of a holdout, with the notes %q", got, want, summary.Notes)
	}
	part, _ := generate(t, reloaded(t, model), impugen.GenerateOptions{Rows: 500, Offset: 1500, Threads: 1})
	if !strings.HasSuffix(whole, strings.TrimPrefix(part, lines[0])) {
		t.Error("a part differs from the whole")
	}
}

func TestCopiesThatCannotBeAvoidedAreSaid(t *testing.T) {
	everyPair := csvOf("x,y", 36, func(i int, _ *rand.Rand) string { return fmt.Sprintf("%c,%c", 'a'+i/6, 'a'+i%6) })
	_, summary := generate(t, fit(t, everyPair, quick), impugen.GenerateOptions{})
	wantNote(t, summary.Notes, `100.0% of generated rows equal a real row, against 0.0% of a holdout, since`)

	shareable := reloaded(t, fit(t, everyPair, impugen.FitOptions{Steps: 5, Shareable: true}))
	_, summary = generate(t, shareable, impugen.GenerateOptions{})
	wantNote(t, summary.Notes, `100.0% .* a shareable model cannot tell which`)
	wantNote(t, shareable.Describe().Notes, `100.0% .* a shareable model cannot tell which`)
}
