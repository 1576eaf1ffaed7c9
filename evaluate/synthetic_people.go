package evaluate

import (
	"fmt"
	"slices"

	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/report"
)

// RealPeople counts, for one identifying column, the real people whom a synthetic table gives away.
type RealPeople struct {
	// Values counts the real column's different names, addresses or the like, and Found those that the synthetic one has too.
	Values int `json:"values"`
	Found  int `json:"found"`
	// HoldoutValues and HoldoutFound are the same for people whom the generator never saw, and so show what chance gives.
	HoldoutValues int `json:"holdout_values"`
	HoldoutFound  int `json:"holdout_found"`
	// Leaks says that more are found than chance explains.
	Leaks bool `json:"leaks"`
}

func (r *syntheticRun) findExposures() []protect.Exposure {
	var holdout [][]string
	if r.holdout != nil {
		holdout = r.holdout.table.Rows
	}
	return r.study.Exposures(r.synthetic.table.Rows, holdout)
}

func (r *syntheticRun) scorePeople() {
	r.exposures = r.findExposures()
	if r.membership != nil && r.membership != r {
		for _, ofTrial := range r.membership.findExposures() {
			i := slices.IndexFunc(r.exposures, func(e protect.Exposure) bool { return e.Column == ofTrial.Column })
			if i >= 0 {
				r.exposures[i].Holdout = ofTrial.Holdout
			}
		}
	}
	var found, byChance float64
	for _, e := range r.exposures {
		r.Columns[e.Column].RealPeople = &RealPeople{e.People, e.Found, e.Holdout.People, e.Holdout.Found, e.Leaks()}
		found, byChance = max(found, e.Share()), max(byChance, e.Holdout.Share())
	}
	r.RealPeople = &found
	if r.membership != nil {
		r.Reference.RealPeople = &byChance
	}
}

func gradeExposure(e protect.Exposure) report.Grade {
	switch {
	case e.Leaks():
		return report.Poor
	case e.Unexplained():
		return report.Caution
	}
	return report.Good
}

// exposed names the columns of a grade, each with its count.
func (r *syntheticRun) exposed(grade report.Grade) (columns []string) {
	for _, e := range r.exposures {
		if gradeExposure(e) == grade {
			columns = append(columns, fmt.Sprintf("%s (%d of %d)", r.sources[e.Column].Name, e.Found, e.People))
		}
	}
	return columns
}

func (r *syntheticRun) gradePeople(_, _ float64) report.Grade { return r.peopleFindings().worst() }

func (r *syntheticRun) peopleFindings() (f findings) {
	columns := r.exposed(report.Poor)
	if columns != nil {
		f.add(report.Poor, "Real people are in it: more values than chance would give appear word for word in %s.", report.List(columns))
	}
	columns = r.exposed(report.Caution)
	if columns != nil {
		f.add(report.Caution, "Real values appear word for word in %s. Only a holdout of other people could tell whether by chance.", report.List(columns))
	}
	if f == nil && r.exposures != nil {
		f.add(report.Good, "Its identifying columns hold no more real values than chance would give.")
	}
	return f
}

// peopleTables has none if no column is identifying.
func (r *syntheticRun) peopleTables() []report.Table {
	if r.exposures == nil {
		return nil
	}
	table := report.Table{
		Title:  "Real people",
		Note:   "How many of each identifying column’s real values the synthetic table has too. The holdout’s show what chance gives.",
		Header: []string{"Column", "Found", "Of the holdout’s"},
	}
	of := func(c protect.Count) string {
		if c.People == 0 {
			return figure(nil)
		}
		return fmt.Sprintf("%d of %d", c.Found, c.People)
	}
	for _, e := range r.exposures {
		table.Rows = append(table.Rows, report.Row{Name: r.sources[e.Column].Name, Figures: []string{of(e.Count), of(e.Holdout)}, Grade: gradeExposure(e)})
	}
	return []report.Table{table}
}
