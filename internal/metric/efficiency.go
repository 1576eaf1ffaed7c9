package metric

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/boost"
	"github.com/impugen/impugen/internal/encoded"
)

const (
	searchRows     = 9_000 // split 8:1 to choose from the grid
	refitRows      = 50_000
	efficiencyBins = 63
	// MaxClasses is the most levels that a target may have.
	MaxClasses = 100
)

var gridRounds = []int{10, 50, 100}

// grid is the paper's, with XGBoost's default rate and penalty.
func grid() (all []boost.Params) {
	for _, depth := range []int{20, 10, 5} { // slowest first, to share the work evenly
		for _, weight := range []float64{1, 10} {
			for _, gamma := range []float64{0, 1} {
				all = append(all, boost.Params{Rate: 0.3, L2: 1, MaxDepth: depth, MinWeight: weight, MinGain: gamma})
			}
		}
	}
	return all
}

// Efficiency compares a predictor trained on each table, by macro AUC for a
// category and by RMSE for a number.
type Efficiency struct {
	Real, Other float64
	// Ratio is 1 when the other table teaches as well as the real one, and less when worse.
	Ratio float64
}

// task is the prediction of one column from the rest.
type task struct {
	Suite
	target, classes int
	mean, deviation float64
}

// MLEfficiency trains on equally many rows of real and other, and scores both on
// test. Each table needs a row in which the target is known.
func (s Suite) MLEfficiency(ctx context.Context, real, other, test encoded.Cells, target int) Efficiency {
	t := task{Suite: s, target: target, classes: s.Columns[target].Levels, deviation: 1}
	if t.classes == 0 {
		t.mean, t.deviation = Standard(real.Known(target))
	}
	if t.classes > 0 { // a last level that no row has would cost trees
		t.classes = max(2, 1+int(slices.Max(slices.Concat(real.Known(target), other.Known(target), test.Known(target)))))
	}
	real, other, test = t.labelled(real), t.labelled(other), s.Sample(t.labelled(test), refitRows)
	n := min(real.Len(), other.Len(), s.rowLimit(refitRows))
	tables := []encoded.Cells{s.Sample(real, n), s.Sample(other, n)}
	choices := []choice{t.search(ctx, tables[0]), t.search(ctx, tables[1])}
	merits := make([]float64, 2)
	s.each(ctx, 2, func(k int) {
		merits[k] = t.prepare(tables[k], test).merits(ctx, choices[k].params, []int{choices[k].rounds})[0]
	})
	const floor = 1e-3 // keeps the ratio finite when a predictor is perfect, or perfectly wrong
	if t.classes > 0 {
		return Efficiency{merits[0], merits[1], max(merits[1], floor) / max(merits[0], floor)}
	}
	return Efficiency{-merits[0] * t.deviation, -merits[1] * t.deviation, max(-merits[0], floor) / max(-merits[1], floor)}
}

func (t task) labelled(cells encoded.Cells) encoded.Cells {
	var rows []int
	for i := range cells.Len() {
		if !math.IsNaN(cells.Row(i)[t.target]) {
			rows = append(rows, i)
		}
	}
	return cells.Select(rows)
}

type choice struct {
	params boost.Params
	rounds int
}

// search picks the grid's best on a ninth of the rows, which come shuffled.
func (t task) search(ctx context.Context, cells encoded.Cells) choice {
	limit := max(t.rowLimit(searchRows)*2/max(t.classes, 2), searchRows/10) // each class has its own trees
	trial := t.prepare(t.stratifiedSplit(cells.Slice(0, min(cells.Len(), limit))))
	settings := grid()
	merits := make([]float64, len(settings)*len(gridRounds))
	t.each(ctx, len(settings), func(k int) {
		copy(merits[k*len(gridRounds):], trial.merits(ctx, settings[k], gridRounds))
	})
	best := floats.MaxIdx(merits)
	return choice{settings[best/len(gridRounds)], gridRounds[best%len(gridRounds)]}
}

// SetAside splits the rows whose target is known 8:1 at random, class by class.
func (s Suite) SetAside(cells encoded.Cells, target int) (train, test encoded.Cells) {
	t := task{Suite: s, target: target, classes: s.Columns[target].Levels}
	return t.stratifiedSplit(s.Sample(t.labelled(cells), cells.Len()))
}

// stratifiedSplit sets aside every ninth row of each class.
func (t task) stratifiedSplit(cells encoded.Cells) (train, validation encoded.Cells) {
	seen := make([]int, max(t.classes, 1))
	var kept, aside []int
	for i := range cells.Len() {
		class := 0
		if t.classes > 0 {
			class = int(cells.Row(i)[t.target])
		}
		if seen[class]++; seen[class]%9 == 5 {
			aside = append(aside, i)
		} else {
			kept = append(kept, i)
		}
	}
	return cells.Select(kept), cells.Select(aside)
}

// trial is a task's training and test rows, ready for any settings.
type trial struct {
	data            *boost.Data
	classes         int
	labels, answers []float64
}

func (t task) prepare(train, test encoded.Cells) trial {
	train, labels := t.separate(train)
	test, answers := t.separate(test)
	return trial{boost.Bin(t.Columns, train, test, efficiencyBins), t.classes, labels, answers}
}

// separate blanks the target in a copy of cells, and returns it apart, z-scored if a number.
func (t task) separate(cells encoded.Cells) (features encoded.Cells, target []float64) {
	features = encoded.Cells{Width: cells.Width, Values: slices.Clone(cells.Values)}
	for i := range features.Len() {
		row := features.Row(i)
		target = append(target, (row[t.target]-t.mean)/t.deviation)
		row[t.target] = math.NaN()
	}
	return features, target
}

// merits scores one run at each of a rising list of rounds.
func (t trial) merits(ctx context.Context, params boost.Params, rounds []int) []float64 {
	booster := boost.New(t.data, t.labels, t.classes, params)
	var merits []float64
	done := 0
	for _, stop := range rounds {
		for ; done < stop && ctx.Err() == nil; done++ {
			booster.Round()
		}
		merits = append(merits, t.merit(booster.Predictions()))
	}
	return merits
}

// merit is the macro AUC over the classes that the test rows have, or minus the RMSE.
func (t trial) merit(predictions [][]float64) float64 {
	if len(t.answers) == 0 {
		return 0
	}
	if t.classes == 0 {
		return -floats.Distance(predictions[0], t.answers, 2) / math.Sqrt(float64(len(t.answers)))
	}
	var aucs []float64
	for class, count := range LevelCounts(t.answers, t.classes) {
		if count > 0 {
			aucs = append(aucs, classAUC(predictions[class], t.answers, float64(class)))
		}
	}
	return stat.Mean(aucs, nil)
}
