package codec

import (
	"math/bits"

	"github.com/impugen/impugen/internal/encoded"
)

// gapGroup stands for the columns whose gaps are in exactly the same rows.
type gapGroup struct {
	Rate float64 `json:"rate"`
	// Flagged says that the gaps depend on other columns, so a method models them.
	Flagged bool `json:"flagged,omitempty"`

	feature int // of the flag
}

// rowSet has a bit for each row of the sample.
type rowSet []byte

func newRowSet(rows int) rowSet { return make(rowSet, (rows+7)/8) }

func (s rowSet) add(row int) { s[row/8] |= 1 << (row % 8) }

func (s rowSet) has(row int) bool { return s[row/8]&(1<<(row%8)) != 0 }

func (s rowSet) size() (n int) {
	for _, b := range s {
		n += bits.OnesCount8(b)
	}
	return n
}

// groupGaps puts each generated column that has gaps in a group, and returns each group's rows.
func (c *Codec) groupGaps(gaps []rowSet, rows int) []rowSet {
	var sets []rowSet
	groups := map[string]int{}
	for j, set := range gaps {
		size := set.size()
		if column := &c.data.Schema.Columns[j]; size == 0 || column.WhyBlank() != "" || column.Context {
			continue
		}
		if groups[string(set)] == 0 {
			sets = append(sets, set)
			groups[string(set)] = len(sets)
			c.data.Groups = append(c.data.Groups, gapGroup{Rate: float64(size) / float64(rows)})
		}
		c.data.Fields[j].Group = groups[string(set)]
	}
	return sets
}

// flagGaps marks the groups whose gaps are not random, and appends their flags to the cells.
func (c *Codec) flagGaps(cells encoded.Cells, sets []rowSet, rows int) encoded.Cells {
	var flagged []rowSet
	for g, depends := range dependentGaps(c.columns, cells, sets, rows) {
		c.data.Groups[g].Flagged = depends
		if depends {
			flagged = append(flagged, sets[g])
		}
	}
	if flagged == nil {
		return cells
	}
	wider := encoded.NewCells(rows, cells.Width+len(flagged))
	for i := range rows {
		flags := wider.Row(i)[copy(wider.Row(i), cells.Row(i)):]
		for n, set := range flagged {
			flags[n] = 0
			if set.has(i) {
				flags[n] = 1
			}
		}
	}
	return wider
}

// The streams that a row's key is split into. A method draws from the key itself.
const (
	gapStream = 1<<32 + iota
	tailStream
	identifierStream
)
