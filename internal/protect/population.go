package protect

import (
	"slices"

	"github.com/impugen/impugen/internal/random"
)

// People says who is in the source, and so how many rows each invented person gets.
type People struct {
	Count int `json:"count"`
	// Columns say whose row it is, for the reason Why. With none, each row counts as a person.
	Columns []int  `json:"columns,omitempty"`
	Why     string `json:"why,omitempty"`
	// Cohorts is nil if no one has two rows.
	Cohorts []Cohort `json:"cohorts,omitempty"`
	// Sex is the column of sexes, from 1, or 0 if there is none.
	Sex int `json:"sex,omitempty"`
}

// A Cohort is MinPeople or more who have about as many rows each.
type Cohort struct {
	People int `json:"people"`
	Rows   int `json:"rows"`
}

func (s *Study) describePeople(person *role, sex *field) *People {
	p := &People{Count: s.people.count}
	if sex != nil {
		p.Sex = sex.column + 1
	}
	if person == nil || !s.people.repeats() {
		return p
	}
	for _, f := range person.fields {
		for _, member := range f.members() {
			p.Columns = append(p.Columns, member.column)
		}
	}
	slices.Sort(p.Columns)
	p.Columns, p.Why = slices.Compact(p.Columns), person.lead().why
	sizes := make([]int, s.people.count)
	for _, row := range s.people.order {
		sizes[s.people.of[row]]++
	}
	p.Cohorts = cohortsOf(sizes)
	return p
}

// cohortsOf starts with those who have the most rows, and begins a new cohort where the sizes have fallen by a fifth.
func cohortsOf(sizes []int) (cohorts []Cohort) {
	slices.Sort(sizes)
	largest := 0
	for left, size := range slices.Backward(sizes) {
		full := cohorts != nil && cohorts[len(cohorts)-1].People >= MinPeople && left+1 >= MinPeople
		if cohorts == nil || full && 5*size <= 4*largest {
			cohorts, largest = append(cohorts, Cohort{}), size
		}
		last := &cohorts[len(cohorts)-1]
		last.People++
		last.Rows += size
	}
	return cohorts
}

func (p *People) check(columns int) error {
	const most = 1 << 40
	if p == nil {
		return nil
	}
	impossible := func(c Cohort) bool { return c.People < 1 || c.Rows < c.People || c.Rows > most }
	outside := func(j int) bool { return j < 0 || j >= columns }
	if slices.ContainsFunc(p.Cohorts, impossible) || slices.ContainsFunc(p.Columns, outside) || p.Sex < 0 || p.Sex > columns {
		return errMismatch
	}
	return nil
}

// Person gives a generated row its invented person, and says whether they have other rows.
// Each run of as many rows as the source had holds as many new people as it did, in a shuffled order.
func (p *People) Person(seed uint64, row int) (person int, repeats bool) {
	if p == nil || p.Cohorts == nil {
		return row, false
	}
	var all Cohort
	for _, c := range p.Cohorts {
		all.People += c.People
		all.Rows += c.Rows
	}
	run := row / all.Rows
	shuffle := func(n, size int) int {
		return int(random.Shuffle(uint64(n), uint64(size), random.Key(seed, personStream, uint64(run), uint64(size))))
	}
	place := shuffle(row%all.Rows, all.Rows)
	for _, c := range p.Cohorts {
		if place < c.Rows {
			return run*all.People + shuffle(person+place%c.People, all.People), c.Rows > c.People
		}
		place -= c.Rows
		person += c.People
	}
	panic("a row is in no cohort")
}

// These streams are apart from those that draw a row.
const (
	quotaStream = 1<<33 + iota
	personStream
	fakeStream
	blurStream
	placeholderStream
	extremeStream
)
