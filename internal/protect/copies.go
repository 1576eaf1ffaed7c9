package protect

import (
	"encoding/binary"
	"math"
	"slices"
	"sort"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

// Copies knows the source's rows by 32 bits of a hash of their learned columns.
type Copies struct {
	// Single and Repeated are the rows that the source has once, and more often.
	Single   fingerprints `json:"single,omitempty"`
	Repeated fingerprints `json:"repeated,omitempty"`
	// Natural is the share of rows that equal another: by leaving one out, the share of a holdout that would be copies.
	Natural float64 `json:"natural"`
}

// fingerprints are sorted numbers of four bytes.
type fingerprints []byte

func (f fingerprints) has(fingerprint uint32) bool {
	at := func(i int) uint32 { return binary.BigEndian.Uint32(f[4*i:]) }
	i := sort.Search(len(f)/4, func(i int) bool { return at(i) >= fingerprint })
	return i < len(f)/4 && at(i) == fingerprint
}

func mix(hash uint64, value float64) uint64 {
	if math.IsNaN(value) {
		return random.Key(hash, math.MaxUint64)
	}
	return random.Key(hash, math.Float64bits(value+0)) // adding zero turns −0 into 0
}

// findCopies reads the sample a column at a time, and lets plan see each column's values first.
// It also returns a digest of the rows, less what is redrawn.
func (p *Plan) findCopies(terms []codec.Term, sample *table.Table, plan func(j int, values []float64)) (_ *Copies, digest uint64) {
	rows := len(sample.Rows)
	values, hashes := make([]float64, rows), make([]uint64, rows)
	unmatchable := make([]bool, rows) // no protected row can equal these
	for j := range terms {
		t, c := &terms[j], &p.Columns[j]
		if t.Range == nil {
			continue
		}
		for i, row := range sample.Rows {
			values[i] = t.Read(row[j])
		}
		if plan(j, values); c.Blank {
			continue
		}
		for i, x := range values {
			if c.neverDrawn(t, x, sample.Rows[i][j]) {
				unmatchable[i] = true
			} else {
				hashes[i] = mix(hashes[i], x)
			}
		}
	}
	return newCopies(hashes, unmatchable), random.Key(hashes...)
}

func (c *Column) neverDrawn(t *codec.Term, value float64, cell string) bool {
	if math.IsNaN(value) {
		return !t.IsGap(cell)
	}
	return !c.MadeUp && c.withholds(value)
}

// newCopies returns nil if there is no row to copy, or if so few are one of a kind that any row of a holdout could be a copy.
func newCopies(hashes []uint64, skip []bool) *Copies {
	var kept []uint64
	for i, hash := range hashes {
		if !skip[i] {
			kept = append(kept, hash)
		}
	}
	slices.Sort(kept)
	c := new(Copies)
	for i, hash := range kept {
		switch {
		case i > 0 && hash == kept[i-1]:
		case i+1 < len(kept) && hash == kept[i+1]:
			c.Repeated = binary.BigEndian.AppendUint32(c.Repeated, uint32(hash>>32))
		default:
			c.Single = binary.BigEndian.AppendUint32(c.Single, uint32(hash>>32))
		}
	}
	singles := len(c.Single) / 4
	if singles < MinRows && 10*singles <= len(kept) {
		return nil
	}
	c.Natural = 1 - float64(singles)/float64(len(kept))
	return c
}

// A Match is how a generated row relates to the source.
type Match int

// The matches.
const (
	Novel Match = iota
	OfSingle
	OfRepeated
)

// Match looks a row up, in a plan that has Copies.
func (p *Plan) Match(terms []codec.Term, row []string) Match {
	var hash uint64
	for j := range terms {
		if terms[j].Range != nil && !p.Columns[j].Blank {
			hash = mix(hash, terms[j].Read(row[j]))
		}
	}
	switch fingerprint := uint32(hash >> 32); {
	case p.Copies.Single.has(fingerprint):
		return OfSingle
	case p.Copies.Repeated.has(fingerprint):
		return OfRepeated
	}
	return Novel
}
