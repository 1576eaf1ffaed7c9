package graphical

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// A cycle of four columns needs a chord, and the fifth column is apart.
func TestModelRecoversADistributionFromItsMarginals(t *testing.T) {
	sizes, all := []int{2, 3, 4, 3, 2}, []int{0, 1, 2, 3, 4}
	sets := [][]int{{1, 0}, {1, 2}, {2, 3}, {3, 0}, {4}}
	random, truth := rand.New(rand.NewPCG(1, 2)), newTable(sizes, all).values
	floats.AddConst(1, truth)
	for _, set := range sets {
		potential := newTable(sizes, set).values
		for i := range potential {
			potential[i] = 0.2 + random.Float64()
		}
		project(sizes, all, set).multiply(truth, potential)
	}
	const rows = 50_000
	floats.Scale(rows/floats.Sum(truth), truth)
	marginal := func(joint []float64, set []int) []float64 {
		counts := newTable(sizes, set).values
		project(sizes, all, set).sum(counts, joint)
		return counts
	}
	m := New(sizes, rows, 1)
	for _, set := range sets {
		m.Add(set, marginal(truth, set), 1)
	}
	m.Fit(400)

	joints := m.Joints(2)
	for k, set := range m.Sets() {
		if contains(set, []int{2}) {
			continue
		}
		distance := floats.Distance(joints[k], marginal(truth, append([]int{2}, set...)), 1)
		if distance > 1 {
			t.Errorf("column 2 with %v is off by %v rows", set, distance)
		}
	}
	levels, drawn := m.Sample(rows, random), make([]float64, len(truth))
	for i := range rows {
		cell := 0
		for j, size := range sizes {
			cell = cell*size + int(levels[j][i])
		}
		drawn[cell]++
	}
	measured, whole := floats.Distance(marginal(drawn, sets[1]), marginal(truth, sets[1]), 1), floats.Distance(drawn, truth, 1)
	unmeasured := floats.Distance(marginal(drawn, []int{2, 4}), marginal(truth, []int{2, 4}), 1)
	if unmeasured > 40 { // random rows are off by about 470
		t.Errorf("the sample is off by %v rows in a pair that no clique has", unmeasured)
	}
	if measured > 40 || whole > 0.05*rows {
		t.Errorf("the sample is off by %v rows in a measured pair, and by %v in all", measured, whole)
	}
}
