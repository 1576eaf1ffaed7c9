package engine

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/internal/unit"
)

// A group's head is drawn as a whole row, so that rules, conditions and protection hold. Its constants are kept, and some first values.

// sharedColumns are those that a group's rows take from its head.
func (g *groups) sharedColumns() []int {
	return slices.Concat(g.Group[:min(len(g.Group), 1)], g.Constants)
}

// wantExtent asks a head for its group's start and span too.
func (m *Model) wantExtent(wanted []bool) {
	for j := len(m.columns) - m.contextCells; j < len(m.columns); j++ {
		for at := j; at < len(wanted); at += len(m.columns) {
			wanted[at] = m.columns[j].Role == encoded.Value
		}
	}
}

func checkGroupCount(l *unit.Layout, options GenerateOptions) error {
	if options.Groups > 0 && (l == nil || l.Group == nil) {
		return fault.WithHint(fault.Usagef("%v counts groups, and the table was taken to have none", fault.Groups), "name them in the fit, with %v", fault.Group)
	}
	return nil
}

// numberLabels gives the place of each stored label, by its key.
func (m *Model) numberLabels() map[string]int {
	g, numbers := m.source.Groups, map[string]int{}
	for number, l := range g.Labels {
		row := make([]string, len(m.terms))
		for _, j := range g.Group {
			row[j] = l.Cells[j]
		}
		if key, ok := g.Key(m.terms, row); ok {
			numbers[key] = number
		}
	}
	return numbers
}

func (g *generation) conditionsRead(column int) bool {
	conditions, _ := rule.Conditions(g.Where, g.model.terms) // the targets have checked them
	return slices.ContainsFunc(conditions, func(r *rule.Rule) bool { return r.Uses(column) })
}

// newHead takes the number of the group, and that of its target.
func (g *groupGeneration) newHead(number, target int) *request {
	r := &request{number: number, target: g.targets[target], given: make([]string, len(g.columns)), own: make([]bool, len(g.columns))}
	if g.head != nil {
		r.target = g.head.targets[target]
	}
	if g.Group != nil {
		r.given[g.Label()], r.own[g.Label()] = codec.Withheld, true
	}
	return r
}

func (g *groupGeneration) showsLabel(number int) bool {
	l := g.Labels[number]
	return l.Cells != nil && (g.NoProtection || !l.Rare && !g.hides(g.Label(), l.Cells[g.Label()]))
}

func (g *groupGeneration) hides(column int, cell string) bool {
	t := &g.model.terms[column]
	return !g.NoProtection && column != g.Label() && t.Hidden.Has(t.Read(cell)) || cell == ""
}

// takeLabel gives a head the cells of a public group, unless they go against its own or against a condition.
func (g *groupGeneration) takeLabel(group *newGroup, number int) bool {
	head := *group.head
	head.given, head.own = slices.Clone(head.given), slices.Clone(head.own)
	for _, j := range g.sharedColumns() {
		t, cell := &g.model.terms[j], g.Labels[number].Cells[j]
		switch {
		case g.hides(j, cell):
		case !head.own[j] || head.given[j] == codec.Withheld:
			head.given[j], head.own[j] = cell, true
		case t.Read(head.given[j]) != t.Read(cell):
			return false
		}
	}
	if head.target.solver.Read(head.given, head.own).Contradicted(rule.Condition) != nil {
		return false
	}
	group.head, group.label = &head, number
	return true
}

// contradicts reports whether the cells that are set of a row break a rule or a condition, though the user gave none of them.
func (g *groupGeneration) contradicts(r *request) bool {
	isBound := func(j int) bool { return r.target.solver.Binds(j) }
	if !slices.ContainsFunc(g.Order, isBound) {
		return false
	}
	read := r.target.solver.Read(r.given, r.own)
	return slices.ContainsFunc([]rule.Origin{rule.Condition, rule.Declared, rule.Found}, func(origin rule.Origin) bool {
		broken := read.Contradicted(origin)
		return broken != nil && slices.ContainsFunc(g.Order, broken.Uses)
	})
}

func (g *groupGeneration) drawHeads(ctx context.Context, share []*newGroup) error {
	if g.head != nil {
		var heads []*request
		for _, group := range share {
			group.head.context = slices.Repeat([]float64{math.NaN()}, g.head.model.contextCells)
			if !g.model.guide.Fills {
				group.head.context[lengthCell] = float64(group.length)
			}
			heads = append(heads, group.head)
		}
		if err := g.head.rows.draw(ctx, heads); err != nil {
			return err
		}
	}
	for _, group := range share {
		g.showHead(group)
	}
	return nil
}

// showHead disguises a group's constants, and gives it a fresh label if it has none.
func (g *groupGeneration) showHead(group *newGroup) {
	head := group.head
	if head.row == nil { // any constants get fakes
		head.row = slices.Repeat([]string{codec.Withheld}, len(g.columns))
	}
	head.eachSetCell(g.model.terms, func(t *codec.Term, cell string) { head.row[t.At] = cell })
	group.shown = slices.Clone(head.row)
	own := slices.Clone(head.own)
	isFresh := g.Group != nil && head.row[g.Label()] == codec.Withheld
	if isFresh && g.Labels != nil {
		group.shown[g.Label()] = g.freshLabel(group.number)
	} else if isFresh {
		own[g.Label()] = false
	}
	g.guard.disguise.Apply(group.shown, own, head.number, head.number, nil)
}

// takeFirstValues starts a fresh group's relative tracks at its head's values. The rows' network learned
// mostly from later rows, and knows little of how groups differ.
func (g *groupGeneration) takeFirstValues(group *newGroup, r *request) {
	if g.head == nil || g.model.guide.Fills || group.label >= 0 || g.Balance != "" {
		return
	}
	for j, t := range g.model.terms {
		isRelative := slices.ContainsFunc(g.model.guide.Tracks, func(track unit.Track) bool { return track.Relative && track.Feature == t.Feature })
		if isRelative && !r.own[j] && !t.Relative && !math.IsNaN(t.Read(group.head.row[j])) {
			r.given[j], r.own[j] = group.head.row[j], true
			if g.contradicts(r) { // the head had another time
				r.given[j], r.own[j] = "", false
			}
		}
	}
}

// freshLabel is for a group past the public ones.
func (g *groupGeneration) freshLabel(number int) string {
	t := &g.model.terms[g.Label()]
	if t.Style != nil {
		highest := t.Range.Hull().High
		if t.Levels != nil {
			highest = slices.Max(append(t.Quantities(), 0))
		}
		return t.Style.Format(math.Floor(highest) + 1 + float64(number))
	}
	label := fmt.Sprintf("%s_%d", strings.TrimSpace(t.Name), number+1)
	for !math.IsNaN(t.Read(label)) {
		label = "new_" + label
	}
	return label
}

// groupRequests gathers the rows that the user gave or balanced. One without a key is a group by itself.
func (g *groupGeneration) groupRequests(ctx context.Context) (batch []*newGroup, err error) {
	requests, err := g.nextRequests(ctx)
	if err != nil {
		return nil, err
	}
	var given [][]string
	for _, r := range requests {
		if r.given == nil {
			r.given, r.own = make([]string, len(g.columns)), make([]bool, len(g.columns))
		}
		given = append(given, r.given)
	}
	units := g.Gather(g.model.terms, given)
	for _, u := range units {
		batch = append(batch, g.groupOf(u, requests))
	}
	if err := g.eachShare(ctx, batch, g.drawHeads); err != nil {
		return nil, err
	}
	for k, group := range batch {
		group.times = units[k].Times
		if !g.Ordered() || !group.rows[0].own[g.Order[0]] {
			group.times = g.scatteredTimes(group)
		}
		for place, r := range group.rows {
			g.place(group, r, group.times[place])
		}
	}
	return batch, nil
}

// groupOf gives a head the cells of the unit's first row, and the first public label that suits them.
func (g *groupGeneration) groupOf(u unit.Unit, requests []*request) *newGroup {
	first := requests[u.Rows[0]]
	group := &newGroup{number: first.number, length: len(u.Rows), label: -1, head: g.newHead(first.number, first.number%len(g.targets))}
	for k, i := range slices.Backward(u.Rows) {
		for j, isOwn := range requests[i].own {
			if isOwn && (k == 0 || slices.Contains(g.sharedColumns(), j)) {
				group.head.given[j], group.head.own[j] = requests[i].given[j], true
			}
		}
	}
	for _, i := range u.Rows {
		group.rows = append(group.rows, requests[i])
	}
	for k := range g.Labels {
		number := (first.number + k) % len(g.Labels)
		if g.Group == nil || g.showsLabel(number) && g.takeLabel(group, number) {
			group.label = number
			break
		}
	}
	if group.length == 1 { // it stands for a row of a whole group
		group.length = g.sizes[random.Key(g.Seed, sizeStream, uint64(first.number))%uint64(len(g.sizes))]
	}
	return group
}

// scatteredTimes gives given rows the times of a new group. A row that comes alone gets any one of those.
func (g *groupGeneration) scatteredTimes(group *newGroup) []float64 {
	if g.Group == nil {
		group.length = len(group.rows)
	}
	times := g.timesOf(group)
	if len(group.rows) > 1 {
		return times
	}
	k := random.Key(g.Seed, timeStream, uint64(group.number), 1) % uint64(len(times))
	return times[k : k+1]
}
