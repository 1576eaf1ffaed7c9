package evaluate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/metric"
	"github.com/impugen/impugen/internal/report"
	"github.com/impugen/impugen/internal/unit"
)

// Groups says how well a table keeps the likeness of related rows. A score that does not apply is nil.
type Groups struct {
	Group []string `json:"group"`
	Order []string `json:"order"`
	// BetweenError and LagError are the mean absolute differences of the columns' figures.
	BetweenError *float64        `json:"between_error"`
	LagError     *float64        `json:"lag_error"`
	Columns      []GroupedColumn `json:"columns"`
}

// GroupedColumn compares a column that varies within groups. Real is the real table, the truth, or else the observed cells.
type GroupedColumn struct {
	Name   string    `json:"name"`
	Real   Structure `json:"real"`
	Judged Structure `json:"judged"`
}

// Structure has the share of a column's variance that lies between groups, and its autocorrelation within them at a lag of one row. Both are of ranks.
type Structure struct {
	Between *float64 `json:"between"`
	Lag     *float64 `json:"lag"`
}

// gathered is the compared values of some rows, and their units.
type gathered struct {
	cells encoded.Cells
	text  [][]string
	terms []codec.Term
	units []unit.Unit
}

// gather takes rows that have the real table's columns.
func (r *reading) gather(l *layout, text [][]string, cells encoded.Cells) gathered {
	terms := l.binding.Terms()
	return gathered{cells, text, terms, r.groups.Gather(terms, text)}
}

// followed lists the compared columns that are quantities of each row's own.
func (r *reading) followed() (columns []int) {
	for c, j := range r.compared {
		if r.groups.Varies(j) && r.suite.Columns[c].HasOrder() && !slices.Contains(r.groups.Counters, j) {
			columns = append(columns, c)
		}
	}
	return columns
}

func (r *reading) structure(g gathered, c int) (s Structure) {
	var units [][]int
	for _, u := range g.units {
		units = append(units, u.Rows)
	}
	between, lag := metric.Structure(g.cells.Column(c), units)
	if r.groups.Group != nil && !math.IsNaN(between) {
		s.Between = &between
	}
	if r.groups.Ordered() && !math.IsNaN(lag) {
		s.Lag = &lag
	}
	return s
}

func (r *reading) compareGroups(real, judged gathered) *Groups {
	names := func(columns []int) []string {
		list := []string{}
		for _, j := range columns {
			list = append(list, r.sources[j].Name)
		}
		return list
	}
	g := &Groups{Group: names(r.groups.Group), Order: names(r.groups.Order), Columns: []GroupedColumn{}}
	for _, c := range r.followed() {
		g.Columns = append(g.Columns, GroupedColumn{r.name(c), r.structure(real, c), r.structure(judged, c)})
	}
	g.BetweenError = g.meanError(func(s Structure) *float64 { return s.Between })
	g.LagError = g.meanError(func(s Structure) *float64 { return s.Lag })
	return g
}

// meanError takes a figure that the judged table lacks for 0, as that of unrelated rows is.
func (g *Groups) meanError(of func(Structure) *float64) *float64 {
	var sum, count float64
	for _, c := range g.Columns {
		real, judged := of(c.Real), of(c.Judged)
		if judged == nil {
			judged = new(0.0)
		}
		if real != nil {
			sum += math.Abs(*real - *judged)
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return new(sum / count)
}

// addTo gives a gate the scores. It allows nil.
func (g *Groups) addTo(scores map[string]*float64) {
	scores["groups.between_error"], scores["groups.lag_error"] = nil, nil
	if g != nil {
		scores["groups.between_error"], scores["groups.lag_error"] = g.BetweenError, g.LagError
	}
}

// tables takes the names of the two sides. It has none for independent rows.
func (g *Groups) tables(real, judged string) []report.Table {
	if g == nil || len(g.Columns) == 0 {
		return nil
	}
	table := report.Table{
		Title:  "Related rows",
		Note:   "Between is the share of a column’s variance that lies between groups. Lag is its correlation with the row before, within a group.",
		Header: []string{"Column", "Between, " + real, "(" + judged + ")", "Lag, " + real, "(" + judged + ")"},
	}
	for _, c := range g.Columns {
		table.Rows = append(table.Rows, report.Row{Name: c.Name, Figures: []string{figure(c.Real.Between), figure(c.Judged.Between), figure(c.Real.Lag), figure(c.Judged.Lag)}})
	}
	return []report.Table{table}
}

// findings grades a synthetic table. The share between groups is the less sure, the fewer they are.
func (g *Groups) findings(groups int) (f findings) {
	const caution, poor = 0.1, 0.25
	if g == nil {
		return nil
	}
	if g.BetweenError != nil {
		e := g.BetweenError
		noise := 0.5 / math.Sqrt(float64(groups))
		f.add(gradeExcess(*e, max(caution, noise), max(poor, noise)), "The share of variance between groups of %s is off by %.2f on average.", strings.Join(g.Group, " and "), *e)
	}
	if g.LagError != nil {
		e := g.LagError
		f.add(gradeExcess(*e, caution, poor), "The correlation of successive rows by %s is off by %.2f on average.", strings.Join(g.Order, " and "), *e)
	}
	return f
}

// manyGroups are enough for a tenth of them to be held out.
const manyGroups = 10

// heldTogether numbers the rows so that those which a holdout must not part have one number. It is nil if there are none.
// Those are a group's, or a stretch's if groups are few, unless that would part a person's.
func (r *reading) heldTogether(rows [][]string) []int {
	const stretches = 50
	people := r.study.Units()
	if r.groups == nil {
		return people
	}
	numbers, next := make([]int, len(rows)), -1
	for _, u := range r.groups.Gather(r.terms, rows) {
		for k, i := range u.Rows {
			if k == 0 || r.groups.Count < manyGroups && k%(len(rows)/stretches+1) == 0 {
				next++
			}
			numbers[i] = next
		}
	}
	ofPerson := map[int]int{}
	for i, person := range people {
		if number, ok := ofPerson[person]; ok && number != numbers[i] {
			return people
		}
		ofPerson[person] = numbers[i]
	}
	return numbers
}

// meanRun is the mean length of a frame's runs of gaps, along its units.
func (r *reading) meanRun(f *frame) int {
	var gaps, runs float64
	for _, u := range r.groups.Gather(r.terms, f.table.Rows) {
		for _, c := range r.followed() {
			for k, i := range u.Rows {
				if !f.isGap(i, r.compared[c]) {
					continue
				}
				gaps++
				if k == 0 || !f.isGap(u.Rows[k-1], r.compared[c]) {
					runs++
				}
			}
		}
	}
	return max(int(math.Round(gaps/max(runs, 1))), 1)
}

func (r *reading) groupTitle(g gathered, u unit.Unit, c int) string {
	label := r.groups.Label()
	if label < 0 || !r.study.Shows(label, g.text[u.Rows[0]][label]) {
		return r.name(c)
	}
	return fmt.Sprintf("%s, %s", r.name(c), strings.TrimSpace(g.text[u.Rows[0]][label]))
}
