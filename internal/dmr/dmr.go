// Package dmr is ImpuGen's distribution-matching refinement: draw a row, hide
// each drawn cell with probability p, and draw those again.
package dmr

import (
	"context"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/energy"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
)

// Choice is the outcome of Search, kept in a model. The zero value is no search.
type Choice struct {
	Searched bool `json:"searched"`
	// P is 0 if no refinement beat a single pass.
	P float64 `json:"p"`
}

const unsearchedP = 0.5

// Advice says what the "dmr" sampler will do, where that may surprise.
func (c Choice) Advice() string {
	switch {
	case !c.Searched:
		return fmt.Sprintf("dmr redraws half of the cells, because this model was not fitted with %v, which chooses the share", fault.FitSampler.With("dmr"))
	case c.P == 0:
		return "dmr takes a single pass, because no refinement lowered the energy distance on validation rows"
	}
	return ""
}

// Passes makes the samplers that refinement is built from.
type Passes struct {
	Half   func() method.Sampler // run twice
	Single func() method.Sampler // the fall-back
}

// Sampler returns the sampler for a choice.
func (p Passes) Sampler(choice Choice) method.Sampler {
	share := choice.P
	if !choice.Searched {
		share = unsearchedP
	}
	if share == 0 {
		return p.Single()
	}
	return &refiner{pass: p.Half(), p: share, stream: random.New(0)}
}

// Search tries p = 0.1, …, 0.9 and a single pass, and keeps whichever has the
// least energy distance to the validation rows.
func (p Passes) Search(ctx context.Context, validation encoded.Data, options method.Options) (Choice, error) {
	if validation.Cells.Len() < 2 {
		return Choice{}, nil
	}
	distances := make([]float64, 10)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(options.Threads)
	for i := range distances {
		group.Go(func() (err error) {
			defer fault.Recover(&err)
			candidate := func() method.Sampler { return p.Sampler(Choice{true, float64(i) / 10}) }
			drawn, err := method.DrawLike(ctx, candidate, validation, options.Seed, 1)
			distances[i] = energy.Between(validation.Columns, validation.Cells, drawn)
			return err
		})
	}
	err := group.Wait()
	return Choice{true, float64(slices.Index(distances, slices.Min(distances))) / 10}, err
}

// refiner is algorithm 2 of the paper.
type refiner struct {
	pass   method.Sampler
	p      float64
	stream *random.Stream
	again  []bool
	keys   []uint64
}

func (r *refiner) Fill(cells encoded.Cells, wanted []bool, keys []uint64) {
	r.again, r.keys = r.again[:0], r.keys[:0]
	for i, key := range keys {
		r.stream.Reset(random.Key(key, 1))
		r.keys = append(r.keys, random.Key(key, 2))
		for j, value := range cells.Row(i) {
			r.again = append(r.again, wanted[i*cells.Width+j] && math.IsNaN(value) && r.stream.Float64() < r.p)
		}
	}
	r.pass.Fill(cells, wanted, keys)
	for i, again := range r.again {
		if again {
			cells.Values[i] = math.NaN()
		}
	}
	r.pass.Fill(cells, r.again, r.keys)
}
