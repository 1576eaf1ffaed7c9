package metric

import "github.com/impugen/impugen/internal/encoded"

// Combinations counts the different values that some columns take together.
func Combinations(cells encoded.Cells, columns ...int) int {
	seen := map[uint64]bool{}
	for i := range cells.Len() {
		seen[rowKey(pick(cells.Row(i), columns))] = true
	}
	return len(seen)
}

// rowsByPerson lists each person's rows. The people and their rows are in a random order.
func (s Suite) rowsByPerson(people []int) (rows [][]int) {
	places := map[int]int{}
	for _, i := range s.Shuffled(len(people)) {
		if _, seen := places[people[i]]; !seen {
			places[people[i]], rows = len(rows), append(rows, nil)
		}
		rows[places[people[i]]] = append(rows[places[people[i]]], i)
	}
	return rows
}

// HalvesByPerson is Halves with each person's rows on one side. People numbers the rows, and has at least two numbers.
func (s Suite) HalvesByPerson(cells encoded.Cells, people []int) (a, b encoded.Cells) {
	rows := s.rowsByPerson(people)
	if len(rows) == cells.Len() {
		return s.Halves(cells)
	}
	var sides [2][]int
	for _, own := range rows {
		side := 0
		if len(sides[1]) < len(sides[0]) {
			side = 1
		}
		sides[side] = append(sides[side], own...)
	}
	return cells.Select(sides[0]), cells.Select(sides[1])
}

// OneRowEach takes a random row of each person.
func (s Suite) OneRowEach(cells encoded.Cells, people []int) encoded.Cells {
	var firsts []int
	for _, own := range s.rowsByPerson(people) {
		firsts = append(firsts, own[0])
	}
	if len(firsts) == cells.Len() {
		return cells
	}
	return cells.Select(firsts)
}
