package domain

import (
	"math"
	"slices"
	"sort"
)

const (
	// splitRounds may split bins, and one more round confirms them. The search for a start costs as much as startRounds.
	splitRounds, startRounds = 4, 2
	mostParts                = 16
	// partSigmas is about the least count of a part, in units of the noise.
	partSigmas = 7
)

// A bin is a range that is being refined.
type bin struct {
	above, high float64
	// sum adds up its noisy counts, from so many rounds.
	sum, rounds float64
	// spread says that its numbers are known not to lie in a few small parts.
	spread bool
}

func (b *bin) count() float64 { return b.sum / max(b.rounds, 1) }

// A binning finds where the numbers of one column lie, apart from its spikes.
type binning struct {
	*Finder
	// numbers and counts are secret.
	numbers []float64
	counts  []int64
	rho     float64 // of a round
	sigma   float64
}

// findBins grows a tree of ranges, a layer for each round. The ranges of a round are fixed by earlier answers and do not
// overlap, so one histogram counts them all. The bounds are those of the outermost bins that stand out from the noise,
// and so no one's extreme value can set them.
func (f *Finder) findBins(c *Column, data *cells) {
	b := binning{Finder: f, rho: f.binning / (startRounds + splitRounds + 1)}
	spikes, left := map[string]bool{}, f.Rows
	for _, p := range c.values {
		spikes[p.cell] = true
		left -= p.count
	}
	if left < 2*f.Account.Sigma(b.rho) {
		return
	}
	for i, cell := range data.distinct {
		if x, ok := c.scale.read(cell); ok && !spikes[c.scale.write(x)] {
			b.numbers = append(b.numbers, x)
			b.counts = append(b.counts, data.counts[i])
		}
	}
	bins := b.start(c.scale)
	for round := 0; round <= splitRounds && bins != nil; round++ {
		bins = b.refine(bins, left, splitRounds-round)
	}
	for _, found := range b.trim(bins) {
		c.bins = append(c.bins, &piece{above: found.above, high: found.high, count: found.count()})
	}
	last := len(c.bins) - 1
	if last > 0 {
		c.bins[0].decay = -c.bins[0].decayBeyond(c.bins[1])
		c.bins[last].decay = c.bins[last].decayBeyond(c.bins[last-1])
	}
}

// decayBeyond says over how many steps the density of a bin at an end falls by e, or is 0 if it does not.
// A bin that is much thinner than its neighbour is a tail, and most of its numbers lie near that neighbour.
func (p *piece) decayBeyond(inner *piece) float64 {
	density := func(p *piece) float64 { return p.weight() / (p.high - p.above) }
	if density(inner) < 2*density(p) {
		return 0
	}
	return 2 * p.weight() / density(inner)
}

// measure adds a noisy count to each of some sorted bins.
func (b *binning) measure(bins []*bin, rho float64) {
	counts := make([]int64, len(bins))
	for i, x := range b.numbers {
		k := sort.Search(len(bins), func(k int) bool { return x <= bins[k].high })
		if k < len(bins) && x > bins[k].above {
			counts[k] += b.counts[i]
		}
	}
	var noisy []float64
	noisy, b.sigma = b.Account.Histogram("bounds and bins", counts, rho)
	for k, count := range noisy {
		bins[k].sum += count
		bins[k].rounds++
	}
}

// start keeps the scale's coarse ranges that stand out, and their neighbours. Declared bounds need no such search.
func (b *binning) start(s *scale) (kept []*bin) {
	coarse := s.coarseBins()
	if s.isBounded() {
		b.measure(coarse, b.rho)
		return coarse
	}
	b.measure(coarse, startRounds*b.rho)
	standsOut := func(c *bin) bool { return c.sum > 4*b.sigma }
	for k, c := range coarse {
		if slices.ContainsFunc(coarse[max(k-3, 0):min(k+4, len(coarse))], standsOut) {
			kept = append(kept, c)
		}
	}
	for _, c := range kept {
		c.rounds = 0 // see refine
	}
	return kept
}

// refine splits each bin into as many parts as its count can pay for, and measures all again.
// A bin that holds much of a small column is first cut finely, in case its numbers lie close together, as years do.
func (b *binning) refine(bins []*bin, total float64, roundsLeft int) (refined []*bin) {
	sigma := b.Account.Sigma(b.rho)
	averaged := sigma / math.Sqrt(float64(roundsLeft+1)) // over this round and the rest
	parts := make([][]*bin, len(bins))
	trying := make([]bool, len(bins))
	for k, whole := range bins {
		count := whole.count()
		n := min(math.Floor(count/(partSigmas*averaged)+0.5), mostParts)
		trying[k] = roundsLeft > 0 && !whole.spread && n < mostParts/2 && count > max(total/4, 4*sigma)
		switch {
		case trying[k]:
			n = mostParts
		case roundsLeft == 0:
			n = 1
		}
		parts[k] = whole.split(n)
		if whole.rounds == 0 && len(parts[k]) == 1 { // the count that chose it is biased upwards
			whole.sum = 0
		}
	}
	b.measure(slices.Concat(parts...), b.rho)
	for k, whole := range bins {
		if trying[k] && len(parts[k]) > 1 {
			parts[k] = b.narrow(whole, parts[k])
		}
		refined = append(refined, parts[k]...)
	}
	return refined
}

// narrow returns the parts that stand out and their neighbours, if those hold nearly all. Otherwise the bin stays whole.
func (b *binning) narrow(whole *bin, parts []*bin) (kept []*bin) {
	standsOut := func(p *bin) bool { return p.sum > 3*b.sigma }
	held := 0.0
	for k, p := range parts {
		if slices.ContainsFunc(parts[max(k-1, 0):min(k+2, len(parts))], standsOut) {
			kept = append(kept, p)
			held += p.sum
		}
	}
	if held < 0.75*whole.count() {
		whole.spread, whole.rounds = true, max(whole.rounds, 1)
		return []*bin{whole}
	}
	return kept
}

// split cuts a bin into at most n parts of a round width.
func (b *bin) split(n float64) (parts []*bin) {
	span := b.high - b.above
	if n < 2 || span < 2 || span < 1e-12*math.Abs(b.high) {
		return []*bin{b}
	}
	width := roundSizes[sort.SearchFloat64s(roundSizes, span/n)]
	if width >= span {
		width = math.Ceil(span / 2)
	}
	for k := 0.0; k*width < span; k++ {
		parts = append(parts, &bin{above: b.above + k*width, high: min(b.above+(k+1)*width, b.high), spread: b.spread})
	}
	return parts
}

// trim drops the bins that noise alone could explain. It asks more of those at the ends, which become the bounds.
func (b *binning) trim(bins []*bin) []*bin {
	sigmas := func(c *bin) float64 { return c.sum / (b.sigma * math.Sqrt(c.rounds)) }
	const atEnd, inside = 3.7, 1
	for len(bins) > 0 && sigmas(bins[0]) < atEnd {
		bins = bins[1:]
	}
	for len(bins) > 0 && sigmas(bins[len(bins)-1]) < atEnd {
		bins = bins[:len(bins)-1]
	}
	return slices.DeleteFunc(bins, func(c *bin) bool { return sigmas(c) < inside })
}
