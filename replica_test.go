package impugen_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

// mostlyMissing knows y, which is noise of deviation 1, in one row of eight.
func mostlyMissing(rows int) string {
	return csvOf("x,y", rows, func(i int, r *rand.Rand) string {
		if i%8 > 0 {
			return fmt.Sprintf("%.2f,", r.NormFloat64())
		}
		return fmt.Sprintf("%.2f,%.2f", r.NormFloat64(), r.NormFloat64())
	})
}

func numbersOf(cells []string) (values []float64) {
	for _, cell := range cells {
		values = append(values, number(cell))
	}
	return values
}

func TestReplicasThatAreTunedLaterCarryTheModelsUncertainty(t *testing.T) {
	const rows, draws = 320, 30
	data, steps := mostlyMissing(rows), 0
	model := reloaded(t, fit(t, data, impugen.FitOptions{Steps: 120}))
	text, summary := impute(t, model, data, impugen.ImputeOptions{Draws: draws, Progress: func(p impugen.Progress) { steps = p.Step }})
	wantNote(t, summary.Notes, "tuned on this table")
	filled := column(parse(text), "y")
	var means []float64
	for k := 1; k <= draws; k++ {
		means = append(means, stat.Mean(numbersOf(filled[k*rows:][:rows]), nil))
	}
	// With 40 of 320 values known, the variance between means should be 1/40 − 1/320. One network gives an eighth of that.
	share := stat.Variance(means, nil) / (1.0/40 - 1.0/320)
	if share < 0.5 || share > 2 || steps < draws {
		t.Errorf("the draws have %.2f of their due variance, after %d steps", share, steps)
	}
	if model.Describe().Training.Replicas != 0 {
		t.Error("the caller's model changed")
	}
}

func TestReplicasAreTunedOnlyWhereThatIsSound(t *testing.T) {
	data := trial(80, true)
	model := fit(t, data, impugen.FitOptions{Steps: 6})
	noPrices := csvOf("dose,price", 80, func(i int, _ *rand.Rand) string { return fmt.Sprintf("%d.5,", i%9) })
	for _, c := range []struct {
		model      *impugen.Model
		data, want string
		offset     int
	}{
		{model, trial(30, true), `needs 40 values of "dose", where this table has 30`, 0},
		{model, noPrices, `needs 35 values of "price", where this table has 0`, 0},
		{model, data, "the parts of a table", 80},
		{fit(t, data, impugen.FitOptions{Method: "impugen", Steps: 1}), data, "only in a fit", 0},
	} {
		var written table.Table
		_, err := c.model.Impute(t.Context(), &written, reader(c.data), impugen.ImputeOptions{Draws: 2, Offset: c.offset})
		wantError(t, err, c.want)
		if len(written.Rows) > 0 {
			t.Errorf("%s: rows were written first", c.want)
		}
	}
	impute(t, model, trial(3, false), impugen.ImputeOptions{Draws: 2}) // no gap needs no replica

	noGroup := strings.NewReplacer(",group", "", ",low", "", ",high", "", ",\n", "\n").Replace(data)
	text, _ := impute(t, model, noGroup, impugen.ImputeOptions{Draws: 2, Threads: 1})
	wantMatch(t, column(parse(text), "price")[80:], `\$\d+\.\d\d`)
	tuned := reloaded(t, must(model.WithReplicas(t.Context(), reader(noGroup), impugen.ImputeOptions{Draws: 2, Threads: 3})))
	again, _ := impute(t, tuned, noGroup, impugen.ImputeOptions{Draws: 2})
	wantSame(t, "the draws of stored replicas", again, text)
}

func TestRowsDrawnOneCallAtATimeDoNotShareAStream(t *testing.T) {
	model := fit(t, mostlyMissing(800), impugen.FitOptions{Steps: 60})
	drawn := map[string][]string{}
	for i := range 200 {
		row := fmt.Sprintf("x,y\n%.2f,\n", float64(i-100)/100)
		filled, _ := impute(t, model, row, impugen.ImputeOptions{Estimate: "draw", Seed: 1})
		drawn["filled"] = append(drawn["filled"], column(parse(filled), "y")...)
		completed, _ := generate(t, model, impugen.GenerateOptions{Given: reader(row), Complete: true, Seed: 1})
		drawn["generated"] = append(drawn["generated"], column(parse(completed), "y")...)
	}
	for how, cells := range drawn {
		if mean, deviation := stat.MeanStdDev(numbersOf(cells), nil); math.Abs(mean) > 0.4 || deviation < 0.7 {
			t.Errorf("%s values of N(0, 1) have mean %.2f and deviation %.2f", how, mean, deviation)
		}
	}
}
