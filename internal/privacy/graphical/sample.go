package graphical

import (
	"math/rand/v2"
	"slices"
)

// Sample draws rows from a fitted model, and returns their levels by column. It goes down the junction tree. The rows that
// agree on a separator get each cell of the next clique as often as expected, to within one, and so vary less than random ones.
func (m *Model) Sample(rows int, random *rand.Rand) [][]int32 {
	levels := make([][]int32, len(m.sizes))
	m.drawClique(m.cliques[0], levels, rows, random)
	for _, e := range m.edges {
		m.drawClique(e.ends[1], levels, rows, random)
	}
	return levels
}

// drawClique adds the clique's columns that are not yet drawn.
func (m *Model) drawClique(clique *table, levels [][]int32, rows int, random *rand.Rand) {
	known := slices.DeleteFunc(slices.Clone(clique.columns), func(j int) bool { return levels[j] == nil })
	groups := make([]struct {
		rows, cells []int
		weights     []float64
	}, int(cells(m.sizes, known)))
	for i := range rows {
		group := 0
		for _, j := range known {
			group = group*m.sizes[j] + int(levels[j][i])
		}
		groups[group].rows = append(groups[group].rows, i)
	}
	for cell, group := range project(m.sizes, clique.columns, known) {
		groups[group].cells = append(groups[group].cells, cell)
		groups[group].weights = append(groups[group].weights, clique.values[cell])
	}
	drawn := make([]int, rows)
	for _, g := range groups {
		for k, choice := range Apportion(g.weights, len(g.rows), random) {
			drawn[g.rows[k]] = g.cells[choice]
		}
	}
	for _, j := range clique.columns {
		levelOf := project(m.sizes, clique.columns, []int{j})
		levels[j] = make([]int32, rows)
		for i, cell := range drawn {
			levels[j][i] = levelOf[cell]
		}
	}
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
