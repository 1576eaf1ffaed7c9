package evaluate_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

// patients gives each person eight rows, with a birth date, a height and a level of blood pressure of their own.
func patients(seed uint64, people int) *table.Table {
	t, r := parse("patient,born,height,pressure"), random.New(seed)
	for person := range people {
		born := time.Date(1940, 1, 1, 0, 0, 0, 0, time.UTC).AddDate(0, 0, r.IntN(20_000)).Format(time.DateOnly)
		height, level := 170+9*r.NormFloat64(), 120+15*r.NormFloat64()
		for range 8 {
			t.Rows = append(t.Rows, []string{fmt.Sprintf("P%d-%d", seed, person), born, fmt.Sprintf("%.1f", height), fmt.Sprintf("%.3f", level+3*r.NormFloat64())})
		}
	}
	return t
}

var byPatient = evaluate.Options{Columns: impugen.ColumnOptions{Person: "patient"}}

func TestNewPeopleWithManyRowsPass(t *testing.T) {
	real := patients(1, 100)
	for seed := range uint64(3) {
		r := must(evaluate.Synthetic(t.Context(), patients(10+seed, 100), real, evaluate.SyntheticOptions{Options: byPatient, Holdout: patients(20+seed, 12)}))
		between(t, "detector", r.DetectorAUC, 0.35, 0.65)
		between(t, "the halves' recall", r.Halves.BetaRecall, 0, 0.3) // a person on both sides would give 0.5
		between(t, "DCR", r.DCRShare, 0.3, 0.7)
		between(t, "DPI", r.DPIMIA, 0.3, 0.8)
		wantVerdict(t, r.Summary, "caution", "Close to the real data")
		if !strings.Contains(r.Text(), "A holdout of 12 people") {
			t.Error(r.Text())
		}
	}
}

func TestFaultsShowAmongPeopleWithManyRows(t *testing.T) {
	real := patients(1, 100)
	options := evaluate.SyntheticOptions{Options: byPatient, Holdout: patients(2, 12)}
	renamed := rewrite(real, 0, func(_ int, cell string) string { return "new" + cell })
	wantVerdict(t, must(evaluate.Synthetic(t.Context(), shift(renamed, 3, 0.01), real, options)).Summary, "poor", "Do not share")
	between(t, "detector", must(evaluate.Synthetic(t.Context(), shift(patients(3, 100), 2, 30), real, options)).DetectorAUC, 0.9, 1)
}

func TestOnePersonsRowsCountAsOneForEffects(t *testing.T) {
	flagged := 0
	for seed := range uint64(30) {
		flagged += effects(t, patients(100+seed, 50), patients(seed, 50), evaluate.SyntheticOptions{Options: byPatient, Target: "pressure"}).Changed
	}
	if flagged > 2 {
		t.Errorf("%d effects were flagged in 30 fresh samples", flagged)
	}
}

// growth weighs each of 50 plants in each of 12 weeks. Nothing says that a plant's rows belong together.
func growth(seed uint64) *table.Table {
	t, r := parse("plant,week,soil,mass"), random.New(seed)
	for plant := range 50 {
		rate := 10 + float64(plant/13) + r.NormFloat64()
		for week := range 12 {
			t.Rows = append(t.Rows, []string{fmt.Sprint(plant), fmt.Sprint(week), fmt.Sprint(plant / 13), fmt.Sprintf("%.3f", 20+rate*float64(week)+r.NormFloat64())})
		}
	}
	return t
}

func TestAGridOfSubjectsAndTimesIsNoCopy(t *testing.T) {
	kept, holdout, err := evaluate.HoldOut(growth(1), evaluate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	options := evaluate.SyntheticOptions{Holdout: holdout}
	fresh := must(evaluate.Synthetic(t.Context(), growth(2), kept, options))
	between(t, "near copies", fresh.NearCopies, 0, 0.15)
	between(t, "detector", fresh.DetectorAUC, 0.42, 0.58)
	wantVerdict(t, fresh.Summary, "caution", "Close to the real data")
	wantVerdict(t, must(evaluate.Synthetic(t.Context(), shift(kept, 3, 0.01), kept, options)).Summary, "poor", "Do not share: it copies")
}

func TestRowsWithMadeUpLabelsMatchAsNearCopies(t *testing.T) {
	shops := func(seed uint64, label string) *table.Table {
		t, r := parse("shop,amount"), random.New(seed)
		for i := range 200 {
			t.Rows = append(t.Rows, []string{fmt.Sprint(label, i%70), fmt.Sprintf("%.4f", 100*r.Float64())})
		}
		return t
	}
	real := shops(1, "k")
	options := evaluate.SyntheticOptions{Options: evaluate.Options{Columns: impugen.ColumnOptions{Categorical: []string{"shop"}}}}
	for _, c := range []struct {
		label  string
		copies int
		poor   bool
	}{{"rare_", 10, false}, {"rare_", 60, true}, {"k", 10, true}} {
		synthetic := shops(2, c.label)
		copy(synthetic.Rows, shops(1, c.label).Rows[:c.copies])
		r := must(evaluate.Synthetic(t.Context(), synthetic, real, options))
		if *r.ExactCopies == 0 || strings.HasPrefix(r.Verdict, "Do not share: it copies") != c.poor {
			t.Errorf("%+v gave:\n%s", c, r.Text())
		}
	}
}
