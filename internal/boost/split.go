package boost

import (
	"cmp"
	"slices"
)

const (
	// negligible is above the rounding error that subtraction leaves in an empty bin.
	negligible = 1e-9
	// levelPrior is a hessian that pulls rare levels to the middle of their order,
	// and an extra penalty on splits by level, which overfit more readily.
	levelPrior = 2.5
)

// split sends a set of one feature's bins to the left.
type split struct {
	feature   int
	left      [4]uint64 // a bit for each bin
	leftTotal moments
	gain      float64 // beyond MinGain
}

// bestSplit tries every threshold with gaps on either side, and every prefix of
// a category's levels in the order of their mean gradient.
func (g *grower) bestSplit(n node) split {
	var best split
	for j, f := range g.features {
		histogram := n.histogram[f.offset:][:f.bins]
		if !f.unordered && !g.mayImprove(best.gain, n, histogram) {
			continue
		}
		order := g.occupied(histogram)
		if len(order) < 2 {
			continue
		}
		l2 := g.L2
		if f.unordered {
			sortByGradient(order, histogram)
			l2 += levelPrior
		}
		g.scan(&best, n, j, order, l2)
		if !f.unordered && order[0] == gapBin {
			g.scan(&best, n, j, append(order[1:], gapBin), l2)
		}
	}
	return best
}

// mayImprove is a quick test that a threshold could gain more than the best so far, which in a wide table few do.
// It needs no division. With a = H_L + λ and S = H + 2λ,
//
//	G_L²/(H_L+λ) + G_R²/(H_R+λ) = G²/S + (G_L − a·G/S)²·S / (a·(S − a))
func (g *grower) mayImprove(best float64, n node, histogram []moments) bool {
	const rounding = 1e-6
	total, whole := n.total.gradient, n.total.hessian+2*g.L2
	toBeat := (1 - rounding) * (total*total/(n.total.hessian+g.L2) + g.MinGain + best)
	mean, factor := total/whole, (toBeat-total*total/whole)/whole
	least := (1-rounding)*g.leastWeight(n) + g.L2
	reaches := func(bins []moments) bool {
		a, excess := g.L2, -g.L2*mean
		for _, m := range bins {
			a += m.hessian
			excess += m.gradient - m.hessian*mean
			if a < least {
				continue
			}
			if whole-a < least {
				return false
			}
			if excess*excess > factor*a*(whole-a) {
				return true
			}
		}
		return false
	}
	return reaches(histogram) || histogram[gapBin].hessian > negligible && reaches(histogram[gapBin+1:])
}

func (g *grower) occupied(histogram []moments) []uint8 {
	bins := 0
	for bin := range histogram {
		g.order[bins] = uint8(bin)
		if histogram[bin].hessian > negligible {
			bins++
		}
	}
	return g.order[:bins]
}

func sortByGradient(order []uint8, histogram []moments) {
	var mean [256]float64
	for _, bin := range order {
		mean[bin] = histogram[bin].gradient / (histogram[bin].hessian + levelPrior)
	}
	slices.SortFunc(order, func(a, b uint8) int { return cmp.Compare(mean[a], mean[b]) })
}

// scan replaces best if sending a prefix of order to the left gains more.
//
//	gain = G_L²/(H_L+λ) + G_R²/(H_R+λ) − G²/(H+λ) − γ
func (g *grower) scan(best *split, n node, j int, order []uint8, l2 float64) {
	histogram, least := n.histogram[g.features[j].offset:], g.leastWeight(n)
	worth := func(m moments) float64 { return m.gradient * m.gradient / (m.hessian + l2) }
	toBeat := n.total.gradient*n.total.gradient/(n.total.hessian+g.L2) + g.MinGain + negligible
	var left moments
	cut := -1
	for i, bin := range order[:len(order)-1] {
		left = left.plus(histogram[bin])
		right := n.total.minus(left)
		if left.hessian < least || right.hessian < least {
			continue
		}
		if gain := worth(left) + worth(right) - toBeat; gain > best.gain {
			cut, best.gain, best.leftTotal = i, gain, left
		}
	}
	if cut >= 0 {
		best.feature, best.left = j, leftBins(order, cut, g.features[j].unordered)
	}
}

// leftBins is the set order[:cut+1]. For a number it includes the bins that this
// node's training rows leave empty, up to the middle of the cut.
func leftBins(order []uint8, cut int, unordered bool) (set [4]uint64) {
	for _, bin := range order[:cut+1] {
		set[bin/64] |= 1 << (bin % 64)
	}
	if !unordered && order[cut] != gapBin {
		last := (int(order[cut]) + int(order[cut+1])) / 2
		if order[cut+1] == gapBin {
			last = 255
		}
		for bin := gapBin + 1; bin <= last; bin++ {
			set[bin/64] |= 1 << (bin % 64)
		}
	}
	return set
}
