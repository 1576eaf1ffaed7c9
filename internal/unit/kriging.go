package unit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// kriging guesses a cell from a few others, as Vecchia's approximation does. It serves one goroutine.
type kriging struct {
	// points are the cells that it knows, and last the target.
	points []point
	rows   []int // of the series, that have a point
	// far sums the target track's cells beyond those rows. Their mean is a point, in the row farRow.
	far tally

	between      []*correlation // rows × rows
	byLag        map[float64]*correlation
	matrix       []float64
	factor       blas64.Triangular
	scores       []float64 // of the known points
	coefficients []float64
}

// A point is a track's cell in one of a kriging's rows.
type point struct{ track, row int }

const farRow = -1

// A track's neighbours are known cells at about these distances from each other, going away from the target.
var (
	bothSides = []int{1, 1, 1, 2, 4}
	oneSide   = []int{1, 1, 1, 1, 2, 4, 8}
	anyOrder  = []int{1, 1, 1, 1, 1}
)

// guess returns the mean and variance of a track's score in the view's row:
//
//	kᵀK⁻¹z,  k₀ − kᵀK⁻¹k
func (k *kriging) guess(s *Series, v *view, track int) (mean, variance float64) {
	k.choose(s, v, track)
	k.correlate(s)
	size := len(k.points)
	k.matrix = slices.Grow(k.matrix[:0], size*size)[:size*size]
	for a, p := range k.points {
		for b := a; b < size; b++ {
			q := k.points[b]
			k.matrix[a*size+b] = s.guide.covariance(p.track, q.track).dot(&k.between[p.row*len(k.rows)+q.row].value)
		}
		const jitter = 1e-9
		k.matrix[a*size+a] *= 1 + jitter
	}
	prior := k.matrix[size*size-1]
	var ok bool
	k.factor, ok = lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: size, Stride: size, Data: k.matrix})
	if !ok { // only a damaged file has such a kernel
		return 0, max(prior, 1)
	}
	// With UᵀU the whole matrix, the last column of U holds U⁻ᵀk and then the deviation.
	k.factor.N = size - 1
	k.coefficients = k.coefficients[:0]
	for a := range size - 1 {
		k.coefficients = append(k.coefficients, k.matrix[a*size+size-1])
	}
	k.solve(blas.Trans, k.scores)
	deviation := k.matrix[size*size-1]
	return floats.Dot(k.coefficients, k.scores), deviation * deviation
}

// volatility follows a guess, and says how much more than usual the known cells varied. A Student process has
//
//	(ν + zᵀK⁻¹z) / (ν + n)
//
// Its root keeps a generated series from feeding its own volatility without end.
func (k *kriging) volatility() float64 {
	const freedom = 4
	return math.Sqrt((freedom + floats.Dot(k.scores, k.scores)) / (freedom + float64(len(k.scores))))
}

// solve overwrites x with U⁻¹x, or U⁻ᵀx.
func (k *kriging) solve(transpose blas.Transpose, x []float64) {
	if len(x) > 0 {
		blas64.Trsv(transpose, k.factor, blas64.Vector{N: len(x), Inc: 1, Data: x})
	}
}

// choose takes the track's own neighbours, those of earlier and later seasons, its far rows, and its partners' cells.
func (k *kriging) choose(s *Series, v *view, track int) {
	k.points, k.rows, k.scores, k.far = k.points[:0], k.rows[:0], k.scores[:0], tally{}
	jumps, matchedEach := bothSides, 1
	if s.times == nil {
		jumps, matchedEach = anyOrder, 3
	} else if v.past {
		jumps, matchedEach = oneSide, 2
	}
	matched := append(make([]int, 0, 8), v.row)
	for _, direction := range [...]int{-1, 1} {
		row := v.row
		for n, jump := range jumps {
			row = s.nearest(v, track, row+direction*jump)
			if row < 0 {
				break
			}
			k.add(s, v, track, row)
			if n < matchedEach {
				matched = append(matched, row)
			}
		}
		switch {
		case row >= 0 && direction < 0:
			k.far = k.far.plus(s.lanes[track][row].before)
		case row >= 0:
			k.far = k.far.plus(s.lanes[track][row].after)
		}
	}
	k.addSeasons(s, v, track, matched[1:])
	k.addFar(s, v, track)
	for _, partner := range s.guide.Tracks[track].Partners {
		for _, row := range matched {
			k.add(s, v, partner, row)
		}
		k.add(s, v, partner, s.nearest(v, partner, v.row-1))
		k.add(s, v, partner, s.nearest(v, partner, v.row+1))
	}
	k.points = append(k.points, point{track, k.placeOf(v.row)})
}

// addSeasons takes the target's time in the nearest cycles that have it, with the times of its nearest neighbours.
func (k *kriging) addSeasons(s *Series, v *view, track int, neighbours []int) {
	const farthestCycle = 8
	for order, period := range s.guide.Periods {
		for _, direction := range [...]float64{-1, 1} {
			wanted := 2 - order
			for cycle := 1.0; cycle <= farthestCycle && wanted > 0; cycle++ {
				shift := direction * cycle * period
				row := s.rowAt(s.times[v.row] + shift)
				if row == v.row || !s.sees(v, track, row) {
					continue
				}
				k.add(s, v, track, row)
				for _, neighbour := range neighbours {
					k.addOther(s, v, track, s.rowAt(s.times[neighbour]+shift))
				}
				wanted--
			}
		}
	}
}

func (k *kriging) addOther(s *Series, v *view, track, row int) {
	if row != v.row {
		k.add(s, v, track, row)
	}
}

// addFar lets a filled series do without what is remembered of it, unless it has no cells of its own.
func (k *kriging) addFar(s *Series, v *view, track int) {
	if s.remembered != nil && (v.past || len(k.points) == 0) {
		k.far = k.far.plus(s.remembered[track])
	}
	if k.far.count > 0 {
		k.points = append(k.points, point{track, k.placeOf(farRow)})
		k.scores = append(k.scores, float64(k.far.sum/k.far.count))
	}
}

// add takes a cell once, if it is visible.
func (k *kriging) add(s *Series, v *view, track, row int) {
	if !s.sees(v, track, row) {
		return
	}
	p := point{track, k.placeOf(row)}
	if !slices.Contains(k.points, p) {
		k.points, k.scores = append(k.points, p), append(k.scores, s.lanes[track][row].score)
	}
}

func (k *kriging) placeOf(row int) int {
	place := slices.Index(k.rows, row)
	if place < 0 {
		place, k.rows = len(k.rows), append(k.rows, row)
	}
	return place
}

// correlate finds the correlations between the rows. The far rows share only the unit's level with the others.
func (k *kriging) correlate(s *Series) {
	size := len(k.rows)
	k.between = slices.Grow(k.between[:0], size*size)[:size*size]
	for a, first := range k.rows {
		for b, second := range k.rows[:a] {
			r := levelOnly
			if s.times != nil && first != farRow && second != farRow {
				r = k.atLag(s.guide, math.Abs(s.times[first]-s.times[second]))
			}
			k.between[a*size+b], k.between[b*size+a] = r, r
		}
		k.between[a*size+a] = sameRow
		if first == farRow {
			k.between[a*size+a] = s.guide.meanCorrelation(float64(k.far.count))
		}
	}
}

func (k *kriging) atLag(g *Guide, lag float64) *correlation {
	const mostLags = 4096
	r, known := k.byLag[lag]
	if known {
		return r
	}
	if k.byLag == nil || len(k.byLag) == mostLags {
		k.byLag = map[float64]*correlation{}
	}
	k.byLag[lag] = g.correlationAt(lag / g.layout.Step)
	return k.byLag[lag]
}
