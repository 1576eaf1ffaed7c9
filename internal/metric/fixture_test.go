package metric

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/encoded"
)

// fixture is what testdata/regenerate.py wrote.
type fixture struct {
	Suite
	real, synthetic, holdout encoded.Cells

	Shapes, KS, Pairs []float64
	Alpha             float64 `json:"alpha_precision"`
	Beta              float64 `json:"beta_recall"`
	Logistic          float64 `json:"c2st"`
	Detector          float64 `json:"detector_auc"`
	DCR               float64 `json:"dcr_share"`
	DPI               float64 `json:"dpi_mia"`
	Energy            float64 `json:"energy_distance"`
	Utility           map[string][2]float64
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readCells(name string) encoded.Cells {
	records := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile("testdata/" + name))))).ReadAll())
	cells := encoded.Cells{Width: len(records[0])}
	for _, record := range records[1:] {
		for _, cell := range record {
			cells.Values = append(cells.Values, must(strconv.ParseFloat(cell, 64)))
		}
	}
	return cells
}

func loadFixture(t *testing.T) fixture {
	f := fixture{real: readCells("real.csv"), synthetic: readCells("synthetic.csv"), holdout: readCells("holdout.csv")}
	if err := json.Unmarshal(must(os.ReadFile("testdata/scores.json")), &f); err != nil {
		t.Fatal(err)
	}
	f.Suite = Suite{Columns: []encoded.Column{{}, {}, {}, {Levels: 3}, {Levels: 6}, {Levels: 2}}, Threads: 2}
	return f
}

func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	t.Logf("%s = %.6f, against %.6f", name, got, want)
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %v", name, got, want, tolerance)
	}
}

func TestShapeAndTrendMatchSDMetricsAndSciPy(t *testing.T) {
	f := loadFixture(t)
	_, shapes := f.Shape(f.real, f.synthetic)
	for j, got := range shapes {
		near(t, "shape", got, f.Shapes[j], 1e-9)
	}
	for j, want := range f.KS {
		near(t, "KS", 1-shapes[j], want, 1e-9)
	}
	trend, pairs := f.Trend(t.Context(), f.real, f.synthetic)
	var mean float64
	for k, want := range f.Pairs {
		near(t, "pair", 1-pairs[k].Discrepancy, want, 1e-5) // SDMetrics adds 1e-6 to empty cells
		mean += want / float64(len(f.Pairs))
	}
	near(t, "trend", trend, mean, 1e-5)
}

func TestNeighbourScoresMatchScikitLearn(t *testing.T) {
	f := loadFixture(t)
	near(t, "alpha precision", f.AlphaPrecision(f.real, f.synthetic), f.Alpha, 1e-6)
	near(t, "beta recall", f.BetaRecall(t.Context(), f.real, f.synthetic), f.Beta, 1e-6)
	leaky := stack(f.real.Slice(0, 750), f.synthetic.Slice(750, 1500))
	near(t, "DCR", f.DCRShare(t.Context(), f.real, leaky, f.holdout), f.DCR, 1e-6)
	near(t, "DPI", f.DPIMIA(t.Context(), f.real, leaky, f.holdout.Slice(0, 750), f.holdout.Slice(750, 1500)), f.DPI, 1e-3)
}

// Ours keeps 512 quantiles of a number, and SciPy's every rank.
func TestEnergyDistanceMatchesSciPy(t *testing.T) {
	f := loadFixture(t)
	near(t, "energy distance", f.EnergyDistance(f.real, f.synthetic), f.Energy, 1e-3)
}

// The folds are random on both sides, so these agree only to within their noise.
func TestDetectorsMatchSDMetricsAndLightGBM(t *testing.T) {
	f := loadFixture(t)
	near(t, "C2ST", f.C2ST(t.Context(), f.real, f.synthetic), f.Logistic, 0.02)
	near(t, "detector", f.DetectorAUC(t.Context(), f.real, f.synthetic), f.Detector, 0.03)
}

func TestEfficiencyMatchesXGBoost(t *testing.T) {
	f := loadFixture(t)
	for name, target := range map[string]int{"size": 0, "kind": 3, "sold": 5} {
		got, want := f.MLEfficiency(t.Context(), f.real, f.synthetic, f.holdout, target), f.Utility[name]
		near(t, name+" from real rows", got.Real, want[0], 0.04*want[0])
		near(t, name+" from synthetic rows", got.Other, want[1], 0.04*want[1])
		ratio := want[1] / want[0]
		if f.Columns[target].Levels == 0 {
			ratio = 1 / ratio
		}
		near(t, name+" ratio", got.Ratio, ratio, 0.04)
	}
}
