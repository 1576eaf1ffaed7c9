package link

import (
	"slices"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/rule"
)

const (
	// chunkRows bounds the wide rows that are held at a time.
	chunkRows = 1 << 13
	// maxAttempts is how often a row is drawn for breaking a constraint.
	maxAttempts = 20
)

// A draw gives the rows of one table their own cells.
type draw struct {
	*generation
	*maker
	own    *rows
	checks constraints
	// left has the cause for each row that could not be made.
	left map[int]string
	// profiles has the first row of each person, if the table has columns in which a person keeps one value.
	profiles map[int][]string
}

func (g *generation) draw(mk *maker) (left map[int]string, err error) {
	d := &draw{g, mk, g.tables[mk.Index], mk.tests[drawing].checks(), map[int]string{}, map[int][]string{}}
	for row := range d.own.cells {
		owner := g.follow(mk.Person, row)
		if mk.Person != nil && owner >= 0 {
			d.own.people[row] = g.tables[g.end(mk.Table, mk.Person).Index].people[owner]
		}
	}
	err = g.walk(mk.Table, mk.Context, g.key(waveStream, mk.Index), func(wave []int, read func([]string, int)) error {
		for _, rows := range d.firstOfEachPerson(wave) {
			for chunk := range slices.Chunk(rows, chunkRows) {
				if err := d.drawRows(chunk, read); err != nil {
					return err
				}
				g.done += len(chunk)
				g.Progress(Progress{"generating", mk.Name, min(g.done, g.rows), g.rows})
			}
		}
		return nil
	})
	return d.left, err
}

// firstOfEachPerson splits a wave, so that a person's later rows can take the constant cells of the first.
func (d *draw) firstOfEachPerson(wave []int) (turns [2][]int) {
	if d.drawer == nil || !d.drawer.HasConstants() {
		return [2][]int{wave}
	}
	seen := map[*protect.Person]bool{}
	for _, row := range wave {
		person := d.own.people[row]
		turn := int(ones(person != nil && seen[person]))
		turns[turn], seen[person] = append(turns[turn], row), true
	}
	return turns
}

func (d *draw) drawRows(open []int, read func([]string, int)) error {
	for attempt := 0; len(open) > 0; attempt++ {
		requests := make([]engine.Row, len(open))
		for k, row := range open {
			r := &requests[k]
			r.Number, r.Person, r.Given = d.own.numbers[row], d.own.people[row], make([]string, d.wideWidth())
			r.IsPerson = d.People
			read(r.Given[d.contextStart():], row)
			if attempt >= maxAttempts/2 {
				d.forgetSiblings(r.Given[d.contextStart():])
			}
			if r.Person != nil {
				r.Profile = d.profiles[r.Person.Number]
			}
		}
		err := d.ctx.Err()
		if d.drawer != nil {
			err = d.drawer.Draw(d.ctx, requests, attempt)
		}
		if err != nil {
			return err
		}
		var again []int
		for k, row := range open {
			if !d.accept(row, &requests[k], attempt == maxAttempts-1 || d.drawer == nil) {
				again = append(again, row)
			}
		}
		open = again
	}
	return nil
}

// forgetSiblings blanks their features, since a found rule on them, such as a constant step, may lead past a CHECK.
func (d *draw) forgetSiblings(context []string) {
	for k, f := range d.Context {
		if f.isOfSiblings() {
			context[k] = ""
		}
	}
}

// accept reports whether a row is done with: it is kept, or this was the last attempt.
func (d *draw) accept(row int, r *engine.Row, isLast bool) bool {
	cells, shown := d.own.cells[row], d.own.shown[row]
	d.eachPlace(func(place, j int) { cells[j], shown[j] = r.Drawn[place], r.Shown[place] })
	if r.Broken != nil && d.binds(r.Broken) {
		d.left[row] = rename(r.Broken.String(), spellName)
		return true
	}
	d.conform(shown, r.Number, d.checks)
	tests := d.tests[drawing]
	broken := tests.broken(shown)
	if broken != nil && !isLast {
		return false
	}
	for try := 0; broken != nil && broken.check == nil && try < len(tests); try++ {
		broken.vary(shown, r.Number)
		broken = tests.broken(shown)
	}
	if broken != nil {
		d.left[row] = broken.text
		return true
	}
	tests.admit(shown)
	d.own.people[row] = r.Person
	if r.Person == nil {
		d.own.people[row] = &protect.Person{Number: r.Number}
	} else if d.drawer != nil && d.drawer.HasConstants() && d.Person != nil && r.Profile == nil {
		d.profiles[r.Person.Number] = r.Drawn
	}
	return true
}

// binds reports whether no row is better than one that breaks a rule. A found one gives way, unless it is on an
// ancestor's date: a customer who signed up after the last day of orders has none.
func (d *draw) binds(r *rule.Rule) bool {
	return r.Origin != rule.Found || slices.ContainsFunc(upTo(len(d.Context)), func(k int) bool {
		f := d.Context[k]
		return r.Reads(d.contextStart()+k) && d.isExact(d.Table, f) && d.columnOf(d.Table, f).Kind.IsMoment()
	})
}
