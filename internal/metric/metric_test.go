package metric

import (
	"context"
	"maps"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/seeded"
)

func allScores(ctx context.Context, s Suite, real, other, holdout encoded.Cells) map[string]float64 {
	shape, _ := s.Shape(real, other)
	trend, _ := s.Trend(ctx, real, other)
	return map[string]float64{
		"shape": shape, "trend": trend,
		"alpha": s.AlphaPrecision(real, other), "beta": s.BetaRecall(ctx, real, other),
		"c2st": s.C2ST(ctx, real, other), "detector": s.DetectorAUC(ctx, real, other),
		"dcr": s.DCRShare(ctx, real, other, holdout), "dpi": s.DPIMIA(ctx, real, other, holdout, holdout),
		"copies": ExactCopies(real, other),
		"near":   NearCopies(s.ClosestRecords(ctx, real, other), s.ClosestRecords(ctx, real, holdout)),
	}
}

func awkwardCells(t *rapid.T, columns []encoded.Column) encoded.Cells {
	cells := encoded.NewCells(rapid.IntRange(1, 12).Draw(t, "rows"), len(columns))
	for i := range cells.Values {
		choices := []float64{0, 0.1, 0.1, 1, -3, 1e-300, 1e100, -1e100, math.NaN()}
		if levels := columns[i%len(columns)].Levels; levels > 0 {
			choices = []float64{0, float64(levels - 1), math.NaN()}
		}
		if i < len(columns) {
			choices = choices[:len(choices)-1]
		}
		cells.Values[i] = rapid.SampledFrom(choices).Draw(t, "cell")
	}
	return cells
}

func TestScoresStayInRangeOnAwkwardTables(t *testing.T) {
	seeded.Check(t, 100, func(t *rapid.T) {
		kinds := rapid.SampledFrom([]encoded.Column{{}, {}, {Levels: 1}, {Levels: 3}})
		s := Suite{Columns: rapid.SliceOfN(kinds, 1, 3).Draw(t, "columns"), Threads: 1}
		real, other, holdout := awkwardCells(t, s.Columns), awkwardCells(t, s.Columns), awkwardCells(t, s.Columns)
		for name, score := range allScores(t.Context(), s, real, other, holdout) {
			if !(score >= 0 && score <= 1) {
				t.Errorf("%s = %v", name, score)
			}
		}
		if e := s.MLEfficiency(t.Context(), real, other, holdout, 0); !(e.Ratio >= 0 && e.Ratio < math.Inf(1)) {
			t.Errorf("efficiency = %+v", e)
		}
	})
}

func TestThreadsNeverChangeAScore(t *testing.T) {
	f := loadFixture(t)
	var runs []map[string]float64
	for _, f.Threads = range []int{1, 5} {
		real, other := f.real.Slice(0, 400), f.synthetic.Slice(0, 300)
		scores := allScores(t.Context(), f.Suite, real, other, f.holdout)
		scores["efficiency"] = f.MLEfficiency(t.Context(), real, other, f.holdout, 5).Ratio
		runs = append(runs, scores)
	}
	if !maps.Equal(runs[0], runs[1]) {
		t.Errorf("one thread: %v\nfive: %v", runs[0], runs[1])
	}
}

func TestACancelledRunReturns(t *testing.T) {
	f := loadFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	near(t, "untrained detector", allScores(ctx, f.Suite, f.real, f.synthetic, f.holdout)["detector"], 0.5, 0)
	near(t, "untrained efficiency", f.MLEfficiency(ctx, f.real, f.synthetic, f.holdout, 0).Ratio, 1, 0)
}

func TestCopiesDoNotLowerTheDetector(t *testing.T) {
	f := loadFixture(t)
	near(t, "a copy", f.DetectorAUC(t.Context(), f.real, f.real), 0.5, 0.01)
	if got := f.DetectorAUC(t.Context(), f.real, stack(f.real.Slice(0, 750), f.synthetic.Slice(0, 750))); got < 0.55 {
		t.Errorf("copies hid the flawed half: AUC %v", got)
	}
}

func TestTheDetectorSeesTheFrequencyOfCommonRows(t *testing.T) {
	coin := func(p float64) encoded.Cells {
		cells, stream := encoded.NewCells(1000, 1), random.New(math.Float64bits(p))
		for i := range cells.Values {
			cells.Values[i] = math.Floor(stream.Float64() + p)
		}
		return cells
	}
	s := Suite{Columns: []encoded.Column{{Levels: 2}}, Threads: 1}
	near(t, "detector", s.DetectorAUC(t.Context(), coin(0.2), coin(0.8)), 0.8, 0.03)
}

func TestDCRIsEvenWhenTheHoldoutIsSmall(t *testing.T) {
	f := loadFixture(t)
	near(t, "DCR", f.DCRShare(t.Context(), f.real, f.holdout.Slice(0, 1200), f.holdout.Slice(1200, 1500)), 0.5, 0.06)
}
