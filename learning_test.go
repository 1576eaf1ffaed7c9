package impugen_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/impugen/impugen"
)

func TestGeneratedGapsFollowTheSourcesPattern(t *testing.T) {
	csv := csvOf("status,end", 400, func(i int, r *rand.Rand) string {
		if i%10 < 3 {
			return "open,"
		}
		return fmt.Sprintf("closed,2024-05-%02d", 1+r.IntN(31))
	})
	model := fit(t, csv, impugen.FitOptions{})
	rows, _ := generate(t, model, impugen.GenerateOptions{Rows: 1000})
	open, broken := 0.0, 0
	for _, row := range parse(rows).Rows {
		if row[0] == "open" {
			open++
		}
		if (row[0] == "open") != (row[1] == "") {
			broken++
		}
	}
	if broken > 10 || math.Abs(open-300) > 60 {
		t.Errorf("of 1,000 rows, %v are open (want about 300) and %d break the pattern", open, broken)
	}
	complete, _ := generate(t, model, impugen.GenerateOptions{Complete: true})
	wantMatch(t, column(parse(complete), "end"), `2024-05-\d\d`)
}

func TestAGapFirstSeenInUseIsFilledFromTheOtherCells(t *testing.T) {
	csv := csvOf("x,y", 400, func(_ int, r *rand.Rand) string {
		x := r.IntN(1000)
		return fmt.Sprintf("%.1f,%.1f", float64(x)/10, float64(x)/5)
	})
	filled, _ := impute(t, fit(t, csv, impugen.FitOptions{Steps: 150}), "x,y\n30,\n,150\n", impugen.ImputeOptions{})
	rows := parse(filled).Rows
	wantWithin(t, rows[0][1:], 55, 65)
	wantWithin(t, rows[1][:1], 72, 78)
}

func TestDivergenceIsAnErrorAndGivesNoModel(t *testing.T) {
	model, err := impugen.Fit(t.Context(), reader(colours), impugen.FitOptions{Steps: 200, Settings: map[string]string{"rate": "1000", "decay": "100"}})
	wantError(t, err, `diverged`)
	if model != nil {
		t.Error("got a model")
	}
}
