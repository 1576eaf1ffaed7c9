package impugen_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

func selfImpute(t *testing.T, csv string, options impugen.FitOptions) (string, *impugen.Summary) {
	t.Helper()
	return impute(t, fit(t, csv, options), csv, impugen.ImputeOptions{})
}

func TestLevelsCalledNAOrNoneAreNotGaps(t *testing.T) {
	csv := "region,tier\n" + strings.Repeat("NA,None\nEU,Gold\n", 10) + ",None\n"
	model := fit(t, csv, quick)
	wantNote(t, model.Describe().Notes, `"region".*"NA"`)
	filled, summary := impute(t, model, csv, impugen.ImputeOptions{})
	if summary.Columns[0].Filled != 1 || summary.Columns[1].Filled != 0 {
		t.Errorf("got %+v, want one gap", summary.Columns)
	}
	wantSame(t, "the complete rows", linesOf(filled, 0, 20), linesOf(csv, 0, 20))

	options := quick
	options.Columns.Schema = []byte("columns:\n  region:\n    missing: [NA]\n")
	filled, _ = selfImpute(t, csv, options)
	wantSame(t, "with NA declared a gap", filled, "region,tier\n"+strings.Repeat("EU,None\nEU,Gold\n", 10)+"EU,None\n")
}

func TestObservedNumbersKeepTheirText(t *testing.T) {
	filled, _ := selfImpute(t, "a,b\n1.10,7\n1e3,\n\"+2.0\",7\n", quick)
	wantSame(t, "filled", filled, "a,b\n1.10,7\n1e3,7\n\"+2.0\",7\n")
}

func TestAnEmptyColumnIsKeptAndNamed(t *testing.T) {
	const csv = "a,b\n1,\n2,\n2,\n"
	model := fit(t, csv, quick)
	filled, imputed := impute(t, model, csv, impugen.ImputeOptions{})
	wantSame(t, "filled", filled, csv)
	rows, generated := generate(t, model, impugen.GenerateOptions{})
	wantMatch(t, column(parse(rows), "b"), ``)
	for _, summary := range []*impugen.Summary{imputed, generated} {
		if want := (impugen.ColumnSummary{Name: "b", Left: 3, Why: "an empty column"}); summary.Columns[1] != want {
			t.Errorf("got %+v", summary.Columns[1])
		}
	}
}

func TestConstantAndCollinearColumnsAreFilled(t *testing.T) {
	csv := "c,x,y\n" + strings.Repeat("5,1,2\n,3,\n5,4,8\n", 10)
	model := fit(t, csv, quick)
	filled, _ := impute(t, model, csv, impugen.ImputeOptions{})
	wantMatch(t, column(parse(filled), "c"), `5`)
	wantMatch(t, column(parse(filled), "y"), `[2-8]`)
	for _, point := range model.Describe().Training.Curve {
		if sum := point.Loss + point.Validation; math.IsNaN(sum) || math.IsInf(sum, 0) {
			t.Errorf("the curve has %+v", point)
		}
	}
}

var colours = csvOf("colour,size,weight", 60, func(i int, r *rand.Rand) string {
	return fmt.Sprintf("%s,%d,%.1f", []string{"red", "blue"}[i%2], 1+r.IntN(9), 10+r.Float64()*10)
})

func TestAnUnseenLevelStaysAndCountsAsUnknown(t *testing.T) {
	model := fit(t, colours, quick)
	filled, summary := impute(t, model, "colour,size,weight\ngreen,3,\n,3,\nred,oops,\n", impugen.ImputeOptions{})
	rows := parse(filled).Rows
	if rows[0][0] != "green" || rows[0][2] == "" || rows[0][2] != rows[1][2] || rows[2][1] != "oops" {
		t.Errorf("got %q", rows)
	}
	if summary.Columns[0].Unseen != 1 || summary.Columns[1].Unreadable != 1 {
		t.Errorf("got %+v", summary.Columns)
	}
	wantNote(t, summary.Notes, `"colour".*"green" in row 1`)
	wantNote(t, summary.Notes, `"size".*"oops" in row 3`)
}

func TestColumnsAreMatchedByName(t *testing.T) {
	model := fit(t, colours, quick)
	plain, _ := impute(t, model, "colour,size,weight\nred,,\n", impugen.ImputeOptions{})
	weight := parse(plain).Rows[0][2]
	filled, summary := impute(t, model, "weight,extra,colour\n,,red\n", impugen.ImputeOptions{})
	wantSame(t, "reordered", filled, "weight,extra,colour\n"+weight+",,red\n")
	wantNote(t, summary.Notes, `"extra".*not in the model`)
	wantNote(t, summary.Notes, `"size".*not in this table`)
	if want := (impugen.ColumnSummary{Name: "extra", Left: 1, Why: "not in the model"}); summary.Columns[1] != want {
		t.Errorf("got %+v", summary.Columns[1])
	}
}

func TestVeryManyLevelsGiveASmallNetworkAndAWideDraw(t *testing.T) {
	csv := csvOf("code,n", 20_000, func(i int, r *rand.Rand) string { return fmt.Sprintf("K%05d,%d", i/2*7, r.IntN(5)) })
	model := fit(t, csv, impugen.FitOptions{Steps: 1})
	few := fit(t, csvOf("code,n", 20_000, func(i int, r *rand.Rand) string { return fmt.Sprintf("K%d,%d", i%5, r.IntN(5)) }), impugen.FitOptions{Steps: 1})
	if many, base := model.Describe().Training.Parameters, few.Describe().Training.Parameters; many > 2*base {
		t.Errorf("10,000 levels take %d parameters, and five take %d", many, base)
	}
	rows, _ := generate(t, model, impugen.GenerateOptions{Rows: 300, NoProtection: true})
	codes := column(parse(rows), "code")
	wantAll(t, codes, "a known code", func(cell string) bool { return len(cell) == 6 && int(number(cell[1:]))%7 == 0 })
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(codes)))); distinct < 280 {
		t.Errorf("only %d of 300 codes differ", distinct)
	}
}

func TestOddAndRepeatedNamesComeBack(t *testing.T) {
	const header = ",x,x,\"dose (mg), daily\"\n"
	csv := header + strings.Repeat("a,1,100,2.5\nb,2,,3.5\nb,,200,\n", 5)
	model := fit(t, csv, quick)
	filled, _ := impute(t, model, csv, impugen.ImputeOptions{})
	rows, _ := generate(t, model, impugen.GenerateOptions{Complete: true})
	for _, out := range []string{filled, rows} {
		wantMatch(t, strings.Split(strings.TrimSpace(strings.TrimPrefix(out, header)), "\n"), `[ab],[12],[12]\d\d,[23]\.\d`)
	}
	_, err := impugen.Fit(t.Context(), reader(csv), impugen.FitOptions{Columns: impugen.ColumnOptions{Ignore: []string{"x"}}})
	wantError(t, err, `positions 2 and 3`)
}

func TestATinyTableWarnsOrStatesTheMinimum(t *testing.T) {
	const five = "a,b\n1.5,x\n2.5,y\n,x\n4.5,\n3.5,y\n"
	model := fit(t, five, quick)
	wantNote(t, model.Describe().Notes, `under 50 rows`)
	filled, _ := impute(t, model, five, impugen.ImputeOptions{})
	wantWithin(t, column(parse(filled), "a"), 1.5, 4.5)
	wantMatch(t, column(parse(filled), "b"), `x|y`)
	for rows, csv := range []string{"a,b\n", "a,b\n1,x\n"} {
		_, err := impugen.Fit(t.Context(), reader(csv), quick)
		wantError(t, err, fmt.Sprintf(`at least 2 rows, and the table has %d`, rows))
	}
	filled, _ = impute(t, model, "a,b\n", impugen.ImputeOptions{})
	wantSame(t, "a header alone", filled, "a,b\n")
}

func wideTable(rows, columns int, cell func(*rand.Rand) string) *table.Table {
	wide, r := &table.Table{Rows: make([][]string, rows)}, rand.New(rand.NewPCG(3, 4))
	for j := range columns {
		wide.Columns = append(wide.Columns, table.Column{Name: fmt.Sprint("c", j)})
		for i := range wide.Rows {
			wide.Rows[i] = append(wide.Rows[i], cell(r))
		}
	}
	return wide
}

func TestAWideTableFinishesOrIsRefused(t *testing.T) {
	cell := func(r *rand.Rand) string { return fmt.Sprintf("%.1f", 1+r.Float64()) }
	model := must(impugen.Fit(t.Context(), wideTable(50, 1500, cell).Reader(), impugen.FitOptions{Steps: 1}))
	var rows table.Table
	must(model.Generate(t.Context(), &rows, impugen.GenerateOptions{Rows: 1}))
	wantMatch(t, rows.Rows[0], `[12]\.\d`)
	_, err := impugen.Fit(t.Context(), wideTable(50, 5000, func(*rand.Rand) string { return "1" }).Reader(), quick)
	wantError(t, err, `5000 columns, and the limit is 2000`)
}

func TestCoinFlipsAndHugeCellsTrainStably(t *testing.T) {
	flips := wideTable(60, 200, func(r *rand.Rand) string { return fmt.Sprint(r.IntN(2)) })
	var rows table.Table
	must(must(impugen.Fit(t.Context(), flips.Reader(), quick)).Generate(t.Context(), &rows, impugen.GenerateOptions{Rows: 1}))
	wantMatch(t, rows.Rows[0], `0|1`)

	for _, huge := range []string{"1e308", "Inf"} {
		csv := colours + "red,," + huge + "\nblue,,-" + huge + "\nred,4,\n"
		filled, _ := selfImpute(t, csv, quick)
		wantMatch(t, column(parse(filled), "size"), `[1-9]`)
		weights := column(parse(filled), "weight")
		wantWithin(t, weights[62:], 10, 20)
		wantMatch(t, weights[60:62], "-?"+huge)
	}
}

func TestOneKindOfColumnIsEnough(t *testing.T) {
	for csv, pattern := range map[string]string{
		"a,b\nx,u\ny,v\nx,\n,v\n":   `[xy],[uv]`,
		"a,b\n1,5\n3,7\n1,\n,7\n":   `[1-3],[5-7]`,
		"a\n1\n3\nNA\n3\n":          `[1-3]`,
		"id,c\n1,k\n2,k\n3,\n4,k\n": `\d+,k`, // nothing to learn at all
	} {
		model := reloaded(t, fit(t, csv, quick))
		filled, _ := impute(t, model, csv, impugen.ImputeOptions{})
		rows, _ := generate(t, model, impugen.GenerateOptions{Complete: true, NoProtection: true})
		wantMatch(t, append(strings.Fields(filled)[1:], strings.Fields(rows)[1:]...), pattern)
	}
}
