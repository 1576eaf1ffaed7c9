package graphical

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A column is balanced with at most so many earlier ones, and only in pairs of at most so many cells.
const mostBalanced, mostBalancedCells = 24, 10_000

// Sample draws rows from a fitted model, and returns their levels by column. It goes down the junction tree, a column at a time.
// Each pair of columns gets nearly its expected counts, also in the first rows alone, and so varies less than in random rows.
func (m *Model) Sample(rows int, random *rand.Rand) [][]int32 {
	levels := make([][]int32, len(m.sizes))
	cliques := []*table{m.cliques[0]}
	for _, e := range m.edges {
		cliques = append(cliques, e.ends[1])
	}
	var drawn []int
	for _, clique := range cliques {
		for _, j := range clique.columns {
			if !slices.Contains(drawn, j) {
				levels[j] = m.drawColumn(j, clique, drawn, levels, rows, random)
				drawn = append(drawn, j)
			}
		}
	}
	return levels
}

// drawColumn draws each row's level l, given the clique's drawn columns. For each of k marginals with earlier columns it
// keeps the shortfall so far, s = Σ (p − 1 if drawn), and leans to the levels that are behind:
//
//	P(l) ∝ pₗ · exp(Σ sₗ / k)
func (m *Model) drawColumn(j int, clique *table, drawn []int, levels [][]int32, rows int, random *rand.Rand) []int32 {
	size, given := m.sizes[j], intersection(clique.columns, drawn)
	joint := make([]float64, int(cells(m.sizes, given))*size)
	project(m.sizes, clique.columns, append(slices.Clip(given), j)).sum(joint, clique.values)
	others := [][]int32{make([]int32, rows)} // with a constant, the marginal is the column's own
	shortfalls := [][]float64{make([]float64, size)}
	for _, k := range slices.Backward(drawn) {
		if len(others) <= mostBalanced && m.sizes[k]*size <= mostBalancedCells {
			others = append(others, levels[k])
			shortfalls = append(shortfalls, make([]float64, m.sizes[k]*size))
		}
	}
	own, weights := make([]int32, rows), make([]float64, size)
	for i := range own {
		group := 0
		for _, k := range given {
			group = group*m.sizes[k] + int(levels[k][i])
		}
		chances := joint[group*size:][:size]
		clear(weights)
		for k, other := range others {
			floats.Add(weights, shortfalls[k][int(other[i])*size:][:size])
		}
		for level, chance := range chances {
			weights[level] = chance * math.Exp(weights[level]/float64(len(others)))
		}
		level, total := choose(weights, random), floats.Sum(chances)
		for k, other := range others {
			shortfall := shortfalls[k][int(other[i])*size:][:size]
			floats.AddScaled(shortfall, 1/total, chances)
			shortfall[level]--
		}
		own[i] = int32(level)
	}
	return own
}

// choose draws an index in proportion to its weight, and never one of weight 0.
func choose(weights []float64, random *rand.Rand) (index int) {
	left := random.Float64() * floats.Sum(weights)
	for i, weight := range weights {
		if weight > 0 && left >= 0 {
			index = i
		}
		left -= weight
	}
	return index
}

// Apportion draws n indexes in random order, each as often as its weight asks, to within one.
func Apportion(weights []float64, n int, random *rand.Rand) []int {
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	drawn := make([]int, n)
	start, index, reach := random.Float64(), 0, weights[0]
	for k := range drawn {
		for index < len(weights)-1 && reach <= (start+float64(k))/float64(n)*total {
			index++
			reach += weights[index]
		}
		drawn[k] = index
	}
	random.Shuffle(n, func(a, b int) { drawn[a], drawn[b] = drawn[b], drawn[a] })
	return drawn
}
