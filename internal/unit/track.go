package unit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/marginal"
)

// A Track is a number that is followed from row to row: a value, or the indicator of one level.
type Track struct {
	Feature int `json:"feature"`
	// Level is -1 unless the track is an indicator.
	Level int   `json:"level"`
	Scale Scale `json:"scale"`
	// Continuous is false of a track that has few values, or often repeats one.
	Continuous bool `json:"continuous,omitempty"`
	// Relative says that neighbours foretell the value so well that a method predicts only its distance from their guess.
	Relative bool `json:"relative,omitempty"`
	// Low and High are the least and the greatest value. A track that Drifts may pass them.
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Drifts bool    `json:"drifts,omitempty"`
	Trend  trend   `json:"trend"`
	// Partners are the tracks whose cells help to guess this one's.
	Partners []int `json:"partners,omitempty"`
}

// value is NaN for a gap.
func (t *Track) value(row []float64) float64 {
	if t.Level >= 0 {
		return indicator(row[t.Feature], float64(t.Level))
	}
	return row[t.Feature]
}

// A Scale turns values into scores, by straight lines between knots. The first and the last line go on for ever.
type Scale struct {
	// Log says that the knots are of ln(value + Shift).
	Log    bool      `json:"log,omitempty"`
	Shift  float64   `json:"shift,omitempty"`
	Knots  []float64 `json:"knots"`
	Scores []float64 `json:"scores"`
}

// farthest keeps a wild cell of a new table from making a score infinite.
const farthest = 1000

func (s *Scale) score(x float64) float64 {
	return min(max(along(s.Knots, s.Scores, s.warp(x)), -farthest), farthest)
}

func (s *Scale) value(score float64) float64 {
	const greatestLog = 500
	x := along(s.Scores, s.Knots, score)
	if s.Log {
		return math.Exp(min(x, greatestLog)) - s.Shift
	}
	return x
}

// along takes at least two rising knots.
func along(from, to []float64, x float64) float64 {
	k, _ := slices.BinarySearch(from, x)
	k = min(max(k, 1), len(from)-1)
	return to[k-1] + (x-from[k-1])/(from[k]-from[k-1])*(to[k]-to[k-1])
}

func (s *Scale) isValid() bool {
	rises := func(x []float64) bool { return slices.IsSorted(x) && len(slices.Compact(slices.Clone(x))) == len(x) }
	return len(s.Knots) >= 2 && len(s.Knots) == len(s.Scores) && rises(s.Knots) && rises(s.Scores)
}

// mostTracks bounds the context of a wide table, whose later columns get none.
const mostTracks = 64

// findTracks gives each varying column its tracks. Those whose next value is often the last one are also carried.
func (g *Guide) findTracks(s *Sample) {
	const mostIndicators, carriedShare = 4, 0.3
	for _, feature := range s.Varying {
		column, runs := s.Columns[feature], marginal.Runs(s.Cells.Known(feature))
		if len(runs) < 2 || max(-runs[0].Value, runs[len(runs)-1].Value) > 1e100 || len(g.Tracks)+len(g.Carried) >= mostTracks {
			continue
		}
		pairs := s.successive(feature)
		isContinuous := column.Levels == 0 && isSpread(runs) && repeatShare(pairs) < carriedShare
		if g.layout.Ordered() && (column.Levels > 0 || column.Period > 0 || repeatShare(pairs) >= carriedShare) {
			g.Carried = append(g.Carried, feature)
		}
		switch {
		case column.Period > 0: // angles have no mean
		case column.HasOrder() || column.Levels == 2:
			t := Track{Feature: feature, Level: -1, Continuous: isContinuous, Low: runs[0].Value, High: runs[len(runs)-1].Value}
			t.Scale = chooseScale(runs, pairs, isContinuous)
			g.Tracks = append(g.Tracks, t)
		case !g.layout.Ordered():
			for _, run := range runs[:min(len(runs), mostIndicators)] {
				g.Tracks = append(g.Tracks, Track{Feature: feature, Level: int(run.Value), High: 1, Scale: Scale{Knots: []float64{0, 1}, Scores: []float64{-1, 1}}})
			}
		}
	}
}

// successive lists each known value of a feature with the next one in its unit.
func (s *Sample) successive(feature int) (pairs [][2]float64) {
	for _, u := range s.Units {
		previous := math.NaN()
		for _, i := range u.Rows {
			x := s.Cells.Row(i)[feature]
			if math.IsNaN(x) {
				continue
			}
			if !math.IsNaN(previous) {
				pairs = append(pairs, [2]float64{previous, x})
			}
			previous = x
		}
	}
	return pairs
}

// isSpread reports whether a column has many values, and none in much of it.
func isSpread(runs []marginal.Run) bool {
	const leastValues, mostShare = 20, 0.15
	last := runs[len(runs)-1]
	isCommon := func(r marginal.Run) bool { return float64(r.Count) > mostShare*float64(last.Below+last.Count) }
	return len(runs) >= leastValues && !slices.ContainsFunc(runs, isCommon)
}

func repeatShare(pairs [][2]float64) (share float64) {
	for _, pair := range pairs {
		share += float64(oneIf(pair[0] == pair[1])) / float64(len(pairs))
	}
	return share
}

// chooseScale takes logarithms if changes grow with the values. Its scores have mean 0 and variance 1.
func chooseScale(runs []marginal.Run, pairs [][2]float64, isContinuous bool) Scale {
	identity := []float64{0, 1}
	s := Scale{Knots: identity, Scores: identity}
	if isContinuous && runs[0].Value >= 0 {
		s.Log = true
		if runs[0].Value == 0 {
			s.Shift = runs[1+len(runs)/20].Value
		}
		s.Log = logGain(pairs, s.Shift) > 0.02
	}
	var values, weights []float64
	for _, run := range runs {
		values, weights = append(values, s.warp(run.Value)), append(weights, float64(run.Count))
	}
	mean, deviation := stat.PopMeanStdDev(values, weights)
	s.Knots = []float64{mean, max(mean+deviation, math.Nextafter(mean, math.Inf(1)))}
	return s
}

func (s *Scale) warp(x float64) float64 {
	if s.Log {
		return math.Log(max(x+s.Shift, 0))
	}
	return x
}

// logGain is the gain in log likelihood, for each change, from a Laplace distribution of the changes in ln x over one of those in x:
//
//	ln mean|Δx| − ln mean|Δ ln x| − mean ln x
func logGain(pairs [][2]float64, shift float64) float64 {
	var changes, logChanges, logs float64
	for _, pair := range pairs {
		before, after := math.Log(pair[0]+shift), math.Log(pair[1]+shift)
		changes += math.Abs(pair[1] - pair[0])
		logChanges += math.Abs(after - before)
		logs += (before + after) / 2
	}
	return math.Log(changes/logChanges) - logs/float64(len(pairs))
}

// bend makes the scores nearly normal, so that a Gaussian process of them has the column's distribution.
func (s *Scale) bend(cells encoded.Cells, feature int) {
	const reach, step = 2.25, 0.375
	sorted := cells.Known(feature)
	slices.Sort(sorted)
	var knots, scores []float64
	for z := -reach; z <= reach; z += step {
		knot := s.warp(stat.Quantile(marginal.Phi(z), stat.LinInterp, sorted, nil))
		if len(knots) == 0 || knot > knots[len(knots)-1] {
			knots, scores = append(knots, knot), append(scores, z)
		}
	}
	if len(knots) >= 2 {
		s.Knots, s.Scores = knots, scores
	}
}
