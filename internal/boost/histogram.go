package boost

// tileFeatures are counted together, so that their bins stay in the cache.
const tileFeatures = 24

// eachTile yields the place of each tile's first feature, and its features.
func (g *grower) eachTile(yield func(int, []feature) bool) {
	for first := 0; first < len(g.features); first += tileFeatures {
		if !yield(first, g.features[first:min(first+tileFeatures, len(g.features))]) {
			return
		}
	}
}

// areFew reports whether to visit the bins of some rows is less work than to visit every bin.
func (g *grower) areFew(rows []int32) bool { return len(rows)*len(g.features) < g.bins/2 }

func (g *grower) histogram(rows []int32) []moments {
	if len(g.spare) == 0 {
		g.spare = append(g.spare, make([]moments, g.bins))
	}
	sums := g.spare[len(g.spare)-1]
	g.spare = g.spare[:len(g.spare)-1]
	for first, tile := range g.eachTile {
		last := tile[len(tile)-1]
		clear(sums[tile[0].offset : last.offset+last.bins])
		g.add(sums[tile[0].offset:], rows, first, tile)
	}
	return sums
}

// add counts rows into sums that start at a tile's first bin.
func (g *grower) add(sums []moments, rows []int32, first int, tile []feature) {
	var places [tileFeatures]int
	for j, f := range tile {
		places[j] = f.offset - tile[0].offset
	}
	for _, i := range rows {
		addRow(sums, places[:len(tile)], g.train.row(i)[first:], g.gradients[i])
	}
}

// addRow is kept apart so that its loop has the registers to itself.
//
//go:noinline
func addRow(sums []moments, places []int, bins []uint8, m moments) {
	for j, bin := range bins[:len(places)] {
		sum := &sums[places[j]+int(bin)]
		sum.gradient += m.gradient
		sum.hessian += m.hessian
	}
}

// takeOut subtracts some of a histogram's rows, and returns their own histogram if that is wanted.
func (g *grower) takeOut(whole []moments, rows []int32, wanted bool) []moments {
	if !wanted && g.areFew(rows) {
		for first, tile := range g.eachTile {
			g.subtract(whole[tile[0].offset:], rows, first, tile)
		}
		return nil
	}
	part := g.histogram(rows)
	for b, m := range part {
		whole[b] = whole[b].minus(m)
	}
	return part
}

// subtract undoes add. It sums each bin's rows first, so that it rounds as a whole histogram does.
func (g *grower) subtract(sums []moments, rows []int32, first int, tile []feature) {
	start, part := tile[0].offset, g.blank[:]
	g.add(part, rows, first, tile)
	for _, i := range rows {
		for j, bin := range g.train.row(i)[first:][:len(tile)] {
			b := tile[j].offset - start + int(bin)
			sums[b], part[b] = sums[b].minus(part[b]), moments{}
		}
	}
}
