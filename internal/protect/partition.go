package protect

import (
	"cmp"
	"slices"
)

// A partition says whose each row is.
type partition struct {
	// of has each row's person, from 0. It is -1 where that is not known, and such a row counts for no one.
	of    []int32
	count int
	// order lists the rows that have a person, each person's together.
	order []int32
}

func eachRow(rows int) *partition {
	p := &partition{of: make([]int32, rows), count: rows}
	for i := range p.of {
		p.of[i] = int32(i)
	}
	p.order = p.of
	return p
}

// partitionBy takes two rows for one person's if any of a role's fields is the same in them.
func partitionBy(r *role) *partition {
	rows := len(r.lead().rows)
	links := slices.Clone(eachRow(rows).of)
	root := func(i int32) int32 {
		for links[i] != i {
			links[i], i = links[links[i]], links[i]
		}
		return i
	}
	known := make([]bool, rows)
	for _, f := range r.fields {
		if f != r.lead() && !agree(f.coded().codes, r.lead().coded().codes).exact() {
			continue // a placeholder in it would make one person of many
		}
		last := slices.Repeat([]int32{-1}, len(f.distinct()))
		for i, code := range f.coded().codes {
			if code < 0 {
				continue
			}
			if last[code] >= 0 {
				links[root(int32(i))] = root(last[code])
			}
			last[code], known[i] = int32(i), true
		}
	}
	p, numbers := &partition{of: slices.Repeat([]int32{-1}, rows)}, map[int32]int32{}
	for i := range int32(rows) {
		if !known[i] {
			continue
		}
		if _, seen := numbers[root(i)]; !seen {
			numbers[root(i)] = int32(len(numbers))
		}
		p.of[i], p.order = numbers[root(i)], append(p.order, i)
	}
	p.count = len(numbers)
	if !p.repeats() {
		return eachRow(rows)
	}
	slices.SortStableFunc(p.order, func(a, b int32) int { return cmp.Compare(p.of[a], p.of[b]) })
	return p
}

func (a agreement) exact() bool { return a.differing == 0 }

// repeats reports whether anyone has several rows.
func (p *partition) repeats() bool { return p.count < len(p.order) }

// behind counts the people who have each value.
func (p *partition) behind(c *coding) []int {
	return p.countIn(max(len(c.distinct), 1), func(row int32) int { return int(c.codes[row]) })
}

// countIn counts the people in each of so many classes. A row of a negative class is in none.
func (p *partition) countIn(classes int, classOf func(row int32) int) []int {
	people, last := make([]int, classes), slices.Repeat([]int32{-1}, classes)
	for _, row := range p.order {
		if class := classOf(row); class >= 0 && last[class] != p.of[row] {
			last[class] = p.of[row]
			people[class]++
		}
	}
	return people
}

// sharedShare is the share of a field's cells whose value MinPeople have.
func (p *partition) sharedShare(c *coding) float64 {
	shared, people := 0, p.behind(c)
	for code, rows := range rowsOf(c) {
		if people[code] >= MinPeople {
			shared += rows
		}
	}
	return float64(shared) / float64(max(c.present, 1))
}

// Shared reports whether some rows of the sample are those of MinPeople or more.
func (s *Study) Shared(rows []int) bool { return s.people.shared(rows) }

func (p *partition) shared(rows []int) bool {
	var people []int32
	for _, row := range rows {
		if person := p.of[row]; person >= 0 && !slices.Contains(people, person) {
			people = append(people, person)
		}
		if len(people) == MinPeople {
			return true
		}
	}
	return false
}

// Units numbers the rows so that one person's have the same number. It is nil if each row is a person.
func (s *Study) Units() []int {
	if !s.people.repeats() {
		return nil
	}
	units, next := make([]int, len(s.people.of)), s.people.count
	for i, person := range s.people.of {
		units[i] = int(person)
		if person < 0 {
			units[i] = next
			next++
		}
	}
	return units
}
