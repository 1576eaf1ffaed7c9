package evaluate

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/metric"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/regress"
	"github.com/impugen/impugen/internal/report"
	"github.com/impugen/impugen/internal/schema"
)

const (
	regressionRows = 20_000 // from each table
	// A category's commonest levels get coefficients, and the very commonest of an outcome's get regressions.
	predictorLevels = 30
	outcomeLevels   = 5
)

// A variable is a compared column as a regression sees it.
type variable struct {
	name string
	// unit is the cell value of a number's 1: a day for dates, and an hour for times of day.
	unit float64
	// levels are those of a category that get a name, with the baseline first. The rest share one more place.
	levels []level
	places []float64 // by cell value; NaN for a level that the real table lacks
}

type level struct {
	name       string
	cell, rows float64
}

// width is 0 for a number.
func (v variable) width() int {
	if v.places == nil {
		return 0
	}
	if slices.Contains(v.places, float64(len(v.levels))) {
		return len(v.levels) + 1
	}
	return max(len(v.levels), 1)
}

func (v variable) value(cell float64) float64 {
	switch {
	case math.IsNaN(cell):
		return cell
	case v.places != nil:
		return v.places[int(cell)]
	}
	return cell / v.unit
}

func (r *reading) variables(real *frame) (variables []variable) {
	for c, j := range r.compared {
		v := variable{name: r.name(c)}
		if r.suite.Columns[c].Levels > 0 {
			v.levels, v.places = r.contrasts(real, c)
		} else {
			v.unit = r.unit(j)
		}
		variables = append(variables, v)
	}
	return variables
}

func (r *reading) unit(j int) float64 {
	t := &r.terms[j]
	low, high := t.Nearest(t.Range[0].Low), t.Nearest(t.Range[len(t.Range)-1].High)
	unit := (t.Encode(high) - t.Encode(low)) / (t.Read(high) - t.Read(low))
	switch {
	case !(unit > 0):
		return 1
	case t.Kind == schema.Time:
		return unit * 60 * 60
	case t.Kind.IsMoment():
		return unit * 24 * 60 * 60
	}
	return unit
}

func commonestFirst(a, b level) int { return cmp.Compare(b.rows, a.rows) }

// contrasts orders the levels as R does. It passes over a rare one for the baseline, since every contrast with that would be vague.
func (r *reading) contrasts(real *frame, c int) (levels []level, places []float64) {
	j, column := r.compared[c], r.suite.Columns[c]
	counts, withheld := metric.LevelCounts(real.cells.Known(c), column.Levels), r.withheldLevels(c, j)
	for cell, name := range r.levelNames(j, column.Levels-1) {
		if !withheld[cell] && counts[cell] >= protect.MinPeople {
			levels = append(levels, level{name, float64(cell), counts[cell]})
		}
	}
	slices.SortStableFunc(levels, commonestFirst)
	levels = levels[:min(len(levels), predictorLevels)]
	if levels != nil {
		most := levels[0].rows
		slices.SortFunc(levels, func(a, b level) int {
			if column.Ordered {
				return cmp.Compare(a.cell, b.cell)
			}
			return compareNames(a.name, b.name)
		})
		k := slices.IndexFunc(levels, func(l level) bool { return len(levels) == 2 || 10*l.rows >= most })
		levels = slices.Concat(levels[k:k+1], levels[:k], levels[k+1:])
	}
	places = slices.Repeat([]float64{float64(len(levels))}, column.Levels)
	for cell, count := range counts {
		if count == 0 {
			places[cell] = math.NaN()
		}
	}
	for place, l := range levels {
		places[int(l.cell)] = float64(place)
	}
	return levels, places
}

// compareNames puts 9 before 10, and ignores case.
func compareNames(a, b string) int {
	x, _ := strconv.ParseFloat(a, 64)
	y, _ := strconv.ParseFloat(b, 64)
	return cmp.Or(cmp.Compare(x, y), strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
}

// predictors lists the columns that could have a coefficient to report.
func (a *analysis) predictors() (columns []int) {
	for c, v := range a.variables {
		if c != a.outcome && (v.places == nil || len(v.levels) >= 2) {
			columns = append(columns, c)
		}
	}
	return columns
}

// name fails for a regressor of the levels that have none.
func (a *analysis) name(regressor regress.Regressor) (_ string, ok bool) {
	var parts []string
	for _, f := range regressor {
		v := a.variables[f.Column]
		switch {
		case f.Level < 0:
			parts = append(parts, v.name)
		case f.Level < len(v.levels):
			parts = append(parts, v.name+"["+v.levels[f.Level].name+"]")
		default:
			return "", false
		}
	}
	return strings.Join(parts, ":"), true
}

func (a *analysis) describe(m regress.Model, o outcome) Regression {
	regression := Regression{Family: "linear", Level: o.name, Baselines: map[string]string{}}
	if m.Logistic {
		regression.Family = "logistic"
	}
	var terms []string
	for _, term := range m.Terms {
		var names []string
		for _, c := range term {
			v := a.variables[c]
			names = append(names, regress.Quote(v.name))
			if v.levels != nil {
				regression.Baselines[v.name] = v.levels[0].name
			}
		}
		terms = append(terms, strings.Join(names, ":"))
	}
	regression.Formula = regress.Quote(a.variables[a.outcome].name) + " ~ " + strings.Join(terms, " + ")
	return regression
}

// An outcome is a number, or whether a column has one level.
type outcome struct {
	logistic bool
	level
}

// outcomes gives a column of two values its second, and one of more levels each of the commonest.
func (r *syntheticRun) outcomes() (outcomes []outcome) {
	c := r.analysis.outcome
	v := r.analysis.variables[c]
	levels := slices.Clone(v.levels)
	if v.places == nil {
		values := slices.Compact(metric.Sorted(r.real.cells.Known(c)))
		if len(values) != 2 {
			return []outcome{{}}
		}
		levels = []level{{name: r.codec.Label(r.compared[c], values[1]), cell: values[1]}}
	}
	if v.width() == 2 && len(levels) == 2 {
		levels = levels[1:]
	}
	slices.SortStableFunc(levels, commonestFirst)
	var skipped []string
	for _, l := range levels {
		if len(outcomes) < outcomeLevels && r.dividesPeople(c, l.cell) {
			outcomes = append(outcomes, outcome{true, l})
		} else if v.places != nil {
			skipped = append(skipped, l.name)
		}
	}
	if outcomes != nil && skipped != nil {
		r.notef("These rarer levels of %s have no regression: %s.", v.name, report.List(skipped))
	}
	return outcomes
}

// dividesPeople reports whether enough real people have a value, and enough have another.
func (r *syntheticRun) dividesPeople(c int, value float64) bool {
	var with, without []int
	for i, x := range metric.Column(r.real.cells, c) {
		if x == value {
			with = append(with, i)
		} else if !math.IsNaN(x) {
			without = append(without, i)
		}
	}
	return r.study.Shared(with) && r.study.Shared(without)
}

func (r *syntheticRun) sample(f *frame, o outcome) regress.Sample {
	a := r.analysis
	rows := slices.DeleteFunc(r.suite.Shuffled(f.rows()), func(i int) bool { return math.IsNaN(f.cells.Row(i)[a.outcome]) })
	rows = rows[:min(len(rows), regressionRows)]
	s := regress.Sample{Cells: f.cells.Select(rows)}
	for k, i := range rows {
		row := s.Cells.Row(k)
		y := a.variables[a.outcome].value(row[a.outcome])
		if o.logistic && !math.IsNaN(y) {
			y = 0
			if row[a.outcome] == o.cell {
				y = 1
			}
		}
		s.Outcome, s.People = append(s.Outcome, y), append(s.People, f.people[i])
		for c, v := range a.variables {
			row[c] = v.value(row[c])
		}
	}
	return s
}
