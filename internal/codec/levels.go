package codec

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// levels is a column of categories, codes or booleans, or a constant.
type levels struct {
	// Names holds the levels that a method sees, the commonest first unless they
	// are ordered. Then come those of the tail, which it sees as one more.
	Names []string `json:"names"`
	// Tail counts the rows of each level of the tail.
	Tail []int `json:"tail,omitempty"`

	ordered    bool
	index      map[string]int // by trimmed name
	cumulative []uint64       // of Tail
	meanings
}

const (
	maxLevels = 256
	// minOwnLevel is how often a level must occur to stay out of a tail.
	minOwnLevel  = 5
	maxTail      = 1 << 16
	maxTailBytes = 2 << 20
)

func fitLevels(seen *observed) (*levels, table.Type) {
	spellings := map[string]int{}
	for _, cell := range seen.cells {
		spellings[cell]++
	}
	// A level is written as it most often is: "WD " or "WD", "Yes" or "yes".
	names, counts := map[string]string{}, map[string]int{}
	for _, cell := range byFrequency(spellings) {
		key := trim(cell)
		if truth, ok := schema.Truth(key); ok && seen.Kind == schema.Boolean {
			key = strconv.FormatBool(truth)
		}
		_, known := names[key]
		if !known {
			names[key] = cell
		}
		counts[names[key]] += spellings[cell]
	}
	l := &levels{Names: byFrequency(counts)}
	if seen.Kind == schema.Ordered {
		l.Names = nil
		for _, level := range seen.Levels {
			if name, ok := names[level]; ok {
				l.Names = append(l.Names, name)
			}
		}
	} else if len(l.Names) > maxLevels {
		pooled := len(counts) - l.pool(counts)
		seen.notes = append(seen.notes, fmt.Sprintf("%d of its %d levels are rare: they are pooled, then drawn by frequency", pooled, len(counts)))
	}
	return l, levelsType(seen.Column, l.Names)
}

// pool moves the rarer levels to the tail, drops the rarest of a very long one,
// and returns the number left outside it.
func (l *levels) pool(counts map[string]int) (own int) {
	for own < maxLevels-1 && counts[l.Names[own]] >= minOwnLevel {
		own++
	}
	size := 0
	for _, name := range l.Names[own:] {
		l.Tail = append(l.Tail, counts[name])
		size += len(name)
		if len(l.Tail) == maxTail || size > maxTailBytes {
			break
		}
	}
	l.Names = l.Names[:own+len(l.Tail)]
	return own
}

func (l *levels) prepare(column schema.Column) error {
	if len(l.Names) == 0 || len(l.Tail) > len(l.Names) || slices.ContainsFunc(l.Tail, func(n int) bool { return n < 1 || n > math.MaxInt32 }) {
		return errors.New("its levels are impossible")
	}
	l.ordered = column.Kind == schema.Ordered
	l.index, l.cumulative = make(map[string]int, len(l.Names)), nil
	for i, name := range l.Names {
		l.index[trim(name)] = i
	}
	total := uint64(0)
	for _, count := range l.Tail {
		total += uint64(count)
		l.cumulative = append(l.cumulative, total)
	}
	l.meanings = newMeanings(column, l.Names)
	return nil
}

// own is the number of levels outside the tail.
func (l *levels) own() int { return len(l.Names) - len(l.Tail) }

func (l *levels) size() int { return l.own() + min(len(l.Tail), 1) }

func (l *levels) varies() bool { return l.size() > 1 }

func (l *levels) column() encoded.Column {
	if l.size() > maxLevels { // only an ordered column has so many, and its rank is a number
		return encoded.Column{Step: 1}
	}
	column := encoded.Column{Levels: l.size(), Ordered: l.ordered}
	if len(l.Tail) > 0 {
		column.Pooled = float64(l.Tail[0]) / float64(l.cumulative[len(l.Tail)-1])
	}
	return column
}

func (l *levels) encode(cell string) (float64, bool) {
	i, ok := l.value(cell)
	if !ok {
		return math.NaN(), false
	}
	return min(i, float64(l.own())), true
}

func (l *levels) decode(value float64, choice choice) string {
	i := int(clamp(math.Round(value), 0, float64(l.size()-1)))
	if i == l.own() && choice.draw {
		row := choice.key % l.cumulative[len(l.cumulative)-1]
		i += sort.Search(len(l.cumulative), func(t int) bool { return l.cumulative[t] > row })
	}
	return l.Names[i]
}
