package evaluate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/table"
)

// weighings has 40 patients, whose weights walk for 24 weeks.
func weighings(seed uint64) *table.Table {
	t := &table.Table{Columns: []table.Column{{Name: "patient_id"}, {Name: "week"}, {Name: "weight"}, {Name: "pulse"}}}
	r := rand.New(rand.NewPCG(seed, 0))
	for patient := range 40 {
		weight := 75 + 4*r.NormFloat64()
		for week := range 24 {
			weight += r.NormFloat64()
			t.Rows = append(t.Rows, []string{fmt.Sprintf("P%d%03d", seed, patient), fmt.Sprint(week), fmt.Sprintf("%.1f", weight), fmt.Sprint(60 + r.IntN(30))})
		}
	}
	return t
}

func TestLostAutocorrelationIsFound(t *testing.T) {
	scrambled := weighings(2)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(scrambled.Rows), func(a, b int) {
		scrambled.Rows[a][2], scrambled.Rows[b][2] = scrambled.Rows[b][2], scrambled.Rows[a][2]
	})
	for synthetic, isKept := range map[*table.Table]bool{weighings(2): true, scrambled: false} {
		result, err := evaluate.Synthetic(t.Context(), synthetic, weighings(1), evaluate.SyntheticOptions{})
		if err != nil {
			t.Fatal(err)
		}
		g := result.Groups
		if (*g.LagError < 0.1) != isKept || (*g.BetweenError < 0.1) != isKept || (result.Grade == "poor") == isKept {
			t.Errorf("with structure kept = %v, the errors are %.2f and %.2f: %s", isKept, *g.BetweenError, *g.LagError, result.Text())
		}
	}
}

func TestAHoldoutHasWholeGroups(t *testing.T) {
	kept, holdout, err := evaluate.HoldOut(weighings(1), evaluate.Options{Columns: impugen.ColumnOptions{Public: []string{"patient_id"}}})
	if err != nil || len(holdout.Rows) != 4*24 {
		t.Fatal(len(holdout.Rows), err)
	}
	for _, held := range holdout.Rows {
		if slices.ContainsFunc(kept.Rows, func(row []string) bool { return row[0] == held[0] }) {
			t.Fatalf("%s is on both sides", held[0])
		}
	}
}

func TestMaskHidesRunsAndWholeRows(t *testing.T) {
	data := weighings(1)
	options := evaluate.MaskOptions{Rate: 0.2, Runs: 6, WholeRows: true}
	masked, err := evaluate.Mask(data, options)
	if err != nil {
		t.Fatal(err)
	}
	var gaps, runs float64
	for i, row := range masked.Table.Rows {
		if row[0] == "" || row[1] == "" || (row[2] == "") != (row[3] == "") {
			t.Fatalf("row %d is %q", i, row)
		}
		if row[2] == "" {
			gaps++
		}
		if row[2] == "" && (i%24 == 0 || masked.Table.Rows[i-1][2] != "") {
			runs++
		}
	}
	if gaps < 130 || gaps > 260 || gaps/runs < 4.5 {
		t.Errorf("%v gaps are in %v runs", gaps, runs)
	}
	slices.Reverse(data.Rows)
	reversed, _ := evaluate.Mask(data, options)
	slices.Reverse(reversed.Table.Rows)
	if fmt.Sprint(reversed.Table.Rows) != fmt.Sprint(masked.Table.Rows) {
		t.Error("the runs depend on the order of the table")
	}
}

func TestAReportDrawsSeriesOfNobody(t *testing.T) {
	masked, _ := evaluate.Mask(weighings(1), evaluate.MaskOptions{Rate: 0.2, Runs: 3})
	model, err := impugen.Fit(t.Context(), masked.Table.Reader(), impugen.FitOptions{OwnGapsOnly: true, Steps: 20})
	if err != nil {
		t.Fatal(err)
	}
	run, err := evaluate.Impute(t.Context(), model, new(table.Table), masked.Table.Reader(), impugen.ImputeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := run.Judge(t.Context(), evaluate.JudgeOptions{})
	var page strings.Builder
	if err != nil || result.WriteReport(&page, evaluate.ReportOptions{}) != nil {
		t.Fatal(err)
	}
	if count := strings.Count(page.String(), `class="interval second" d="M`); count != 4 || strings.Contains(page.String(), "P10") {
		t.Errorf("the report draws the intervals of %d series, or names a patient", count)
	}
}
