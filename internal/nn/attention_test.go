package nn

import (
	"math"
	"testing"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/random"
)

func TestGroupedHeadsMatchAttentionWithinEachSequence(t *testing.T) {
	const count, size = 2, 3
	// These make several groups, a sequence with no query, and one longer than a group.
	queries, keys := []int{0, 3, 3, 20, 31, 80, 81, 81}, []int{0, 1, 5, 9, 30, 36, 90, 92}
	var pairing Pairing
	pairing.Set(queries, keys)
	var h heads
	h.resize(count, &pairing, 81, count*size)
	h.keyValues.Resize(92, 2*count*size)
	stream := random.New(1)
	for _, m := range []kernel.Matrix{h.queries, h.keyValues} {
		for i := range m.Data {
			m.Data[i] = stream.Normal()
		}
	}
	kernel.NewDevice(1).Each(len(pairing.groups), &h)

	for sequence := range len(queries) - 1 {
		own := h.keyValues.Slice(keys[sequence], keys[sequence+1])
		for i := queries[sequence]; i < queries[sequence+1]; i++ {
			for j, got := range h.mixed.Row(i) {
				if want := attend(h.queries.Row(i), own, j, size); !(math.Abs(float64(got)-want) < 1e-5) {
					t.Fatalf("query %d, feature %d is %g, want %g", i, j, got, want)
				}
			}
		}
	}
}

// attend is one feature of softmax(qKᵀ)V, by the definition.
func attend(query []float32, keyValues kernel.Matrix, feature, size int) float64 {
	var sum, total float64
	for key := range keyValues.Rows {
		row, score := keyValues.Row(key), 0.0
		for k := range size {
			at := feature/size*size + k
			score += float64(query[at] * row[at])
		}
		sum += math.Exp(score) * float64(row[len(query)+feature])
		total += math.Exp(score)
	}
	return sum / total
}
