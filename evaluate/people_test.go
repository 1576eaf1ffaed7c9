package evaluate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

// visits gives each of a range of people six rows. Their first names are few, and so shared with any other range.
func visits(from, to int) *table.Table {
	t, r := parse("login,first_name,fee"), random.New(uint64(from))
	for person := from; person < to; person++ {
		for range 6 {
			first := []string{"Olivia", "Henry", "Emma", "Jack"}[person%4]
			t.Rows = append(t.Rows, []string{fmt.Sprintf("vexlund%c%c", 'a'+person%26, 'a'+person/26), first, fmt.Sprintf("%.2f", 100*r.Float64())})
		}
	}
	return t
}

func TestRealPeopleMakeTheVerdict(t *testing.T) {
	real, holdout := visits(0, 80), visits(80, 100)
	for name, c := range map[string]struct {
		synthetic, holdout *table.Table
		found              int
	}{
		"other people":            {visits(200, 280), holdout, 0},
		"a few real ones":         {visits(77, 80), holdout, 3},
		"without a holdout":       {visits(40, 80), nil, 40},
		"a holdout split by rows": {visits(40, 80), visits(30, 50), 40},
	} {
		r := must(evaluate.Synthetic(t.Context(), c.synthetic, real, evaluate.SyntheticOptions{Holdout: c.holdout}))
		logins, firsts := r.Columns[0].RealPeople, r.Columns[1].RealPeople
		if logins.Values != 80 || logins.Found != c.found || firsts.Found == 0 || firsts.Leaks {
			t.Errorf("%s: got %+v and %+v", name, logins, firsts)
		}
		if leaks := r.Verdict == "Do not share: real people are in it."; leaks != (c.found > 0) {
			t.Errorf("%s: the verdict is %q", name, r.Verdict)
		}
	}
}

func TestAHoldoutSplitsNoPerson(t *testing.T) {
	kept, holdout, err := evaluate.HoldOut(visits(0, 100), evaluate.Options{})
	if err != nil || len(holdout.Rows) != 60 || len(kept.Rows) != 540 {
		t.Fatalf("got %v", err)
	}
	for _, row := range holdout.Rows {
		if slices.ContainsFunc(kept.Rows, func(other []string) bool { return other[0] == row[0] }) {
			t.Fatalf("%s is on both sides", row[0])
		}
	}
}

func TestNoReportShowsWhatIsWithheld(t *testing.T) {
	real := visits(0, 80)
	real.Columns = append(real.Columns, table.Column{Name: "ward"})
	for i := range real.Rows {
		real.Rows[i] = append(real.Rows[i], "General")
		if i < 24 {
			real.Rows[i][2], real.Rows[i][3] = "98765.43", "Forensic"
		}
	}
	real.Rows[30][0] = strings.ToUpper(real.Rows[30][0]) // a note would quote both spellings
	hidden := must(evaluate.Mask(real, evaluate.MaskOptions{Rate: 0.1})).Table
	var pages strings.Builder
	for _, err := range []error{
		must(evaluate.Synthetic(t.Context(), real, real, evaluate.SyntheticOptions{})).WriteReport(&pages, evaluate.ReportOptions{}),
		must(evaluate.Imputed(t.Context(), real, hidden, evaluate.ImputedOptions{Truth: real})).WriteReport(&pages, evaluate.ReportOptions{}),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for word, want := range map[string]bool{"vexlund": false, "forensic": false, "98765": false, "general": true, "look alike": true} {
		if strings.Contains(strings.ToLower(pages.String()), word) != want {
			t.Errorf("%q is in the reports: %v", word, !want)
		}
	}
}
