// Package boost is a small histogram learner of gradient-boosted trees, for
// evaluation. It draws no random numbers and runs on one goroutine, so its
// results never vary. It predicts a test table as it learns, and keeps no model.
package boost

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Params are the settings that XGBoost and LightGBM know by similar names.
type Params struct {
	Rate      float64 // shrinks each tree
	MaxDepth  int     // 0 for no limit
	MaxLeaves int     // 0 for no limit
	MinRows   float64 // in a leaf, as estimated from its share of the hessian
	MinWeight float64 // the least hessian in a leaf
	MinGain   float64 // XGBoost's gamma
	L2        float64 // penalises leaf values
}

// Booster adds trees a round at a time.
type Booster struct {
	target      []float64
	classes     int
	train, test [][]float64 // raw scores by output, then row
	gradients   [][]moments
	grower      *grower
}

// New starts a fit. With 0 classes it minimises the squared error. Otherwise
// target holds class indexes, and it minimises the cross-entropy.
func New(data *Data, target []float64, classes int, params Params) *Booster {
	b := &Booster{target: target, classes: classes, grower: newGrower(data, params)}
	for _, start := range startingScores(target, classes) {
		train, test := make([]float64, data.train.rows), make([]float64, data.test.rows)
		floats.AddConst(start, train)
		floats.AddConst(start, test)
		b.train, b.test = append(b.train, train), append(b.test, test)
		b.gradients = append(b.gradients, make([]moments, len(train)))
	}
	return b
}

// startingScores gives the best constant for each output.
func startingScores(target []float64, classes int) []float64 {
	if classes == 0 {
		return []float64{floats.Sum(target) / float64(max(len(target), 1))}
	}
	scores := make([]float64, classes)
	for _, class := range target {
		scores[int(class)]++
	}
	for class, count := range scores {
		scores[class] = math.Log(count + 0.5)
	}
	if classes == 2 {
		return []float64{scores[1] - scores[0]}
	}
	return scores
}

// Round adds one tree to each output.
func (b *Booster) Round() {
	b.setGradients()
	for k := range b.train {
		b.grower.grow(b.gradients[k], b.train[k], b.test[k])
	}
}

func (b *Booster) setGradients() {
	p := make([]float64, len(b.train))
	for i, y := range b.target {
		switch b.classes {
		case 0:
			b.gradients[0][i] = moments{b.train[0][i] - y, 1}
		case 2:
			q := sigmoid(b.train[0][i])
			b.gradients[0][i] = moments{q - y, q * (1 - q)}
		default:
			softmax(p, b.train, i)
			for k, q := range p {
				b.gradients[k][i] = moments{q, 2 * q * (1 - q)}
			}
			b.gradients[int(y)][i].gradient--
		}
	}
}

// Predictions returns, for the test rows, one slice of values, or one slice of
// probabilities for each class.
func (b *Booster) Predictions() [][]float64 {
	out := make([][]float64, max(b.classes, 1))
	p := make([]float64, len(out))
	for i, score := range b.test[0] {
		switch b.classes {
		case 0:
			p[0] = score
		case 2:
			p[0], p[1] = sigmoid(-score), sigmoid(score)
		default:
			softmax(p, b.test, i)
		}
		for k := range out {
			out[k] = append(out[k], p[k])
		}
	}
	return out
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func softmax(p []float64, scores [][]float64, row int) {
	for k := range p {
		p[k] = scores[k][row]
	}
	top := floats.Max(p)
	for k := range p {
		p[k] = math.Exp(p[k] - top)
	}
	floats.Scale(1/floats.Sum(p), p)
}
