package engine

import (
	"iter"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/rule"
)

// fillRules make the fills of one table keep the model's rules.
type fillRules struct {
	model   *Model
	binding *codec.Binding
	terms   []codec.Term
	solver  *rule.Solver // nil without rules
	stages  []int        // of a draw
}

func newFillRules(m *Model, binding *codec.Binding, options ImputeOptions) (fillRules, error) {
	rules, err := m.rulesForFills(options.FillInapplicable)
	if len(rules) == 0 {
		return fillRules{}, err
	}
	terms := binding.Terms()
	for j, t := range terms {
		if t.At < 0 { // a column that the table lacks is unknown, and no gap
			rules = slices.DeleteFunc(rules, func(r *rule.Rule) bool { return r.Gaps != "" && r.Uses(j) })
		}
	}
	r := fillRules{model: m, binding: binding, terms: terms, solver: rule.NewSolver(terms, rules, false)}
	if options.Estimate == DrawEstimate {
		r.stages = m.stagesOf(rules)
	}
	return r, nil
}

func (r fillRules) binds(f fill) bool { return r.solver.Binds(r.binding.Source(f.column)) }

// A ruledRow is a filled row, of which some fills are in a rule.
type ruledRow struct {
	*rule.Repair
	cells []string
	fixed []bool
	fills []fill
}

// keep changes the fills that break a rule, and drops those that a rule wants empty.
// If asked, it lists the rows that rules bind, by their place in the batch.
func (r fillRules) keep(w *worker, c *chunk, draw, list bool) map[int]ruledRow {
	if r.solver == nil {
		return nil
	}
	rows := map[int]ruledRow{}
	var broken []brokenRow
	var pending []ruledRow
	var row ruledRow // whose storage serves the next one too, unless it is held
	for fills := range byRow(c.fills) {
		if !slices.ContainsFunc(fills, r.binds) {
			continue
		}
		i := fills[0].row
		r.read(&row, c.batch.Rows[i], fills)
		needsRepair := row.Start()
		if needsRepair {
			broken = append(broken, brokenRow{Repair: row.Repair, cells: row.cells, values: w.values.Row(i - c.start), key: w.keys[i-c.start]})
			pending = append(pending, row)
		} else {
			r.settle(w, c, row)
		}
		if list {
			rows[i] = row
		}
		if list || needsRepair {
			row = ruledRow{}
		}
	}
	if len(broken) > 0 {
		spare := r.model.takeWorkerOf(w.network, 0)
		spare.repair(r.model.source.Codec, r.terms, broken, draw)
		r.model.workers.put(spare)
	}
	for _, row := range pending {
		r.settle(w, c, row)
	}
	c.fills = slices.DeleteFunc(c.fills, func(f fill) bool { return f.dropped })
	return rows
}

// settle gives the chunk what became of a row.
func (r fillRules) settle(w *worker, c *chunk, row ruledRow) {
	r.takeRepairs(row, w.values.Row(row.fills[0].row-c.start))
	if row.Broken(rule.Declared, rule.Found) != nil {
		c.broken++
	}
	for k := range row.fills {
		f := &row.fills[k]
		f.dropped = r.binds(*f) && r.binding.IsGap(f.column, f.cell)
		if f.dropped && row.Inapplicable(r.binding.Source(f.column)) {
			c.inapplicable = append(c.inapplicable, f.column)
		}
	}
}

// byRow cuts fills, which are in order, into those of each row.
func byRow(fills []fill) iter.Seq[[]fill] {
	return func(yield func([]fill) bool) {
		for start, end := 0, 1; end <= len(fills); end++ {
			if end < len(fills) && fills[end].row == fills[start].row {
				continue
			}
			if !yield(fills[start:end]) {
				return
			}
			start = end
		}
	}
}

// read leaves only the fills free to change.
func (r fillRules) read(row *ruledRow, cells []string, fills []fill) {
	row.cells, row.fixed, row.fills = append(row.cells[:0], cells...), resized(row.fixed, len(r.terms)), fills
	for j := range row.fixed {
		row.fixed[j] = true
	}
	for _, f := range fills {
		row.cells[f.column] = f.cell
		row.fixed[r.binding.Source(f.column)] = false
	}
	if row.Repair == nil {
		row.Repair = r.solver.Read(row.cells, row.fixed)
	} else {
		row.Reread()
	}
}

// takeRepairs also updates the value of a changed level, whose chance an interval gives.
func (r fillRules) takeRepairs(row ruledRow, values []float64) {
	for k, f := range row.fills {
		cell := row.cells[f.column]
		if cell == f.cell {
			continue
		}
		row.fills[k].cell = cell
		t := &r.terms[r.binding.Source(f.column)]
		if t.Levels != nil && t.Feature >= 0 && !t.IsGap(cell) {
			values[t.Feature] = t.Encode(cell)
		}
	}
}

// confine brings a fill's bounds within what the rules allow, given the row's observed cells.
func (r fillRules) confine(row ruledRow, f fill, lower, upper string) (string, string) {
	if row.Repair == nil || !r.binds(f) {
		return lower, upper
	}
	source := r.binding.Source(f.column)
	t := &r.terms[source]
	allowed := row.Reach(source)
	if len(allowed) == 0 {
		return f.cell, f.cell
	}
	if t.Read(lower) > t.Read(upper) { // the interval wraps around
		return t.Spell(allowed.Nearest(t.Read(lower))), t.Spell(allowed.Nearest(t.Read(upper)))
	}
	bound := func(cell string, outer func(x, y float64) float64) string {
		x := outer(allowed.Nearest(t.Read(cell)), t.Read(f.cell))
		if x == t.Read(cell) {
			return cell
		}
		return t.Spell(x)
	}
	return bound(lower, math.Min), bound(upper, math.Max)
}
