package impugen

import (
	"fmt"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/table"
)

// fillRules bind the fills of one table.
type fillRules struct {
	solver *rule.Solver // nil without rules
	terms  []codec.Term
	broken int // rows that still break a declared rule
}

func (im *imputation) bindRules() {
	if len(im.model.rules) > 0 {
		im.rules.terms = im.binding.Terms()
		im.rules.solver = rule.NewSolver(im.rules.terms, im.model.rules, false)
	}
}

// A ruledRow is a filled row, of which some fills are in a rule.
type ruledRow struct {
	*rule.Repair
	text  []string
	fills []fill
}

// keepRules changes the fills that break a rule, and drops those that a rule wants empty.
// It returns the rows that rules bind, by their place in the batch.
func (im *imputation) keepRules(w *worker, batch *table.Table, start int, out *outcome) map[int]ruledRow {
	if im.rules.solver == nil {
		return nil
	}
	rows := map[int]ruledRow{}
	var patients []patient
	for rest := out.fills; len(rest) > 0; {
		i, count := rest[0].row, 1
		for count < len(rest) && rest[count].row == i {
			count++
		}
		if r, ruled := im.readRuled(batch.Rows[i], rest[:count]); ruled {
			if rows[i] = r; r.Start() {
				patients = append(patients, patient{Repair: r.Repair, text: r.text, cells: w.cells.Row(i - start), key: w.keys[i-start]})
			}
		}
		rest = rest[count:]
	}
	if len(patients) > 0 {
		spare := im.model.takeWorkerOf(w.network, 0)
		spare.repair(im.model.source.Codec, im.rules.terms, patients, im.Estimate == drawSampler)
		im.model.workers.put(spare)
	}
	for i, r := range rows {
		im.takeRepairs(r, w.cells.Row(i-start))
		if r.Broken(rule.Declared) != nil {
			out.broken++
		}
	}
	out.fills = slices.DeleteFunc(out.fills, func(f fill) bool {
		return im.rules.solver.Binds(im.binding.Source(f.column)) && im.binding.IsGap(f.column, f.cell)
	})
	return rows
}

func (im *imputation) readRuled(row []string, fills []fill) (_ ruledRow, ruled bool) {
	if !slices.ContainsFunc(fills, func(f fill) bool { return im.rules.solver.Binds(im.binding.Source(f.column)) }) {
		return ruledRow{}, false
	}
	text, fixed := slices.Clone(row), slices.Repeat([]bool{true}, len(im.rules.terms))
	for _, f := range fills {
		text[f.column], fixed[im.binding.Source(f.column)] = f.cell, false
	}
	return ruledRow{im.rules.solver.Read(text, fixed), text, fills}, true
}

// takeRepairs also updates a changed level among the cells, whose chance an interval gives.
func (im *imputation) takeRepairs(r ruledRow, cells []float64) {
	for k, f := range r.fills {
		if cell := r.text[f.column]; cell != f.cell {
			r.fills[k].cell = cell
			if t := &im.rules.terms[im.binding.Source(f.column)]; t.Levels != nil && t.Cell >= 0 && !t.IsGap(cell) {
				cells[t.Cell] = t.Encode(cell)
			}
		}
	}
}

// confine brings a fill's bounds within what the rules allow, given the row's observed cells.
func (im *imputation) confine(r ruledRow, f fill, lower, upper string) (string, string) {
	source := im.binding.Source(f.column)
	if r.Repair == nil || !im.rules.solver.Binds(source) {
		return lower, upper
	}
	t, reach := &im.rules.terms[source], r.Reach(source)
	own := t.Read(f.cell)
	if len(reach) == 0 {
		return f.cell, f.cell
	}
	bound := func(cell string, outer func(x, y float64) float64) string {
		if x := outer(reach.Nearest(t.Read(cell)), own); x != t.Read(cell) {
			return t.Spell(x)
		}
		return cell
	}
	return bound(lower, math.Min), bound(upper, math.Max)
}

func (r fillRules) notes() []Note {
	if r.broken == 0 {
		return nil
	}
	return []Note{{Text: fmt.Sprintf("rows whose own cells leave no fill that keeps every rule: %d", r.broken)}}
}
