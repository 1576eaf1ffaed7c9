package evaluate_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

const rows = 800

var real, holdout = customers(1, rows), customers(2, rows)

func judge(t *testing.T, synthetic *table.Table) *evaluate.SyntheticResult {
	return must(evaluate.Synthetic(t.Context(), synthetic, real, evaluate.SyntheticOptions{Holdout: holdout}))
}

func wantVerdict(t *testing.T, s evaluate.Summary, grade, verdict string) {
	t.Helper()
	if s.Grade != grade || !strings.HasPrefix(s.Verdict, verdict) {
		t.Errorf("want %s, %q, but got %s:\n%s", grade, verdict, s.Grade, s.Text())
	}
}

func TestFreshRealRowsPass(t *testing.T) {
	for seed := range uint64(4) {
		r := judge(t, customers(10+seed, rows))
		between(t, "detector", r.DetectorAUC, 0.44, 0.56)
		between(t, "DCR", r.DCRShare, 0.43, 0.57)
		between(t, "DPI", r.DPIMIA, 0.45, 0.57)
		between(t, "recall", r.BetaRecall, 0.4, 0.6)
		equals(t, "copies", r.ExactCopies, 0)
		wantVerdict(t, r.Summary, "good", "Close to the real data, with no sign of copying")
	}
}

func TestACopyFailsPrivacy(t *testing.T) {
	r := judge(t, rewrite(real, 0, func(i int, _ string) string { return fmt.Sprint("new", i) }))
	for name, score := range map[string]*float64{"shape": r.Shape, "trend": r.Trend, "copies": r.ExactCopies, "DCR": r.DCRShare} {
		equals(t, name, score, 1)
	}
	between(t, "recall", r.BetaRecall, 0.99, 1)
	between(t, "DPI", r.DPIMIA, 0.6, 1)
	between(t, "detector", r.DetectorAUC, 0.48, 0.52)
	wantVerdict(t, r.Summary, "poor", "Do not share")
}

func TestANudgedCopyFailsPrivacyBesideASmallHoldout(t *testing.T) {
	nudged := rewrite(real, 2, func(_ int, cell string) string {
		return fmt.Sprintf("%.2f", must(strconv.ParseFloat(cell[1:], 64))+0.05)
	})
	r := must(evaluate.Synthetic(t.Context(), nudged, real, evaluate.SyntheticOptions{Holdout: customers(2, rows/10)}))
	equals(t, "copies", r.ExactCopies, 0)
	equals(t, "near copies", r.NearCopies, 1)
	wantVerdict(t, r.Summary, "poor", "Do not share")
	if r.Columns[0].Repeated != rows || !strings.Contains(r.Text(), "word for word in id") {
		t.Errorf("%d identifiers were found repeated, want %d", r.Columns[0].Repeated, rows)
	}
}

func TestANudgedCopyFailsPrivacyAmongManyDuplicates(t *testing.T) {
	repetitive := func(seed uint64, nudge float64) *table.Table {
		t, r := parse("x,y"), random.New(seed)
		for i := range rows {
			share := float64(min(i%4, 1)) // a quarter of the rows are all zeros
			t.Rows = append(t.Rows, []string{fmt.Sprintf("%.5f", share*(r.Float64()+nudge)), fmt.Sprintf("%.5f", share*r.Float64())})
		}
		return t
	}
	options := evaluate.SyntheticOptions{Holdout: repetitive(2, 0)}
	nudged := must(evaluate.Synthetic(t.Context(), repetitive(1, 0.0001), repetitive(1, 0), options))
	equals(t, "near copies", nudged.NearCopies, 1)
	between(t, "the holdout's near copies", nudged.Reference.NearCopies, 0.28, 0.29)
	fresh := must(evaluate.Synthetic(t.Context(), repetitive(3, 0), repetitive(1, 0), options))
	wantVerdict(t, fresh.Summary, "good", "Close to the real data, with no sign of copying")
}

func TestASmallHoldoutDoesNotLowerTheBar(t *testing.T) {
	younger := rewrite(customers(3, rows), 1, func(i int, cell string) string { return []string{"20", cell}[min(i%2, 1)] })
	r := must(evaluate.Synthetic(t.Context(), younger, real, evaluate.SyntheticOptions{Holdout: customers(2, 12)}))
	between(t, "shape", r.Shape, *r.Reference.Shape, *r.Halves.Shape)
	if findings := strings.Join(r.Findings, " "); !strings.Contains(findings, "below real rows on shape") {
		t.Errorf("the findings are: %s", findings)
	}
}

func TestAConstantMatchesInAnySpelling(t *testing.T) {
	r := must(evaluate.Synthetic(t.Context(), parse("a,b;2020-12-31,5.0;2020-12-31,6"), parse("a,b;31.12.2020,5;31.12.2020,5"), evaluate.SyntheticOptions{}))
	equals(t, "the date's shape", r.Columns[0].Shape, 1)
	equals(t, "the number's shape", r.Columns[1].Shape, 0.5)
}

func TestShuffledColumnsFailTheDetector(t *testing.T) {
	options := evaluate.SyntheticOptions{Holdout: holdout, Target: "plan"}
	r := must(evaluate.Synthetic(t.Context(), shuffleColumns(customers(3, rows)), real, options))
	between(t, "shape", r.Shape, 0.95, 1)
	between(t, "C2ST", r.C2ST, 0.9, 1)
	between(t, "detector", r.DetectorAUC, 0.9, 1)
	between(t, "efficiency", r.MLEfficiency, 0.2, 0.75)
	between(t, "the holdout's detector", r.Reference.DetectorAUC, 0.44, 0.56)
	wantVerdict(t, r.Summary, "poor", "Unlike the real data")
}

func TestAnotherToolsSpellingChangesNoScore(t *testing.T) {
	synthetic := customers(3, 200)
	plain, other := judge(t, synthetic), judge(t, respell(synthetic))
	if !reflect.DeepEqual(plain.Scores, other.Scores) {
		t.Errorf("%s\n\nbut respelled:\n%s", plain.Text(), other.Text())
	}
}

func TestInvalidCellsAreCounted(t *testing.T) {
	synthetic := real.Clone()
	for i, bad := range []struct {
		column int
		cell   string
	}{{1, "300"}, {1, "-4"}, {1, "30.5"}, {1, "old"}, {1, ""}, {3, "gold"}, {4, "01.01.2090"}, {2, "1e300"}} {
		synthetic.Rows[i][bad.column] = bad.cell
	}
	r := judge(t, synthetic)
	age := r.Columns[1]
	got := []int{age.OutOfRange, age.NotWhole, age.Unreadable, r.Columns[3].UnseenLevels, r.Columns[4].OutOfRange}
	if want := []int{2, 1, 1, 1, 1}; !reflect.DeepEqual(got, want) {
		t.Errorf("counts are %v, want %v", got, want)
	}
	equals(t, "gaps", &age.SyntheticGaps, 1.0/rows)
	equals(t, "valid rows", r.ValidRows, 1-7.0/rows)
}

var scoreKeys = strings.Fields("shape trend alpha_precision beta_recall c2st detector_auc ml_efficiency dcr_share dpi_mia exact_copies energy_distance")

// nullKeys checks that each score is a number, or null with a reason.
func nullKeys(t *testing.T, r *evaluate.SyntheticResult) (null []string) {
	t.Helper()
	var fields map[string]any
	if err := json.Unmarshal(must(json.Marshal(r)), &fields); err != nil {
		t.Fatal(err)
	}
	for _, key := range scoreKeys {
		value, present := fields[key]
		if _, isNumber := value.(float64); !present || isNumber == (r.Reasons[key] != "") {
			t.Errorf("%s is %v, with the reason %q", key, value, r.Reasons[key])
		} else if !isNumber {
			null = append(null, key)
		}
	}
	return null
}

func TestScoresWithoutTheirInputAreNull(t *testing.T) {
	r := must(evaluate.Synthetic(t.Context(), customers(3, 300), real, evaluate.SyntheticOptions{}))
	if null := fmt.Sprint(nullKeys(t, r)); null != "[ml_efficiency dcr_share dpi_mia]" {
		t.Errorf("null scores: %s", null)
	}
	between(t, "the halves' shape", r.Reference.Shape, 0.9, 0.999)
	wantVerdict(t, r.Summary, "caution", "Close to the real data; privacy is only partly checked")
}

func TestAwkwardTablesScoreFinitely(t *testing.T) {
	text := "a"
	for i := range 60 {
		text += fmt.Sprintf(";the customer wrote a long remark about order %d and %d more", i, i*i)
	}
	for name, c := range map[string][2]string{
		"constant":    {"a,b;1,x;1,x;1,x;1,x;1,x", "a,b;1.0,x;2,y"},
		"collinear":   {"a,b;1.5,3;2.5,5;3.5,7;4.5,9;5.5,11", "a,b;1.5,3;2,4"},
		"one row":     {"a,b;1,x", "a,b;1,x"},
		"one column":  {"a;1.5;2.5;7;9", "a;3;3;3"},
		"all text":    {text, "a;something else;;more"},
		"all gaps":    {"a,b;1.5,x;2.5,y;3,x", "a,b;1,;2,"},
		"huge":        {"a,b;1e30,1;-1e30,2;0.5,3", "a,b;1e308,1;-1e29,inf;1e29,1e300"},
		"named twice": {"a,b,b;1,x,2.5;2,y,3.5;3,x,1", "b,a,b;x,1,2;y,2,3"},
	} {
		t.Run(name, func(t *testing.T) {
			real := parse(c[0])
			r := must(evaluate.Synthetic(t.Context(), parse(c[1]), real, evaluate.SyntheticOptions{Holdout: real, Target: "a"}))
			if null := nullKeys(t, r); null != nil && len(real.Rows) > 1 {
				t.Errorf("null scores: %v", r.Reasons)
			}
			wantFiniteReport(t, r.Summary)
		})
	}
}

func wantFiniteReport(t *testing.T, s evaluate.Summary) {
	t.Helper()
	var page strings.Builder
	if err := s.WriteReport(&page, evaluate.ReportOptions{}); err != nil {
		t.Fatal(err)
	}
	for _, word := range []string{"NaN", "Inf", "%!", "ZgotmplZ"} {
		if strings.Contains(page.String(), word) {
			t.Errorf("the report contains %s", word)
		}
	}
}

func TestSyntheticErrors(t *testing.T) {
	try := func(ctx context.Context, synthetic *table.Table, target string) error {
		_, err := evaluate.Synthetic(ctx, synthetic, real, evaluate.SyntheticOptions{Target: target})
		return err
	}
	wantError(t, try(t.Context(), parse("age,income,joined;1,2,3"), ""), `the synthetic table lacks 2 columns: "plan", "active"`)
	wantError(t, try(t.Context(), parse("age"), ""), "the synthetic table has no rows")
	wantError(t, try(t.Context(), parse("a,b;1"), ""), "row 1 has 1 cells")
	wantError(t, try(t.Context(), holdout, "Plan"), `no column is named "Plan"`)
	wantError(t, try(t.Context(), holdout, "id"), "not compared")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := try(ctx, holdout, "plan"); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

// census has Adult's shape: six numbers and nine categories, loosely tied together.
func census(seed uint64, rows int) *table.Table {
	t, r := parse("a,b,c,d,e,f,g,h,i,j,k,l,m,n,income"), random.New(seed)
	for range rows {
		var row []string
		hidden := r.NormFloat64()
		for _, scale := range []float64{12, 1e5, 2.5, 20, 15, 12} {
			row = append(row, strconv.Itoa(int(scale*(hidden/2+r.NormFloat64()))))
		}
		for _, levels := range []int{9, 16, 7, 15, 6, 5, 2, 42, 2} {
			level := max(0, min(int(float64(levels)*(0.3+hidden/6+r.NormFloat64()/5)), levels-1))
			row = append(row, fmt.Sprint("level ", level))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func BenchmarkSyntheticAtAdultsSize(b *testing.B) {
	real, synthetic := census(1, 32_561), census(2, 32_561)
	options := evaluate.SyntheticOptions{Holdout: census(3, 16_281), Target: "income"}
	for b.Loop() {
		result := must(evaluate.Synthetic(b.Context(), synthetic, real, options))
		if err := result.WriteReport(io.Discard, evaluate.ReportOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}
