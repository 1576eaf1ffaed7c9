package domain

import "strings"

// Data is the sample of real rows. It leaves this package only through an accountant, or as the levels that aim counts.
type Data struct {
	columns []cells
	// coins has a random number for each row.
	coins []uint64
}

// cells are one column. Each distinct cell is kept once.
type cells struct {
	numbers  map[string]int32
	distinct []string
	counts   []int64
	rows     []int32
}

// NewData returns a sample without rows.
func NewData(width int) *Data {
	d := &Data{columns: make([]cells, width)}
	for j := range d.columns {
		d.columns[j].numbers = map[string]int32{}
	}
	return d
}

// Add takes a row of clipped cells, and a coin that is independent of all else.
func (d *Data) Add(row []string, coin uint64) {
	d.coins = append(d.coins, coin)
	for j, cell := range row {
		c := &d.columns[j]
		number, seen := c.numbers[cell]
		if !seen {
			number = int32(len(c.distinct))
			c.numbers[cell] = number
			c.distinct = append(c.distinct, cell)
			c.counts = append(c.counts, 0)
		}
		c.counts[number]++
		c.rows = append(c.rows, number)
	}
}

func (c *cells) cell(row int) string { return c.distinct[c.rows[row]] }

// tally counts each row under at most one key. A key must follow from its own cell and from what is public.
func (c *cells) tally(keyOf func(cell string) string) map[string]int64 {
	counts := map[string]int64{}
	for i, cell := range c.distinct {
		counts[keyOf(cell)] += c.counts[i]
	}
	delete(counts, noKey)
	return counts
}

// noKey is the key of a cell that is not counted. No clipped cell can be it by itself.
const noKey = "\x00"

// longestCell bounds a level's bytes, and so the memory of a sample.
const longestCell = 200

// Clip returns what is kept of a cell.
func (c *Column) Clip(cell string) string {
	cell = strings.TrimSpace(cell)
	switch {
	case c.source == nothing:
		return ""
	case len(cell) > longestCell || strings.Contains(cell, noKey):
		return noKey
	}
	return cell
}
