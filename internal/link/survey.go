package link

import (
	"context"
	"errors"
	"hash/fnv"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/reservoir"
	"github.com/impugen/impugen/table"
)

// A survey is what one pass over a table shows, in bounded memory.
type survey struct {
	table.Table // a sample
	columns     []*sketch
}

var surveyLimits = reservoir.Limits{Rows: 5000, Cells: 200_000, Bytes: 8 << 20}

// read passes each batch of a table to visit.
func read(ctx context.Context, source table.Database, name string, visit func(*table.Table) error) error {
	r, err := source.Open(name)
	for err == nil {
		var batch *table.Table
		batch, err = r.Read()
		if err == nil {
			err = errors.Join(batch.Check(), ctx.Err())
		}
		if err == nil {
			err = visit(batch)
		}
	}
	if err == io.EOF {
		return nil
	}
	return err
}

// takeSurvey also sets the table's columns and size.
func takeSurvey(ctx context.Context, source table.Database, t *Table) (*survey, error) {
	s, sample := new(survey), reservoir.New(0, surveyLimits)
	err := read(ctx, source, t.Name, func(batch *table.Table) error {
		if s.Columns == nil {
			s.Columns, s.Dialect = slices.Clone(batch.Columns), batch.Dialect
			for _, c := range s.Columns {
				s.columns = append(s.columns, &sketch{values: map[uint64]bool{}, limit: ^uint64(0), whole: true})
				t.Columns = append(t.Columns, &Column{Column: c, Defined: table.ColumnDefinition{Name: c.Name}})
			}
		}
		if len(batch.Columns) != len(s.Columns) {
			return errors.New("a batch has other columns than the first")
		}
		sample.Add(batch.Rows)
		for _, row := range batch.Rows {
			for j, cell := range row {
				s.columns[j].add(cell)
			}
		}
		return nil
	})
	if err == nil && s.Columns == nil {
		err = t.blame(errors.New("it has no columns"))
	}
	s.Rows, _ = sample.Sample()
	t.Rows, t.Width, t.Dialect = sample.Total, len(t.Columns), s.Dialect
	return s, err
}

// A sketch keeps the values whose hash is within a limit. All columns keep the same values, so they can be compared.
type sketch struct {
	values  map[uint64]bool
	limit   uint64
	repeats bool

	present, runs int // cells, and runs of equal ones
	longest       int
	last          string
	whole         bool // every cell is a plain whole number
	highest       int64
}

const sketchValues = 4096

func hashOf(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return random.Key(h.Sum64())
}

func (s *sketch) add(cell string) {
	cell = normal(cell)
	if cell == "" {
		return
	}
	s.present++
	if cell != s.last {
		s.runs++
	}
	s.last, s.longest = cell, max(s.longest, utf8.RuneCountInString(cell))
	if s.whole {
		n, err := strconv.ParseInt(cell, 10, 64)
		s.whole = err == nil && (cell == "0" || !strings.HasPrefix(cell, "0"))
		s.highest = max(s.highest, n)
	}
	hash := hashOf(cell)
	if hash <= s.limit {
		s.repeats = s.repeats || s.values[hash]
		s.values[hash] = true
	}
	if len(s.values) > sketchValues {
		s.limit /= 2
		maps.DeleteFunc(s.values, func(hash uint64, _ bool) bool { return hash > s.limit })
	}
}

// distinct is exact up to sketchValues.
func (s *sketch) distinct() int {
	return int(float64(len(s.values)) * float64(^uint64(0)) / float64(s.limit))
}

func (s *sketch) unique() bool {
	return len(s.values) > 0 && !s.repeats
}

// sorted reports whether equal cells mostly stand together.
func (s *sketch) sorted() bool {
	repeats := s.present - s.distinct()
	return 10*repeats > s.present && 5*(s.present-s.runs) >= 4*repeats
}

// shareIn is the share of the values, apart from gaps, that another column has too. It is sure unless the other's sketch leaves few to compare.
func (s *sketch) shareIn(other *sketch, gaps []string) (share float64, sure bool) {
	const enough = 10
	compared, found := 0.0, 0.0
	for hash := range s.values {
		if hash <= other.limit && !slices.ContainsFunc(gaps, func(gap string) bool { return hashOf(gap) == hash }) {
			compared++
			found += ones(other.values[hash])
		}
	}
	if compared == 0 {
		return ones(s.whole == other.whole || gaps != nil), false
	}
	return found / compared, compared >= enough || other.limit >= s.limit
}
