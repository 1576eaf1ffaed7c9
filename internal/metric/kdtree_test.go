package metric

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
)

func TestTheTreeFindsWhatAFullScanFinds(t *testing.T) {
	s := Suite{Columns: []encoded.Column{{}, {}, {Levels: 5}, {Levels: 2}}, Threads: 2}
	stream := random.New(1)
	tied := func(rows int, reach float64) encoded.Cells {
		cells := encoded.NewCells(rows, 4)
		for k := range cells.Values {
			if stream.IntN(10) > 0 {
				cells.Values[k] = math.Floor(stream.Float64() * []float64{reach, 4, 5, 2}[k%4])
			}
		}
		return cells
	}
	pool, queries := tied(2000, 30), tied(100, 90)
	sp := s.newSpace(pool)
	for _, n := range []norm{gower, manhattan, euclidean} {
		m := measure{[]int64{1, 1, n.levelWeight, n.levelWeight}, n.squared}
		found, points := sp.nearest(t.Context(), queries, pool, 7, n), sp.place(pool)
		for _, query := range sp.place(queries) {
			all := make([]neighbour, len(points))
			for i, p := range points {
				all[i].row = i
				for j, x := range p.positions {
					all[i].distance += m.term(j, x, query.positions[j])
				}
			}
			slices.SortStableFunc(all, func(a, b neighbour) int { return cmp.Compare(a.distance, b.distance) })
			if !slices.Equal(found[query.row], all[:7]) {
				t.Fatalf("%+v: found %v, want %v", n, found[query.row], all[:7])
			}
		}
	}
}
