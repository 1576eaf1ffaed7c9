package cellwise

import (
	"cmp"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
)

// A perfect network would draw the same distribution in any order of the columns. A real one errs differently in each,
// and a random order averages those errors out. So Sharing is 0 by default: it makes more rows begin alike, which saves
// passes, but at 0.7 a detector's AUC rises by up to 0.025, or up to 0.015 if half the training rows are masked in those orders.

const (
	orderCount    = 256
	orderStream   = 0x6f726472
	gapDelay      = 10 // shuffle gives the reason
	numberEntropy = 5  // nats, for a column with a Scale
)

// A turn is a column's place in an order.
type turn struct {
	column, levels int
	least          float32 // chance of the cells before it, for it to belong to the prefix
}

func (c *column) entropy() (nats float64) {
	if c.Scale != nil {
		return numberEntropy
	}
	for _, logShare := range c.logShare {
		nats -= math.Exp(float64(logShare)) * float64(logShare)
	}
	return nats
}

// drawOrders lists the ways in which a row may begin. Each sorts the columns of a role by
//
//	U(0, 1) + gapDelay·GapShare + Sharing·entropy
//
// It ends at its first number, and is short enough to cost little where no two rows are alike.
func (n *network) drawOrders(role encoded.Role) [][]turn {
	var columns []int
	delays := make([]float64, len(n.columns))
	for j := range n.columns {
		if n.columns[j].Role == role {
			columns = append(columns, j)
			delays[j] = gapDelay*n.columns[j].GapShare + n.Sharing*n.columns[j].entropy()
		}
	}
	orders, priority, stream := make([][]turn, orderCount), make([]float64, len(n.columns)), random.New(orderStream)
	for k := range orders {
		for _, j := range columns {
			priority[j] = stream.Float64() + delays[j]
		}
		slices.SortFunc(columns, func(a, b int) int { return cmp.Compare(priority[a], priority[b]) })
		for _, j := range columns[:min(len(columns), n.Passes/2)] {
			orders[k] = append(orders[k], turn{column: j, levels: len(n.columns[j].Counts)})
			if n.columns[j].Scale != nil {
				break
			}
		}
	}
	setLeastChances(orders)
	return orders
}

// setLeastChances allows for the share of the orders that draw a column after the same set of columns.
func setLeastChances(orders [][]turn) {
	alike := map[uint64][]*turn{}
	for _, order := range orders {
		var before uint64
		for i := range order {
			key := random.Key(before, uint64(order[i].column))
			alike[key] = append(alike[key], &order[i])
			before += random.Key(uint64(order[i].column))
		}
	}
	for _, turns := range alike {
		for _, t := range turns {
			t.least = leastChance * float32(t.levels*len(orders)) / float32(len(turns))
		}
	}
}
