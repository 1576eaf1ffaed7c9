package evaluate

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/metric"
)

// extremeZ is how many deviations from its mean a true value may lie and still be scored.
const extremeZ = 100

// moments are a running mean and sum of squared deviations, by Welford's method.
type moments struct{ n, mean, squares float64 }

func (m *moments) add(x float64) {
	if math.IsNaN(x) {
		return
	}
	m.n++
	step := x - m.mean
	m.mean += step / m.n
	m.squares += step * (x - m.mean)
}

// deviation is the population's, or 1 where the values do not vary.
func (m *moments) deviation() float64 {
	if m.squares == 0 {
		return 1
	}
	return math.Sqrt(m.squares / m.n)
}

// errorSums add up one way of filling a column.
type errorSums struct{ absolute, squared, hits float64 }

func (s *errorSums) add(difference float64, hit bool) {
	s.absolute += math.Abs(difference)
	s.squared += difference * difference
	s.hits += oneIf(hit)
}

func (s errorSums) errors(cells, levels int, deviation float64) Errors {
	n := float64(cells)
	switch {
	case cells == 0:
		return Errors{}
	case levels > 0:
		return Errors{Accuracy: new(s.hits / n)}
	default:
		return Errors{MAE: new(s.absolute / n / deviation), RMSE: new(math.Sqrt(s.squared/n) / deviation)}
	}
}

// measureErrors scores the filled cells whose truth is known, and a constant fill of the same cells.
func (r *imputedRun) measureErrors(ctx context.Context) error {
	ours, reference := make([]errorSums, len(r.compared)), make([]errorSums, len(r.compared))
	constants := r.constantFills()
	err := r.eachRow(ctx, func() {
		for c, j := range r.compared {
			fill, truth := r.filled.values()[c], r.truth.values()[c]
			switch {
			case !r.incomplete.atGap(j) || math.IsNaN(fill+truth):
			case r.suite.Columns[c].Levels == 0 && math.Abs(truth-r.truths[c].mean) >= extremeZ*r.truths[c].deviation():
				r.Columns[j].ExtremeCells++
			default:
				r.Columns[j].ScoredCells++
				ours[c].add(r.suite.Columns[c].Near(fill-truth, 0), r.agree(c, r.truth, r.filled))
				reference[c].add(r.suite.Columns[c].Near(constants[c]-truth, 0), constants[c] == truth)
			}
		}
	})
	for c, j := range r.compared {
		column, levels, deviation := &r.Columns[j], r.suite.Columns[c].Levels, r.truths[c].deviation()
		column.Errors = ours[c].errors(column.ScoredCells, levels, deviation)
		column.Reference = reference[c].errors(column.ScoredCells, levels, deviation)
	}
	return err
}

// constantFills takes the truth's typical value for a column that is wholly hidden.
func (r *imputedRun) constantFills() (constants []float64) {
	for c, column := range r.suite.Columns {
		observed := r.sample.incomplete.Known(c)
		if len(observed) == 0 {
			observed = r.sample.truth.Known(c)
		}
		column.Unwrap(observed)
		constants = append(constants, typical(observed, column.Levels))
	}
	return constants
}

// typical is the median, or the commonest level.
func typical(values []float64, levels int) float64 {
	if levels > 0 {
		return float64(floats.MaxIdx(metric.LevelCounts(values, levels)))
	}
	return metric.Quantile(metric.Sorted(values), 0.5)
}

// total sums the counts and averages the scores. Gaps count in compared columns alone.
func (r *imputedRun) total() {
	for j, column := range r.Columns {
		if _, compared := r.comparedIndex(j); compared {
			r.Gaps, r.GapsLeft = r.Gaps+column.Gaps, r.GapsLeft+column.GapsLeft
			r.Inapplicable += column.Inapplicable
		}
		r.ChangedCells, r.RespelledCells = r.ChangedCells+column.ChangedCells, r.RespelledCells+column.RespelledCells
		r.ScoredCells, r.ExtremeCells = r.ScoredCells+column.ScoredCells, r.ExtremeCells+column.ExtremeCells
	}
	r.Errors = r.meanErrors(func(c ImputedColumn) Errors { return c.Errors })
	r.Reference = r.meanErrors(func(c ImputedColumn) Errors { return c.Reference })
	r.Shape = r.mean(func(c ImputedColumn) *float64 { return c.Shape })
	r.explainNulls()
}

func (r *imputedRun) meanErrors(of func(ImputedColumn) Errors) Errors {
	return Errors{
		MAE:      r.mean(func(c ImputedColumn) *float64 { return of(c).MAE }),
		RMSE:     r.mean(func(c ImputedColumn) *float64 { return of(c).RMSE }),
		Accuracy: r.mean(func(c ImputedColumn) *float64 { return of(c).Accuracy }),
	}
}

func (r *imputedRun) mean(of func(ImputedColumn) *float64) *float64 {
	var scores []float64
	for _, column := range r.Columns {
		score := of(column)
		if score != nil {
			scores = append(scores, *score)
		}
	}
	if scores == nil {
		return nil
	}
	return new(stat.Mean(scores, nil))
}

func (r *imputedRun) explainNulls() {
	number, category := "no filled number has a known truth", "no filled category has a known truth"
	if r.truth == nil {
		number = fmt.Sprintf("needs %v: the table before its cells were hidden", fault.Truth)
		category = number
	}
	if r.MAE == nil {
		r.Reasons["mae"], r.Reasons["rmse"] = number, number
	}
	if r.Accuracy == nil {
		r.Reasons["accuracy"] = category
	}
	if r.Shape == nil {
		r.Reasons["shape"] = "no column has both observed and filled values"
	}
}
