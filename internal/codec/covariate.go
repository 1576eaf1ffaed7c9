package codec

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/impugen/impugen/internal/encoded"
)

// A score is a rough view of a column, by row: a number's decile, or whether a cell has one level. It is −1 where unknown.
type score []int8

// covariates gives the scores of a sample's columns, for finding what depends on a cycle or an angle.
type covariates struct {
	codec  *Codec
	plain  encoded.Cells
	scores map[int][]score // by feature
}

const (
	// covariateReach is how many columns on each side of one are compared with it.
	covariateReach = 16
	scoredLevels   = 4
	// patternAlarm is the probability that one test finds a pattern in a table without any.
	patternAlarm = 3e-4
)

// near yields the scores of the columns around a feature, and the level at which to test each.
func (v *covariates) near(feature int) iter.Seq2[score, float64] {
	return func(yield func(score, float64) bool) {
		var all []score
		for other := max(feature-covariateReach, 0); other < min(feature+covariateReach+1, v.plain.Width); other++ {
			if other != feature {
				all = append(all, v.of(other)...)
			}
		}
		for _, s := range all {
			if !yield(s, patternAlarm/float64(len(all))) {
				return
			}
		}
	}
}

func (v *covariates) of(feature int) []score {
	if scores, ok := v.scores[feature]; ok {
		return scores
	}
	values, column := v.values(feature), v.codec.columns[feature]
	known := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	var scores []score
	add := func(bin func(x float64) int) {
		s, counts := slices.Repeat(score{-1}, len(values)), make([]int, numberBins+1)
		for i, x := range values {
			if !math.IsNaN(x) {
				s[i] = int8(bin(x))
				counts[s[i]]++
			}
		}
		if len(known)-slices.Max(counts) >= max(len(known)/20, 10) { // the F-test would misjudge a rare value
			scores = append(scores, s)
		}
	}
	if column.HasOrder() && len(known) > 0 {
		edges := binEdges(known)
		add(func(x float64) int {
			bin, _ := slices.BinarySearch(edges, x)
			return bin
		})
	} else {
		for level := range min(column.Levels-1, scoredLevels) {
			add(func(x float64) int { return int(min(math.Abs(x-float64(level)), 1)) })
		}
	}
	v.scores[feature] = scores
	return scores
}

// values has the end of a span as its distance, since any time near another shares that one's cycles.
func (v *covariates) values(feature int) []float64 {
	values := v.plain.Column(feature)
	if s := v.codec.spanTo(feature); s != nil {
		for i, end := range values {
			values[i] = s.distance(v.plain.Row(i)[s.anchor], end)
		}
	}
	return values
}

// groups holds the sums for a one-way analysis of variance.
type groups []struct{ n, sum, squares float64 }

func (g groups) add(group int, x float64) {
	g[group].n++
	g[group].sum += x
	g[group].squares += x * x
}

// means leaves out the empty groups.
func (g groups) means() (means []float64) {
	for _, group := range g {
		if group.n > 0 {
			means = append(means, group.sum/group.n)
		}
	}
	return means
}

// differ is the F-test of equal means, for n values in k groups. It needs two values a group.
//
//	F = (between/(k − 1)) / (within/(n − k))
func (g groups) differ(level float64) bool {
	var n, k, sum, explained, squares float64
	for _, group := range g {
		if group.n > 0 {
			k++
			n += group.n
			sum += group.sum
			explained += group.sum * group.sum / group.n
			squares += group.squares
		}
	}
	noise := 1e-12 * squares
	between, within := explained-sum*sum/n, max(squares-explained, noise)
	if k < 2 || n < 2*k || between <= noise {
		return false
	}
	return distuv.F{D1: k - 1, D2: n - k}.Survival(between/(k-1)/(within/(n-k))) < level
}
