package metric

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/boost"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
)

const (
	folds          = 3
	detectorRows   = 40_000 // from each table
	detectorRounds = 150
	rareCopies     = 10
)

// detectorParams are LightGBM's defaults, with 63 leaves.
var detectorParams = boost.Params{Rate: 0.1, MaxLeaves: 63, MinRows: 20, MinWeight: 1e-3}

// detectorBins are LightGBM's 255, unless a table is so wide that their histograms would outgrow the cache
// and so short that most would hold far less than a leaf.
func detectorBins(rows, columns int) int {
	const cachedBins = 20_000
	return min(max(cachedBins/max(columns, 1), rows/int(detectorParams.MinRows), 63), 255)
}

// classifier learns labels of 0 and 1, and scores the test rows.
type classifier func(train encoded.Cells, labels []float64, test encoded.Cells) []float64

// DetectorAUC is how well boosted trees tell the two tables apart. 0.5 is not at all.
func (s Suite) DetectorAUC(ctx context.Context, real, other encoded.Cells) float64 {
	aucs := s.crossValidate(ctx, real, other, func(train encoded.Cells, labels []float64, test encoded.Cells) []float64 {
		params := detectorParams
		params.MinRows = min(params.MinRows, float64(train.Len())/10) // or a tiny table could never be split
		booster := boost.New(boost.Bin(s.Columns, train, test, detectorBins(train.Len(), train.Width)), labels, 2, params)
		for round := 0; round < detectorRounds && ctx.Err() == nil; round++ {
			booster.Round()
		}
		return booster.Predictions()[1]
	})
	return stat.Mean(aucs, nil)
}

// C2ST is 1 − mean(max(0, 2·AUC − 1)) for a logistic regression. 1 is best.
func (s Suite) C2ST(ctx context.Context, real, other encoded.Cells) float64 {
	var power float64
	for _, auc := range s.crossValidate(ctx, real, other, s.logisticRegression) {
		power += max(0, 2*auc-1)
	}
	return 1 - power/folds
}

// crossValidate returns each fold's AUC at telling other from real.
func (s Suite) crossValidate(ctx context.Context, real, other encoded.Cells, classify classifier) []float64 {
	limit := s.rowLimit(detectorRows)
	real, other = s.Sample(real, limit), s.Sample(other, limit)
	rows := stack(real, other)
	labels := append(make([]float64, real.Len()), slices.Repeat([]float64{1}, other.Len())...)
	foldOf := s.assignFolds(rows)
	aucs := slices.Repeat([]float64{0.5}, folds)
	s.each(ctx, folds, func(fold int) {
		var train, test []int
		for i := range labels {
			if foldOf[i] == fold {
				test = append(test, i)
			} else {
				train = append(train, i)
			}
		}
		if len(train) > 0 && len(test) > 0 {
			scores := classify(rows.Select(train), pick(labels, train), rows.Select(test))
			aucs[fold] = classAUC(scores, pick(labels, test), 1)
		}
	})
	return aucs
}

// assignFolds keeps the copies of a rare row together. Otherwise a classifier
// would learn one copy's label and be tested on the opposite, and copying would
// lower the AUC and so hide other faults. Common rows are dealt out singly, since
// their frequency is worth learning. Labels play no part, so there is no bias.
// One person's rows stay together too, or knowing the person would tell the table.
func (s Suite) assignFolds(rows encoded.Cells) []int {
	counts := rowCounts(rows)
	foldOf := make([]int, rows.Len())
	for i := range foldOf {
		key := rowKey(rows.Row(i))
		switch {
		case s.Personal != nil:
			key = rowKey(pick(rows.Row(i), s.Personal))
		case counts[key] > rareCopies:
			key = uint64(i)
		}
		foldOf[i] = int(random.Key(s.Seed, key) % folds)
	}
	return foldOf
}

func pick(values []float64, rows []int) []float64 {
	picked := make([]float64, len(rows))
	for k, i := range rows {
		picked[k] = values[i]
	}
	return picked
}
