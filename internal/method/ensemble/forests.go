package ensemble

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/forest"
	"github.com/impugen/impugen/internal/nn"
)

// A regression has three forests: of the target's classes, of the linear member's residuals, and of the blend's absolute errors.

// findRelevance shares 1 among the scores, by the forest's gains, or equally without a forest.
func (l *learner) findRelevance(gains []float64) {
	floats.AddConst(1e-9, gains)
	floats.Scale(1/floats.Sum(gains), gains)
	l.relevance = convert[float32](gains)
	for i := range l.estimates {
		l.Hidden += l.hiddenRelevance(&l.estimates[i]) / float32(len(l.estimates))
	}
}

// grow also returns, for a row, the test of the trees that did not see it.
func (l *learner) grow(p forest.Problem, trees int) (g *forest.Grown, outOfBag func(row int) func(tree int) bool) {
	p.Units = l.people
	g = forest.Grow(p, trees, l.stream.Uint64())
	return g, func(row int) func(int) bool {
		return func(tree int) bool { return !g.Saw(tree, row) }
	}
}

// learnClasses grows a quantile forest, whose leaves list their rows' classes. It returns each score's gain.
func (l *learner) learnClasses() []float64 {
	classes := l.findClasses()
	p := forest.Problem{Rows: l.each(scoresOf), LeafRows: 2, Outputs: classes}
	if l.target.ordered() {
		p.Outputs, p.Values = nil, l.scored
	}
	p.Leaf = func(values []float32, rows []int32) []float32 {
		const mostListed = 64 // of a leaf that cannot be split, and whose rows are in no order
		for _, row := range rows[:min(len(rows), mostListed)] {
			values = append(values, float32(classes[row]))
		}
		return values
	}
	g, outOfBag := l.grow(p, l.trees)
	l.classes = g.Forest
	for i := range l.estimates {
		l.classify(&l.estimates[i], outOfBag(i))
	}
	return g.Gains
}

// findClasses gives each row its level, or its atom, or one of some bins that hold equally many rows.
func (l *learner) findClasses() []int {
	classes := make([]int, len(l.rows))
	var others []float64
	for i, value := range l.values {
		classes[i] = l.target.pointOf(value)
		if classes[i] < 0 {
			others = append(others, float64(l.scored[i]))
		}
	}
	const rowsPerBin, maxBins, overlap = 10, 24, 2
	slices.Sort(others)
	bins := min(len(others), len(others)/rowsPerBin+1, maxBins)
	for bin := range bins {
		mean, variance := stat.PopMeanVariance(others[bin*len(others)/bins:(bin+1)*len(others)/bins], nil)
		l.binMeans, l.binVariances = append(l.binMeans, float32(mean)), append(l.binVariances, float32(overlap*max(variance, 0)+1e-5))
	}
	for i, class := range classes {
		classes[i] = bins + class
		if class < 0 {
			place, _ := slices.BinarySearch(others, float64(l.scored[i]))
			classes[i] = ((place+1)*bins - 1) / len(others)
		}
	}
	return classes
}

// meanProblem is that of predicting the mean of some values.
func meanProblem(rows [][]float32, values []float32, leafRows int) forest.Problem {
	return forest.Problem{Rows: rows, Values: values, LeafRows: leafRows, Leaf: func(leaf []float32, rows []int32) []float32 {
		var sum float32
		for _, row := range rows {
			sum += values[row]
		}
		return append(leaf, sum/float32(len(rows)))
	}}
}

func (l *learner) learnResiduals(rows [][]float32) {
	residuals := make([]float32, len(l.rows))
	for i, e := range l.estimates {
		residuals[i] = l.scored[i] - e.linear[0]
	}
	g, outOfBag := l.grow(meanProblem(rows, residuals, 3), l.trees)
	l.residuals = g.Forest
	for i := range l.estimates {
		l.estimates[i].residual = average(l.residuals, rows[i], outOfBag(i), 0)
	}
}

// learnSpreads predicts the blend's absolute error, and gives its Gaussians their widths.
func (l *learner) learnSpreads(rows [][]float32) {
	const leastLeaf, leaves = 10, 40
	errors := make([]float32, len(l.rows))
	var mean, rawMean float32
	for i := range l.estimates {
		e := &l.estimates[i]
		errors[i] = abs(l.scored[i]-l.location(e)) / e.deviation
		mean += errors[i] / float32(len(errors))
		rawMean += abs(l.target.rawScore(l.values[i])-l.target.rawOfScore(l.location(e))) / e.deviation / float32(len(errors))
	}
	mean = max(mean, 1e-3)
	for i := range errors {
		errors[i] /= mean
	}
	g, outOfBag := l.grow(meanProblem(rows, errors, max(leastLeaf, len(rows)/leaves/2)), l.trees/2)
	l.spreads = g.Forest
	for i := range l.estimates {
		l.estimates[i].spread = average(l.spreads, rows[i], outOfBag(i), 1)
	}
	const deviation = math.Sqrt2 * math.SqrtPi / 2 // of a normal whose mean absolute value is 1
	l.widths = []float32{deviation * mean, deviation * max(rawMean, 1e-3), deviation * mean, deviation * mean / 2, 2 * deviation * mean}
}

func abs(x float32) float32 { return max(x, -x) }

// forestFeatures appends those of the forests of residuals and spreads. The linear
// prediction is the fitted one even in training, since one that leaves a row out gives its value away.
func (r *regression) forestFeatures(features []float32, e *estimate) []float32 {
	return append(append(features, e.scores...), dot(e.x, r.linear), e.deviation)
}

func everyTree(int) bool { return true }

// average is the mean of the leaves of some trees, or a default if there are none.
func average(f forest.Forest, x []float32, uses func(tree int) bool, otherwise float32) float32 {
	var sum, count float32
	for tree, leaf := range f.Leaves(x) {
		if uses(tree) {
			sum += leaf[0]
			count++
		}
	}
	if count == 0 {
		return otherwise
	}
	return sum / count
}

// classCount counts the target's levels, or else its bins and then its atoms.
func (r *regression) classCount() int {
	if r.target.Scale == nil {
		return len(r.target.Counts)
	}
	return len(r.binMeans) + len(r.target.Scale.Atoms)
}

// classify sets the forest's chances from some of its trees. With none, the classes are equally likely.
func (r *regression) classify(e *estimate, uses func(tree int) bool) {
	const smoothing = 1e-6
	e.classes = nn.Resized(e.classes, r.classCount())
	total := smoothing * float32(len(e.classes))
	for class := range e.classes {
		e.classes[class] = smoothing
	}
	for tree, leaf := range r.classes.Leaves(e.scores) {
		if !uses(tree) {
			continue
		}
		total++
		for _, class := range leaf {
			e.classes[int(class)] += 1 / float32(len(leaf))
		}
	}
	for class := range e.classes {
		e.classes[class] /= total
	}
}

// classScore is the mean normal score of a class of an ordered target.
func (r *regression) classScore(class int) float32 {
	if class < len(r.binMeans) {
		return r.binMeans[class]
	}
	return r.target.points[class-len(r.binMeans)]
}
