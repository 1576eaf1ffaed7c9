package rule

import "math/bits"

// A rowSet has a bit for each row of a sample.
type rowSet []uint64

func newRowSet(rows int) rowSet { return make(rowSet, (rows+63)/64) }

func rowsWhere(rows int, test func(i int) bool) rowSet {
	s := newRowSet(rows)
	for i := range rows {
		if test(i) {
			s.add(i)
		}
	}
	return s
}

func (s rowSet) add(row int) { s[row/64] |= 1 << (row % 64) }

func (s rowSet) has(row int) bool { return s[row/64]&(1<<(row%64)) != 0 }

func (s rowSet) size() int { return s.countShared(s) }

func (s rowSet) countShared(other rowSet) (count int) {
	for k, word := range s {
		count += bits.OnesCount64(word & other[k])
	}
	return count
}

func (s rowSet) without(other rowSet) rowSet {
	rest := make(rowSet, len(s))
	for k, word := range s {
		rest[k] = word &^ other[k]
	}
	return rest
}

// appendShared appends the rows that are in all the chosen sets, until there are so many.
func appendShared(rows []int, sets []rowSet, chosen []int, most int) []int {
	for k, word := range sets[chosen[0]] {
		for _, j := range chosen[1:] {
			word &= sets[j][k]
		}
		for ; word != 0; word &= word - 1 {
			rows = append(rows, 64*k+bits.TrailingZeros64(word))
			if len(rows) == most {
				return rows
			}
		}
	}
	return rows
}
