package evaluate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/metric"
)

// extremeZ is how many deviations from its mean a true value may lie and still be scored.
const extremeZ = 100

// measureErrors scores the filled cells whose truth is known, and a constant fill of the same cells.
func (r *imputedRun) measureErrors(column *ImputedColumn, c int, observed []float64) {
	known, levels := r.truth.cells.Known(c), r.suite.Columns[c].Levels
	mean, deviation := metric.Standard(known)
	var fills, truths []float64
	for i := range r.fills.Len() {
		switch fill, truth := r.fills.Row(i)[c], r.truth.cells.Row(i)[c]; {
		case math.IsNaN(fill + truth):
		case levels == 0 && math.Abs(truth-mean) >= extremeZ*deviation:
			column.ExtremeCells++
		default:
			fills, truths = append(fills, fill), append(truths, truth)
		}
	}
	if column.ScoredCells = len(fills); len(fills) == 0 {
		return
	}
	if len(observed) == 0 {
		observed = known
	}
	constant := slices.Repeat([]float64{typical(observed, levels)}, len(fills))
	column.Errors, column.Reference = errorsOf(fills, truths, levels, deviation), errorsOf(constant, truths, levels, deviation)
}

// typical is the median, or the commonest level.
func typical(values []float64, levels int) float64 {
	if levels > 0 {
		return float64(floats.MaxIdx(metric.LevelCounts(values, levels)))
	}
	return metric.Quantile(metric.Sorted(values), 0.5)
}

func errorsOf(fills, truths []float64, levels int, deviation float64) Errors {
	n := float64(len(fills))
	if levels == 0 {
		return Errors{
			MAE:  new(floats.Distance(fills, truths, 1) / n / deviation),
			RMSE: new(floats.Distance(fills, truths, 2) / math.Sqrt(n) / deviation),
		}
	}
	var hits float64
	for i := range fills {
		if fills[i] == truths[i] {
			hits++
		}
	}
	return Errors{Accuracy: new(hits / n)}
}

// total sums the counts and averages the scores. Gaps count in compared columns alone.
func (r *imputedRun) total() {
	for j, column := range r.Columns {
		if _, compared := r.comparedIndex(j); compared {
			r.Gaps, r.GapsLeft = r.Gaps+column.Gaps, r.GapsLeft+column.GapsLeft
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
		if score := of(column); score != nil {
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
		number = "needs --truth: the table before its cells were hidden"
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
