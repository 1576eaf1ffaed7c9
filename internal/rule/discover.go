package rule

import (
	"iter"
	"slices"

	"github.com/impugen/impugen/internal/random"
)

// Discovery looks for candidates in a subsample of the rows, among columns that
// stand near each other, and tries each on the whole sample. So its work is bounded.
const (
	subsampleRows = 1024
	maxPairs      = 20_000 // all the pairs of 200 columns
	maxTrials     = 400
	maxFound      = 100
	// minEvidence is how many rows would break a rule, were its columns unrelated.
	minEvidence = 20
)

func (f *fitter) discover() {
	subsample := f.subsample(subsampleRows)
	f.findSums(subsample)
	f.findMappings(subsample)
	f.findOrderings(subsample)
	f.findRanges(subsample)
}

func (f *fitter) subsample(size int) *sample {
	if len(f.rows) <= size {
		return f.sample
	}
	rows := make([][]string, size)
	for i := range rows {
		rows[i] = f.rows[random.Shuffle(uint64(i), uint64(len(f.rows)), 0)]
	}
	return newSample(f.terms, rows)
}

// propose tries a rule, unless another has the same columns.
func (f *fitter) propose(text string, maxBroken int, columns ...int) bool {
	taken := slices.ContainsFunc(f.rules, func(r *Rule) bool { return r.isOn(columns...) })
	return !taken && f.mayTry() && f.try(text, maxBroken, columns...)
}

// try keeps a rule if it applies to some rows, and at most maxBroken break it.
func (f *fitter) try(text string, maxBroken int, columns ...int) bool {
	e := Entry{Text: text, Found: true}
	r, err := compileOne(text, Found, f.terms, f.lister(&e))
	if err != nil || !r.isOn(columns...) { // such as too many combinations, or a name that reads as another
		return false
	}
	f.count(r, &e, maxBroken+1)
	if e.Rows == 0 || e.Broken > maxBroken {
		return false
	}
	f.entries = append(f.entries, e)
	f.rules = append(f.rules, r)
	return true
}

// mayTry counts one more pass over the whole sample.
func (f *fitter) mayTry() bool {
	f.trials++
	return f.trials <= maxTrials && f.found() < maxFound
}

func (f *fitter) found() (count int) {
	for _, e := range f.entries {
		if e.Found {
			count++
		}
	}
	return count
}

func (r *Rule) isOn(columns ...int) bool {
	return len(r.columns) == len(columns) && usesAll(r, columns...)
}

func usesAll(r *Rule, columns ...int) bool {
	return !slices.ContainsFunc(columns, func(j int) bool { return !r.Uses(j) })
}

func (f *fitter) name(column int) string { return spellName(namesOf(f.terms), column) }

// choose lists the columns that vary, and pass a test.
func (f *fitter) choose(test func(j int) bool) (columns []int) {
	for j := range f.terms {
		t := &f.terms[j]
		if t.Feature >= 0 && !t.TooLong() && test(j) {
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
				pairs++
				if !yield(columns[k], a) || !yield(a, columns[k]) {
					return
				}
			}
		}
	}
}
