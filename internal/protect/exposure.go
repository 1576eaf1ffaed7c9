package protect

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/schema"
)

// A Count is how many of some people have a value that a table holds too.
type Count struct{ People, Found int }

// Share is 0 of no people.
func (c Count) Share() float64 { return float64(c.Found) / float64(max(c.People, 1)) }

// chance is how often an invented value of some kind is a real one.
type chance int

const (
	never      chance = iota // an email address or a position
	seldom                   // a full name
	atTimes                  // a postcode or a birth date
	counting                 // a counter, which another counter may run through
	inFamilies               // a last name
	often                    // a first name
)

func (f *field) chance() chance {
	switch kind := f.fakeKind(); {
	case f.isPosition():
		return never
	case kind == personal.FirstName:
		return often
	case kind == personal.LastName:
		return inFamilies
	case f.hasOwnedLevels(), f.isQuantity() && !f.getsFakes() || f.Kind.IsPersonal() && f.isQuantity():
		return atTimes
	case kind == personal.Key && personal.Learn(kind, f.distinct()).First > 0:
		return counting
	case kind == personal.Key || kind == personal.Postcode || kind == personal.Label:
		return atTimes
	case kind == personal.Name:
		return seldom
	}
	return never
}

// An Exposure counts the real people whom one identifying column gives away.
type Exposure struct {
	Column int
	Count
	// Holdout is the same for people whom the generator never saw, and so what chance gives.
	Holdout Count
	chance  chance
}

// Exposures has one for each identifying column. The tables have the sample's columns, and the holdout may be nil.
// Of a column of JSON it has that of the value inside which gives most people away.
func (s *Study) Exposures(synthetic, holdout [][]string) (exposures []Exposure) {
	for _, f := range s.fields {
		identifies := f.getsFakes() || f.plan.Blurred || f.Kind == schema.Identifier || f.hasOwnedLevels()
		whole, _ := s.whole(f)
		isHome := whole.isPosition() && whole.isSuspect()
		if !identifies && !isHome || f.document != nil {
			continue
		}
		if !whole.isPosition() {
			whole = f
		}
		e := s.exposureOf(whole, synthetic, holdout)
		e.Column = f.column
		i := slices.IndexFunc(exposures, func(other Exposure) bool { return other.Column == e.Column })
		if i < 0 {
			exposures = append(exposures, e)
		} else if e.outranks(exposures[i]) {
			exposures[i] = e
		}
	}
	return exposures
}

// hasOwnedLevels reports a column that only its common levels released, and whose others are one person's each, as /users/ada is.
func (f *field) hasOwnedLevels() bool {
	if f.why != sharedByPeople || !f.isText() || f.getsFakes() {
		return false
	}
	owned := slices.DeleteFunc(f.people.behind(f.coded()), func(people int) bool { return people > 1 })
	return len(owned) >= someLevels
}

func (e Exposure) outranks(other Exposure) bool {
	if e.Leaks() != other.Leaks() {
		return e.Leaks()
	}
	return e.Found > other.Found
}

func (s *Study) exposureOf(f *field, synthetic, holdout [][]string) Exposure {
	e := Exposure{chance: f.chance()}
	made := map[string]bool{}
	for _, value := range s.valuesIn(f, synthetic) {
		made[value] = true
	}
	real, holders := s.valuesIn(f, s.sample.Rows), map[string][]int{}
	for i, value := range real {
		holders[value] = append(holders[value], i)
	}
	// A remark or a date that several people share points to none of them. A name does, whoever's row it is in.
	canBeShared := f.hasOwnedLevels() || f.sign < likely && (f.isQuantity() || f.Kind == schema.Text)
	for value, rows := range holders {
		isShared := canBeShared && f.members()[0].people.shared(rows)
		if value != "" && !isShared {
			e.add(made[value])
		}
	}
	// A holdout that was split by row has the sample's people, whose values then show nothing of chance.
	for _, value := range slices.Compact(slices.Sorted(slices.Values(s.valuesIn(f, holdout)))) {
		if value != "" && (e.chance >= inFamilies || holders[value] == nil) {
			e.Holdout.add(made[value])
		}
	}
	return e
}

func (c *Count) add(found bool) {
	c.People++
	if found {
		c.Found++
	}
}

// valuesIn reads a field in another table, each value in one spelling. Row numbers, which any two tables share, are "".
func (s *Study) valuesIn(f *field, rows [][]string) []string {
	if f.parts != nil {
		values, others := s.valuesIn(f.parts[0], rows), s.valuesIn(f.parts[1], rows)
		for i := range values {
			values[i] = joinPair(values[i], others[i])
		}
		return values
	}
	cell := func(i int) string { return strings.TrimSpace(rows[i][f.column]) }
	if f.leaf != nil {
		leaf := f.leaf.counterpart(parseDocuments("", len(rows), cell))
		cell = func(i int) string { return leaf.cell(i) }
	}
	values := make([]string, len(rows))
	isPunctuated := slices.Contains([]personal.Kind{personal.Phone, personal.Card, personal.Account, personal.Postcode, personal.Plate, personal.MAC}, f.fakeKind())
	for i := range rows {
		text := cell(i)
		x := f.read(text)
		if f.isQuantity() && math.IsNaN(x) {
			x = f.Literal(text)
		}
		switch {
		case f.IsGap(text), personal.IsPlaceholder(text), f.Kind == schema.Identifier && (text == strconv.Itoa(i) || text == strconv.Itoa(i+1)):
		case f.isQuantity() && !math.IsNaN(x):
			values[i] = strconv.FormatFloat(x, 'g', -1, 64)
		case isPunctuated:
			values[i] = personal.Fold(text)
		default:
			values[i] = strings.ToLower(text)
		}
	}
	return values
}

func (n *node) cell(row int) string {
	if n == nil {
		return ""
	}
	return strings.TrimSpace(n.cells[row])
}

// Leaks reports whether more people are found than chance explains.
func (e Exposure) Leaks() bool {
	const namesakes, falseAlarm = 0.02, 1e-3
	switch {
	case e.chance == never && e.Holdout.Found == 0:
		return e.Found > 0
	case e.chance == seldom && e.Holdout.Found == 0:
		return e.Found > 1 && e.Share() > namesakes
	case e.chance == atTimes && e.Holdout.People == 0:
		return e.Found > 1 && e.Share() > 0.5
	}
	return fisher(e.Count, e.Holdout) < falseAlarm
}

// Unexplained reports finds that may be chance, where there is no holdout to judge them by.
func (e Exposure) Unexplained() bool {
	return e.Found > 0 && e.Holdout.People == 0 && (e.chance == atTimes || e.chance == counting || e.chance == inFamilies && e.Share() > 0.1)
}

// fisher is the chance of so many finds or more among a, were each of both as likely to be found:
//
//	p = Σ_{k ≥ found in a} C(a, k) · C(b, found − k) / C(a + b, found)
func fisher(a, b Count) (p float64) {
	logChoose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	found := a.Found + b.Found
	for k := a.Found; k <= min(a.People, found); k++ {
		p += math.Exp(logChoose(a.People, k) + logChoose(b.People, found-k) - logChoose(a.People+b.People, found))
	}
	return p
}
