package forest

import (
	"math"
	"slices"
	"testing"

	"github.com/impugen/impugen/internal/random"
)

// steps has a value that jumps with the first feature, and a second feature that is noise. Each four rows are a unit.
func steps() Problem {
	stream, p := random.New(1), Problem{LeafRows: 3}
	for i := range 400 {
		row := []float32{stream.Float32(), stream.Float32()}
		p.Rows, p.Values, p.Units = append(p.Rows, row), append(p.Values, float32(math.Floor(float64(3*row[0])))), append(p.Units, i/4)
	}
	p.Leaf = func(values []float32, rows []int32) []float32 { return append(values, p.Values[rows[0]]) }
	return p
}

func TestAForestFindsAStepAndItsFeature(t *testing.T) {
	g := Grow(steps(), 20, 1)
	for x, want := range map[float32]float32{0.15: 0, 0.5: 1, 0.85: 2} {
		for tree, leaf := range g.Leaves([]float32{x, 0.5}) {
			if leaf[0] != want {
				t.Errorf("tree %d gives %v at %v, want %v", tree, leaf[0], x, want)
			}
		}
	}
	if g.Gains[0] < 20*g.Gains[1] {
		t.Errorf("the gains are %v", g.Gains)
	}
}

func TestATreeSeesAllOfAUnitOrNone(t *testing.T) {
	g, seen := Grow(steps(), 5, 1), 0
	for tree := range 5 {
		for row := range 400 {
			if g.Saw(tree, row) != g.Saw(tree, row/4*4) {
				t.Fatalf("tree %d splits the unit of row %d", tree, row)
			}
			if g.Saw(tree, row) {
				seen++
			}
		}
	}
	if share := float64(seen) / 2000; math.Abs(share-seenShare) > 0.1 {
		t.Errorf("the trees saw %.2f of the rows", share)
	}
}

func TestADamagedForestIsRefusedOrSafe(t *testing.T) {
	whole, refused := Grow(steps(), 2, 1).Forest, 0
	valid := func(value float32) bool { return value >= 0 && value <= 2 }
	if err := whole.Check(2, valid); err != nil {
		t.Fatal(err)
	}
	for at := range whole {
		for _, value := range []float32{-1, 0, 0.5, 2, 1e9} {
			f := slices.Clone(whole)
			f[at] = value
			if f.Check(2, valid) != nil {
				refused++
				continue
			}
			for _, leaf := range f.Leaves([]float32{0.6, 0.1}) {
				if !valid(leaf[0]) {
					t.Fatalf("%v at %d gives the leaf %v", value, at, leaf)
				}
			}
		}
	}
	if refused < 2*len(whole) {
		t.Errorf("only %d changes to %d numbers were refused", refused, len(whole))
	}
}
