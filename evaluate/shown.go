package evaluate

import (
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/metric"
	"github.com/impugen/impugen/internal/parallel"
	"github.com/impugen/impugen/internal/report"
)

// reportColumns gives the report each compared column's values on two sides, less what protection withholds.
func (r *reading) reportColumns(first, second encoded.Cells) []report.Column {
	columns := make([]report.Column, len(r.compared))
	parallel.For(r.suite.Threads, len(columns), func(c int) {
		j := r.compared[c]
		column := report.Column{Name: r.name(c), Values: [2][]float64{first.Known(c), second.Known(c)}}
		column.Shape = 1 - metric.Discrepancy(r.suite.Columns[c], column.Values[0], column.Values[1])
		if r.suite.Columns[c].Levels > 0 {
			r.showLevels(&column, c, j)
		} else {
			r.showNumbers(&column, j)
		}
		columns[c] = column
	})
	return columns
}

// showLevels makes one level of all that are withheld.
func (r *reading) showLevels(column *report.Column, c, j int) {
	unseen := r.suite.Columns[c].Levels - 1
	column.Levels = append(r.levelNames(j, unseen), "(not in the real table)", "(withheld levels)")
	withheld := r.withheldLevels(c, j)
	for _, values := range column.Values {
		for i, level := range values {
			if int(level) < unseen && withheld[int(level)] {
				values[i] = float64(unseen + 1)
			}
		}
	}
}

func (r *reading) levelNames(j, count int) []string {
	names := make([]string, count)
	for k := range names {
		names[k] = r.codec.Label(j, float64(k))
	}
	for name, k := range r.literal[j] {
		names[k] = name
	}
	return names
}

// showNumbers moves the extremes to the ends of the range that may be told, and draws nothing of a column that has none.
func (r *reading) showNumbers(column *report.Column, j int) {
	t := &r.terms[j]
	ends, ok := r.study.ShownEnds(j)
	if !ok {
		column.Values = [2][]float64{}
		return
	}
	low, high := t.Encode(ends[0]), t.Encode(ends[1])
	for _, values := range column.Values {
		for i, x := range values {
			values[i] = min(max(x, low), high)
		}
	}
	column.Clipped = [2]bool{t.Read(ends[0]) > t.Range.Hull().Low, t.Read(ends[1]) < t.Range.Hull().High}
	column.Ends = [2]float64{low, high}
	column.Format = func(x float64) string { return r.codec.Label(j, x) }
}

// withheldLevels says which levels of a compared column protection withholds. The one that the real table lacks is among them.
func (r *reading) withheldLevels(c, j int) []bool {
	names := r.levelNames(j, r.suite.Columns[c].Levels-1)
	withheld := slices.Repeat([]bool{true}, len(names)+1)
	for level, name := range names {
		withheld[level] = !r.study.Shows(j, name)
	}
	return withheld
}
