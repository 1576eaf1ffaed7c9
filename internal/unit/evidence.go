package unit

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/marginal"
	"github.com/impugen/impugen/internal/parallel"
	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/schema"
)

// A layout helps if a cell that is held out is nearer to the cell of a related row than to a stranger's.

// A signal is a column's ranks, or the indicator of a level, with mean 0 and variance 1.
type signal struct {
	column int
	values []float64
	// worth is under 1 if a few rows hold most of the variance, since its pairs then show less.
	worth float64
}

func (s *search) findSignals() (signals []signal) {
	const mostSignals, mostLevels = 32, 2
	for j := range s.terms {
		t := &s.terms[j]
		if t.Feature < 0 || t.Kind.IsMoment() || len(signals) >= mostSignals {
			continue
		}
		values := make([]float64, len(s.rows))
		for i, row := range s.rows {
			values[i] = t.Read(row[t.At])
		}
		if t.Levels == nil || t.Kind == schema.Ordered {
			signals = append(signals, signal{column: j, values: values})
			continue
		}
		for level := range min(len(t.Levels)-1, mostLevels) {
			signals = append(signals, signal{column: j, values: indicate(values, float64(level))})
		}
	}
	parallel.For(s.Threads, len(signals), func(k int) {
		signals[k].values = standardRanks(signals[k].values)
		signals[k].worth = worthOf(signals[k].values)
	})
	return signals
}

// worthOf takes standardised values. A distance's variance grows with their kurtosis, which is about 1/p for a level of share p.
func worthOf(values []float64) float64 {
	const usualKurtosis = 10
	var rows, fourths float64
	for _, x := range values {
		if !math.IsNaN(x) {
			rows++
			fourths += x * x * x * x
		}
	}
	return min(usualKurtosis*rows/max(fourths, 1), 1)
}

func indicate(values []float64, level float64) []float64 {
	indicators := make([]float64, len(values))
	for i, x := range values {
		indicators[i] = indicator(x, level)
	}
	return indicators
}

// indicator is NaN for a gap.
func indicator(x, level float64) float64 { return 1 - min(math.Abs(x-level), 1) }

// standardRanks makes a column with one value unknown.
func standardRanks(values []float64) []float64 {
	ranks := marginal.MidRanks(values)
	mean, deviation := stat.PopMeanStdDev(slices.DeleteFunc(slices.Clone(ranks), math.IsNaN), nil)
	for i := range ranks {
		ranks[i] = (ranks[i] - mean) / deviation
	}
	return ranks
}

// A distance is half the mean squared difference of a signal in some pairs of rows. That of strangers is 1.
type distance struct {
	column      int
	mean, pairs float64
}

// isConstant allows for a few slips.
func (d distance) isConstant() bool { return d.mean < 0.001 }

// clearlyBelow asks for a share less than another distance, and for four standard errors.
func (d distance) clearlyBelow(other distance, share float64) bool {
	const leastPairs = 10
	pairs := min(d.pairs, other.pairs)
	return pairs >= leastPairs && d.mean < other.mean*(1-max(share, min(4/math.Sqrt(pairs), 0.7)))
}

var strangers = distance{mean: 1, pairs: math.Inf(1)}

// distances has one for each signal, but for those of some columns.
func (s *search) distances(except []int, pairs [][2]int) (list []distance) {
	for _, signal := range s.signals() {
		if slices.Contains(except, signal.column) {
			continue
		}
		d := distance{column: signal.column}
		for _, pair := range pairs {
			difference := signal.values[pair[0]] - signal.values[pair[1]]
			if !math.IsNaN(difference) {
				d.mean += difference * difference / 2
				d.pairs++
			}
		}
		d.mean /= max(d.pairs, 1)
		d.pairs *= signal.worth
		list = append(list, d)
	}
	return list
}

// pairsApart pairs each row with a later one of its unit: so many places on, or half the unit.
func pairsApart(units []Unit, places int) (pairs [][2]int) {
	for _, u := range units {
		apart := max(min(places, (len(u.Rows)+1)/2), 1)
		for k := apart; k < len(u.Rows); k++ {
			pairs = append(pairs, [2]int{u.Rows[k-apart], u.Rows[k]})
		}
	}
	return pairs
}

// A grouping is a candidate for the group. One without columns has all rows in one.
type grouping struct {
	columns   []int
	of        []int // by row
	count     int
	pairs     float64 // of rows that share a group
	isPerson  bool
	isCluster bool
}

func (s *search) newGrouping(columns []int) *grouping {
	g := &grouping{columns: columns, isPerson: len(columns) == 1 && slices.Contains(s.Person, columns[0])}
	g.of, g.count = s.numberGroups(columns)
	g.pairs = sharedPairs(g.of, g.count)
	g.isCluster = s.Group != nil || len(columns) == 1 && s.isCluster(g)
	return g
}

func sharedPairs(numbers []int, count int) (pairs float64) {
	sizes := make([]float64, count)
	for _, number := range numbers {
		if number >= 0 {
			pairs += sizes[number]
			sizes[number]++
		}
	}
	return pairs
}

// isCluster asks whether rows of one value are alike, where a model of single rows could not learn that.
// It can if the values are few, or if a few of them have most rows, or if they are measurements.
func (s *search) isCluster(g *grouping) bool {
	const someGroups, manyGroups, unevenness, manyRows = 10, 50, 3, 200
	t := &s.terms[g.columns[0]]
	rows := float64(len(s.rows) * (s.sampled - t.Gaps) / s.sampled) // that have a value
	isKey := g.isPerson || personal.NamesKey(t.Name) || t.Kind == schema.Integer && runs(g.of) == g.count
	// A header such as "school" may name a key, or count the years spent there.
	mayBeKey := isKey || t.Kind == schema.Integer && personal.SubjectOf(t.Name) != personal.Unknown
	isEven := 2*g.pairs*float64(g.count) <= unevenness*rows*rows
	if g.count < someGroups || g.count < manyGroups && (!mayBeKey || g.count*manyRows < s.sampled) || !isEven && !g.isPerson {
		return false
	}
	units := divide(g.of, g.count, nil)
	same := s.distances(g.columns, pairsApart(units, math.MaxInt))
	others := slices.Repeat([]distance{strangers}, len(same))
	if t.Kind == schema.Integer {
		others = s.distances(g.columns, pairsOfNextValues(t, s.rows, units))
	}
	var helps bool
	var ofSame, ofOthers float64
	for k, d := range same {
		likeness, otherLikeness := max(1-d.mean, 0), max(1-others[k].mean, 0)
		// A constant may be only another name for the value. A person's trait is one that others have too.
		isTrait := g.isPerson && 2*s.terms[d.column].Distinct <= g.count
		helps = helps || (!d.isConstant() || isTrait) && d.clearlyBelow(strangers, 0.1) && likeness > 2*otherLikeness
		ofSame += likeness * likeness
		ofOthers += otherLikeness * otherLikeness
	}
	return helps && (isKey || mayBeKey && g.count >= manyGroups || ofSame > 8*ofOthers)
}

// pairsOfNextValues pairs the rows of each number with those of the next. They are alike too if it measures something.
func pairsOfNextValues(t *codec.Term, rows [][]string, units []Unit) (pairs [][2]int) {
	byValue := Unit{}
	for k, u := range units {
		byValue.Rows, byValue.Times = append(byValue.Rows, k), append(byValue.Times, t.Read(rows[u.Rows[0]][t.At]))
	}
	byValue.sort()
	for _, next := range pairsApart([]Unit{byValue}, 1) {
		a, b := units[next[0]].Rows, units[next[1]].Rows
		for k, row := range a {
			pairs = append(pairs, [2]int{row, b[k%len(b)]})
		}
	}
	return pairs
}

// An ordering is a candidate for the order. One without columns is none.
type ordering struct {
	columns   []int
	certainty int // see timeCertainty
	times     []float64
	// coincidence is the chance that two rows have one time.
	coincidence float64
	// calendar lists the columns that only repeat a part of the time, such as its weekday. They show nothing.
	calendar func() []int
}

// measure sets all of an ordering but its columns.
func (s *search) measure(o *ordering) {
	o.calendar = sync.OnceValue(func() []int { return s.calendarColumns(o) })
	if o.columns == nil {
		return
	}
	o.certainty = timeCertainty(&s.terms[o.columns[0]])
	if s.Order != nil {
		o.certainty = 2
	}
	o.times = (&Layout{Order: o.columns}).readTimes(s.terms, s.rows)
	o.coincidence = 2 * sharedPairs(s.numberGroups(o.columns)) / float64(len(s.rows)*len(s.rows))
}

// calendarColumns lists those that a part of a date or a time decides.
func (s *search) calendarColumns(o *ordering) (columns []int) {
	if o.columns == nil || !s.terms[o.columns[0]].Kind.IsMoment() {
		return nil
	}
	moment := &s.terms[o.columns[0]]
	parts := make([][]int, 5)
	var rows [][]string
	for _, row := range s.rows {
		x := moment.Read(row[moment.At])
		if math.IsNaN(x) {
			continue
		}
		at := moment.Wall(x)
		_, week := at.ISOWeek()
		for k, part := range []int{12*at.Year() + int(at.Month()), week, at.Day(), int(at.Weekday()), at.Hour()} {
			parts[k] = append(parts[k], part)
		}
		rows = append(rows, row)
	}
	for j := range s.terms {
		if slices.ContainsFunc(parts, func(part []int) bool { return decides(part, &s.terms[j], rows) }) {
			columns = append(columns, j)
		}
	}
	return columns
}

// decides reports whether rows that share a key agree in a column, as most rows must show.
func decides(keys []int, t *codec.Term, rows [][]string) bool {
	cells, slips := map[int]string{}, 0
	for i, key := range keys {
		cell := rows[i][t.At]
		if t.IsGap(cell) {
			continue
		}
		last, seen := cells[key]
		cells[key], slips = cell, slips+oneIf(seen && last != cell)
		if float64(slips) > slipShare*float64(len(keys)) {
			return false
		}
	}
	return 3*len(cells) <= len(keys)
}

// isUnique reports whether at most so many rows have the group and the time of an earlier one.
func isUnique(g *grouping, o *ordering, allowed int) bool {
	type place struct {
		group int
		time  uint64 // its bits, which are quicker to hash
	}
	seen := map[place]bool{}
	for i, time := range o.times {
		p := place{g.of[i], math.Float64bits(time + 0)} // adding zero turns −0 into 0
		if seen[p] {
			allowed--
		}
		if allowed < 0 {
			return false
		}
		if p.group >= 0 && !math.IsNaN(time) {
			seen[p] = true
		}
	}
	return 2*len(seen) > len(o.times)*4/5
}

// A trial is a layout that helps. The lowest rank wins.
type trial struct {
	*Layout
	rank []float64
}

// farPlaces are the rows between two that are no longer neighbours.
const farPlaces = 10

func (s *search) try(g *grouping, o *ordering) (t trial, ok bool) {
	t.Layout = &Layout{Group: g.columns, Order: o.columns}
	if sharesAny(g.columns, o.columns) {
		return t, false
	}
	// A panel's times repeat, but far more seldom in one group than chance would have it.
	const leastCoincidences = 10
	coincidences := g.pairs * o.coincidence
	isPanel := g.columns != nil && coincidences >= leastCoincidences && isUnique(g, o, min(len(s.rows)/50, int(coincidences/20)))
	const longSeries = 30
	isSeries := g.columns == nil || len(g.columns) == 1 && s.terms[g.columns[0]].Levels != nil && g.count*longSeries <= len(s.rows)
	isTimed := o.certainty > 0 && (isSeries || g.isCluster) && isUnique(g, o, len(s.rows)/20)
	isNamed := s.Order != nil && (g.isCluster || g.columns == nil)
	if !isPanel && !isTimed && !isNamed && (o.columns != nil || !g.isCluster) {
		return t, false
	}
	if s.Group == nil && sharesAny(g.columns, o.calendar()) {
		return t, false
	}
	units := timed(g.of, g.count, o.times)
	own := slices.Concat(g.columns, o.columns, o.calendar())
	near, far := s.distances(own, pairsApart(units, 1)), s.distances(own, pairsApart(units, farPlaces))
	isAlike := slices.ContainsFunc(near, func(d distance) bool { return d.clearlyBelow(strangers, 0.2) })
	isRegular := isPanel || o.columns != nil && isRegular(stepsOf(units))
	// A column that is only named like a time may measure something, which other columns follow.
	fades := (o.certainty == 2 || isRegular && (o.certainty == 1 || g.count >= fewGroups)) && fadesWithTime(near, far)
	helps := fades || isPanel && g.isCluster || isAlike && o.certainty > 0 && (isPanel || isRegular && g.columns == nil)
	if !helps && !isNamed && (!g.isCluster || o.certainty == 1 && !risesDownTheTable(units) && !fadesWithTime(near, far)) {
		return t, false
	}
	if g.columns != nil && !isPanel && !g.isCluster && s.cutsOneSeries(o, own, units, near, far) {
		return t, false
	}
	// A further column must earn its place.
	cost := meanDistance(near) * (1 + 0.25*float64(len(g.columns)) + 0.01*float64(len(o.columns)))
	t.rank = []float64{-float64(oneIf(isPanel || isTimed)), -float64(oneIf(g.isPerson)), float64(-o.certainty), s.doubtOfPerson(g), cost}
	return t, true
}

// cutsOneSeries reports whether some units are only parts of a single series, as those of any category in it would be.
// Series of their own show in a signal whose neighbours are nearer within a unit than in the whole table, and for more than the unit's level.
func (s *search) cutsOneSeries(o *ordering, except []int, units []Unit, near, far []distance) bool {
	all := s.newGrouping(nil)
	if !isUnique(all, o, len(s.rows)/20) {
		return false
	}
	whole := s.distances(except, pairsApart(timed(all.of, all.count, o.times), 1))
	farthest := s.distances(except, pairsApart(units, math.MaxInt))
	for k, d := range near {
		if d.clearlyBelow(whole[k], 0.2) && (d.clearlyBelow(far[k], 0.2) || d.clearlyBelow(farthest[k], 0.2)) {
			return false
		}
	}
	return true
}

func sharesAny(a, b []int) bool {
	return slices.ContainsFunc(a, func(j int) bool { return slices.Contains(b, j) })
}

// doubtOfPerson compares the columns that say whose row it is. People share names and change addresses, so a key is better, unless it has far more gaps.
func (s *search) doubtOfPerson(g *grouping) float64 {
	if !g.isPerson {
		return 0
	}
	const nameDoubt = 0.1
	t := &s.terms[g.columns[0]]
	return float64(t.Gaps)/float64(s.sampled) + nameDoubt*float64(oneIf(t.Kind.IsPersonal()))
}

// isRegular reports whether most steps are the same.
func isRegular(steps []float64) bool {
	const share = 0.6
	usual := median(steps, 0)
	others := slices.DeleteFunc(slices.Clone(steps), func(step float64) bool { return math.Abs(step-usual) <= usual/100 })
	return usual > 0 && float64(len(others)) <= (1-share)*float64(len(steps))
}

// fadesWithTime reports whether neighbours are clearly more alike than a unit's other rows, in a third of the signals that vary.
func fadesWithTime(near, far []distance) bool {
	var varying, fading int
	for k, d := range near {
		varying += oneIf(!far[k].isConstant())
		fading += oneIf(!far[k].isConstant() && d.clearlyBelow(far[k], 0.25))
	}
	return fading > 0 && 3*fading >= varying
}

// risesDownTheTable reports whether the table lists each unit's rows in their order.
func risesDownTheTable(units []Unit) bool {
	return !slices.ContainsFunc(units, func(u Unit) bool { return !slices.IsSorted(u.Rows) })
}

func meanDistance(distances []distance) (mean float64) {
	for _, d := range distances {
		mean += d.mean / float64(len(distances))
	}
	return mean
}
