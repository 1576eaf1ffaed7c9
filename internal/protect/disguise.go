package protect

import (
	"math"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/native"
	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// Unprotected returns the plan that is left when a user turns protection off: fakes for the
// columns that were never learned. A shareable model has nothing more to give.
func (p *Plan) Unprotected(terms []codec.Term) *Plan {
	if p.Shareable {
		return p
	}
	rest := &Plan{Columns: make([]Column, len(p.Columns)), People: &People{}}
	if p.People != nil {
		rest.People.Sex = p.People.Sex
	}
	for j, c := range p.Columns {
		if (terms[j].Range == nil || c.GroupKey) && c.Fake != nil {
			rest.Columns[j] = Column{Fake: c.Fake, Why: c.Why}
		}
	}
	return rest
}

// A Disguise finishes generated rows: it writes fakes, renames made-up levels and empties blank columns.
type Disguise struct {
	plan   *Plan
	terms  []codec.Term
	seed   uint64
	labels []*labels // by column
	sexes  map[string]personal.Sex
}

// Disguise retypes the columns to suit what it will write.
func (p *Plan) Disguise(terms []codec.Term, columns []table.Column, seed uint64) *Disguise {
	d := &Disguise{plan: p, terms: terms, seed: seed, labels: make([]*labels, len(terms))}
	for j, c := range p.Columns {
		t := &terms[j]
		// A file lists the levels of an ordered column, whether or not a row has them.
		columns[j].Levels = slices.DeleteFunc(slices.Clone(columns[j].Levels), func(level string) bool { return c.Blank || c.withholds(t.Read(level)) })
		switch {
		case c.Fake != nil:
			columns[j] = c.Fake.columnFor(t)
		case c.MadeUp && !p.Shareable:
			d.labels[j] = newLabels(t, c, p.Key)
			d.labels[j].retype(&columns[j])
		}
	}
	if d.hasSex() {
		d.sexes = sexesOf(&terms[p.People.Sex-1])
	}
	return d
}

func (d *Disguise) hasSex() bool { return d.plan.People != nil && d.plan.People.Sex > 0 }

func sexesOf(t *codec.Term) map[string]personal.Sex {
	cells := slices.Clone(t.Levels)
	if t.Levels == nil && t.Range != nil { // codes, such as 1 and 2
		cells = []string{t.Spell(t.Range[0].Low), t.Spell(t.Range[0].High)}
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return personal.ReadSexes(t.Name, cells)
}

// WithSeed returns the same disguise with other invented people.
func (d *Disguise) WithSeed(seed uint64) *Disguise {
	other := *d
	other.seed = seed
	return &other
}

// A Person is an invented one. Disguises of one seed give them the same name in any table.
type Person struct {
	Number int
	sex    personal.Sex
	hasSex bool
}

// Person reads the person of this number from one of their rows. Profile has their constant cells, or is nil.
func (d *Disguise) Person(number int, row, profile []string) Person {
	p := Person{Number: number, hasSex: d.hasSex()}
	if p.hasSex {
		j := d.plan.People.Sex - 1
		if profile != nil && d.plan.Columns[j].Constant {
			row = profile
		}
		p.sex = d.sexes[strings.TrimSpace(row[j])]
	}
	return p
}

// Apply rewrites the row of this number and this invented person, except for the cells that own marks
// as the user's. Profile has the person's constant cells. Either may be nil.
func (d *Disguise) Apply(row []string, own []bool, number, person int, profile []string) {
	d.ApplyTo(row, own, number, d.Person(person, row, profile))
}

// ApplyTo is like Apply, for a person who may be from another table.
func (d *Disguise) ApplyTo(row []string, own []bool, number int, p Person) {
	s := &subject{seed: d.seed, number: uint64(number), person: uint64(p.Number), sex: p.sex, hasSex: p.hasSex, row: row, terms: d.terms}
	for j := range d.plan.Columns {
		switch c, t := &d.plan.Columns[j], &d.terms[j]; {
		case own != nil && own[j]:
		case c.Blank:
			row[j] = t.Blank()
		case c.Fake != nil && t.IsDate() && !math.IsNaN(t.Read(row[j])): // a rule has placed it
		case c.Fake != nil && !t.IsGap(row[j]):
			row[j] = t.Padded(c.Fake.make(s))
		case d.labels[j] != nil:
			row[j] = d.labels[j].rename(row[j])
		}
	}
}

// columnFor keeps the source's storage type only where every fake fits it.
func (f *Fake) columnFor(t *codec.Term) table.Column {
	column := table.Column{Name: t.Name, Type: t.Type, Native: t.Native}
	hasOwnType := f.Quantity != nil || f.Document != nil || f.Kind == personal.IP || f.Kind == personal.MAC || f.IsUUID()
	isWhole := f.IsInteger() && (t.Type == table.Integer || t.Style != nil && t.Style.Places == 0)
	switch {
	case t.Type == table.Text && native.Untyped(t.Native):
		f.typeByValue(&column, t, isWhole)
	case hasOwnType && !native.ListsLevels(t.Native):
	case isWhole && t.Type == table.Integer && !native.ListsLevels(t.Native):
		column.Needs.Growth = true
	case isWhole && t.Type == table.Integer, f.Quantity != nil:
		column.Native = ""
	default:
		column.Type, column.Native = table.Text, ""
	}
	return column
}

// typeByValue is for a source without types, such as CSV.
func (f *Fake) typeByValue(column *table.Column, t *codec.Term, isWhole bool) {
	respell := func(cell string) (string, bool) { return cell, true }
	if q := f.Quantity; q != nil {
		column.Type, respell = codec.TypedSpelling(q.Style, q.Layout)
	} else if isWhole {
		column.Type, respell = table.Integer, numeral.Plain.Whole
	}
	column.Canonical = func(cell string) (string, error) {
		if t.IsGap(cell) {
			return "", nil
		}
		if text, ok := respell(strings.TrimSpace(cell)); ok {
			return text, nil
		}
		return cell, nil // a given cell, which the writer then judges
	}
}
