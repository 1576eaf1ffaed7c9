package impugen_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

// styled has a column for each way in which new values go wrong.
var styled = csvOf("id,month,price,x,gain,age,zip,big,stamp,day,active", 500, func(i int, r *rand.Rand) string {
	gain := 0
	if i%10 == 0 {
		gain = 500 + r.IntN(8501)
	}
	moment := time.Date(2024, 1, 1, 0, 30*r.IntN(48*120), 0, 0, time.FixedZone("", 3600))
	return fmt.Sprintf("%d,%d,%.2f,%.14f,%d,%.2f,%s,%d,%s,%s,%s", 70001+i, []int{1, 2, 11, 12}[r.IntN(4)],
		9.5+r.Float64()*3, 1+r.Float64(), gain, 20+60*r.Float64(), []string{"00417", "08820", "10001"}[r.IntN(3)],
		9007199254740993+2*r.IntN(3), moment.Format(time.RFC3339), moment.Format("20060102"), []string{"TRUE", "FALSE"}[r.IntN(2)])
})

var styledModel = sync.OnceValue(func() *impugen.Model {
	return must(impugen.Fit(context.Background(), reader(styled), impugen.FitOptions{Steps: 40}))
})

var synthetic = sync.OnceValue(func() *table.Table {
	var rows table.Table
	must(styledModel().Generate(context.Background(), &rows, impugen.GenerateOptions{Rows: 1500}))
	return &rows
})

// newCells returns a column's generated cells, and its fills by each point estimate.
func newCells(t *testing.T, name string) []string {
	cells := column(synthetic(), name)
	for _, estimate := range []string{"median", "mean"} {
		header, _, _ := strings.Cut(styled, "\n")
		filled, _ := impute(t, styledModel(), header+"\n1,,,,,,,,,,\n", impugen.ImputeOptions{Estimate: estimate})
		cells = append(cells, column(parse(filled), name)...)
	}
	return cells
}

func TestWholeNumbersStayWholeAndInRange(t *testing.T) {
	wantMatch(t, newCells(t, "month"), `[1-9]|1[012]`)
}

func TestEachColumnKeepsItsPrecision(t *testing.T) {
	wantMatch(t, newCells(t, "price"), `\d+\.\d\d`)
	wantWithin(t, newCells(t, "price"), 9.5, 12.5)
	wantMatch(t, newCells(t, "x"), `1\.\d{14}`)
	if round := shareOf(newCells(t, "x"), func(cell string) bool { return strings.HasSuffix(cell, "000") }); round > 0.02 {
		t.Errorf("%.0f%% of x lost its last digits", 100*round)
	}
}

func TestASpikeIsNotSmeared(t *testing.T) {
	cells := column(synthetic(), "gain")
	if zeros := shareOf(cells, func(cell string) bool { return cell == "0" }); math.Abs(zeros-0.9) > 0.05 {
		t.Errorf("%.0f%% are zeros, want about 90%%", 100*zeros)
	}
	wantAll(t, cells, "0 or from 500 to 9000", func(cell string) bool { return cell == "0" || number(cell) >= 500 && number(cell) <= 9000 })
}

func TestValuesDoNotPileUpAtTheBounds(t *testing.T) {
	ages := slices.Sorted(slices.Values(column(parse(styled), "age")))
	low, high := ages[0], ages[len(ages)-1]
	cells := column(synthetic(), "age")
	wantWithin(t, cells, number(low), number(high))
	if ends := shareOf(cells, func(cell string) bool { return cell == low || cell == high }); ends > 0.012 {
		t.Errorf("%.1f%% are at a bound, and 0.4%% of the source", 100*ends)
	}
}

func TestCodesKeepTheirLeadingZeros(t *testing.T) {
	wantMatch(t, newCells(t, "zip"), `00417|08820|10001`)
}

func TestBigIntegersNeverPassThroughAFloat(t *testing.T) {
	wantMatch(t, newCells(t, "big"), `900719925474099[3-7]`)
	filled, _ := impute(t, styledModel(), "big,month\n9007199254740993,\n", impugen.ImputeOptions{})
	wantMatch(t, column(parse(filled), "big"), `9007199254740993`)
}

func TestDatesKeepTheirLayoutResolutionAndOffset(t *testing.T) {
	wantMatch(t, newCells(t, "stamp"), `2024-0[1-4]-\d\dT\d\d:\d\d:00\+01:00`)
	for name, layout := range map[string]string{"stamp": time.RFC3339, "day": "20060102"} {
		wantAll(t, newCells(t, name), "a real day of the season", func(cell string) bool {
			moment, err := time.Parse(layout, cell)
			return err == nil && moment.Year() == 2024 && moment.Month() <= time.April
		})
	}
}

func TestAnAmbiguousDayAndMonthIsSaid(t *testing.T) {
	csv := csvOf("when", 60, func(i int, _ *rand.Rand) string { return fmt.Sprintf("%02d/%02d/2024", 1+i%12, 1+i%11) })
	wantNote(t, must(impugen.Inspect(t.Context(), reader(csv), impugen.InspectOptions{})).Notes, `"when".*(day|month)`)
}

func TestBooleansKeepTheirSpelling(t *testing.T) {
	wantMatch(t, newCells(t, "active"), `TRUE|FALSE`)
	const csv = "n,ok\n1,true\n2,true\n2,\n"
	filled, _ := impute(t, fit(t, csv, quick), csv, impugen.ImputeOptions{})
	wantSame(t, "one value", filled, "n,ok\n1,true\n2,true\n2,true\n")
}

func TestIdentifiersAreFreshAndNeverImputed(t *testing.T) {
	ids := column(synthetic(), "id")
	wantMatch(t, ids, `\d{5}`)
	all := slices.Concat(ids, column(parse(styled), "id"))
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(all)))); distinct != len(all) {
		t.Errorf("%d identifiers repeat, or are real ones", len(all)-distinct)
	}
	filled, summary := impute(t, styledModel(), "id,month,price\n70001,1,\n70500,1,\n,1,\n", impugen.ImputeOptions{})
	rows := parse(filled).Rows
	if rows[2][0] != "" || summary.Columns[0].Why != "an identifier" {
		t.Errorf("got %q and %+v", rows[2], summary.Columns[0])
	}
	if rows[0][2] != rows[1][2] || rows[0][2] != rows[2][2] {
		t.Errorf("the identifier changed the fill: %q", rows)
	}
}
