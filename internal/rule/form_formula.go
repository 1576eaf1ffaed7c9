package rule

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/interval"
)

// closeness is how a formula's result may differ from its exact value.
type closeness int

const (
	rounded       closeness = iota // by half of its last decimal
	truncated                      // by all of it
	inputsRounded                  // and by what the inputs lost when they were rounded later
)

// A formula is a relation that is solved for one column. With w for the weights, and r for the result:
//
//	linear       x_r = (constant − Σ wⱼ xⱼ) / w_r
//	logarithmic  x_r = constant · Π xⱼ^(−wⱼ/w_r)
type formula struct {
	relation
	result   int // among the columns; its weight is positive
	constant float64
	digits   int     // of the constant
	divides  bool    // the constant is rounder as a divisor
	slack    float64 // 0 if the result is rounded
	// slips counts the rows that break it, and nearMisses those of them that are too close to be typing errors.
	slips, nearMisses int
	coarse            bool
}

// solve returns the formulas of a relation at the least closeness that its rows need, and nil if it has none.
func (s *relations) solve(r relation) (all []derivation) {
	if len(r.columns) == 2 && slices.ContainsFunc(r.columns, func(j int) bool { return s.terms[j].Levels != nil }) {
		return nil // a mapping says that better
	}
	var rows []int
	for i := range s.plain[r.columns[0]] {
		if !slices.ContainsFunc(r.columns, func(j int) bool { return math.IsNaN(s.plain[j][i]) }) {
			rows = append(rows, i)
		}
	}
	var best []*formula
	for close := rounded; close <= inputsRounded; close++ {
		var found []*formula
		for _, result := range s.results(r) {
			if f, ok := s.fitFormula(r, result, close, rows); ok {
				found = append(found, f)
			}
		}
		if found != nil && (best == nil || found[0].improvesOn(best[0], close)) {
			best = found
		}
	}
	if best != nil && s.isFixedTotal(best[0]) {
		all = append(all, derivation{text: s.spellTotal(best[0]), columns: r.columns, slips: best[0].slips, coarse: best[0].coarse})
	}
	for _, f := range best {
		all = append(all, derivation{text: s.spell(f), columns: r.columns, slips: f.slips, coarse: f.coarse})
	}
	return all
}

// improvesOn prefers a looser formula if it explains slips, or an odd constant such as 99.99.
func (f *formula) improvesOn(closer *formula, close closeness) bool {
	same := f.result == closer.result && f.constant == closer.constant
	odd := close == truncated && closer.digits > 2 || closer.digits > 6
	return f.slips < closer.slips && (same || closer.nearMisses > 0) || odd && f.slips <= closer.slips && f.digits <= 1
}

// results lists the first few columns to solve for. The most finely rounded comes first, since to compute it keeps every
// other reading of the relation. Then comes the one that stands alone on its side of a sum, and then the last.
func (s *relations) results(r relation) (places []int) {
	const most = 4
	sides := map[bool]int{}
	for k, j := range r.columns {
		if !s.isRate(j) && (!s.logarithmic || math.Abs(r.weights[k]) <= 2) {
			places = append(places, k)
		}
		if !s.logarithmic {
			sides[r.weights[k] > 0]++
		}
	}
	coarseness := func(k int) float64 {
		rounding, _ := s.terms[r.columns[k]].Precision()
		switch {
		case s.terms[r.columns[k]].Levels != nil:
			rounding = 1
		case s.logarithmic:
			rounding = s.meanNoise[r.columns[k]] - leastNoise
		}
		return max(math.Abs(r.weights[k])*rounding, 1e-9)
	}
	slices.SortFunc(places, func(a, b int) int {
		return cmp.Or(cmp.Compare(coarseness(a), coarseness(b)), sides[r.weights[a] > 0]-sides[r.weights[b] > 0], b-a)
	})
	return places[:min(len(places), most)]
}

// line gives a formula's result in a row as base + constant · slope. The column at one place, if any, is read from another row.
func (s *relations) line(f *formula, row, place, otherRow int) (result, base, slope float64) {
	own := f.weights[f.result]
	slope = 1
	for k, j := range f.columns {
		x := s.factor(j, row)
		if k == place {
			x = s.factor(j, otherRow)
		}
		switch {
		case k == f.result:
			result = x
		case s.logarithmic:
			slope *= math.Pow(x, -f.weights[k]/own)
		default:
			base -= f.weights[k] * x / own
		}
	}
	if !s.logarithmic {
		slope /= own
	}
	return result, base, slope
}

// miss is how far a row is from a formula. It is NaN for a division by zero.
func (s *relations) miss(f *formula, row, place, otherRow int) float64 {
	result, base, slope := s.line(f, row, place, otherRow)
	if math.IsInf(slope, 0) {
		return math.NaN()
	}
	return math.Abs(result - base - f.constant*slope)
}

// allowance is how far a row may be from a formula.
func (s *relations) allowance(f *formula, row int, close closeness) float64 {
	// A factor that is rounded more coarsely than this, such as a count of 3, is taken to be exact.
	const maxRelative = 0.01
	result := f.columns[f.result]
	y := math.Abs(s.plain[result][row])
	unit, _ := s.terms[result].Precision()
	size, noise, lost := 2*y, 0.0, 0.0
	for k, j := range f.columns {
		_, own := s.terms[j].Precision()
		size += math.Abs(s.plain[j][row])
		noise = max(noise, own)
		share := math.Abs(f.weights[k]) / f.weights[f.result] * s.noise[j][row] / 2
		switch {
		case k == f.result:
		case s.logarithmic:
			lost += y * min(share, maxRelative)
		default:
			lost += share
		}
	}
	if s.logarithmic {
		size = 4 * y
	}
	return noise*size + [...]float64{rounded: unit / 2, truncated: unit, inputsRounded: unit + leastNoise*y + lost}[close]
}

// fitFormula finds the roundest constant that suits the most rows, and reports whether the rows bear the formula out.
func (s *relations) fitFormula(r relation, result int, close closeness, rows []int) (*formula, bool) {
	f := &formula{relation: relation{r.columns, slices.Clone(r.weights)}, result: result}
	floats.Scale(math.Copysign(1, r.weights[result]), f.weights)
	allowances, ys := make([]float64, len(rows)), make([]float64, len(rows))
	var lows, highs, middles []float64
	for n, i := range rows {
		y, base, slope := s.line(f, i, -1, 0)
		ys[n], allowances[n] = y, s.allowance(f, i, close)
		middle, reach := (y-base)/slope, allowances[n]/math.Abs(slope)
		if reach > 0 && reach < math.Inf(1) {
			lows = append(lows, middle-reach)
			highs = append(highs, middle+reach)
			middles = append(middles, middle)
		}
	}
	if lows == nil {
		return nil, false
	}
	within := mostCovered(lows, highs)
	s.setConstant(f, within)
	// A long constant such as 0.7854 may only just suit these rows, and then fail others.
	likely := aroundMedian(middles).Intersect(interval.Set{within})
	if s.logarithmic && close == rounded && f.digits > 3 && len(likely) > 0 {
		f.divides = false
		s.setConstant(f, likely[0])
	}
	worst := 0.0
	for n, i := range rows {
		miss := s.miss(f, i, -1, 0)
		switch {
		case miss > 1.8*allowances[n]:
			f.slips++
		case miss > allowances[n]:
			f.slips++
			f.nearMisses++
		case miss > worst:
			worst = miss
		}
	}
	if close == truncated && worst < 0.8*slices.Min(allowances) { // truncation would use all of a decimal
		return nil, false
	}
	if close != rounded && worst > 0 {
		unit := math.Pow10(int(math.Floor(math.Log10(worst))))
		f.slack = math.Ceil(worst/unit-1e-6) * unit
	}
	spread := stat.StdDev(ys, nil)
	f.coarse = worst > spread/20
	return f, f.slips <= fewOf(len(rows)) && f.slack <= maxRest*spread && s.beatsChance(f, rows, allowances)
}

// mostCovered returns the stretch that the most intervals share. It sorts their ends.
func mostCovered(lows, highs []float64) (best interval.Interval) {
	slices.Sort(lows)
	slices.Sort(highs)
	most, ended := 0, 0
	for n, low := range lows {
		for highs[ended] < low {
			ended++
		}
		if n+1-ended > most {
			most = n + 1 - ended
			best = interval.Interval{Low: low, High: highs[ended]}
		}
	}
	return best
}

// aroundMedian is a wide confidence interval for the median of some values, which it sorts.
func aroundMedian(xs []float64) interval.Set {
	slices.Sort(xs)
	k := max(len(xs)/2-int(2*math.Sqrt(float64(len(xs)))), 0)
	return interval.Between(min(xs[k]*nudge, xs[k]/nudge), max(xs[len(xs)-1-k]*nudge, xs[len(xs)-1-k]/nudge))
}

func (s *relations) setConstant(f *formula, within interval.Interval) {
	constant, digits := roundest(within)
	f.constant, f.digits = constant, digits
	unit, _ := s.terms[f.columns[f.result]].Precision()
	switch {
	case !s.logarithmic && unit > 0: // half a unit would let the result be either of two
		f.constant = toDigits(math.Round(constant/unit)*unit, floatDigits)
	case s.logarithmic && within.Low > 0:
		divisor, fewer := roundest(interval.Interval{Low: 1 / within.High, High: 1 / within.Low})
		if fewer < digits {
			f.constant, f.digits, f.divides = 1/divisor, fewer, true
		}
	}
}

// beatsChance takes each column in turn from the next row. That must break many rows for some column, and a few for each.
func (s *relations) beatsChance(f *formula, rows []int, allowances []float64) bool {
	broken := make([]int, len(f.columns))
	for place := range f.columns {
		for n, i := range rows {
			if s.miss(f, i, place, rows[(n+1)%len(rows)]) > min(allowances[n], cmp.Or(2*f.slack, math.Inf(1))) {
				broken[place]++
			}
		}
	}
	return isEvident(float64(slices.Max(broken)), f.slips) && slices.Min(broken) >= minLevelRows+3*f.slips
}

func (s *relations) isFixedTotal(f *formula) bool {
	return !s.logarithmic && floats.Min(f.weights) == 1 && floats.Max(f.weights) == 1
}

func (s *relations) spellTotal(f *formula) string {
	return equation(s.sumOf(f.columns), spellNumber(f.constant), f.slack)
}

func (f *fitter) sumOf(columns []int) string {
	var names []string
	for _, j := range columns {
		names = append(names, f.name(j))
	}
	return strings.Join(names, " + ")
}

func equation(left, right string, slack float64) string {
	if slack == 0 {
		return left + " == " + right
	}
	if strings.ContainsAny(right, "+-") {
		right = "(" + right + ")"
	}
	return fmt.Sprintf("abs(%s - %s) <= %s", left, right, spellNumber(slack))
}

func (s *relations) spell(f *formula) string {
	var up, down []string // the terms that raise the result, and those that lower it
	for k, j := range f.columns {
		switch {
		case k == f.result:
		case f.weights[k] < 0:
			up = append(up, s.spellTerm(j, -f.weights[k]))
		default:
			down = append(down, s.spellTerm(j, f.weights[k]))
		}
	}
	spell := spellSum
	if s.logarithmic {
		spell = spellProduct
	}
	return equation(s.name(f.columns[f.result]), spell(f, up, down), f.slack)
}

func (s *relations) spellTerm(column int, weight float64) string {
	name := s.name(column)
	if s.isRate(column) {
		if s.whole(column) > 1 {
			name += " / 100"
		}
		name = map[float64]string{-1: "(1 - ", 1: "(1 + "}[s.rateSign] + name + ")"
	}
	switch {
	case weight == 1:
		return name
	case s.logarithmic:
		return name + " ** " + spellNumber(weight)
	}
	return spellNumber(weight) + " * " + name
}

func spellSum(f *formula, added, taken []string) string {
	switch {
	case f.constant > 0 || added == nil:
		added = append(added, spellNumber(f.constant))
	case f.constant < 0:
		taken = append(taken, spellNumber(-f.constant))
	}
	text := strings.Join(append([]string{strings.Join(added, " + ")}, taken...), " - ")
	if f.weights[f.result] == 1 {
		return text
	}
	if len(added)+len(taken) > 1 {
		text = "(" + text + ")"
	}
	return text + " / " + spellNumber(f.weights[f.result])
}

func spellProduct(f *formula, above, below []string) string {
	ratio := func(above, below []string) string {
		return strings.Join(append([]string{cmp.Or(strings.Join(above, " * "), "1")}, below...), " / ")
	}
	if f.weights[f.result] > 1 {
		root := ratio(above, below)
		if strings.ContainsAny(root, "*/") {
			root = "(" + root + ")"
		}
		above, below = []string{root + " ** 0.5"}, nil
	}
	switch {
	case f.divides:
		below = append(below, spellNumber(1/f.constant))
	case f.constant != 1:
		above = slices.Insert(above, 0, spellNumber(f.constant))
	}
	return ratio(above, below)
}
