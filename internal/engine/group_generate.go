package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/parallel"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/internal/unit"
	"github.com/impugen/impugen/table"
)

// A groupGeneration makes new groups: each one's length, then its constants and its times, and then its rows in order.
type groupGeneration struct {
	*generation
	*groups
	head  *generation // nil if the model has none
	clock *unit.Clock

	sizes []int // of the source's groups
	// next is the number of the next group, and row that of its first row. Made counts those that got rows.
	next, row, made int
	// idle counts the groups, or the times of a lone series, that conditions have turned down since the last row.
	idle int
	// fixedLabels says that a condition names the labels, so that no fresh one can meet it.
	fixedLabels bool
	// These go on from one batch of a lone series to the next.
	series   *unit.Series
	nextTime func() (float64, bool)
}

// A newGroup is a group, or a stretch of a lone series, on its way to being generated.
type newGroup struct {
	number, length int
	label          int // among the stored ones, or -1
	// head has the group's constants as they are drawn, and shown as they are written.
	head   *request
	shown  []string
	times  []float64
	rows   []*request
	series *unit.Series
}

// groupBatchRows is about how many rows are held at a time, unless one group has more.
const groupBatchRows = 1 << 14

// maxIdle is how many groups or times in a row may be turned down.
const maxIdle = 100_000

var errNoMoreGroups = errors.New("no group and time are left that meet the conditions and rules")

func (g *generation) generateGroups(ctx context.Context, dst table.Writer, asked GenerateOptions) error {
	gg, err := g.forGroups(asked)
	if err != nil {
		return err
	}
	if gg.Group == nil {
		var stop func()
		gg.nextTime, stop = iter.Pull(gg.Schedule.Endless(random.Key(g.Seed, timeStream)))
		defer stop()
	}
	for {
		batch, err := gg.nextGroups(ctx)
		if err == nil {
			err = gg.eachShare(ctx, batch, gg.drawRows)
		}
		if err == nil {
			err = gg.write(dst, batch)
		}
		switch {
		case err == io.EOF, err == errNoMoreGroups && asked.Rows+asked.Groups == 0 && g.started > 0:
			return nil
		case err == errNoMoreGroups:
			return fault.WithHint(fmt.Errorf("after %d rows, %w", g.started, err), "ask for fewer, or fit with %v to let groups and times repeat", fault.Independent)
		case err != nil:
			return err
		}
	}
}

const (
	timeStream = 0x74696d65 + iota
	sizeStream
	scatterStream
)

func (g *generation) forGroups(asked GenerateOptions) (gg *groupGeneration, err error) {
	m := g.model
	gg = &groupGeneration{generation: g, groups: m.source.Groups, clock: m.source.Groups.Clock(m.terms)}
	for _, t := range g.targets {
		t.maxWeight = 0 // a row's context is settled, so no other proposal could make its limits likelier
	}
	total := 0
	for _, c := range gg.Sizes {
		for k := range c.People {
			gg.sizes = append(gg.sizes, (c.Rows+k)/c.People)
		}
		total += c.Rows
	}
	gg.fixedLabels = g.conditionsRead(gg.Label())
	isBound := func(j int) bool { return g.targets[0].solver.Binds(j) }
	if gg.Group != nil && len(g.Where) == 0 && !slices.ContainsFunc(gg.Order, isBound) { // every group has its full length
		gg.next, gg.row = g.Offset/total*len(gg.sizes), g.Offset/total*total
	}
	gg.retype(total)
	if m.head == nil {
		if featuresOf(gg.Constants, m.terms) != nil {
			return nil, errUntrained
		}
		return gg, nil
	}
	asked.Seed = random.Key(asked.Seed, headStream)
	gg.head, err = m.head.newGeneration(asked)
	if err != nil {
		return nil, err
	}
	gg.head.guard.quota = g.guard.quota
	for _, j := range gg.Scattered {
		gg.head.rows.generator.Require(j, false)
	}
	gg.head.rows.prepare(gg.head.targets)
	return gg, nil
}

// retype makes room for fresh labels, and for a series that goes on beyond its source.
func (g *groupGeneration) retype(sourceRows int) {
	for j := range g.columns {
		c := &g.columns[j]
		switch {
		case j == g.Label() && g.Labels != nil && g.model.terms[j].Style == nil:
			c.Type, c.Native, c.Levels, c.Canonical = table.Text, "", nil, nil
		case j == g.Label() && g.Labels != nil, g.Group == nil && g.Offset+g.Rows > sourceRows:
			c.Needs.Growth = c.Type == table.Integer
		}
	}
}

// nextGroups returns some groups with their requests, or io.EOF.
func (g *groupGeneration) nextGroups(ctx context.Context) (batch []*newGroup, err error) {
	isShared := func(d rule.Demand) bool { return !g.Varies(d.Column) && d.Values.Single() }
	switch {
	case g.Given != nil || g.Balance != "" && g.Group != nil && slices.ContainsFunc(g.targets[0].demands, isShared):
		return g.groupRequests(ctx)
	case g.idle > maxIdle:
		return nil, errNoMoreGroups
	case g.Groups > 0 && g.made == g.Groups, g.Groups == 0 && g.row >= g.Offset+g.Rows:
		return nil, io.EOF
	case g.Group == nil:
		return []*newGroup{g.nextStretch()}, nil
	}
	wanted := min(groupBatchRows, g.Offset+g.Rows-g.row)
	for rows := 0; g.Groups == 0 && rows < wanted || g.made+len(batch) < g.Groups && rows < groupBatchRows; g.next++ {
		if g.idle > maxIdle {
			break
		}
		group := g.newGroup(g.next)
		if group == nil {
			g.idle++
			continue
		}
		batch, rows = append(batch, group), rows+group.length
	}
	if err := g.eachShare(ctx, batch, g.drawHeads); err != nil {
		return nil, err
	}
	for _, group := range batch {
		g.request(group)
	}
	return batch, nil
}

// newGroup gives a number its length and its label. It returns nil if the conditions rule that label out.
func (g *groupGeneration) newGroup(number int) *newGroup {
	lap, place := number/len(g.sizes), number%len(g.sizes)
	if g.Labels == nil {
		place = int(random.Shuffle(uint64(place), uint64(len(g.sizes)), random.Key(g.Seed, sizeStream, uint64(lap))))
	}
	group := &newGroup{number: number, length: g.sizes[place], label: -1, head: g.newHead(number, 0)}
	mayRepeat := !g.Ordered() && g.Groups == 0
	switch {
	case g.Labels != nil && (lap == 0 || mayRepeat) && g.showsLabel(place):
		group.head.number = place
		if !g.takeLabel(group, place) {
			return nil
		}
	case g.fixedLabels:
		return nil
	}
	return group
}

// nextStretch goes on with a lone series.
func (g *groupGeneration) nextStretch() *newGroup {
	group := &newGroup{label: 0, head: g.newHead(0, 0), length: min(groupBatchRows, g.Offset+g.Rows-g.row)}
	g.showHead(group)
	g.request(group)
	return group
}

// request makes one for each of a group's times that the rules and conditions allow, as far as rows are wanted.
func (g *groupGeneration) request(group *newGroup) {
	times := g.timesOf(group)
	for k := range group.length {
		if g.Groups == 0 && g.row >= g.Offset+g.Rows {
			break
		}
		r := &request{number: g.row, target: g.targets[g.row%len(g.targets)], given: make([]string, len(g.columns)), own: make([]bool, len(g.columns))}
		if !g.place(group, r, times[k]) || g.contradicts(r) {
			g.idle++
			continue
		}
		if k == 0 {
			g.takeFirstValues(group, r)
		}
		group.rows, group.times = append(group.rows, r), append(group.times, times[k])
		g.row, g.idle = g.row+1, 0
	}
	g.made += min(len(group.rows), 1)
}

// timesOf returns zeros without an order.
func (g *groupGeneration) timesOf(group *newGroup) []float64 {
	times := make([]float64, group.length)
	switch {
	case g.Group == nil:
		for k := range times {
			times[k], _ = g.nextTime()
		}
	case g.Ordered():
		start, span := math.NaN(), math.NaN()
		if group.label >= 0 {
			start, span = g.Labels[group.label].Start, g.Labels[group.label].Span
		} else if group.head.context != nil && !g.model.guide.Fills {
			start, span = group.head.context[startCell], group.head.context[spanCell]
		}
		times = g.Schedule.Times(group.length, start, span, random.Key(g.Seed, timeStream, uint64(group.number)))
	}
	return times
}

// place gives a request the cells that its group and its time decide, apart from the user's own. It reports whether the time can be spelled.
func (g *groupGeneration) place(group *newGroup, r *request, time float64) bool {
	set := func(t *codec.Term, cell string) {
		if !r.own[t.At] {
			r.given[t.At], r.own[t.At] = cell, true
		}
	}
	for _, j := range g.sharedColumns() {
		set(&g.model.terms[j], group.head.row[j])
	}
	for _, j := range g.Counters {
		t := &g.model.terms[j]
		if g.Given == nil && !r.target.solver.Binds(j) {
			set(t, t.Spell(float64(len(group.rows)+unit.FirstCount(t))))
		}
	}
	return g.clock == nil || g.clock.Spell(time, set)
}

// eachShare gives each thread some of the groups.
func (g *groupGeneration) eachShare(ctx context.Context, batch []*newGroup, work func(context.Context, []*newGroup) error) error {
	threads := ThreadCount(g.Threads)
	shares := slices.Collect(slices.Chunk(batch, min(len(batch)/threads+1, method.BatchRows)))
	errs := make([]error, len(shares))
	err := parallel.Each(ctx, threads, len(shares), func(k int) { errs[k] = work(ctx, shares[k]) })
	return cmp.Or(err, cmp.Or(errs...), ctx.Err())
}

// drawRows draws the first row of every group together, then the second, and so on.
func (g *groupGeneration) drawRows(ctx context.Context, share []*newGroup) error {
	open := slices.DeleteFunc(slices.Clone(share), func(group *newGroup) bool {
		return len(group.rows) == 0 || g.Group != nil && group.rows[len(group.rows)-1].number < g.Offset
	})
	for _, group := range open {
		g.startSeries(group)
	}
	var d unit.Deriver
	values := len(g.model.columns) - g.model.contextCells
	for position := 0; len(open) > 0; position++ {
		requests, places := make([]*request, len(open)), make([]int, len(open))
		for k, group := range open {
			row := slices.Repeat([]float64{math.NaN()}, len(g.model.columns))
			requests[k], places[k] = group.rows[position], group.series.Append(group.times[position])
			d.ForNew(row, group.series, group.length)
			requests[k].context, requests[k].person = row[values:], group.number
		}
		if err := g.drawTurn(ctx, requests); err != nil {
			return err
		}
		for k, group := range open {
			group.series.Set(places[k], g.valuesOf(requests[k].row, values))
			g.finish(group, requests[k])
		}
		open = slices.DeleteFunc(open, func(group *newGroup) bool { return len(group.rows) == position+1 })
	}
	return nil
}

func (g *groupGeneration) drawTurn(ctx context.Context, requests []*request) error {
	if !g.People {
		if err := g.people.assign(ctx, requests); err != nil {
			return err
		}
	}
	return g.rows.draw(ctx, requests)
}

func (g *groupGeneration) startSeries(group *newGroup) {
	const keptRows = 1 << 12
	if g.series != nil {
		group.series = g.series
		group.series.Forget(keptRows)
		return
	}
	group.series = g.model.guide.NewSeries(unit.Unit{}, nil)
	if group.label >= 0 {
		group.series.Remember(group.label)
	}
	if g.Group == nil && !g.given.has(g.Order[0]) {
		g.series = group.series
	}
}

// valuesOf encodes a generated row, as rules and protection have left it.
func (g *groupGeneration) valuesOf(row []string, count int) []float64 {
	plain, values := slices.Repeat([]float64{math.NaN()}, count), make([]float64, count)
	for j := range g.model.terms {
		t := &g.model.terms[j]
		if t.Feature >= 0 {
			plain[t.Feature] = t.Encode(row[j])
		}
	}
	g.rows.generator.Start(values, plain)
	return values
}

// finish disguises a row, and shows its group's cells.
func (g *groupGeneration) finish(group *newGroup, r *request) {
	g.guard.disguise.Apply(r.row, r.own, r.number, r.person, r.profile)
	for j, isSet := range r.own {
		if isSet {
			r.row[j] = r.given[j]
		}
	}
	for _, j := range g.sharedColumns() {
		if r.row[j] == group.head.row[j] {
			r.row[j] = group.shown[j]
		}
	}
	for _, j := range g.Scattered {
		t := &g.model.terms[j]
		luck := random.Uniform(random.Key(g.Seed, scatterStream, uint64(r.number), uint64(j)))
		if !g.Complete && !r.target.solver.Binds(j) && luck*float64(g.model.source.Codec.Schema().Rows) < float64(t.Gaps) {
			r.row[j] = t.Blank()
		}
	}
	r.context = nil
}

// write puts the rows in the order of their numbers, which is the user's if they are given.
func (g *groupGeneration) write(dst table.Writer, batch []*newGroup) error {
	var requests []*request
	for _, group := range batch {
		requests = append(requests, group.rows...)
	}
	requests = slices.DeleteFunc(requests, func(r *request) bool { return r.number < g.Offset })
	if len(requests) == 0 && g.Given == nil {
		return nil
	}
	slices.SortFunc(requests, func(a, b *request) int { return a.number - b.number })
	written := &table.Table{Columns: g.columns, Offset: g.started, Dialect: g.model.source.Dialect}
	for _, r := range requests {
		written.Rows = append(written.Rows, r.row)
	}
	g.started += len(requests)
	return dst.Write(written)
}
