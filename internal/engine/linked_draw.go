package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/parallel"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// A Drawer generates rows of a [Linked] table, each with its own context. One goroutine at a time may use it.
type Drawer struct {
	g       *generation
	context []bool // by column
}

// A Row is one to draw. Each of its lists has a cell for every column.
type Row struct {
	Number int
	// Person is whose row it is. A draw sets it if it is nil. Profile, if set, is another row of theirs.
	Person  *protect.Person
	Profile []string
	// IsPerson says that the row is a new person, of its own number.
	IsPerson bool
	Given    []string

	// A draw sets the cells as the model has them, and as protection leaves them.
	Drawn, Shown []string
	// Broken is a rule that no candidate could keep, given the context.
	Broken *rule.Rule

	request *request
}

// NewDrawer takes what [Linked.Fit] counted. Tables that get one seed for their identities speak of the same invented people.
func (m *Model) NewDrawer(options GenerateOptions, identities uint64, copies protect.Tally) (*Drawer, error) {
	g, err := m.newGeneration(options)
	if err != nil {
		return nil, err
	}
	g.guard.disguise, g.guard.quota = g.guard.disguise.WithSeed(identities), protect.FewCopies
	if g.guard.rejectsCopies() && g.guard.plan.Copies.Common() {
		g.guard.quota = g.guard.plan.Copies.Quota(copies)
	}
	g.rows.prepare(g.targets)
	d := &Drawer{g: g}
	for _, t := range m.terms {
		d.context = append(d.context, t.Context)
	}
	return d, nil
}

// Columns are as a writer needs them.
func (d *Drawer) Columns() []table.Column { return d.g.columns }

// Summary says what protection did to so many rows. Whom it counted is for the database's plan to say.
func (d *Drawer) Summary(rows int) *Summary {
	d.g.started = rows
	s, people := d.g.summary(), peopleNotes(d.g.guard.plan.People, d.g.guard.terms)
	s.Notes = slices.DeleteFunc(s.Notes, func(n schema.Note) bool { return len(people) > 0 && n.Text == people[0].Text })
	return s
}

// HasConstants reports whether a person's rows agree in some column, and so need a Profile.
func (d *Drawer) HasConstants() bool {
	return slices.ContainsFunc(d.g.model.source.Protection.Columns, func(c protect.Column) bool { return c.Constant && c.Fake == nil })
}

// Binds reports whether any rule names a column.
func (d *Drawer) Binds(column int) bool { return d.g.targets[0].solver.Binds(column) }

// each shares rows out among the threads.
func (d *Drawer) each(ctx context.Context, rows []Row, work func(w *worker, rows []Row)) error {
	threads := ThreadCount(d.g.Threads)
	size := min(max((len(rows)+threads-1)/threads, 16), method.BatchRows)
	chunks := slices.Collect(slices.Chunk(rows, size))
	err := parallel.Each(ctx, threads, len(chunks), func(k int) {
		w := d.g.model.takeWorker(0)
		work(w, chunks[k])
		d.g.model.workers.put(w)
	})
	return cmp.Or(err, ctx.Err())
}

// Draw draws rows. Another attempt at the same ones gives other cells.
func (d *Drawer) Draw(ctx context.Context, rows []Row, attempt int) error {
	s := d.g.rows
	s.seed = random.Key(d.g.Seed, uint64(attempt))
	var unowned []*request
	for i, r := range rows {
		rows[i].request = &request{number: r.Number, target: d.g.targets[0], given: r.Given, own: d.context, person: r.Number, profile: r.Profile}
		if r.Person == nil && !r.IsPerson {
			unowned = append(unowned, rows[i].request)
		}
	}
	for chunk := range slices.Chunk(unowned, method.BatchRows) {
		if err := d.assignPeople(ctx, chunk); err != nil {
			return err
		}
	}
	return d.each(ctx, rows, func(w *worker, rows []Row) {
		d.sample(w, rows)
		for i := range rows {
			d.disguise(&rows[i], attempt)
		}
	})
}

// assignPeople lets a table that belongs to no table of people have its own. Their profiles are drawn only if no context is needed.
func (d *Drawer) assignPeople(ctx context.Context, requests []*request) error {
	people := d.g.people
	if slices.Contains(d.context, true) {
		people.profiles = nil
	}
	return people.assign(ctx, requests)
}

// sample gives up on a rule sooner than a generation does, since a row's context may leave no candidate that keeps it.
func (d *Drawer) sample(w *worker, rows []Row) {
	s, byRequest := d.g.rows, map[*request]*Row{}
	var open []*request
	for i := range rows {
		open, byRequest[rows[i].request] = append(open, rows[i].request), &rows[i]
	}
	for len(open) > 0 {
		candidates := s.nextCandidates(open)
		s.propose(w, candidates)
		s.complete(w, candidates)
		s.repair(w, candidates)
		for _, c := range candidates {
			if c.row != nil {
				continue
			}
			broken := s.accept(c)
			if broken != nil && c.tried >= foundRuleTries+c.copies {
				c.row, byRequest[c.request].Broken = c.cells, broken
			} else if c.row != nil && c.tried > foundRuleTries {
				byRequest[c.request].Broken = c.repair.Broken(rule.Found)
			}
		}
		open = slices.DeleteFunc(open, func(r *request) bool { return r.row != nil })
	}
}

func (d *Drawer) disguise(r *Row, attempt int) {
	r.Drawn, r.Shown = r.request.row, slices.Clone(r.request.row)
	if r.Person == nil {
		r.Person = new(d.g.guard.disguise.Person(r.request.person, r.Drawn, r.request.profile))
	}
	number := r.Number
	if attempt > 0 { // a fake that is not the person's own may be what has to change
		number = int(random.Key(uint64(number), uint64(attempt)) >> 40)
	}
	d.g.guard.disguise.ApplyTo(r.Shown, d.context, number, *r.Person)
}

// Mend changes as few of each row's Given cells as will restore its rules, and none that is fixed or context.
func (d *Drawer) Mend(ctx context.Context, rows []Row, fixed []bool) error {
	m := d.g.model
	fixed = slices.Clone(fixed)
	for j, isContext := range d.context {
		fixed[j] = fixed[j] || isContext
	}
	return d.each(ctx, rows, func(w *worker, rows []Row) {
		var broken []brokenRow
		for i := range rows {
			r := &rows[i]
			r.request = &request{row: slices.Clone(r.Given)}
			repair := d.g.targets[0].solver.Read(r.request.row, fixed)
			if repair.Start() {
				unknown := encoded.NewCells(1, len(m.columns)).Values
				broken = append(broken, brokenRow{Repair: repair, cells: r.request.row, values: unknown, key: random.Key(d.g.Seed, repairStream, uint64(r.Number))})
			}
		}
		w.resize(0, len(m.columns))
		w.repair(m.source.Codec, m.terms, broken, true)
		for i := range rows {
			d.disguise(&rows[i], 0)
		}
	})
}
