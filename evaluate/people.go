package evaluate

import (
	"context"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/metric"
)

// findPeople numbers a frame's rows, so that those which agree in the columns that tell real people apart have one number.
func (r *reading) findPeople(f *frame) []int {
	people, firstRows := make([]int, f.rows()), map[string]int{}
	for i := range people {
		var cells []string
		for _, j := range r.unitColumns() {
			if f.has(j) && !f.isGap(i, j) {
				cells = append(cells, canonical(f.text(i, j)))
			}
		}
		key := strings.Join(cells, "\x00")
		if _, seen := firstRows[key]; !seen || cells == nil {
			firstRows[key] = i
		}
		people[i] = firstRows[key]
	}
	return people
}

func (f *frame) countPeople() int { return len(slices.Compact(slices.Sorted(slices.Values(f.people)))) }

// findFolds finds the rows that the detector must keep in one fold: those of a person, or of one place in a grid.
func (r *syntheticRun) findFolds(ctx context.Context) {
	if r.real.countPeople() < r.real.rows() {
		r.suite.Personal = r.personalColumns(r.real)
		if r.suite.Personal == nil {
			r.suite.Personal = r.placeColumns()
		}
		return
	}
	r.grid = metric.Grid(ctx, r.real.cells)
	r.suite.Personal = r.grid
}

// personalColumns lists the compared columns in which each person keeps one value, if together they tell most
// people apart. It does without those that only some of a person's rows lack if it can, since a gap would split the person.
func (r *reading) personalColumns(real *frame) []int {
	var steady, all []int
	for c, j := range r.compared {
		plan := r.study.Plan.Columns[j]
		if r.study.Plan.People.Columns == nil && r.groups != nil {
			plan.Constant, plan.GapsVary = slices.Contains(r.groups.Constants, j), slices.Contains(r.groups.Scattered, j)
		}
		if plan.Constant {
			all = append(all, c)
		}
		if plan.Constant && !plan.GapsVary {
			steady = append(steady, c)
		}
	}
	for _, columns := range [][]int{steady, all} {
		if columns != nil && 2*metric.Combinations(real.cells, columns...) >= real.countPeople() {
			return columns
		}
	}
	return nil
}
