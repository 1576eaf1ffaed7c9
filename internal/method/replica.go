package method

import (
	"context"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
)

// A Replicate fits a replica of a model to a resample of its rows, given by their
// numbers. Replicas differ as fits to other samples would. It is safe for concurrent use.
type Replicate func(ctx context.Context, rows []int, options Options) (Model, error)

// Tunable is a Model that makes replicas from its own weights. So it can make them
// after its fit too, from data in which a column may be wholly unknown.
type Tunable interface {
	Model
	Replicator(encoded.Data, Training) Replicate
}

// Replicator returns the model's own way to make replicas if it has one, or else a whole new fit.
func (m Method) Replicator(model Model, data encoded.Data, training Training) Replicate {
	if tunable, ok := model.(Tunable); ok {
		return tunable.Replicator(data, training)
	}
	return func(ctx context.Context, rows []int, options Options) (Model, error) {
		// Validation cannot say when to stop, since a row that it holds out may have a copy in training.
		options.Steps, options.Time = training.Steps, 0
		replica, _, err := m.Fit(ctx, data.Select(rows), options)
		return replica, err
	}
}

// Resample draws as many units as there are, with replacement, and lists their rows. It then adds a row
// for any column that has no known value among them, if there is one.
func Resample(data encoded.Data, key uint64) (rows []int) {
	cells, stream := data.Cells, random.New(key)
	units := make([][]int, cells.Len())
	for i := range cells.Len() {
		unit := i
		if data.Units != nil {
			unit = data.Units[i]
		}
		units[unit] = append(units[unit], i)
	}
	units = slices.DeleteFunc(units, func(unit []int) bool { return unit == nil })
	for range units {
		rows = append(rows, units[stream.IntN(len(units))]...)
	}
	for j := range cells.Width {
		known := func(i int) bool { return !math.IsNaN(cells.Row(i)[j]) }
		if slices.ContainsFunc(rows, known) {
			continue
		}
		order := stream.Perm(cells.Len())
		k := slices.IndexFunc(order, known)
		if k >= 0 {
			rows = append(rows, order[k])
		}
	}
	return rows
}
