package impugen_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/impugen/impugen"
)

// treatments has y = 0.5·treated + 0.3·a + 0.6·treated·a + N(0, 1), and a second table in which y is missing more often at high a.
func treatments(seed uint64) (whole, gappy string) {
	r := rand.New(rand.NewPCG(seed, 11))
	lines := [2][]string{{"y,treated,a,b,c"}, {"y,treated,a,b,c"}}
	for range 300 {
		common, treated := 0.55*r.NormFloat64(), float64(r.IntN(2))
		a, b, c := common+0.84*r.NormFloat64(), common+0.84*r.NormFloat64(), common+0.84*r.NormFloat64()
		y, rest := fmt.Sprintf("%.3f", 0.5*treated+0.3*a+0.6*treated*a+r.NormFloat64()), fmt.Sprintf(",%v,%.3f,%.3f,%.3f", treated, a, b, c)
		lines[0] = append(lines[0], y+rest)
		if r.Float64() < 1/(1+math.Exp(0.9-a)) {
			y = ""
		}
		lines[1] = append(lines[1], y+rest)
	}
	return strings.Join(lines[0], "\n") + "\n", strings.Join(lines[1], "\n") + "\n"
}

// trialEffects gives the coefficients of treated, a, treated·a and treated·b, from the last five cells of each row that has a y.
func trialEffects(csv string) []float64 {
	var x, y []float64
	for _, row := range parse(csv).Rows {
		row = row[len(row)-5:]
		if row[0] != "" && row[0] != "NA" {
			treated, a, b := number(row[1]), number(row[2]), number(row[3])
			x, y = append(x, treated, a, treated*a, treated*b, b, 1), append(y, number(row[0]))
		}
	}
	var effects mat.VecDense
	if err := effects.SolveVec(mat.NewDense(len(y), 6, x), mat.NewVecDense(len(y), y)); err != nil {
		panic(err)
	}
	return effects.RawVector().Data[:4]
}

func TestEffectsAreKeptInGeneratedRowsAndInDraws(t *testing.T) {
	const tables, draws = 8, 10
	errors := map[string][]float64{"generated": make([]float64, 4), "drawn": make([]float64, 4)}
	for seed := range uint64(tables) {
		whole, gappy := treatments(seed)
		generated, _ := generate(t, fit(t, whole, impugen.FitOptions{Sampler: "reveal"}), impugen.GenerateOptions{Rows: 4000, Seed: seed})
		floats.AddScaled(errors["generated"], 1.0/tables, trialEffects(generated))
		floats.AddScaled(errors["generated"], -1.0/tables, trialEffects(whole))

		// Whether y is missing depends on a alone, so the rows that have it are an unbiased reference.
		drawn, _ := impute(t, fit(t, gappy, impugen.FitOptions{OwnGapsOnly: true, Draws: draws}), gappy, impugen.ImputeOptions{Draws: draws, Seed: seed})
		floats.AddScaled(errors["drawn"], 1.0/tables, trialEffects(drawn))
		floats.AddScaled(errors["drawn"], -1.0/tables, trialEffects(gappy))
	}
	for how, got := range errors {
		if max(slices.Max(got), -slices.Min(got)) > 0.06 {
			t.Errorf("%s rows: the effects of 0.5, 0.3, 0.6 and 0 are out by %.3f", how, got)
		}
	}
}

func TestConditionedRowsOfASmallTableKeepTheirGapsTies(t *testing.T) {
	source := members(2000)
	model := fit(t, source, impugen.FitOptions{Sampler: "reveal"})
	if model.Describe().Training.Regressions == 0 {
		t.Fatal("the model has no regressions")
	}
	output, _ := generate(t, model, impugen.GenerateOptions{Rows: 2000, Where: []string{"x > 1"}})
	got := profile(parse(output).Rows)
	want := profile(slices.DeleteFunc(parse(source).Rows, func(row []string) bool { return number(row[2]) <= 1 }))
	if !floats.EqualApprox(got[:], want[:], 0.1) {
		t.Errorf("the means are %.3f, and those of the real subgroup %.3f", got, want)
	}
}
