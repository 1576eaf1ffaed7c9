package privacy

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/impugen/impugen/internal/privacy/budget"
	"github.com/impugen/impugen/internal/privacy/domain"
)

// The shares of the budget for the first two queries.
const capShare, countShare = 0.02, 0.01

// caps are the choices for a person's rows.
var caps = []int{1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100}

// chooseCap returns the least cap that leaves nine people in ten whole. Each person is in one cell of the histogram, so Δ = 1.
func (c *census) chooseCap(account *budget.Accountant) int {
	counts := make([]int64, len(caps))
	for _, rows := range c.people {
		place, _ := slices.BinarySearch(caps, rows)
		counts[min(place, len(caps)-1)]++
	}
	noisy, sigma := account.Histogram("rows per person", counts, capShare*account.Rho)
	people := 0.0
	for i, count := range noisy {
		if count > 3*sigma {
			people += count
		}
		noisy[i] = people
	}
	return caps[slices.IndexFunc(noisy, func(within float64) bool { return within >= 0.9*people })]
}

// count returns noisy counts of the rows within their unit's cap, of those that were blank or of the wrong width, and of those that
// were not UTF-8. With people, the second is not taken, as any number of such rows could be one person's. The third shares the cap.
func (c *census) count(account *budget.Accountant) (rows, blank, garbled, sigma float64) {
	counts := []int64{c.rows, c.blankRows, 0}
	for person, own := range c.garbled {
		if c.people != nil {
			own = min(own, max(account.Rows-c.people[person], 0))
		}
		counts[2] += int64(own)
	}
	if c.people != nil {
		counts[0], counts[1] = 0, 0
		for _, own := range c.people {
			counts[0] += int64(min(own, account.Rows))
		}
	}
	noisy, sigma := account.Histogram("row count", counts, countShare*account.Rho)
	return noisy[0], noisy[1], noisy[2], sigma
}

// load is the second pass. It takes at most so many of a person's rows, at random, and keeps each at a public rate.
// One unit's rows thus never change what becomes of another's. No privacy is claimed for the sampling itself.
func (c *census) load(ctx context.Context, width, mostRows int, rate float64, coins *rand.Rand) (*domain.Data, error) {
	data := domain.NewData(width)
	taken := map[personKey]int{}
	return data, c.each(func(rows []row) error {
		for _, r := range rows {
			if c.people != nil {
				isTaken := coins.IntN(c.people[r.Person]) < mostRows-taken[r.Person]
				c.people[r.Person]--
				if !isTaken {
					continue
				}
				taken[r.Person]++
			}
			if coins.Float64() < rate {
				data.Add(r.Cells, coins.Uint64())
			}
		}
		return ctx.Err()
	})
}
