package evaluate_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/table"
)

// wantReportRows looks for table rows in a report, whose cells are given with spaces between.
func wantReportRows(t *testing.T, r *evaluate.ImputedResult, rows ...string) {
	t.Helper()
	var page strings.Builder
	if err := r.WriteReport(&page, evaluate.ReportOptions{}); err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page.String(), " ")), " ")
	for _, row := range rows {
		if !strings.Contains(text, row) {
			t.Errorf("the report lacks %q:\n%s", row, text[strings.LastIndex(text, "}"):])
		}
	}
}

func TestCoverageCountsTruthsWithinTheirBounds(t *testing.T) {
	truth := parse("x,k;0.5,a;0.5,a;4.5,b;4.5,b")
	filled := parse("x,k,x_lower,x_upper,k_probability;1.5,a,0.5,2.5,0.9;0.5,a,,,;1.5,a,0.5,2.5,0.7;4.5,b,,,")
	incomplete := parse("x,k;,?;0.5,a;,?;4.5,b")
	options := evaluate.ImputedOptions{Truth: truth, Interval: 0.9}
	for _, options.Bounds = range []map[int]int{nil, {0: 4}} {
		if _, err := evaluate.Imputed(t.Context(), filled, incomplete, options); err == nil {
			t.Errorf("the bounds %v were accepted", options.Bounds)
		}
	}
	options.Bounds, options.Probabilities = map[int]int{0: 2}, map[int]int{1: 4}
	r := must(evaluate.Imputed(t.Context(), filled, incomplete, options))
	equals(t, "coverage", r.Columns[0].Coverage, 0.5)
	wantReportRows(t, r, "x 2 90.0% 50.0% 1.000", "k 2 80.0% 50.0%")
}

func TestSpreadBetweenDraws(t *testing.T) {
	incomplete := parse("x,k;0.5,a;4.5,a;0.5,b;4.5,a;,?")
	var draws []*table.Table
	for _, last := range []string{"1.5,a", "2.5,a", "3.5,b"} {
		draws = append(draws, parse("x,k;0.5,a;4.5,a;0.5,b;4.5,a;"+last))
	}
	r := must(evaluate.Imputed(t.Context(), draws[0], incomplete, evaluate.ImputedOptions{Draws: draws}))
	wantReportRows(t, r, "x 1 50.0% 1.5 3.5", "k 1 66.7% 0% 100%")
}

func TestATrialFindsItsIntervalsBesideAColumnOfTheirName(t *testing.T) {
	data := rewrite(customers(1, 200), 1, func(row int, age string) string {
		if row%9 == 0 {
			return ""
		}
		return age
	})
	data.Columns[2].Name = "age_lower"
	model := must(impugen.Fit(t.Context(), data.Reader(), impugen.FitOptions{Steps: 5}))
	run := must(evaluate.Impute(t.Context(), model, new(table.Table), data.Reader(), impugen.ImputeOptions{Interval: 0.8}))
	wantReportRows(t, must(run.Judge(t.Context(), evaluate.JudgeOptions{})), "Measured Width age ", " 80.0% ")
}
