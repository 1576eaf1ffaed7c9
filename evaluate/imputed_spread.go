package evaluate

import (
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/metric"
	"github.com/impugen/impugen/internal/report"
	"github.com/impugen/impugen/table"
)

// measureSpread tabulates how far the draws of each column differ.
func (r *imputedRun) measureSpread(tables []*table.Table, options Options) error {
	if len(tables) < 2 {
		return nil
	}
	var draws []*frame
	rows := r.incomplete.rows
	for k, t := range tables {
		draw, err := r.read(options.input(t, fmt.Sprintf("draw %d", k+1)))
		if err != nil {
			return err
		}
		draws, rows = append(draws, draw), min(rows, draw.rows())
	}
	spread := report.Table{
		Title: "Spread between draws",
		Note: fmt.Sprintf("Over %d draws of %s. Spread is a gap’s standard deviation between draws, as a share of the column’s; for a category, how often two draws differ. ", len(draws), english.Plural(rows, "row", "")) +
			"The last two figures are the least and the greatest of the draws’ mean fills, or of their shares of the commonest level.",
		Header: []string{"Column", "Gaps", "Spread", "Least mean", "Greatest mean"},
	}
	for c := range r.compared {
		fills := r.drawnFills(draws, rows, c)
		if len(fills) > 0 {
			spread.Rows = append(spread.Rows, r.spreadRow(c, fills))
		}
	}
	if spread.Rows != nil {
		r.spread = []report.Table{spread}
	}
	return nil
}

// drawnFills lists, for each gap of a column, its value in every draw.
func (r *imputedRun) drawnFills(draws []*frame, rows, c int) (fills [][]float64) {
	for i := range rows {
		if !math.IsNaN(r.sample.incomplete.Row(i)[c]) {
			continue
		}
		values := make([]float64, len(draws))
		for k, draw := range draws {
			values[k] = draw.cells.Row(i)[c]
		}
		if !floats.HasNaN(values) {
			fills = append(fills, values)
		}
	}
	return fills
}

func (r *imputedRun) spreadRow(c int, fills [][]float64) report.Row {
	observed, levels, gaps := r.sample.incomplete.Known(c), r.suite.Columns[c].Levels, float64(len(fills))
	m, commonest := float64(len(fills[0])), 0.0
	if levels > 0 {
		commonest = typical(observed, levels)
	}
	spread, means := 0.0, make([]float64, len(fills[0]))
	for _, values := range fills {
		if levels == 0 {
			spread += stat.Variance(values, nil) / gaps
			floats.AddScaled(means, 1/gaps, values)
			continue
		}
		counts := metric.LevelCounts(values, levels)
		spread += (m*m - floats.Dot(counts, counts)) / (m * (m - 1)) / gaps
		for k, value := range values {
			means[k] += oneIf(value == commonest) / gaps
		}
	}
	spell := report.Percent
	if levels == 0 {
		_, deviation := metric.Standard(observed)
		spread, spell = math.Sqrt(spread)/deviation, func(x float64) string { return r.meanLabel(r.compared[c], x) }
	}
	return report.Row{Name: r.name(c), Figures: []string{fmt.Sprint(len(fills)), report.Percent(spread), spell(slices.Min(means)), spell(slices.Max(means))}}
}

// meanLabel keeps the decimals that a mean of whole numbers has.
func (r *imputedRun) meanLabel(j int, mean float64) string {
	if r.sources[j].Kind.IsNumber() && math.Abs(mean) < 1000 {
		return fmt.Sprintf("%.4g", mean)
	}
	return r.codec.Label(j, mean)
}
