package rule

import (
	"iter"
	"slices"

	"github.com/impugen/impugen/internal/random"
)

// Discovery looks for candidates in a probe of the rows, among columns that
// stand near each other, and tries each on the whole sample. So its work is bounded.
const (
	probeRows = 1024
	maxPairs  = 20_000 // all the pairs of 200 columns
	maxTrials = 400
	maxFound  = 100
	// minEvidence is how many rows would break a rule, were its columns unrelated.
	minEvidence = 20
)

func (b *book) discover() {
	rows := b.rows
	if len(rows) > probeRows {
		rows = make([][]string, probeRows)
		for i := range rows {
			rows[i] = b.rows[random.Shuffle(uint64(i), uint64(len(b.rows)), 0)]
		}
	}
	probe := newSample(b.terms, rows)
	b.findSums(probe)
	b.findMappings(probe)
	b.findOrderings(probe)
}

// propose keeps a rule if at most so many rows break it, and no other has the same columns.
func (b *book) propose(text string, strays int, columns ...int) bool {
	same := func(r *Rule) bool { return r.isOn(columns...) }
	if slices.ContainsFunc(b.rules, same) || !b.mayTry() {
		return false
	}
	e := Entry{Text: text, Found: true}
	r, err := compileOne(text, Found, b.terms, b.combiner(&e))
	if err != nil || !same(r) { // such as too many combinations, or a name that reads as another
		return false
	}
	if b.judge(r, &e, strays+1); e.Broken > strays {
		return false
	}
	b.entries, b.rules = append(b.entries, e), append(b.rules, r)
	return true
}

// mayTry counts one more pass over the whole sample.
func (b *book) mayTry() bool {
	b.trials++
	found := 0
	for _, e := range b.entries {
		if e.Found {
			found++
		}
	}
	return b.trials <= maxTrials && found < maxFound
}

func (r *Rule) isOn(columns ...int) bool {
	return len(r.columns) == len(columns) && usesAll(r, columns...)
}

func usesAll(r *Rule, columns ...int) bool {
	return !slices.ContainsFunc(columns, func(j int) bool { return !r.Uses(j) })
}

func (b *book) name(column int) string { return spellName(namesOf(b.terms), column) }

// choose lists the columns that vary, and pass a test.
func (b *book) choose(test func(j int) bool) (columns []int) {
	for j := range b.terms {
		if t := &b.terms[j]; t.Cell >= 0 && !t.TooLong() && test(j) {
			columns = append(columns, j)
		}
	}
	return columns
}

// nearPairs yields pairs of columns in both orders, the nearest first.
func nearPairs(columns []int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for distance, pairs := 1, 0; distance < len(columns) && pairs < maxPairs; distance++ {
			for k, a := range columns[distance:] {
				if pairs++; !yield(columns[k], a) || !yield(a, columns[k]) {
					return
				}
			}
		}
	}
}
